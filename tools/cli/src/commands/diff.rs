//! `diff`: compares two files by structure.

use crate::arguments::Diff;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{name_of, read_bytes};
use crate::project::{Project, Projects};
use crate::report::Listing;
use crate::session::{Session, contents};
use koine::files::is_standard_stream;
use koine::{Error, Job, Options, Source};
use koine_ir::Module;
use std::io::ErrorKind;

/// The status 1 says that the files differ, so every fault ends with 2.
pub(super) fn diff(
    session: Session<'_>,
    arguments: &Diff,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let text = match difference(session, arguments, console) {
        Ok(None) => return Ok(()),
        Ok(Some(text)) => text,
        Err(Failure::Usage(message) | Failure::Other(message)) => {
            return Err(Failure::Usage(message));
        }
        Err(_) => return Err(Failure::NoVerdict),
    };
    let written = console.output.write_all(text.as_bytes());
    match written.and_then(|()| console.output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            console.tell(&session.reporter.error(error));
            Err(Failure::NoVerdict)
        }
        _ => Err(Failure::Reported),
    }
}

/// What to print, if the files differ.
fn difference(
    session: Session<'_>,
    arguments: &Diff,
    console: &mut Console<'_>,
) -> Result<Option<String>, Failure> {
    if is_standard_stream(&arguments.old) && is_standard_stream(&arguments.new) {
        let message = "only one of the two files can be standard input";
        return Err(Failure::Usage(message.to_owned()));
    }
    let options = session.options(&arguments.reading)?;
    let projects = Projects::load(session, [&arguments.old, &arguments.new], console)?;
    let old_name = name_of(&arguments.old);
    let new_name = name_of(&arguments.new);
    let old_bytes = read_bytes(&arguments.old, console.input)?;
    let new_bytes = read_bytes(&arguments.new, console.input)?;
    let old = session.source(&old_name, &old_bytes, &options)?;
    let new = session.source(&new_name, &new_bytes, &options)?;
    let old_module = read(
        session,
        projects.of(&arguments.old),
        &options,
        &old,
        console,
    );
    let new_module = read(
        session,
        projects.of(&arguments.new),
        &options,
        &new,
        console,
    );
    if let Some(hunks) = koine::diff(old_module?, new_module?) {
        return Ok(Some(format!("--- {old_name}\n+++ {new_name}\n{hunks}")));
    }
    let unseen = difference_of_files(&old, &new);
    Ok(unseen.map(|what| format!("{old_name} and {new_name} read the same, but differ: {what}\n")))
}

fn read(
    session: Session<'_>,
    project: &Project,
    options: &Options,
    source: &Source<'_>,
    console: &mut Console<'_>,
) -> Result<Module, Failure> {
    let options = project.complete(options);
    let mut job = Job::new(&project.toolchain, &options);
    let outcome = job.read(source);
    let mut messages = job.take_warnings();
    let module = match outcome {
        Ok(module) => Ok(module),
        Err(Error::Invalid(errors)) => {
            messages.extend(errors);
            Err(Failure::Reported)
        }
        Err(error) => Err(error.into()),
    };
    let listing = Listing::new(source);
    console.tell(&session.reporter.render(&messages, Some(&listing)));
    module
}

/// A lenient reader mends some faults, so two files may differ where their modules do not.
fn difference_of_files(old: &Source<'_>, new: &Source<'_>) -> Option<String> {
    if old.format().name() != new.format().name() {
        return None;
    }
    let compare = old.format().file_comparison()?;
    compare(contents(old), contents(new))
}
