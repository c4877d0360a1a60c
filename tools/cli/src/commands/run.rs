//! `run`: interprets a function.

use crate::arguments::Run;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{name_of, read_bytes};
use crate::project::Projects;
use crate::report::Listing;
use crate::session::Session;
use crate::{Driver, Interpreter};
use koine::files::SideFiles;
use koine::{Error, Job, Source, dialects_in};
use koine_ir::Module;
use std::path::Path;

pub(super) fn run(
    session: Session<'_>,
    arguments: &Run,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let options = without_host(session.options(&arguments.reading)?);
    let projects = Projects::load(session, [&arguments.input], console)?;
    let project = projects.of(&arguments.input);
    let options = project.complete(&options);
    let name = name_of(&arguments.input);
    let bytes = read_bytes(&arguments.input, console.input)?;
    let source = session.source(&name, &bytes, &options)?;
    let listing = Listing::new(&source);
    let mut job = Job::new(&project.toolchain, &options);
    let outcome = interpret(session.driver, &mut job, &source, arguments);
    console.tell(
        &session
            .reporter
            .render(&job.take_warnings(), Some(&listing)),
    );
    if let Err(Error::Invalid(errors)) = &outcome {
        console.tell(&session.reporter.render(errors, Some(&listing)));
        return Err(Failure::Reported);
    }
    let results = outcome?;
    let side_files = SideFiles::prepare(
        job.take_side_files(),
        Some(&arguments.input),
        Path::new("-"),
    )?;
    side_files.finish(console.output)?;
    Ok(writeln!(console.output, "{results}")?)
}

/// No host can set a constant after `run` has started, so the sizes that it gives may be frozen.
#[cfg_attr(not(feature = "shaders"), expect(unused_mut))]
fn without_host(mut options: koine::Options) -> koine::Options {
    #[cfg(feature = "shaders")]
    {
        options.freeze_sizes = true;
    }
    options
}

fn interpret(
    driver: &Driver,
    job: &mut Job<'_>,
    source: &Source<'_>,
    arguments: &Run,
) -> Result<String, Error> {
    let mut module = job.read(source)?;
    let Some(interpreter) = choose_interpreter(driver, &module) else {
        return Err(Error::Usage("this binary has no interpreter".to_owned()));
    };
    job.transform(&mut module)?;
    job.convert(&mut module, interpreter.dialect)?;
    let results = (interpreter.run)(&module, &arguments.func, &arguments.args, job);
    job.finish_hook(module.context(), results)
}

/// The latest for a dialect that `module` has, or else the first.
fn choose_interpreter(driver: &Driver, module: &Module) -> Option<&'static Interpreter> {
    let present = dialects_in(module);
    let interpreters = &driver.interpreters;
    let direct = interpreters
        .iter()
        .rfind(|interpreter| present.contains(&interpreter.dialect));
    direct.or(interpreters.first()).copied()
}
