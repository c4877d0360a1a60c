//! Runs the files under `files/`. `cargo test -p roundtrip-tests --test files TEXT` picks some by path.

use koine_cli::Driver;
use libtest_mimic::Arguments;
use roundtrip_tests::file_tests;
use std::process::ExitCode;

fn main() -> ExitCode {
    libtest_mimic::run(
        &Arguments::from_args(),
        file_tests::trials(&Driver::standard(), "files"),
    )
    .exit_code()
}
