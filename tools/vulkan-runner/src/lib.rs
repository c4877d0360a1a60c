//! Runs SPIR-V on the first Vulkan device. `VK_DRIVER_FILES` picks the driver.
//!
//! A driver trusts its input, so give it only modules that `spirv-val` accepts, with all their resources.

mod commands;
mod compute;
mod descriptors;
mod device;
mod draw;
mod memory;
mod resource;
mod shader;

pub use ash::vk::{Format, ImageViewType};
pub use device::Device;
pub use draw::Draw;
pub use resource::{Descriptor, Image, Resource, Role};
pub use shader::Shader;

/// Why the driver could not do what was asked.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
