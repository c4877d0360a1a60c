//! The command line's promises, tested on the real binary, and the driver as an extension uses it.

mod diff;
mod extension;
mod fmt;
mod folders;
mod messages;
mod optimize;
#[cfg(target_os = "linux")]
mod output_files;
mod projects;
mod reflect;
mod targets;
mod usage;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const GOOD: &str = "func.func @id(%x: i32) -> i32 {\n  return %x : i32\n}\n";
const PRINTED: &str = "module {\n  func.func @id(%x: i32) -> i32 {\n    return %x : i32\n  }\n}\n";
const BAD: &str = "func.func @id(%x: i32) -> i32 {\n  return %missing : i32\n}\n";

/// What a command has printed.
#[derive(Debug, PartialEq)]
struct Printed {
    stdout: String,
    stderr: String,
}

/// A folder with `good.mlir` and `bad.mlir`, in which commands run.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("good.mlir", GOOD);
        folder.write("bad.mlir", BAD);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_koine"));
        command
            .args(line.split_whitespace())
            .current_dir(&self.0)
            .stdin(Stdio::null());
        command
    }

    /// Runs `koine LINE`, and checks its exit status.
    #[track_caller]
    fn koine(&self, line: &str, status: i32) -> Printed {
        finished(self.command(line).output().unwrap(), status)
    }
}

#[track_caller]
fn finished(run: Output, status: i32) -> Printed {
    let stdout = String::from_utf8_lossy(&run.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&run.stderr).into_owned();
    assert_eq!(run.status.code(), Some(status), "{stdout}{stderr}");
    assert!(status == 0 || !stderr.is_empty(), "it failed in silence");
    Printed { stdout, stderr }
}

/// Enough functions to start threads and to fill a pipe.
fn many_functions() -> String {
    (0..3000)
        .map(|index| GOOD.replace("@id", &format!("@f{index}")))
        .collect()
}
