//! Sets a `has_...` configuration for each reference tool on `PATH`.
//!
//! A test that needs one is ignored without it, with the reason. `KOINE_REQUIRE_TOOLS` sets them
//! all, so that in CI a missing tool is a failure.

use std::env;
use std::process::Command;

/// A configuration, the program that shows it, and what that program's `--version` must say.
const TOOLS: &[(&str, &str, &str)] = &[
    ("has_mlir", "mlir-opt", "version 22"),
    ("has_filecheck", "FileCheck", ""),
    ("has_clang", "clang", "version 22"),
    ("has_spirv_tools", "spirv-val", ""),
    ("has_llvm_spirv", "llvm-spirv-15", ""),
    ("has_glslang", "glslang", ""),
    ("has_neovim", "nvim", ""),
];

fn main() {
    for variable in ["PATH", "KOINE_REQUIRE_TOOLS", "VK_DRIVER_FILES"] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    let is_required = env::var_os("KOINE_REQUIRE_TOOLS").is_some();
    let set = |name: &str, is_present: bool| {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_present || is_required {
            println!("cargo::rustc-cfg={name}");
        }
    };
    for (name, program, version) in TOOLS {
        let answer = Command::new(program).arg("--version").output();
        set(
            name,
            answer.is_ok_and(|answer| String::from_utf8_lossy(&answer.stdout).contains(version)),
        );
    }
    set("has_vulkan", env::var_os("VK_DRIVER_FILES").is_some());
}
