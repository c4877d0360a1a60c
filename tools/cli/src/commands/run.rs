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
use koine_ir::dialects::func;
use std::io::Write;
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
    let outcome = interpret(session.driver, &mut job, &source, arguments, console.output);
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
        results.is_some().then_some(Path::new("-")),
    )?;
    side_files.finish(console.output)?;
    if let Some(results) = results {
        writeln!(console.output, "{results}")?;
    }
    Ok(())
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
    output: &mut dyn Write,
) -> Result<Option<String>, Error> {
    let mut module = job.read(source)?;
    let Some(interpreter) = choose_interpreter(driver, job, &module) else {
        return Err(Error::Usage("this binary has no interpreter".to_owned()));
    };
    refuse_flags_of_others(driver, job, interpreter)?;
    job.transform(&mut module)?;
    job.convert(&mut module, interpreter.dialect)?;
    let results = interpreter.run(&module, &arguments.func, &arguments.args, job, output);
    job.finish_hook(module.context(), results)
}

/// A flag of another interpreter would do nothing.
fn refuse_flags_of_others(
    driver: &Driver,
    job: &Job<'_>,
    chosen: &Interpreter,
) -> Result<(), Error> {
    for other in &driver.interpreters {
        for flag in other.flags {
            if job.is_set(flag) && !chosen.flags.contains(flag) {
                return Err(Error::Usage(format!(
                    "`--{}` is for running the `{}` dialect, and this input runs as `{}`",
                    flag.name(),
                    other.dialect,
                    chosen.dialect
                )));
            }
        }
    }
    Ok(())
}

/// The latest for a dialect that `module` has, or else the first that it can be converted for.
/// Any dialect may put its ops in a `func.func`, so that one counts last.
fn choose_interpreter(
    driver: &Driver,
    job: &Job<'_>,
    module: &Module,
) -> Option<&'static Interpreter> {
    let present = dialects_in(module);
    let interpreters = &driver.interpreters;
    let is_present = |interpreter: &&&Interpreter| present.contains(&interpreter.dialect);
    let mut others = interpreters
        .iter()
        .filter(|interpreter| interpreter.dialect != func::DIALECT.name());
    let chosen = others.clone().rfind(is_present);
    let chosen =
        chosen.or_else(|| others.find(|interpreter| job.has_route(module, interpreter.dialect)));
    chosen
        .or_else(|| interpreters.iter().rfind(is_present))
        .or(interpreters.first())
        .copied()
}
