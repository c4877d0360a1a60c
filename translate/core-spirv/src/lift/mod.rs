//! Lifts the spirv dialect to the core dialect, for Vulkan's vertex, fragment and compute shaders.
//!
//! A [survey] of each function and a [plan] of the calls settle what SPIR-V's types leave open,
//! such as which images are compared. Each [function] is then lifted on its own.
//!
//! The dialect verifies less than SPIR-V demands, so nothing here trusts an operand to be of the right kind.

mod buffer_types;
mod constants;
mod declare;
mod entry_points;
mod float_modes;
mod function;
mod globals;
mod handles;
mod instances;
mod interface;
mod layout;
mod module;
mod names;
mod opcodes;
mod overrides;
mod plan;
mod refusal;
mod structs;
mod surroundings;
mod survey;
mod types;

pub(crate) use types::shape_of;

use koine_ir::transform::Pass;

koine_ir::pass_options! {
    /// The options of [`CONVERT_SPIRV_TO_CORE`].
    pub LiftOptions {
        /// Fix an override at its default if a size depends on it. Without this, that is an error.
        freeze_sizes as "freeze-sizes": bool,
    }
}

/// `--convert-spirv-to-core`. The context needs both dialects.
pub static CONVERT_SPIRV_TO_CORE: Pass = Pass::new(
    "convert-spirv-to-core",
    "Turns a `spirv.module` of vertex, fragment and compute shaders into a `core.module`.",
    |module, options| module::lift(module, &LiftOptions::from(options)),
)
.options(LiftOptions::OPTIONS)
.verifying_itself();
