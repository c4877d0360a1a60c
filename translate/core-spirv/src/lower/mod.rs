//! Lowers the core dialect to the spirv dialect, for Vulkan.
//!
//! The [passes of the core dialect](koine_core::transforms) first take out all that SPIR-V lacks or leaves
//! undefined. What remains is lowered op by op, each function on its own.

mod capabilities;
mod constants;
mod decorations;
mod entry_points;
mod function;
pub(crate) mod globals;
pub(crate) mod image;
mod module;
pub(crate) mod opcodes;
mod overrides;
mod types;

use koine_core::transforms::*;
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Diagnostic, Module};

/// `--convert-core-to-spirv`. The context needs both dialects.
pub static CONVERT_CORE_TO_SPIRV: Pass = Pass::new(
    "convert-core-to-spirv",
    "Turns a `core.module` into a `spirv.module` that Vulkan accepts.",
    run,
);

/// A pass that builds ops comes before those that may have to change them.
static PREPARATION: &[&Pass] = &[
    &ADD_EMPTY_ENTRY_POINT,
    &EXPAND_INITIALIZERS,
    &EXTERNAL_TEXTURE_POLYFILL,
    &BGRA8UNORM_POLYFILL,
    &BYTE_ACCESS_POLYFILL,
    &CONVERSION_POLYFILL,
    &BUILTIN_POLYFILL,
    &BINARY_POLYFILL,
    &ZERO_WORKGROUP_MEMORY,
    &SPLIT_BUFFER_ACCESS,
    &BLOCK_DECORATED_STRUCTS,
    &DIRECT_VARIABLE_ACCESS,
    &SHADER_IO,
    &DEMOTE_TO_HELPER,
];

type Lowered<T = ()> = Result<T, Diagnostic>;

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let defaults = PassOptions::default();
    for pass in PREPARATION.iter() {
        pass.run(module, &defaults)?;
    }
    module::lower(module)?;
    koine_spirv::UPDATE_VCE.run(module, &defaults)
}
