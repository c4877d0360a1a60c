//! Passes from core to core, which bring a module closer to what a target can say.
//!
//! Each keeps the module's meaning, and leaves out something that some target lacks or does not define.

mod add_empty_entry_point;
mod bgra8unorm_polyfill;
mod binary_polyfill;
mod binding_remapper;
mod block_decorated_structs;
mod builtin_polyfill;
mod byte_access_polyfill;
mod compute_derivatives_polyfill;
mod conversion_polyfill;
mod demote_to_helper;
mod direct_variable_access;
mod expand_initializers;
mod external_texture_polyfill;
mod robustness;
mod shader_io;
mod split_buffer_access;
pub mod support;
mod text;
mod zero_workgroup_memory;

pub use add_empty_entry_point::ADD_EMPTY_ENTRY_POINT;
pub use bgra8unorm_polyfill::BGRA8UNORM_POLYFILL;
pub use binary_polyfill::{BINARY_POLYFILL, BinaryPolyfills};
pub use binding_remapper::{BINDING_REMAPPER, BindingMove, BindingMoves};
pub use block_decorated_structs::BLOCK_DECORATED_STRUCTS;
pub use builtin_polyfill::{BUILTIN_POLYFILL, BuiltinPolyfills};
pub use byte_access_polyfill::BYTE_ACCESS_POLYFILL;
pub use compute_derivatives_polyfill::COMPUTE_DERIVATIVES_POLYFILL;
pub use conversion_polyfill::CONVERSION_POLYFILL;
pub use demote_to_helper::DEMOTE_TO_HELPER;
pub use direct_variable_access::DIRECT_VARIABLE_ACCESS;
pub use expand_initializers::EXPAND_INITIALIZERS;
pub use external_texture_polyfill::EXTERNAL_TEXTURE_POLYFILL;
pub use robustness::ROBUSTNESS;
pub use shader_io::SHADER_IO;
pub use split_buffer_access::SPLIT_BUFFER_ACCESS;
pub use text::{
    INLINE_CONTINUING, PASS_BY_VALUE, RELOAD_VARIABLES, REMOVE_TERMINATOR_ARGS, VALUE_TO_LET,
};
pub use zero_workgroup_memory::ZERO_WORKGROUP_MEMORY;

use koine_ir::transform::Pass;

/// The passes that are of use on their own. A back end that writes text lists those for it among its steps.
pub static PASSES: &[&Pass] = &[
    &ADD_EMPTY_ENTRY_POINT,
    &BGRA8UNORM_POLYFILL,
    &BINARY_POLYFILL,
    &BINDING_REMAPPER,
    &BLOCK_DECORATED_STRUCTS,
    &BUILTIN_POLYFILL,
    &BYTE_ACCESS_POLYFILL,
    &COMPUTE_DERIVATIVES_POLYFILL,
    &CONVERSION_POLYFILL,
    &DEMOTE_TO_HELPER,
    &DIRECT_VARIABLE_ACCESS,
    &EXPAND_INITIALIZERS,
    &EXTERNAL_TEXTURE_POLYFILL,
    &ROBUSTNESS,
    &SHADER_IO,
    &SPLIT_BUFFER_ACCESS,
    &ZERO_WORKGROUP_MEMORY,
];
