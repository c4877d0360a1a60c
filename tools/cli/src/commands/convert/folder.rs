//! `translate` and `opt` on a folder: each file by itself, in parallel.

use super::mirror::{Route, mirror};
use super::{Delivery, Plan};
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{name_of, progress_bar};
use crate::project::Projects;
use rayon::prelude::*;
use std::{fs, io};

/// What there is to say of one file.
struct Report {
    messages: String,
    /// `None` if it failed.
    delivery: Option<Delivery>,
}

pub(super) fn convert_folder(plan: &Plan<'_>, console: &mut Console<'_>) -> Result<(), Failure> {
    if plan.has_reflection() {
        return Err(Failure::Usage(format!(
            "`--reflect` names one file, and {} is a folder",
            plan.arguments.input.display()
        )));
    }
    let arguments = plan.arguments;
    let routes = mirror(
        plan.session,
        &arguments.input,
        &arguments.output,
        plan.target,
    )?;
    let projects = Projects::load(
        plan.session,
        routes.iter().map(|route| &route.input),
        console,
    )?;
    fs::create_dir_all(&arguments.output).map_err(|error| {
        let folder = arguments.output.display();
        Failure::Other(format!("cannot make the folder {folder}: {error}"))
    })?;
    let progress = progress_bar(routes.len(), console);
    let convert = |route: &Route| {
        let report = report_on(plan.within(projects.of(&route.input)), route);
        progress.inc(1);
        report
    };
    let reports: Vec<Report> = routes.par_iter().map(convert).collect();
    progress.finish_and_clear();

    let mut written = 0;
    let mut failed = 0;
    for report in &reports {
        console.tell(&report.messages);
        match report.delivery {
            Some(Delivery::Written) => written += 1,
            Some(Delivery::Withheld) => {}
            None => failed += 1,
        }
    }
    let noun = if routes.len() == 1 { "file" } else { "files" };
    let summary = writeln!(
        console.output,
        "{} {noun}: {written} written, {failed} failed",
        routes.len()
    );
    if failed > 0 {
        Err(Failure::Reported)
    } else {
        Ok(summary?)
    }
}

fn report_on(plan: Plan<'_>, route: &Route) -> Report {
    let mut errors = Vec::new();
    let mut console = Console {
        input: &mut io::empty(),
        output: &mut io::sink(),
        errors: &mut errors,
        is_output_terminal: false,
        is_errors_terminal: false,
        is_whole_process: false,
    };
    let reporter = plan.session.reporter;
    let outcome = convert_file(plan, route, &mut console);
    let mut messages = String::from_utf8_lossy(&errors).into_owned();
    if let Err(Failure::Usage(reason) | Failure::Other(reason)) = &outcome {
        messages += &reporter.error(reason);
    }
    // Among many files, a message with no place would not say which one it is about.
    let name = name_of(&route.input);
    if outcome.is_err() && !messages.contains(&*name) {
        messages += &reporter.error(format!("{name} is not converted"));
    }
    Report {
        messages,
        delivery: outcome.ok(),
    }
}

fn convert_file(
    plan: Plan<'_>,
    route: &Route,
    console: &mut Console<'_>,
) -> Result<Delivery, Failure> {
    if let Some(folder) = route.output.parent() {
        fs::create_dir_all(folder).map_err(|error| {
            Failure::Other(format!("cannot write {}: {error}", route.output.display()))
        })?;
    }
    plan.run(&route.input, &route.output, console)
}
