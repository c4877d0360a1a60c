//! The kernels in `examples/kernels`, compiled by clang.

use crate::host::Argument::{self, Buffer, Float, Int};
use crate::host::{Launch, random};
use crate::{checked_binary, clang};
use rayon::prelude::*;
use roundtrip_tests::files;
use std::fs;

fn bytes(count: usize) -> Argument {
    Buffer(
        random()
            .map(|bits| (bits >> 40) as u8)
            .take(count)
            .collect(),
    )
}

/// Between -1 and 1. Buffers of different lengths hold different numbers.
fn floats(count: usize) -> Argument {
    Buffer(
        random()
            .skip(count)
            .take(count)
            .flat_map(|bits| (f32::from((bits >> 40) as i16) / 32768.0).to_le_bytes())
            .collect(),
    )
}

fn zeros(size: usize) -> Argument {
    Buffer(vec![0; size])
}

fn launch(name: &str) -> Launch {
    let line = ([64, 1], [16, 1]);
    let square = ([16, 16], [4, 4]);
    let ((global, local), arguments) = match name {
        "bitonic_sort" => (line, vec![bytes(64 * 16)]),
        "checksum" => (line, vec![bytes(64 * 9), zeros(64 * 13), Int(9)]),
        "histogram" => (line, vec![bytes(1000), zeros(16 * 4), zeros(4), Int(1000)]),
        "mandelbrot" => (square, vec![zeros(256 * 2), Int(50)]),
        "matrix_product" => (
            square,
            vec![
                floats(256),
                floats(257),
                zeros(256 * 4),
                Int(16),
                Float(1.5),
            ],
        ),
        "nbody" => (line, vec![floats(64 * 12), zeros(64 * 12), Float(0.125)]),
        "power_sums" => (line, vec![bytes(64 * 2), zeros(64 * 16)]),
        "prefix_sum" => (line, vec![bytes(64 * 4), zeros(64 * 8), zeros(32 * 8)]),
        "reduction" => (
            line,
            vec![floats(1000), zeros(4 * 4), zeros(16 * 4), Int(1000)],
        ),
        "stack_machine" => (line, vec![bytes(40), bytes(64 * 4), Int(40)]),
        "stencil" => (square, vec![floats(256), zeros(256 * 4)]),
        "tone_map" => (line, vec![bytes(64 * 4), zeros(64 * 4), Float(1.75)]),
        _ => panic!("nothing says how to launch {name}"),
    };
    Launch {
        global,
        local,
        arguments,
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
