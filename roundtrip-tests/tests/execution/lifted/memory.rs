//! Shaders whose meaning lies in which bytes they touch: device addresses, volatile accesses and odd layouts.

use super::compute::interpret;
use super::sources::{as_metal, buffers, compile, on_the_driver, through_core};
use crate::metal::{self, host::Host};
use roundtrip_tests::{koine, text, tool};

/// What the shader leaves at binding 1, once the original, the lowered module, the interpreter and the Metal agree.
fn agreed_output(name: &str) -> Vec<u32> {
    let builds = compile(name);
    let expected = on_the_driver(&builds[0].original);
    assert_ne!(expected[1], buffers()[1], "{name} writes nothing");
    for build in &builds {
        let (core, lowered) = through_core(build);
        assert_eq!(
            on_the_driver(&lowered)[..2],
            expected[..2],
            "the lowered module of {name}"
        );
        let mut interpreted = buffers();
        interpret(&core, [1, 1, 1], &mut interpreted);
        assert_eq!(interpreted[..2], expected[..2], "the interpreter on {name}");
        assert_eq!(
            as_metal(&Host::default(), build)[..2],
            expected[..2],
            "the Metal of {name}"
        );
    }
    expected[1].words.clone()
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn a_list_is_linked_and_walked_by_addresses() {
    assert_eq!(
        agreed_output("linked_list.comp")[..3],
        [3 + 7 + 11 + 15, 48, 7]
    );
}

#[test]
#[cfg_attr(
    not(all(has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn pointers_step_back_and_pass_through_phis() {
    assert_eq!(
        agreed_output("pointer_arithmetic.spvasm")[..4],
        [11 + 8 + 5, 20, 1, 2]
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn every_volatile_access_stays_volatile() {
    agreed_output("volatile.comp");
    let passes = [
        "opt",
        "--convert-spirv-to-core",
        "--cse",
        "--canonicalize",
        "--convert-core-to-spirv",
        "--to=spv",
    ];
    let lowered = koine(&passes, &compile("volatile.comp")[0].original);
    let listing = text(tool(&["spirv-dis", "-"], lowered));
    let count = |opcode: &str| {
        listing
            .lines()
            .filter(|line| line.contains(opcode) && line.contains("Volatile"))
            .count()
    };
    assert_eq!([count("OpLoad"), count("OpStore")], [8, 7], "{listing}");
}

#[test]
#[cfg_attr(
    not(all(has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn members_in_padding_and_empty_structs_keep_their_bytes() {
    let output = agreed_output("tails.spvasm");
    assert_eq!(
        output[..12],
        [1, 102, 103, 104, 5, 6, 107, 108, 9, 10, 11, 112]
    );
    assert_eq!(
        output[24..36],
        [25, 26, 27, 128, 29, 30, 31, 32, 33, 134, 135, 136]
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools)),
    ignore = "needs glslang and SPIRV-Tools: see scripts/install-tools.sh"
)]
fn loop_hints_float_atomics_and_rare_images_come_back() {
    let (_, lowered) = through_core(&compile("hints.comp")[0]);
    let listing = text(tool(&["spirv-dis", "-"], lowered));
    let wanted = [
        " Unroll\n",
        " DontUnroll\n",
        " PartialCount 4\n",
        "OpAtomicFMinEXT",
        "OpAtomicFMaxEXT",
        " 1D 1 1 ",
    ];
    for text in wanted {
        assert!(listing.contains(text), "`{text}` is not in\n{listing}");
    }
    assert_eq!(listing.matches("OpMemoryBarrier").count(), 2, "{listing}");
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_clang)),
    ignore = "needs glslang, SPIRV-Tools and clang: see scripts/install-tools.sh"
)]
fn loop_hints_float_atomics_and_rare_images_reach_metal() {
    let source = text(koine(
        &["translate", "--to=metal"],
        &compile("hints.comp")[0].original,
    ));
    metal::assert_compiles(&source);
    for text in [
        "unroll(full)\n  for (",
        "unroll(disable)\n  for (",
        "unroll_count(4)\n  for (",
        "depth2d_array<",
    ] {
        assert!(source.contains(text), "`{text}` is not in\n{source}");
    }
}
