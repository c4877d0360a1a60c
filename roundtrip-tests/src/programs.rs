//! Runs `koine`, in this process, and the reference tools.

use koine_cli::Driver;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

/// The standard output of `koine ARGUMENTS`, given `stdin`.
///
/// # Panics
/// With its errors, if it fails.
#[track_caller]
pub fn koine(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Vec<u8> {
    let run = Driver::standard().capture(arguments, stdin.as_ref());
    assert!(
        run.status == 0,
        "koine {} failed:\n{}{}",
        arguments.join(" "),
        run.stderr,
        text(&run.stdout)
    );
    run.stdout
}

/// The standard error of `koine ARGUMENTS`, given `stdin`.
///
/// # Panics
/// Unless it refuses the input.
#[track_caller]
pub fn koine_error(arguments: &[&str], stdin: impl AsRef<[u8]>) -> String {
    let run = Driver::standard().capture(arguments, stdin.as_ref());
    assert!(
        run.status == 1,
        "koine {} gave exit status {}:\n{}",
        arguments.join(" "),
        run.status,
        run.stderr
    );
    run.stderr
}

/// The standard output of `command`, a program on `PATH` and its arguments, or all it said if it fails.
///
/// # Panics
/// If the program cannot be started.
#[track_caller]
pub fn try_tool(command: &[&str], stdin: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    // A file cannot fill up and block as a pipe would.
    let mut input = tempfile::tempfile().expect("a temporary file can be made");
    input
        .write_all(stdin.as_ref())
        .and_then(|()| input.rewind())
        .expect("a temporary file can be written");
    let run = match Command::new(command[0])
        .args(&command[1..])
        .stdin(input)
        .output()
    {
        Ok(run) => run,
        Err(error) => panic!(
            "cannot run {} (scripts/install-tools.sh installs it): {error}",
            command[0]
        ),
    };
    if run.status.success() {
        Ok(run.stdout)
    } else {
        Err(text(run.stderr) + &text(run.stdout))
    }
}

/// The like of [`try_tool`], for a command that must succeed.
#[track_caller]
pub fn tool(command: &[&str], stdin: impl AsRef<[u8]>) -> Vec<u8> {
    match try_tool(command, stdin) {
        Ok(output) => output,
        Err(errors) => panic!("{} failed:\n{errors}", command.join(" ")),
    }
}

/// The SPIR-V that glslang makes of the shader at `path`, for an environment such as `vulkan1.1`.
#[track_caller]
pub fn glslang(path: &Path, environment: &str, flags: &[&str]) -> Vec<u8> {
    let output = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    let [source, binary] = [path, output.path()].map(Path::to_string_lossy);
    tool(
        &[
            &[
                "glslang",
                "--target-env",
                environment,
                &source,
                "-o",
                &binary,
            ],
            flags,
        ]
        .concat(),
        "",
    );
    std::fs::read(output.path()).expect("glslang has written its output")
}

/// A program's output as a string.
pub fn text(bytes: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(bytes.as_ref()).into_owned()
}

/// What the program prints that clang makes of the module `source` and the C text `host`, at a `level` such as `-O2`.
pub fn compile_and_run(source: &str, host: &str, level: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let module = path("module.ll");
    let program = path("program");
    let c = path("host.c");
    std::fs::write(&module, koine(&["translate", "--to=ll"], source)).unwrap();
    std::fs::write(&c, host).unwrap();
    tool(
        &["clang", "-w", level, &module, &c, "-lm", "-o", &program],
        "",
    );
    text(tool(&[&program], ""))
}
