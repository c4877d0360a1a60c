//! `doc`: reference documentation, from the definitions.

use crate::Error;
use crate::console::Console;
use crate::job::Session;
use koine_ir::{closest_name, doc};
use std::io;

pub(super) fn doc(
    session: Session<'_>,
    name: Option<&str>,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    let registry = session.registry()?;
    let page = match name {
        None => doc::index(&registry),
        Some(name) => doc::find(&registry, name).ok_or_else(|| {
            let hint = match nearest(name, doc::names(&registry)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`koine doc` lists the dialects".to_owned(),
            };
            io::Error::other(format!(
                "no dialect, op, type or attribute is called `{name}`; {hint}"
            ))
        })?,
    };
    Ok(console.output.write_all(page.as_bytes())?)
}

/// The name that `typed` is the end of, as `FAdd` is of `spirv.FAdd`, or else the one that it misspells.
fn nearest(typed: &str, names: Vec<&'static str>) -> Option<&'static str> {
    let is_end = |name: &&str| {
        name.split_once('.')
            .is_some_and(|(_, end)| end.eq_ignore_ascii_case(typed))
    };
    names
        .iter()
        .copied()
        .find(is_end)
        .or_else(|| closest_name(typed, names))
}
