//! `cargo xtask conform`: runs `koine` over a folder of outside files, and has other tools judge what it writes.

mod case;
mod editing;
mod mlir;
mod programs;
mod shaders;

use crate::Error;
use case::{Case, Miss};
use clap::Args;
use clap::builder::PossibleValuesParser;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// One demand on each file of a kind.
struct Check {
    name: &'static str,
    extensions: &'static [&'static str],
    judge: fn(&Case) -> Result<(), Miss>,
}

fn checks() -> impl Iterator<Item = &'static Check> {
    shaders::CHECKS
        .iter()
        .chain(mlir::CHECKS)
        .chain(editing::CHECKS)
        .chain(programs::CHECKS)
}

#[derive(Args)]
pub(crate) struct Options {
    /// What to demand, as docs/conformance.md describes it
    #[arg(value_parser = PossibleValuesParser::new(checks().map(|check| check.name)))]
    check: String,
    /// The files, or folders to search for them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The binary to judge
    #[arg(long, default_value = "target/release/koine")]
    koine: PathBuf,
}

pub(crate) fn run(options: &Options) -> Result<(), Error> {
    let check = checks().find(|check| check.name == options.check);
    let check = check.expect("clap has checked the name");
    let koine = std::fs::canonicalize(&options.koine)
        .map_err(|error| format!("cannot find {}: {error}", options.koine.display()))?;
    let files = find_files(&options.paths, check.extensions)?;
    let outcomes: Vec<_> = files
        .par_iter()
        .map(|file| (check.judge)(&Case::new(&koine, file)?))
        .collect();

    let mut passed = 0;
    let mut failed = 0;
    for (file, outcome) in files.iter().zip(outcomes) {
        match outcome {
            Ok(()) => passed += 1,
            Err(Miss::Skipped) => {}
            Err(Miss::Failed(why)) => {
                println!("{}: {why}", file.display());
                failed += 1;
            }
            Err(Miss::Broken(error)) => return Err(error.into()),
        }
    }
    let judged = passed + failed;
    let skipped = files.len() - judged;
    println!(
        "{}: {passed} of {judged} pass, and {skipped} do not apply",
        check.name
    );
    if failed > 0 || judged == 0 {
        return Err("the check does not pass".into());
    }
    Ok(())
}

fn find_files(paths: &[PathBuf], extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let is_wanted = |path: &Path| {
        path.extension()
            .is_some_and(|found| extensions.iter().any(|&wanted| found == wanted))
    };
    let mut files = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() && is_wanted(&path) {
                files.push(path);
            }
        }
    }
    Ok(files)
}
