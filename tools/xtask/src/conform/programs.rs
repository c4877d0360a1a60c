//! The checks on programs with a `@main`, which `mlir-runner` judges.

use super::Check;
use super::case::{Case, Miss, require};
use std::{env, fs, io};

pub(super) const CHECKS: &[Check] = &[
    Check {
        name: "mlir-run",
        extensions: &["mlir"],
        judge: runs_alike,
    },
    Check {
        name: "mlir-optimize",
        extensions: &["mlir"],
        judge: runs_alike_when_optimized,
    },
    Check {
        name: "mlir-native",
        extensions: &["mlir"],
        judge: runs_alike_when_compiled,
    },
];

/// MLIR's own way from the standard dialects to its LLVM dialect.
const LOWERING: &str = "--convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries \
    --convert-linalg-to-loops --convert-vector-to-scf --expand-strided-metadata --lower-affine --convert-scf-to-cf \
    --arith-expand --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts";

/// The libraries that programs print with. They are installed beside `mlir-runner`.
fn libraries() -> io::Result<Vec<String>> {
    let path = env::var_os("PATH").unwrap_or_default();
    for folder in env::split_paths(&path) {
        if let Ok(runner) = fs::canonicalize(folder.join("mlir-runner")) {
            let mut libraries = Vec::new();
            for name in ["mlir_runner_utils", "mlir_c_runner_utils"] {
                let file = format!("../lib/lib{name}.{}", env::consts::DLL_EXTENSION);
                libraries.push(runner.with_file_name(file).display().to_string());
            }
            return Ok(libraries);
        }
    }
    Err(io::Error::other("cannot find `mlir-runner`"))
}

/// What MLIR makes the program print. One that prints something else each time, such as a time, is skipped.
fn expected(case: &Case) -> Result<String, Miss> {
    case.given(&format!("mlir-opt {LOWERING} INPUT -o lowered.mlir"))?;
    let libraries = libraries()?.join(",");
    let line =
        format!("mlir-runner -entry-point-result=void -shared-libs={libraries} lowered.mlir");
    let printed = without_addresses(&case.given(&line)?);
    if printed != without_addresses(&case.given(&line)?) {
        return Err(Miss::Skipped);
    }
    Ok(printed)
}

/// The words of `printed`. A memref is printed with its address, which no two runs share.
fn without_addresses(printed: &str) -> String {
    let mut words: Vec<&str> = printed.split_whitespace().collect();
    words.retain(|word| !word.starts_with("0x"));
    words.join(" ")
}

fn prints(case: &Case, line: &str, wanted: &str) -> Result<(), Miss> {
    let printed = without_addresses(&case.run(line)?);
    require(printed == wanted, "it prints something else")
}

fn runs_alike(case: &Case) -> Result<(), Miss> {
    prints(case, "koine run INPUT", &expected(case)?)
}

fn runs_alike_when_optimized(case: &Case) -> Result<(), Miss> {
    let wanted = expected(case)?;
    case.run("koine opt -O INPUT -o optimized.mlir")?;
    prints(case, "koine run optimized.mlir", &wanted)
}

fn runs_alike_when_compiled(case: &Case) -> Result<(), Miss> {
    let wanted = expected(case)?;
    case.run("koine translate INPUT -o program.ll")?;
    let mut line = "clang -w -O2 program.ll -lm -o program".to_owned();
    for library in libraries()? {
        let (folder, _) = library.rsplit_once('/').unwrap_or_default();
        line += &format!(" {library} -Wl,-rpath,{folder}");
    }
    case.run(&line)?;
    prints(case, &case.path("program").display().to_string(), &wanted)
}
