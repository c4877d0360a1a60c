//! `fmt`: formats text files in place.

use super::diff::unified_diff;
use crate::Error;
use crate::arguments::Fmt;
use crate::console::Console;
use crate::files::{Source, files_in, is_standard_stream, map_files, replace_file};
use crate::job::Session;
use crate::report::Message;
use crate::standard::TEXT;
use koine_ir::Context;
use koine_ir::definition::Registry;
use std::io;
use std::path::Path;

enum Outcome {
    /// The file is formatted now. Standard input has its text here.
    Formatted(String),
    /// `--check` found this difference.
    Differs(String),
    /// The file was left as it is, for these rendered reasons.
    Refused(String),
}

pub(super) fn fmt(
    session: Session<'_>,
    arguments: &Fmt,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    let files = files_in(&arguments.paths, |path| TEXT.has_extension_of(path))?;
    let registry = session.registry()?;
    let outcomes = map_files(&files, console.input, |path, bytes| {
        let outcome =
            bytes.and_then(|bytes| format_file(session, &registry, path, &bytes, arguments.check));
        outcome.unwrap_or_else(|error| Outcome::Refused(session.reporter.error(error)))
    })?;
    let mut output = String::new();
    let mut differing = 0;
    let mut has_refusal = false;
    for outcome in outcomes {
        match outcome {
            Outcome::Formatted(text) => output += &text,
            Outcome::Differs(diff) => {
                output += &diff;
                differing += 1;
            }
            Outcome::Refused(messages) => {
                console.tell(&messages);
                has_refusal = true;
            }
        }
    }
    let written = console.output.write_all(output.as_bytes());
    match (differing, has_refusal) {
        (0, false) => Ok(written?),
        (0, true) => Err(Error::Reported),
        (1, _) => Err(io::Error::other("1 file is not formatted").into()),
        (count, _) => Err(io::Error::other(format!("{count} files are not formatted")).into()),
    }
}

fn format_file(
    session: Session<'_>,
    registry: &Registry,
    path: &Path,
    bytes: &[u8],
    is_check: bool,
) -> Result<Outcome, Error> {
    let source = Source::new(path, bytes, session.driver.identify(path, bytes))?;
    let Some(text) = source.text().filter(|_| source.format.name == TEXT.name) else {
        return Err(io::Error::other(format!(
            "{} is `{}`, not MLIR text",
            source.name, source.format.name
        ))
        .into());
    };
    let context = Context::new(registry);
    Ok(match koine_parser::format(&context, &source.name, text) {
        Err(errors) => {
            let messages: Vec<_> = errors
                .iter()
                .map(|error| Message::new(&context, error))
                .collect();
            Outcome::Refused(session.reporter.render(&messages, Some(&source)))
        }
        Ok(formatted) if is_standard_stream(path) && !is_check => Outcome::Formatted(formatted),
        Ok(formatted) if formatted == text => Outcome::Formatted(String::new()),
        Ok(formatted) if is_check => {
            Outcome::Differs(unified_diff(text, &formatted, &source.name, &source.name))
        }
        Ok(formatted) => {
            replace_file(path, formatted.as_bytes())?;
            Outcome::Formatted(String::new())
        }
    })
}
