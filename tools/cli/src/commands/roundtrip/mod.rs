//! `roundtrip`: checks many files at once, and sums up.

mod trips;

use super::has_color;
use crate::arguments::Roundtrip;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{files_in, is_input, map_files, name_of, progress_bar};
use crate::project::Projects;
use crate::session::Session;
use clap::builder::styling::{AnsiColor, Style};
use koine::Options;
use std::fmt::Write as _;
use std::io;
use std::path::Path;
use trips::{Findings, Verdict};

pub(super) fn roundtrip(
    session: Session<'_>,
    arguments: &Roundtrip,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let files = files_in(&arguments.paths, |path| is_input(session, path))?;
    let projects = Projects::load(session, &files, console)?;
    #[cfg_attr(
        not(feature = "shaders"),
        expect(unused_mut, reason = "only SPIR-V has the option")
    )]
    let mut options = session.options(&arguments.reading)?;
    // A module that is not valid must come back the same too.
    #[cfg(feature = "shaders")]
    {
        options.spirv.allow_invalid = true;
    }
    let progress = progress_bar(files.len(), console);
    let findings = map_files(&files, console.input, |path, bytes| {
        let project = projects.of(path);
        let options = project.complete(&options);
        let findings = check_file(session.within(project), &options, arguments, path, bytes);
        progress.inc(1);
        findings.unwrap_or_else(|error| Findings::unreadable(session.reporter.error(error)))
    })?;
    progress.finish_and_clear();

    let has_color = has_color(session.color, console.is_output_terminal);
    let mut listing = String::new();
    for (path, findings) in files.iter().zip(&findings) {
        console.tell(&findings.messages);
        if !arguments.quiet || findings.verdict() != Verdict::Same {
            list(&mut listing, path, findings, has_color);
        }
    }
    let count = |verdict| {
        findings
            .iter()
            .filter(|findings| findings.verdict() == verdict)
            .count()
    };
    let same = count(Verdict::Same);
    let lost = count(Verdict::Lost);
    let unread = count(Verdict::Unreadable);
    let noun = if files.len() == 1 { "file" } else { "files" };
    let summary = format!(
        "{} {noun}: {same} came back the same, {lost} did not, {unread} could not be read",
        files.len()
    );
    let written = writeln!(console.output, "{listing}{summary}");
    if same == files.len() {
        return Ok(written?);
    }
    Err(Failure::Other(format!(
        "the round trip failed for {} of {} {noun}",
        lost + unread,
        files.len()
    )))
}

fn check_file(
    session: Session<'_>,
    options: &Options,
    arguments: &Roundtrip,
    path: &Path,
    bytes: io::Result<Vec<u8>>,
) -> Result<Findings, koine::Error> {
    let bytes = bytes?;
    let name = name_of(path);
    let source = session.source(&name, &bytes, options)?;
    Ok(trips::check(
        session,
        options,
        &source,
        arguments.split_input_file.as_deref(),
    ))
}

/// Adds the lines about one file to `listing`.
fn list(listing: &mut String, path: &Path, findings: &Findings, has_color: bool) {
    let (word, color) = match findings.verdict() {
        Verdict::Same => ("same", AnsiColor::Green),
        Verdict::Lost => ("LOST", AnsiColor::Red),
        Verdict::Unreadable => ("FAIL", AnsiColor::Red),
    };
    let style = if has_color {
        color.on_default().bold()
    } else {
        Style::new()
    };
    let _ = write!(listing, "{style}{word}{style:#} {}", path.display());
    if findings.verdict() == Verdict::Same {
        let _ = write!(listing, " ({})", findings.forms.join(", "));
    }
    listing.push('\n');
    for line in findings.details.lines() {
        let _ = writeln!(listing, "     {line}");
    }
}
