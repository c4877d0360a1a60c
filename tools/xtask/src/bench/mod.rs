//! `cargo xtask bench`: whole-process time and peak memory, beside the peers in the same run.

mod editing;
mod extremes;
mod growth;
mod inputs;
mod jobs;
mod measure;
mod shader;

use crate::Error;
use clap::Args;
use clap::builder::PossibleValuesParser;
use jobs::{JOBS, Job};
use measure::{Sample, Workshop};
use std::path::PathBuf;

const EDITING: &str = "editing";
const EXTREMES: &str = "extremes";
const GROWTH: &str = "growth";

#[derive(Args)]
pub(crate) struct Options {
    /// The jobs to run [default: all]
    #[arg(value_name = "JOB", value_parser = PossibleValuesParser::new(JOBS.iter().map(|job| job.name).chain([EDITING, GROWTH, EXTREMES])))]
    jobs: Vec<String>,
    /// How many functions the large module has, of about 110 instructions each
    #[arg(long, default_value_t = 2000)]
    functions: u32,
    /// How many runs each median is taken over
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The binary to measure [default: a fresh release build]
    #[arg(long)]
    koine: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<(), Error> {
    let is_chosen =
        |name: &str| options.jobs.is_empty() || options.jobs.iter().any(|job| job == name);
    let jobs: Vec<&Job> = JOBS.iter().filter(|job| is_chosen(job.name)).collect();
    let needs_rspirv = jobs
        .iter()
        .flat_map(|job| job.peers)
        .any(|peer| peer.starts_with("rspirv"));
    let workshop = Workshop::new(options.koine.as_deref(), needs_rspirv)?;
    if !jobs.is_empty() {
        let instructions = inputs::prepare(&workshop, "large", options.functions)?;
        let small_instructions = inputs::prepare(&workshop, "small", 1)?;
        inputs::prepare(&workshop, "medium", options.functions.div_ceil(10))?;
        inputs::prepare_folder(&workshop)?;
        workshop.generate("program", "program.mlir")?;
        println!(
            "Medians of {} runs on {} cores. The large module has {instructions} instructions, \
             and the small one {small_instructions}.\n",
            options.runs,
            std::thread::available_parallelism()?,
        );
        println!(
            "| Job | Peer | Its time | Koine's | Times as fast | On one thread | Its memory | Koine's | Share |"
        );
        println!("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    }
    for job in jobs {
        let on_one_thread = format!("{} --threads 1", job.koine);
        let mut commands = vec![job.koine, &on_one_thread];
        commands.extend(job.peers);
        let samples = workshop.medians(&commands, options.runs)?;
        for (peer, theirs) in job.peers.iter().zip(&samples[2..]) {
            print_row(job, peer, theirs, &samples[0], &samples[1]);
        }
    }
    if is_chosen(EDITING) {
        editing::run(&workshop)?;
    }
    if is_chosen(GROWTH) {
        growth::run(&workshop, options.runs)?;
    }
    if is_chosen(EXTREMES) {
        extremes::run(&workshop)?;
    }
    Ok(())
}

fn print_row(job: &Job, peer: &str, theirs: &Sample, ours: &Sample, on_one_thread: &Sample) {
    println!(
        "| {} | {} | {:.1} ms | {:.1} ms | {:.2} | {:.2} | {:.0} MB | {:.0} MB | {:.0}% |",
        job.name.replace('-', " "),
        program_of(peer),
        theirs.milliseconds,
        ours.milliseconds,
        theirs.milliseconds / ours.milliseconds,
        theirs.milliseconds / on_one_thread.milliseconds,
        theirs.megabytes,
        ours.megabytes,
        100.0 * ours.megabytes / theirs.megabytes,
    );
}

/// The program that does the work of a command line.
fn program_of(line: &str) -> &str {
    let command = line.rsplit("-exec ").next().unwrap_or(line);
    command.split(' ').next().unwrap_or(command)
}
