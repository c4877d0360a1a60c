//! `check`: validates many files at once, and sums up.

use crate::arguments::Check;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{files_in, is_input, map_files, name_of, progress_bar};
use crate::project::Projects;
use crate::report::Listing;
use crate::session::{self, Session};
use koine::{Error, Job, Message, Options};
use std::io;
use std::path::Path;

/// What there is to say of one file.
struct Report {
    messages: String,
    is_valid: bool,
}

pub(super) fn check(
    session: Session<'_>,
    arguments: &Check,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let files = files_in(&arguments.paths, |path| is_input(session, path))?;
    let checker = Checker {
        session,
        projects: Projects::load(session, &files, console)?,
        options: session.options(&arguments.reading)?,
        split_mark: arguments.split_input_file.as_deref(),
        frees_modules: files.len() > 1 || !console.is_whole_process,
    };
    let progress = progress_bar(files.len(), console);
    let reports = map_files(&files, console.input, |path, bytes| {
        let report = checker.check(path, bytes);
        progress.inc(1);
        report.unwrap_or_else(|error| Report {
            messages: session.reporter.error(error),
            is_valid: false,
        })
    })?;
    progress.finish_and_clear();

    let mut invalid = 0;
    for report in &reports {
        console.tell(&report.messages);
        invalid += usize::from(!report.is_valid);
    }
    let mut written = Ok(());
    if !arguments.quiet {
        let noun = if files.len() == 1 { "file" } else { "files" };
        written = writeln!(
            console.output,
            "{} {noun}: {} valid, {invalid} not",
            files.len(),
            files.len() - invalid
        );
    }
    if invalid > 0 {
        Err(Failure::Reported)
    } else {
        Ok(written?)
    }
}

struct Checker<'a> {
    session: Session<'a>,
    projects: Projects,
    options: Options,
    split_mark: Option<&'a str>,
    /// A process that is about to exit saves the time of freeing its one module.
    frees_modules: bool,
}

impl Checker<'_> {
    fn check(&self, path: &Path, bytes: io::Result<Vec<u8>>) -> Result<Report, Error> {
        let bytes = bytes?;
        let name = name_of(path);
        let source = self.session.source(&name, &bytes, &self.options)?;
        let project = self.projects.of(path);
        let options = project.complete(&self.options);
        let mut messages = Vec::new();
        for section in session::sections(&source, self.split_mark).iter() {
            let mut job = Job::new(&project.toolchain, &options);
            let outcome = job.check(section);
            messages.extend(job.take_warnings());
            match outcome {
                Ok(module) if self.frees_modules || self.split_mark.is_some() => drop(module),
                Ok(module) => std::mem::forget(module),
                Err(Error::Invalid(errors)) => messages.extend(errors),
                Err(error) => return Err(error),
            }
        }
        Ok(Report {
            messages: self
                .session
                .reporter
                .render(&messages, Some(&Listing::new(&source))),
            is_valid: !messages.iter().any(Message::is_error),
        })
    }
}
