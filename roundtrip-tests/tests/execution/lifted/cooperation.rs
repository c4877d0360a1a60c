//! Shaders whose invocations see each other. The interpreter cannot run them, so the driver is the reference.

use super::sources::{as_metal, compile, compile_with, on_the_driver, through_core, validate};
use crate::metal::host::Host;
use roundtrip_tests::koine;

fn with_simd_width(width: u32) -> Host<'static> {
    Host {
        simd_width: Some(width),
        ..Host::default()
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn clusters_are_reduced_over_their_active_invocations() {
    for build in compile("clusters.comp") {
        let expected = on_the_driver(&build.original);
        assert_eq!(
            expected[1].words[..4],
            [1 + 3 + 4, 102, 1 + 3 + 4, 1 + 3 + 4]
        );
        assert_eq!(on_the_driver(&through_core(&build).1)[..2], expected[..2]);
        assert_eq!(as_metal(&with_simd_width(8), &build)[..2], expected[..2]);
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn every_scan_agrees_with_the_driver() {
    for build in compile("scans.comp") {
        let expected = on_the_driver(&build.original);
        assert_eq!(expected[1].words[..4], [5, 102, 1, 1]);
        assert_eq!(as_metal(&with_simd_width(8), &build)[..2], expected[..2]);
        assert_eq!(on_the_driver(&through_core(&build).1)[..2], expected[..2]);
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools, has_vulkan, has_clang)),
    ignore = "needs glslang, SPIRV-Tools, lavapipe and clang: see scripts/install-tools.sh"
)]
fn derivatives_in_a_compute_shader_agree_with_and_without_their_polyfill() {
    for group in [
        "-DGROUP=derivative_group_quadsNV",
        "-DGROUP=derivative_group_linearNV",
    ] {
        let [build, _] = compile_with("derivatives.comp", &[group]);
        let expected = on_the_driver(&build.original);
        assert_eq!(f32::from_bits(expected[1].words[0]) % 1000.0, 3.0);
        let (core, lowered) = through_core(&build);
        assert_eq!(on_the_driver(&lowered)[..2], expected[..2], "{group}");
        let polyfilled = koine(
            &[
                "opt",
                "--compute-derivatives-polyfill",
                "--convert-core-to-spirv",
                "--to=spv",
            ],
            core,
        );
        validate(&polyfilled);
        assert_eq!(
            on_the_driver(&polyfilled)[..2],
            expected[..2],
            "the polyfill, with {group}"
        );
        let on_the_cpu = as_metal(&with_simd_width(4), &build);
        assert_eq!(on_the_cpu[..2], expected[..2], "the Metal, with {group}");
    }
}
