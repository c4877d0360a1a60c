//! Generates tables, and runs benchmarks and conformance checks: `cargo xtask COMMAND`.

mod bench;
mod conform;
mod server;
mod spirv_tables;

use clap::Parser;
use std::process::ExitCode;

/// A task only prints its error, so any kind will do.
type Error = Box<dyn std::error::Error>;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure time and memory beside other tools, and print a Markdown table
    Bench(bench::Options),
    /// Run `koine` over outside files, and have other tools judge what it writes
    Conform(conform::Options),
    /// Generate the SPIR-V tables from the Khronos grammar
    SpirvTables(spirv_tables::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Conform(options) => conform::run(&options),
        Task::SpirvTables(options) => spirv_tables::run(&options),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
