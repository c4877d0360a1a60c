//! Runs SPIR-V on the first Vulkan device. `VK_DRIVER_FILES` picks the driver.
//!
//! A driver trusts its input, so give it only modules that `spirv-val` accepts, with all their buffers.

mod compute;
mod device;

pub use compute::{Buffer, BufferKind, Dispatch};
pub use device::Device;

/// Why the driver could not do what was asked.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
