//! The routes between the core dialect and the spirv dialect, for Vulkan.

mod lift;
mod lower;

pub use lift::CONVERT_SPIRV_TO_CORE;
pub use lower::CONVERT_CORE_TO_SPIRV;
