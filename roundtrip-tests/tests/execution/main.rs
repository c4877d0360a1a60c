//! Shaders are run: by the interpreter, as SPIR-V on a driver, and as Metal on the CPU.
//!
//! These tests are one program, so that they share what the interpreter gives for the generated shaders.

mod core_to_spirv;
mod gpu_kernels;
mod lifted;
mod metal;
mod optimized;
mod polyfills;
mod rows;
mod specialized;

use vulkan_runner::{Descriptor, Resource};

/// Storage buffers at the bindings 0 and 1.
fn storage_pair([first, second]: [Vec<u32>; 2]) -> [Resource; 2] {
    [
        Resource::bound(0, Descriptor::Storage, first),
        Resource::bound(1, Descriptor::Storage, second),
    ]
}
