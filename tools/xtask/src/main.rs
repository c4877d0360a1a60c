//! Generates tables and runs benchmarks: `cargo xtask COMMAND`.

mod spirv_tables;

use std::error::Error;
use std::process::ExitCode;

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first() {
        Some((command, rest)) if command == "spirv-tables" => spirv_tables::run(rest),
        _ => Err("usage: cargo xtask spirv-tables GRAMMAR_FOLDER [--check]".into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
