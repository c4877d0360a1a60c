//! Runs the shaders of `sources`, which all take the same three buffers.

use super::Build;
use crate::metal::host::Host;
use roundtrip_tests::{glslang, koine, text, tool};
use std::path::Path;
use vulkan_runner::{Descriptor, Device, Resource, Shader};

const VULKAN: &str = "vulkan1.2";
const WORDS: u32 = 64;

/// A shader of `sources`, as it is and after `spirv-opt`.
pub(super) fn compile(name: &str) -> [Build; 2] {
    compile_with(name, &[])
}

pub(super) fn compile_with(name: &str, flags: &[&str]) -> [Build; 2] {
    let path = Path::new("tests/execution/lifted/sources").join(name);
    let binary = if name.ends_with(".spvasm") {
        tool(
            &["spirv-as", "--target-env", VULKAN, "-", "-o", "-"],
            std::fs::read(&path).unwrap(),
        )
    } else {
        glslang(&path, VULKAN, flags)
    };
    validate(&binary);
    let optimized = tool(
        &["spirv-opt", "--scalar-block-layout", "-O", "-", "-o", "-"],
        &binary,
    );
    [
        Build::new(&path, binary, false),
        Build::new(&path, optimized, true),
    ]
}

pub(super) fn validate(binary: &[u8]) {
    tool(
        &[
            "spirv-val",
            "--target-env",
            VULKAN,
            "--scalar-block-layout",
            "-",
        ],
        binary,
    );
}

/// The module in core, and the SPIR-V from that.
pub(super) fn through_core(build: &Build) -> (String, Vec<u8>) {
    let core = text(koine(&["opt", "--convert-spirv-to-core"], &build.original));
    let lowered = koine(&["translate", "--to=spv"], &core);
    validate(&lowered);
    (core, lowered)
}

/// Bindings 0 and 1 count up from 1 and from 101. Binding 2 has their addresses.
pub(super) fn buffers() -> [Resource; 3] {
    [
        Resource::bound(0, Descriptor::Storage, (1..=WORDS).collect()),
        Resource::bound(1, Descriptor::Storage, (101..=100 + WORDS).collect()),
        Resource::bound(2, Descriptor::Addresses, vec![0; 6]),
    ]
}

pub(super) fn on_the_driver(spirv: &[u8]) -> [Resource; 3] {
    let mut buffers = buffers();
    Device::open()
        .unwrap()
        .compute(
            Shader {
                spirv,
                constants: &[],
            },
            [1, 1, 1],
            &mut buffers,
        )
        .unwrap();
    buffers
}

pub(super) fn as_metal(host: &Host<'_>, build: &Build) -> [Resource; 3] {
    let mut buffers = buffers();
    host.run(&build.original, [1, 1, 1], &mut buffers).unwrap();
    buffers
}
