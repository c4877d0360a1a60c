//! LLVM IR to SPIR-V: what comes out is valid, and computes what went in. `files/llvm` has the snapshots.

mod host;
mod kernels;
mod limits;
mod operations;
mod validity;

use roundtrip_tests::{koine, text, tool, try_tool};

/// The LLVM IR that clang makes of OpenCL C.
fn clang(source: impl AsRef<[u8]>, flags: &[&str]) -> String {
    text(tool(
        &[
            &["clang", "-x", "cl", "-S", "-emit-llvm", "-o", "-"],
            flags,
            &["-"],
        ]
        .concat(),
        source,
    ))
}

/// The binary for `module`, once it has been found valid and to come back from text the same.
#[track_caller]
fn checked_binary(name: &str, module: &str, flags: &[&str]) -> Vec<u8> {
    let translate =
        |formats: &[&str], input: &[u8]| koine(&[&["translate"], formats].concat(), input);
    let binary = translate(
        &[&["--from=ll", "--to=spv", "--strict"], flags].concat(),
        module.as_bytes(),
    );
    if let Err(errors) = try_tool(&["spirv-val", "-"], &binary) {
        panic!("{name}: {errors}");
    }
    for dialect in [
        translate(&[&["--from=ll"], flags].concat(), module.as_bytes()),
        translate(&[], &binary),
    ] {
        assert_eq!(
            koine_spirv::difference(&binary, &translate(&["--to=spv"], &dialect)),
            None,
            "{name}"
        );
    }
    binary
}
