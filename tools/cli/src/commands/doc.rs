//! `doc`: reference documentation, from the definitions.

use crate::console::Console;
use crate::failure::Failure;
use crate::project::Projects;
use crate::session::Session;
use koine_ir::definition::Registry;
use koine_ir::{closest_name, doc};
use std::path::Path;

pub(super) fn doc(
    session: Session<'_>,
    name: Option<&str>,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let here = Path::new("-");
    let projects = Projects::load(session, [here], console)?;
    let registry = session.within(projects.of(here)).registry()?;
    let page = match name {
        None => doc::index(&registry),
        Some(name) => {
            doc::find(&registry, name).ok_or_else(|| not_found(session, &registry, name))?
        }
    };
    Ok(console.output.write_all(page.as_bytes())?)
}

fn not_found(session: Session<'_>, registry: &Registry, name: &str) -> Failure {
    let hint = match nearest(name, doc::names(registry)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("`{} doc` lists the dialects", session.driver.name),
    };
    Failure::Other(format!(
        "no dialect, op, type or attribute is called `{name}`; {hint}"
    ))
}

/// The name that `typed` is the end of, as `FAdd` is of `spirv.FAdd`, or else the one that it misspells.
fn nearest<'a>(typed: &str, names: Vec<&'a str>) -> Option<&'a str> {
    for &name in &names {
        if let Some((_, end)) = name.split_once('.')
            && end.eq_ignore_ascii_case(typed)
        {
            return Some(name);
        }
    }
    closest_name(typed, names)
}
