//! Builds the programs, runs them, and measures each process.

use crate::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// The wall time and the peak resident memory of one process.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) milliseconds: f64,
    pub(super) megabytes: f64,
}

/// The folder of the benchmark's files, and the programs that are not on `PATH`.
pub(super) struct Workshop {
    folder: PathBuf,
    koine: PathBuf,
    rspirv: PathBuf,
}

impl Workshop {
    pub(super) fn new(koine: Option<&Path>, needs_rspirv: bool) -> Result<Self, Error> {
        let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
        let target = xtask.join("../../target");
        let folder = target.join("bench");
        fs::create_dir_all(&folder)?;
        if koine.is_none() {
            build(&xtask.join("../cli"), &target)?;
        }
        if needs_rspirv {
            build(&xtask.join("rspirv-peer"), &folder)?;
        }
        let koine = match koine {
            Some(path) => std::path::absolute(path)?,
            None => target.join("release/koine"),
        };
        Ok(Self {
            koine,
            rspirv: folder.join("release/rspirv-peer"),
            folder,
        })
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Has an example of the test suite write the file or folder `name`.
    pub(super) fn generate(&self, example: &str, name: &str) -> Result<(), Error> {
        let mut generator = Command::new(env!("CARGO"));
        generator.args([
            "run",
            "--quiet",
            "--profile=test",
            "--package=roundtrip-tests",
            "--example",
            example,
        ]);
        if generator.arg(self.file(name)).status()?.success() {
            Ok(())
        } else {
            Err(format!("cannot write `{name}`").into())
        }
    }

    /// The command whose words are in `line`, to run in the folder.
    pub(super) fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = match words.next().unwrap_or_default() {
            "koine" => Command::new(&self.koine),
            "rspirv" => Command::new(&self.rspirv),
            program => Command::new(program),
        };
        command.args(words).current_dir(&self.folder);
        command
    }

    /// Runs `line` once. It must succeed.
    pub(super) fn sample(&self, line: &str) -> Result<Sample, Error> {
        self.sample_with_status(line, &[0])
    }

    /// Runs `line` once. It may refuse its input, but not crash.
    pub(super) fn sample_or_refusal(&self, line: &str) -> Result<Sample, Error> {
        self.sample_with_status(line, &[0, 1])
    }

    fn sample_with_status(&self, line: &str, allowed: &[i32]) -> Result<Sample, Error> {
        let log = File::create(self.file("log"))?;
        let mut command = self.command(line);
        command
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        let start = Instant::now();
        let advice = "scripts/install-tools.sh installs the peers";
        let usage = command
            .spawn()
            .map_err(|error| format!("cannot run `{line}`: {error}; {advice}"))?
            .wait4()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let code = usage.status.code();
        if !code.is_some_and(|code| allowed.contains(&code)) {
            let log = fs::read_to_string(self.file("log"))?;
            return Err(format!("`{line}` failed:\n{log}").into());
        }
        Ok(Sample {
            milliseconds,
            megabytes: usage.rusage.maxrss as f64 / 1e6,
        })
    }

    /// The medians of each command. They take turns, so that a slow spell of the machine touches all alike.
    pub(super) fn medians(&self, lines: &[&str], runs: u32) -> Result<Vec<Sample>, Error> {
        let mut samples = vec![Vec::new(); lines.len()];
        for _ in 0..=runs {
            for (line, samples) in lines.iter().zip(&mut samples) {
                samples.push(self.sample(line)?);
                if line.split(' ').any(|word| word == "out") {
                    fs::remove_file(self.file("out"))
                        .map_err(|_| format!("`{line}` wrote nothing"))?;
                }
            }
        }
        // The first run only fills the caches.
        let medians = samples.iter().map(|samples| Sample {
            milliseconds: median(samples[1..].iter().map(|sample| sample.milliseconds)),
            megabytes: median(samples[1..].iter().map(|sample| sample.megabytes)),
        });
        Ok(medians.collect())
    }
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn build(package: &Path, target: &Path) -> Result<(), Error> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--release", "--target-dir"])
        .arg(target)
        .current_dir(package);
    if cargo.status()?.success() {
        Ok(())
    } else {
        Err(format!("cannot build {}", package.display()).into())
    }
}
