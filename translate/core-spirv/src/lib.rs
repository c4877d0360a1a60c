//! The routes between the core dialect and the spirv dialect, for Vulkan.

mod lift;
mod lower;
mod specialize;

pub use lift::CONVERT_SPIRV_TO_CORE;
pub use lower::CONVERT_CORE_TO_SPIRV;
pub use specialize::{Setting, Specialization};
