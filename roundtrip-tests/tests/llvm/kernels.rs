//! The kernels in `examples/kernels`, compiled by clang.

use crate::host::Argument::{self, Buffer, Float, Int};
use crate::host::{Launch, random};
use crate::{checked_binary, clang};
use rayon::prelude::*;
use roundtrip_tests::files;
use std::fs;

fn bytes(count: usize) -> Argument {
    let bytes = random().take(count).map(|bits| (bits >> 40) as u8);
    Buffer(bytes.collect())
}

/// Between -1 and 1. Buffers of different lengths hold different numbers.
fn floats(count: usize) -> Argument {
    let mut bytes = Vec::new();
    for bits in random().skip(count).take(count) {
        let float = f32::from((bits >> 40) as i16) / 32768.0;
        bytes.extend(float.to_le_bytes());
    }
    Buffer(bytes)
}

fn zeros(size: usize) -> Argument {
    Buffer(vec![0; size])
}

fn on_a_line(arguments: Vec<Argument>) -> Launch {
    Launch {
        global: [64, 1],
        local: [16, 1],
        arguments,
    }
}

fn on_a_square(arguments: Vec<Argument>) -> Launch {
    Launch {
        global: [16, 16],
        local: [4, 4],
        arguments,
    }
}

fn launch(name: &str) -> Launch {
    match name {
        "bitonic_sort" => on_a_line(vec![bytes(64 * 16)]),
        "checksum" => on_a_line(vec![bytes(64 * 9), zeros(64 * 13), Int(9)]),
        "histogram" => on_a_line(vec![bytes(1000), zeros(16 * 4), zeros(4), Int(1000)]),
        "mandelbrot" => on_a_square(vec![zeros(256 * 2), Int(50)]),
        "matrix_product" => on_a_square(vec![
            floats(256),
            floats(257),
            zeros(256 * 4),
            Int(16),
            Float(1.5),
        ]),
        "nbody" => on_a_line(vec![floats(64 * 12), zeros(64 * 12), Float(0.125)]),
        "power_sums" => on_a_line(vec![bytes(64 * 2), zeros(64 * 16)]),
        "prefix_sum" => on_a_line(vec![bytes(64 * 4), zeros(64 * 8), zeros(32 * 8)]),
        "reduction" => on_a_line(vec![floats(1000), zeros(4 * 4), zeros(16 * 4), Int(1000)]),
        "stack_machine" => on_a_line(vec![bytes(40), bytes(64 * 4), Int(40)]),
        "stencil" => on_a_square(vec![floats(256), zeros(256 * 4)]),
        "tone_map" => on_a_line(vec![bytes(64 * 4), zeros(64 * 4), Float(1.75)]),
        _ => panic!("nothing says how to launch {name}"),
    }
}

/// Calls `check` with the name and the LLVM IR of each kernel.
fn for_each_kernel(flags: &[&str], check: impl Fn(&str, &str) + Sync) {
    files("../examples/kernels", &["cl"])
        .par_iter()
        .for_each(|path| {
            check(
                path.file_stem().unwrap().to_str().unwrap(),
                &clang(fs::read(path).unwrap(), flags),
            );
        });
}

fn assert_results_agree(level: &str) {
    for_each_kernel(
        &["-target", "spir64", "-cl-std=CL1.2", level],
        |name, module| {
            let [original, translated] = launch(name).run_both(name, module);
            assert!(
                original == translated,
                "{name} computes otherwise at {level}"
            );
        },
    );
}

#[test]
#[cfg_attr(
    not(all(has_clang, has_spirv_tools, has_llvm_spirv)),
    ignore = "needs clang, spirv-val and llvm-spirv-15: see scripts/install-tools.sh"
)]
fn unoptimized_kernels_compute_the_same() {
    assert_results_agree("-O0");
}

#[test]
#[cfg_attr(
    not(all(has_clang, has_spirv_tools, has_llvm_spirv)),
    ignore = "needs clang, spirv-val and llvm-spirv-15: see scripts/install-tools.sh"
)]
fn optimized_kernels_compute_the_same() {
    assert_results_agree("-O2");
}

#[test]
#[cfg_attr(
    not(all(has_clang, has_spirv_tools)),
    ignore = "needs clang and spirv-val: see scripts/install-tools.sh"
)]
fn kernels_are_valid_with_narrow_generic_pointers_names_and_debug_information() {
    for_each_kernel(
        &[
            "-target",
            "spirv32",
            "-cl-std=CL2.0",
            "-O1",
            "-g",
            "-fno-discard-value-names",
        ],
        |name, module| {
            checked_binary(name, module, &["--spirv-emit-op-names"]);
        },
    );
}
