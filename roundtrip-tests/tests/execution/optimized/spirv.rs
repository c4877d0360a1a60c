//! SPIR-V stays valid, and computes the same on a driver.

use super::PIPELINES;
use crate::storage_pair;
use roundtrip_tests::shaders::random_programs;
use roundtrip_tests::{files, glslang, koine, tool};
use std::path::Path;
use vulkan_runner::{Device, Shader};

fn optimized(binary: &[u8], passes: &[&str]) -> Vec<u8> {
    let result = koine(&[&["opt", "--to=spv"], passes].concat(), binary);
    let validate = [
        "spirv-val",
        "--target-env",
        "vulkan1.3",
        "--scalar-block-layout",
        "-",
    ];
    tool(&validate, &result);
    result
}

fn run(spirv: &[u8], workgroups: u32, input: &[u32], output_words: usize) -> Vec<u32> {
    let mut buffers = storage_pair([input.to_vec(), vec![0; output_words]]);
    let shader = Shader {
        spirv,
        constants: &[],
    };
    let mut device = Device::open().unwrap();
    device
        .compute(shader, [workgroups, 1, 1], &mut buffers)
        .unwrap();
    buffers[1].words.clone()
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools)),
    ignore = "needs lavapipe and spirv-val: see scripts/install-tools.sh"
)]
fn random_programs_keep_their_results() {
    for program in random_programs(2..5) {
        let binary = optimized(&koine(&["translate", "--to=spv"], &program.text), &["-O"]);
        let output = run(
            &binary,
            program.invocations,
            &program.input,
            program.output_words,
        );
        program.check(&output).unwrap();
    }
}

#[test]
#[cfg_attr(
    not(all(has_vulkan, has_spirv_tools)),
    ignore = "needs lavapipe and spirv-val: see scripts/install-tools.sh"
)]
fn returns_loops_and_variables_keep_their_results_under_each_pass() {
    let binary = glslang(
        Path::new("tests/execution/optimized/control.comp"),
        "vulkan1.1",
        &[],
    );
    let input: Vec<u32> = (0..64).map(|index| index * 7 % 23).collect();
    let expected = run(&binary, 64, &input, 64);
    assert!(expected.windows(2).any(|pair| pair[0] != pair[1]));
    for passes in PIPELINES {
        assert_eq!(
            run(&optimized(&binary, passes), 64, &input, 64),
            expected,
            "after {passes:?}"
        );
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs glslang and spirv-val: see scripts/install-tools.sh"
)]
fn every_stage_stays_valid_with_and_without_debug_information() {
    let stages = [
        "comp", "frag", "geom", "mesh", "rahit", "rchit", "rgen", "rint", "task", "tesc", "tese",
        "vert",
    ];
    for path in files("shaders", &stages) {
        for flags in [&[][..], &["-g"], &["-gVS"]] {
            let binary = glslang(&path, "vulkan1.3", flags);
            let once = optimized(&binary, &["-O"]);
            assert!(
                once.len() <= binary.len() * 2,
                "{} has grown",
                path.display()
            );
            optimized(&once, &["-O"]);
        }
    }
}
