//! `fmt`: formats text files in place.

use super::text_diff::unified_diff;
use crate::arguments::Fmt;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{files_in, map_files, name_of};
use crate::project::Projects;
use crate::report::Listing;
use crate::session::Session;
use koine::files::{is_replaceable, is_standard_stream};
use koine::formats::TEXT;
use koine::{Error, Message};
use koine_ir::Context;
use std::io;
use std::path::Path;

enum Verdict {
    /// The file is formatted now. A stream has its text here.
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
) -> Result<(), Failure> {
    let files = files_in(&arguments.paths, |path| TEXT.has_extension_of(path))?;
    let projects = Projects::load(session, &files, console)?;
    let verdicts = map_files(&files, console.input, |path, bytes| {
        format_file(
            session.within(projects.of(path)),
            path,
            bytes,
            arguments.check,
        )
        .unwrap_or_else(|error| Verdict::Refused(session.reporter.error(error)))
    })?;
    let mut output = String::new();
    let mut differing = 0;
    let mut has_refusal = false;
    for verdict in verdicts {
        match verdict {
            Verdict::Formatted(text) => output += &text,
            Verdict::Differs(diff) => {
                output += &diff;
                differing += 1;
            }
            Verdict::Refused(messages) => {
                console.tell(&messages);
                has_refusal = true;
            }
        }
    }
    let written = console.output.write_all(output.as_bytes());
    match differing {
        0 if has_refusal => Err(Failure::Reported),
        0 => Ok(written?),
        1 => Err(Failure::Other("1 file is not formatted".to_owned())),
        count => Err(Failure::Other(format!("{count} files are not formatted"))),
    }
}

fn format_file(
    session: Session<'_>,
    path: &Path,
    bytes: io::Result<Vec<u8>>,
    is_check: bool,
) -> Result<Verdict, Error> {
    let bytes = bytes?;
    let name = name_of(path);
    let toolchain = session.toolchain();
    let is_named_as_text = toolchain
        .reader_for(path)
        .is_none_or(|format| format.name() == TEXT.name());
    let source = match toolchain.identify(&name, &bytes) {
        // It holds no module for other commands, but it is text that parses.
        Err(Error::Empty(_)) if is_named_as_text => {
            let blank = koine_parser::decode(&bytes).expect("it was decoded to find it empty");
            return deliver(path, &blank, String::new(), is_check);
        }
        outcome => outcome?,
    };
    let format = source.format().name();
    let text = match source.text() {
        Some(text) if format == TEXT.name() => text,
        _ => return Err(Error::Usage(format!("{name} is `{format}`, not MLIR text"))),
    };
    let context = Context::new(&session.registry()?);
    let formatted = match koine_parser::format(&context, &name, text) {
        Ok(formatted) => formatted,
        Err(errors) => {
            let messages: Vec<_> = errors
                .iter()
                .map(|error| Message::new(&context, error))
                .collect();
            let listing = Listing::new(&source);
            return Ok(Verdict::Refused(
                session.reporter.render(&messages, Some(&listing)),
            ));
        }
    };
    deliver(path, text, formatted, is_check)
}

/// Puts `formatted` in the place of `text`, or with `--check` only compares them.
fn deliver(path: &Path, text: &str, formatted: String, is_check: bool) -> Result<Verdict, Error> {
    let is_stream = is_standard_stream(path) || !is_replaceable(path);
    if is_stream && !is_check {
        return Ok(Verdict::Formatted(formatted));
    }
    if formatted != text {
        if is_check {
            let name = name_of(path);
            return Ok(Verdict::Differs(unified_diff(
                text, &formatted, &name, &name,
            )));
        }
        koine::files::replace(path, formatted.as_bytes())?;
    }
    Ok(Verdict::Formatted(String::new()))
}
