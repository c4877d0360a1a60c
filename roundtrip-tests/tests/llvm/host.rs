//! Runs a kernel on this machine twice: as LLVM compiles it, and after SPIR-V, from which llvm-spirv brings it back.

use crate::{checked_binary, clang};
use roundtrip_tests::{text, tool};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

pub(crate) enum Argument {
    Buffer(Vec<u8>),
    Int(u32),
    Float(f32),
}

pub(crate) struct Launch {
    pub(crate) global: [u32; 2],
    pub(crate) local: [u32; 2],
    pub(crate) arguments: Vec<Argument>,
}

/// The objects that every kernel is linked with.
static RUNTIME: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let library = clang(
        fs::read_to_string("opencl/library.cl").unwrap(),
        &["-target", "spir64", "-cl-std=CL1.2", "-cl-no-stdinc", "-w"],
    );
    let host = fs::read_to_string("opencl/host.c").unwrap();
    [compile("c", &host), compile("ir", &retargeted(&library))]
});

fn compile(language: &str, source: &str) -> Vec<u8> {
    tool(&["clang", "-c", "-x", language, "-", "-o", "-"], source)
}

/// `module` for this machine, on which every address space is the same memory.
fn retargeted(module: &str) -> String {
    let is_dropped = |line: &str| {
        line.starts_with("target ")
            || line.starts_with("declare") && line.contains("@llvm.fmuladd.")
    };
    let lines: Vec<_> = module.lines().filter(|line| !is_dropped(line)).collect();
    // LLVM may or may not fuse an `fmuladd`. Koine does.
    let fused = lines.join("\n").replace("@llvm.fmuladd.", "@llvm.fma.");
    fused
        .replace(" spir_kernel ", " ")
        .replace(" spir_func ", " ")
}

impl Launch {
    /// The buffers, end to end.
    fn input(&self) -> Vec<u8> {
        let mut input = Vec::new();
        for argument in &self.arguments {
            if let Argument::Buffer(bytes) = argument {
                input.extend(bytes);
            }
        }
        input
    }

    /// The buffers, end to end, after the kernel `name` of `module` has run.
    fn run(&self, folder: &Path, name: &str, module: &str) -> Vec<u8> {
        let [program, host, library] = ["program", "host.o", "library.o"]
            .map(|file| folder.join(file).to_str().unwrap().to_owned());
        for (path, object) in [&host, &library].into_iter().zip(&*RUNTIME) {
            fs::write(path, object).unwrap();
        }
        let module = retargeted(module).replace(&format!("@{name}("), "@kernel_under_test(");
        tool(
            &[
                "clang", "-w", &host, &library, "-x", "ir", "-", "-lm", "-o", &program,
            ],
            module,
        );

        let mut command = vec![program];
        for size in self.global.iter().chain(&self.local) {
            command.push(size.to_string());
        }
        for argument in &self.arguments {
            command.push(match argument {
                Argument::Buffer(bytes) => format!("b{}", bytes.len()),
                Argument::Int(value) => format!("i{value}"),
                Argument::Float(value) => format!("f{value}"),
            });
        }
        let command: Vec<_> = command.iter().map(String::as_str).collect();
        tool(&command, self.input())
    }

    /// The buffers after the original has run, and after its translation has.
    pub(crate) fn run_both(&self, name: &str, module: &str) -> [Vec<u8>; 2] {
        let folder = tempfile::tempdir().unwrap();
        let binary = folder.path().join("kernel.spv");
        fs::write(&binary, checked_binary(name, module, &[])).unwrap();
        let bitcode = tool(
            &["llvm-spirv-15", "-r", binary.to_str().unwrap(), "-o", "-"],
            "",
        );
        let back = text(tool(&["llvm-dis"], bitcode));
        let results = [module, &back].map(|module| self.run(folder.path(), name, module));
        assert!(results[0] != self.input(), "{name} changed nothing");
        results
    }
}

/// The same numbers on every run.
pub(crate) fn random() -> impl Iterator<Item = u64> {
    let next = |state: &u64| Some(state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1));
    std::iter::successors(Some(7), next)
        .skip(2)
        .map(|state| state ^ state >> 29)
}
