//! The most time and memory that input at the limits, and far past them, takes on any route.

use super::measure::{Sample, Workshop};
use crate::Error;
use crate::server::Server;
use std::collections::BTreeMap;
use std::fs;

const FOLDER: &str = "extremes";
const COMMANDS: &[&str] = &[
    "translate --to mlir -o out",
    "translate --to mlirbc -o out",
    "translate --to json -o out",
    "translate --to spv -o out",
    "translate --to spvasm -o out",
    "translate --to metal -o out",
    "translate --to ll -o out",
    "opt -O -o out",
    "check",
    "run --steps 1000000",
];

/// What was done with which file, and what that took.
struct Run {
    what: String,
    sample: Sample,
}

pub(super) fn run(workshop: &Workshop) -> Result<(), Error> {
    workshop.generate("extremes", FOLDER)?;
    let mut formats = BTreeMap::<String, Vec<Run>>::new();
    for entry in fs::read_dir(workshop.file(FOLDER))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let format = name.rsplit('.').next().unwrap_or_default();
        formats
            .entry(format.into())
            .or_default()
            .extend(every_route(workshop, &name)?);
    }
    println!("\nOne run of each extreme input on each route.\n");
    println!("| Input | Runs | The slowest | Its time | The most memory |\n|---|--:|---|--:|--:|");
    for (format, runs) in &mut formats {
        runs.sort_by(|a, b| b.sample.milliseconds.total_cmp(&a.sample.milliseconds));
        let megabytes = runs
            .iter()
            .map(|run| run.sample.megabytes)
            .fold(0.0, f64::max);
        let slowest = &runs[0].what;
        let milliseconds = runs[0].sample.milliseconds;
        println!(
            "| `.{format}` | {} | {slowest} | {milliseconds:.0} ms | {megabytes:.0} MB |",
            runs.len()
        );
    }
    println!("\nThose that take over a second:\n");
    for Run { what, sample } in formats.values().flatten() {
        if sample.milliseconds > 1e3 {
            println!(
                "- {what}: {:.0} ms, {:.0} MB",
                sample.milliseconds, sample.megabytes
            );
        }
    }
    Ok(())
}

fn every_route(workshop: &Workshop, name: &str) -> Result<Vec<Run>, Error> {
    let path = format!("{FOLDER}/{name}");
    let mut runs = Vec::new();
    for command in COMMANDS {
        let line = format!("koine {command} --allow-unregistered-dialect {path}");
        runs.push(Run {
            what: format!("`{command}` on `{name}`"),
            sample: workshop.sample_or_refusal(&line)?,
        });
    }
    if name.ends_with(".mlir") {
        runs.push(Run {
            what: format!("`{name}`, formatted"),
            sample: workshop.sample_or_refusal(&format!("koine fmt --check {path}"))?,
        });
        let mut server = Server::start(workshop.command("koine lsp"))?;
        let sent = server.open(&fs::read_to_string(workshop.file(&path))?)?;
        server.errors()?;
        let sample = Sample {
            milliseconds: sent.elapsed().as_secs_f64() * 1e3,
            megabytes: server.megabytes("VmHWM:")?,
        };
        runs.push(Run {
            what: format!("`{name}` in the language server"),
            sample,
        });
        server.stop()?;
    }
    Ok(runs)
}
