//! The routes between the core dialect and the spirv dialect, for Vulkan.

mod lower;

pub use lower::CONVERT_CORE_TO_SPIRV;
