//! The Metal that we write compiles against the model in `metal/`, and computes what the interpreter does.

mod compiles;
mod cpu;
pub(crate) mod host;
mod kernels;
mod model;
mod slots;

use roundtrip_tests::{koine, text, try_tool};
use std::process::Command;
use std::sync::LazyLock;

static HAS_APPLES_COMPILER: LazyLock<bool> = LazyLock::new(|| {
    Command::new("xcrun")
        .args(["metal", "--version"])
        .output()
        .is_ok_and(|run| run.status.success())
});

/// The Metal for `module`.
fn metal(module: &str) -> String {
    text(koine(&["translate", "--to=metal"], module))
}

/// A file of the folder `files/metal`.
fn example(name: &str) -> String {
    std::fs::read_to_string(format!("files/metal/{name}.mlir")).unwrap()
}

/// What the model says against `source`. Where Apple's compiler is installed, it must agree.
fn check(source: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shader.metal");
    std::fs::write(&path, source).unwrap();
    let path = path.to_str().unwrap();
    let verdict = try_tool(&["metal/check", path], "").map(drop);
    if *HAS_APPLES_COMPILER {
        let apples = try_tool(
            &["xcrun", "metal", "-std=metal3.2", "-fsyntax-only", path],
            "",
        )
        .map(drop);
        assert_eq!(
            verdict.is_ok(),
            apples.is_ok(),
            "the model says {verdict:?}, and Apple {apples:?}, of\n{source}"
        );
    }
    verdict
}

#[track_caller]
pub(crate) fn assert_compiles(source: &str) {
    check(source).unwrap_or_else(|errors| panic!("{errors}"));
}
