//! Runs one command, and turns its outcome into an exit status.

mod convert;
mod diff;
mod doc;
mod fmt;
mod roundtrip;
mod run;
mod target;

use crate::arguments::{self, Command};
use crate::console::Console;
use crate::job::Session;
use crate::report::{ErrorFormat, Reporter};
use crate::{Driver, Error};
use clap::ColorChoice;
use std::ffi::OsString;
use std::io;

const SUCCESS: u8 = 0;
const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;

/// Runs the command in `words`, of which the first is the program's name.
pub(crate) fn run(driver: &Driver, words: Vec<OsString>, console: &mut Console<'_>) -> u8 {
    let (arguments, matches) = match arguments::parse(driver, words) {
        Ok(parsed) => parsed,
        Err(error) => return show_usage(&error, console),
    };
    let has_color = has_color(arguments.color, console.is_errors_terminal);
    let reporter = Reporter {
        format: arguments.error_format,
        has_color,
    };
    let session = Session {
        driver,
        reporter,
        matches: &matches,
        color: arguments.color,
    };
    let outcome = with_threads(arguments.threads, || {
        match &arguments.command {
            Command::Translate(arguments) => convert::translate(session, arguments, console),
            Command::Opt(arguments) => convert::opt(session, arguments, console),
            Command::Roundtrip(arguments) => roundtrip::roundtrip(session, arguments, console),
            Command::Doc { name } => doc::doc(session, name.as_deref(), console),
            Command::Fmt(arguments) => fmt::fmt(session, arguments, console),
            Command::Lsp {
                allow_unregistered_dialect,
            } => lsp(session, *allow_unregistered_dialect),
            Command::Run(arguments) => run::run(session, arguments, console),
        }?;
        Ok(console.output.flush()?)
    });
    exit_status(outcome, reporter, console)
}

/// Says why a command failed, if it did and has not said so.
fn exit_status(outcome: Result<(), Error>, reporter: Reporter, console: &mut Console<'_>) -> u8 {
    match outcome {
        Ok(()) => SUCCESS,
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => SUCCESS,
        Err(Error::Reported) => BAD_INPUT,
        Err(error) => {
            console.tell(&reporter.error(&error));
            if matches!(error, Error::Usage(_)) {
                BAD_USAGE
            } else {
                BAD_INPUT
            }
        }
    }
}

/// The server talks on the process's own streams, whatever the console is.
fn lsp(session: Session<'_>, allows_unregistered: bool) -> Result<(), Error> {
    Ok(koine_lsp::serve(
        session.registry()?.allow_unregistered(allows_unregistered),
    )?)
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
    let written = console
        .output
        .write_all(help.as_bytes())
        .and_then(|()| console.output.flush());
    let has_color = has_color(ColorChoice::Auto, console.is_errors_terminal);
    exit_status(
        written.map_err(Error::Io),
        Reporter {
            format: ErrorFormat::Human,
            has_color,
        },
        console,
    )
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
    count: Option<u16>,
    work: impl FnOnce() -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let Some(count) = count else { return work() };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(count.into())
        .build();
    pool.map_err(|error| Error::io("cannot start threads", io::Error::other(error)))?
        .install(work)
}
