//! Lowers the core dialect to the spirv dialect, for Vulkan.
//!
//! The [passes of the core dialect](koine_core::transforms) first take out all that SPIR-V lacks or leaves
//! undefined. What remains is lowered op by op, each function on its own.

mod capabilities;
mod constants;
mod entry_points;
mod function;
mod globals;
pub(crate) mod image;
pub(crate) mod io;
mod module;
pub(crate) mod opcodes;
mod overrides;
mod separate_stages;
mod types;

use koine_core::transforms;
use koine_ir::transform::{Pass, PassManager};

/// `--convert-core-to-spirv`. The context needs both dialects.
pub static CONVERT_CORE_TO_SPIRV: Pass = Pass::pipeline(
    "convert-core-to-spirv",
    "Turns a `core.module` into a `spirv.module` that Vulkan accepts.",
    |_, _| Ok(steps()),
);

static LOWER_TO_SPIRV: Pass = Pass::new(
    "lower-to-spirv",
    "Turns each op of a prepared `core.module` into instructions.",
    |module, _| Ok(module::lower(module)?),
);

/// A pass that builds ops comes before those that may have to change them.
fn steps() -> PassManager {
    let mut steps = PassManager::new();
    steps
        .add(&transforms::ADD_EMPTY_ENTRY_POINT)
        .add(&transforms::EXPAND_INITIALIZERS)
        .add(&transforms::EXTERNAL_TEXTURE_POLYFILL)
        .add(&transforms::BGRA8UNORM_POLYFILL)
        .add(&transforms::BYTE_ACCESS_POLYFILL)
        .add(&transforms::CONVERSION_POLYFILL)
        .add(&transforms::BUILTIN_POLYFILL)
        .add(&transforms::BINARY_POLYFILL)
        .add(&transforms::ZERO_WORKGROUP_MEMORY)
        .add(&transforms::SPLIT_BUFFER_ACCESS)
        .add(&transforms::BLOCK_DECORATED_STRUCTS)
        .add(&transforms::DIRECT_VARIABLE_ACCESS)
        .add(&transforms::SHADER_IO)
        .add(&transforms::DEMOTE_TO_HELPER)
        .add(&separate_stages::PASS)
        .add(&LOWER_TO_SPIRV)
        .add(&koine_spirv::UPDATE_VCE);
    steps
}
