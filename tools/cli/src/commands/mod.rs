//! Runs one command, and turns its outcome into an exit status.

mod check;
mod convert;
mod diff;
mod doc;
mod fmt;
mod lsp;
#[cfg(feature = "shaders")]
mod reflect;
mod roundtrip;
mod run;
mod text_diff;
mod watch;

use crate::Driver;
use crate::arguments::{self, Command, General};
use crate::console::Console;
use crate::failure::Failure;
use crate::report::{ErrorFormat, Reporter};
use crate::session::Session;
use clap::ColorChoice;
use std::ffi::OsString;

const SUCCESS: u8 = 0;
const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;

/// Runs the command in `words`, of which the first is the program's name.
pub(crate) fn run(driver: &Driver, words: Vec<OsString>, console: &mut Console<'_>) -> u8 {
    let line = match arguments::parse(driver, words) {
        Ok(line) => line,
        Err(error) => return show_usage(&error, console),
    };
    let reporter = Reporter {
        format: line.general.error_format,
        has_color: has_color(line.general.color, console.is_errors_terminal),
    };
    let session = Session {
        driver,
        toolchain: &driver.toolchain,
        irdl_files: &line.general.irdl_file,
        reporter,
        matches: &line.matches,
        color: line.general.color,
    };
    let outcome = with_threads(&line.general, || {
        match &line.command {
            Command::Translate(arguments) => convert::translate(session, arguments, console),
            Command::Opt(arguments) => convert::opt(session, arguments, console),
            Command::Check(arguments) => check::check(session, arguments, console),
            Command::Roundtrip(arguments) => roundtrip::roundtrip(session, arguments, console),
            Command::Diff(arguments) => diff::diff(session, arguments, console),
            Command::Doc { name } => doc::doc(session, name.as_deref(), console),
            Command::Fmt(arguments) => fmt::fmt(session, arguments, console),
            Command::Lsp {
                allow_unregistered_dialect,
            } => lsp::lsp(session, *allow_unregistered_dialect),
            #[cfg(feature = "shaders")]
            Command::Reflect(arguments) => reflect::reflect(session, arguments, console),
            Command::Run(arguments) => run::run(session, arguments, console),
        }?;
        Ok(console.output.flush()?)
    });
    exit_status(outcome, reporter, console)
}

/// Says why a command failed, if it did and has not said so.
fn exit_status(outcome: Result<(), Failure>, reporter: Reporter, console: &mut Console<'_>) -> u8 {
    match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => SUCCESS,
        Err(Failure::Reported) => BAD_INPUT,
        Err(Failure::NoVerdict) => BAD_USAGE,
        Err(Failure::Other(message)) => {
            console.tell(&reporter.error(message));
            BAD_INPUT
        }
        Err(Failure::Usage(message)) => {
            console.tell(&reporter.error(message));
            BAD_USAGE
        }
    }
}

/// Shows a mistake on the command line, or the help or version that it asks for.
fn show_usage(error: &clap::Error, console: &mut Console<'_>) -> u8 {
    let text = |is_terminal| {
        if has_color(ColorChoice::Auto, is_terminal) {
            error.render().ansi().to_string()
        } else {
            error.render().to_string()
        }
    };
    if error.use_stderr() {
        console.tell(&text(console.is_errors_terminal));
        return BAD_USAGE;
    }
    let help = text(console.is_output_terminal);
    let reporter = Reporter {
        format: ErrorFormat::Human,
        has_color: has_color(ColorChoice::Auto, console.is_errors_terminal),
    };
    exit_status(show_help(&help, console), reporter, console)
}

fn show_help(help: &str, console: &mut Console<'_>) -> Result<(), Failure> {
    console.output.write_all(help.as_bytes())?;
    Ok(console.output.flush()?)
}

fn has_color(choice: ColorChoice, is_terminal: bool) -> bool {
    let is_wanted = || {
        std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|value| value != "dumb")
    };
    choice == ColorChoice::Always || choice == ColorChoice::Auto && is_terminal && is_wanted()
}

/// Without a count, rayon's global pool starts when it is first needed, which for a small file is never.
fn with_threads(
    general: &General,
    work: impl FnOnce() -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let count = match general.threads {
        _ if general.mlir_disable_threading => 1,
        Some(count) => count.into(),
        None => return work(),
    };
    match rayon::ThreadPoolBuilder::new().num_threads(count).build() {
        Ok(pool) => pool.install(work),
        Err(error) => Err(Failure::Other(format!("cannot start threads: {error}"))),
    }
}
