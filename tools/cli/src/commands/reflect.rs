//! `reflect`: describes a shader or a kernel for its host.

use crate::arguments::Reflect;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{name_of, read_bytes};
use crate::project::Projects;
use crate::report::Listing;
use crate::session::Session;
use koine::files::{is_standard_stream, replace};
use koine::{Error, Job, Source};

pub(super) fn reflect(
    session: Session<'_>,
    arguments: &Reflect,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let options = session.options(&arguments.reading)?;
    let projects = Projects::load(session, [&arguments.input], console)?;
    let project = projects.of(&arguments.input);
    let options = project.complete(&options);
    let name = name_of(&arguments.input);
    let bytes = read_bytes(&arguments.input, console.input)?;
    let source = session.source(&name, &bytes, &options)?;
    let listing = Listing::new(&source);
    let mut job = Job::new(&project.toolchain, &options);
    let outcome = describe(&mut job, &source);
    let warnings = job.take_warnings();
    console.tell(&session.reporter.render(&warnings, Some(&listing)));
    if let Err(Error::Invalid(errors)) = &outcome {
        console.tell(&session.reporter.render(errors, Some(&listing)));
        return Err(Failure::Reported);
    }
    let json = outcome?;
    if is_standard_stream(&arguments.output) {
        console.output.write_all(json.as_bytes())?;
    } else {
        replace(&arguments.output, json.as_bytes())?;
    }
    Ok(())
}

fn describe(job: &mut Job<'_>, source: &Source<'_>) -> Result<String, Error> {
    let mut module = job.read(source)?;
    job.transform(&mut module)?;
    job.reflect(&mut module)
}
