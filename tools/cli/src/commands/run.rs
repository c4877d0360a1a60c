//! `run`: interprets a function.

use crate::arguments::Run;
use crate::console::Console;
use crate::extension::dialects_in;
use crate::files::{SideFiles, Source, read_bytes};
use crate::job::Session;
use crate::{Error, Job};
use std::path::Path;

pub(super) fn run(
    session: Session<'_>,
    arguments: &Run,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    let bytes = read_bytes(&arguments.input, console.input)?;
    let source = session.source(&arguments.input, &bytes, &arguments.reading)?;
    let registry = session.registry_for(&arguments.reading)?;
    let mut job = Job::new(session, &registry, &source.name, &arguments.reading);
    let results = interpret(session, &mut job, &source, arguments);
    console.tell(&session.reporter.render(&job.messages, Some(&source)));
    let results = results?;
    SideFiles::prepare(job.side_files, &arguments.input, Path::new("-"))?.finish(console.output)?;
    Ok(writeln!(console.output, "{results}")?)
}

fn interpret(
    session: Session<'_>,
    job: &mut Job<'_>,
    source: &Source<'_>,
    arguments: &Run,
) -> Result<String, Error> {
    let mut module = job.read(source.format, source.whole())?;
    let interpreters = &session.driver.interpreters;
    let present = dialects_in(&module);
    let interpreter = interpreters
        .iter()
        .rfind(|row| present.contains(&row.dialect))
        .or(interpreters.first());
    let interpreter =
        interpreter.ok_or_else(|| Error::Usage("this binary has no interpreter".to_owned()))?;
    job.prepare(&mut module)?;
    job.pass_switches.extend(interpreter.route_switches);
    job.convert_to(&mut module, Some(interpreter.dialect))?;
    let results = (interpreter.run)(&module, &arguments.func, &arguments.args, job);
    job.settle(module.context(), results)
}
