//! Tests that are text files.
//!
//! A `.mlir`, `.tir` or `.ll` file under `files/` starts with one or more comments such as
//!
//! ```text
//! // RUN: koine translate %s --to=spv | koine translate
//! // RUN: not koine opt %s --cse
//! ```
//!
//! where `%s` is the file, and `not` demands exit status 1. What they print is compared with the
//! snapshot beside the file. Files in a folder called `inputs` are left for other tests to read.

use crate::text;
use koine_cli::Driver;
use libtest_mimic::{Failed, Trial};
use std::path::Path;

/// A test for each file under `folder`, run by `driver`.
pub fn trials(driver: &Driver, folder: &str) -> Vec<Trial> {
    let mut paths = crate::files(folder, &["mlir", "tir", "ll"]);
    paths.retain(|path| !path.iter().any(|part| part == "inputs"));
    let trial = |path: &Path| {
        let driver = driver.clone();
        let name = path.to_string_lossy().replace('\\', "/");
        Trial::test(name.clone(), move || check(&driver, &name))
    };
    paths.iter().map(|path| trial(path)).collect()
}

fn check(driver: &Driver, file: &str) -> Result<(), Failed> {
    let contents = text(std::fs::read(file)?);
    let lines: Vec<_> = contents
        .lines()
        .map_while(|line| Some(line.split_once("RUN:")?.1.trim()))
        .collect();
    if lines.is_empty() {
        return Err("the first line must be a comment such as `// RUN: koine opt %s`".into());
    }
    let mut transcript = String::new();
    for line in &lines {
        if lines.len() > 1 {
            transcript += &format!("$ {line}\n");
        }
        transcript += &run_pipeline(driver, line, file)?;
    }
    let (folder, name) = file.rsplit_once('/').unwrap_or((".", file));
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(std::path::absolute(folder)?);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, transcript));
    Ok(())
}

/// What the commands write to standard error, and then the last one's output.
fn run_pipeline(driver: &Driver, line: &str, file: &str) -> Result<String, Failed> {
    let words = shlex::split(line).ok_or("a quote is not closed")?;
    let words: Vec<_> = words
        .iter()
        .map(|word| if word == "%s" { file } else { word })
        .collect();
    let mut errors = String::new();
    let mut piped = Vec::new();
    for command in words.split(|&word| word == "|") {
        let (status, arguments) = match command {
            ["koine", arguments @ ..] => (0, arguments),
            ["not", "koine", arguments @ ..] => (1, arguments),
            _ => return Err("a command must start with `koine` or `not koine`".into()),
        };
        let run = driver.capture(arguments, &piped);
        if run.status != status {
            let said = run.stderr + &text(run.stdout);
            return Err(format!(
                "`{}` gave exit status {}:\n{said}",
                command.join(" "),
                run.status
            )
            .into());
        }
        errors += &run.stderr;
        piped = run.stdout;
    }
    Ok(errors
        + &String::from_utf8(piped)
            .map_err(|_| "the output is binary: pipe it to `koine translate`")?)
}
