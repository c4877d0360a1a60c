//! `reflect`: describes a shader or a kernel for its host.

use crate::arguments::Reflect;
use crate::console::Console;
use crate::failure::Failure;
use crate::files::{name_of, read_bytes};
use crate::project::Projects;
use crate::report::Listing;
use crate::session::Session;
use koine::files::SideFiles;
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
    // The JSON is no form of the module, so it must not take the place of the input.
    job.add_file(&arguments.output, outcome?.into_bytes());
    let files = SideFiles::prepare(job.take_side_files(), Some(&arguments.input), None)?;
    Ok(files.finish(console.output)?)
}

fn describe(job: &mut Job<'_>, source: &Source<'_>) -> Result<String, Error> {
    let mut module = job.read(source)?;
    job.transform(&mut module)?;
    job.reflect(&mut module)
}
