//! The files that have snapshots, and a kernel that calls much of OpenCL's library, give valid modules.

use crate::{checked_binary, clang};
use rayon::prelude::*;
use roundtrip_tests::files;
use std::fs;

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-val: see scripts/install-tools.sh"
)]
fn the_snapshots_are_of_valid_modules() {
    let mut paths = files("files/llvm", &["ll"]);
    paths.retain(|path| !path.to_string_lossy().contains("errors"));
    paths.par_iter().for_each(|path| {
        for triple in ["--triple=spirv32", "--triple=spirv64"] {
            checked_binary(
                &path.to_string_lossy(),
                &fs::read_to_string(path).unwrap(),
                &[triple],
            );
        }
    });
}

#[test]
#[cfg_attr(
    not(all(has_clang, has_spirv_tools)),
    ignore = "needs clang and spirv-val: see scripts/install-tools.sh"
)]
fn every_call_of_the_library_becomes_instructions() {
    [("spir", "-O0"), ("spirv64", "-O2")]
        .par_iter()
        .for_each(|&(target, level)| {
            let module = clang(
                fs::read_to_string("opencl/calls.cl").unwrap(),
                &["-target", target, "-cl-std=CL2.0", level],
            );
            let dialect =
                roundtrip_tests::koine(&["translate"], checked_binary("calls.cl", &module, &[]));
            let dialect = roundtrip_tests::text(dialect);
            assert_eq!(dialect.lines().find(|line| line.contains("<Import>")), None);
        });
}
