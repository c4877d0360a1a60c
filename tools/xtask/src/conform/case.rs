//! One outside file, in a folder of its own where programs can be run on it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{fs, io};
use tempfile::TempDir;

/// Why a file has not passed.
pub(super) enum Miss {
    /// The judges themselves refuse it.
    Skipped,
    Failed(String),
    /// The check could not be made, as when a tool is missing.
    Broken(io::Error),
}

impl From<io::Error> for Miss {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), Miss> {
    if holds {
        Ok(())
    } else {
        Err(Miss::Failed(otherwise.to_owned()))
    }
}

pub(super) struct Case {
    koine: PathBuf,
    folder: TempDir,
    /// The name of the copy that is in the folder.
    pub(super) input: String,
}

impl Case {
    pub(super) fn new(koine: &Path, file: &Path) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let input = format!("input.{extension}");
        fs::write(folder.path().join(&input), fs::read(file)?)?;
        Ok(Self {
            koine: koine.to_owned(),
            folder,
            input,
        })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn text(&self, name: &str) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.path(name))?).into_owned())
    }

    /// The words of `line`, to be run in the folder.
    pub(super) fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = match words.next().unwrap_or_default() {
            "koine" => Command::new(&self.koine),
            "kernels-agree" => Command::new(self.koine.with_file_name("kernels-agree")),
            "metal-check" => Command::new(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../../roundtrip-tests/metal/check"
            )),
            program => Command::new(program),
        };
        command.args(words).current_dir(&self.folder);
        command
    }

    /// Runs `line`, where `INPUT` is the file. Koine may refuse, but not crash.
    pub(super) fn attempt(&self, line: &str) -> Result<Output, Miss> {
        let line = line.replace("INPUT", &self.input);
        let program = line.split(' ').next().unwrap_or_default();
        let output = self
            .command(&line)
            .stdin(Stdio::null())
            .output()
            .map_err(|error| io::Error::other(format!("cannot run `{program}`: {error}")))?;
        let has_crashed = program == "koine" && !matches!(output.status.code(), Some(0 | 1));
        require(!has_crashed, &format!("`{line}` crashed"))?;
        Ok(output)
    }

    pub(super) fn succeeds(&self, line: &str) -> Result<bool, Miss> {
        Ok(self.attempt(line)?.status.success())
    }

    /// What `line` prints. It must succeed.
    pub(super) fn run(&self, line: &str) -> Result<String, Miss> {
        let output = self.attempt(line)?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            let first = errors.lines().next().unwrap_or_default();
            return Err(Miss::Failed(format!("`{line}` failed: {first}")));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The same, but the file is skipped if it fails.
    pub(super) fn given(&self, line: &str) -> Result<String, Miss> {
        match self.run(line) {
            Err(Miss::Failed(_)) => Err(Miss::Skipped),
            outcome => outcome,
        }
    }
}
