//! The names by which the host finds entry points. Two files in one library cannot both have a `main_1`.

use crate::rename_conflicts;
use koine_core::ops::{CoreModule, Func};
use koine_ir::{Diagnostic, Module, Op, OpId, Text};
use koine_msl::attributes::ORIGINAL_NAME;
use koine_msl::names::is_free;
use std::str::FromStr;

/// A name that the user chose for an entry point. It is read from `main=blur`, or from `blur` for the only one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryName {
    original: Option<String>,
    chosen: String,
}

impl FromStr for EntryName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (original, chosen) = match text.rsplit_once('=') {
            Some((original, chosen)) => (Some(original.to_owned()), chosen),
            None => (None, text),
        };
        if !is_free(chosen) {
            return Err(format!(
                "`{chosen}` cannot name an entry point: it is no identifier, or Metal has it already"
            ));
        }
        Ok(Self {
            original,
            chosen: chosen.to_owned(),
        })
    }
}

fn original_name(symbol: Op<'_>) -> &str {
    let context = symbol.context();
    let current = symbol.symbol_name().map_or("", |name| name.as_str(context));
    symbol
        .attr(ORIGINAL_NAME)
        .and_then(|name| name.as_str(context))
        .unwrap_or(current)
}

impl EntryName {
    fn entry_point<'a>(&self, module: CoreModule<'a>) -> Result<Func<'a>, Diagnostic> {
        let entries: Vec<_> = module
            .functions()
            .filter(|function| function.stage().is_some())
            .collect();
        let error = match (&self.original, &entries[..]) {
            (None, &[only]) => return Ok(only),
            (None, _) => module.error(format_args!(
                "has {} entry points, so write `ENTRY={}`",
                entries.len(),
                self.chosen
            )),
            (Some(original), _) => match entries
                .iter()
                .find(|entry| original_name(***entry) == original)
            {
                Some(&entry) => return Ok(entry),
                None => module.error(format_args!("has no entry point called `{original}`")),
            },
        };
        let names: Vec<_> = entries
            .iter()
            .map(|entry| format!("`{}`", original_name(**entry)))
            .collect();
        Err(if names.is_empty() {
            error
        } else {
            error.with_help(format!("it has {}", names.join(", ")))
        })
    }
}

/// Whatever else has one of the names gets another, unless the host looks it up too.
pub(crate) fn rename_entry_points(
    module: &mut Module,
    names: &[EntryName],
) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let mut chosen: Vec<(OpId, Text)> = Vec::new();
    for name in names {
        let entry = name.entry_point(found)?;
        entry.require(
            chosen.iter().all(|&(other, _)| other != entry.id()),
            "is given two names",
        )?;
        chosen.push((entry.id(), Text::new(found.context(), &name.chosen)));
    }
    let final_name = |symbol: Op<'_>| match chosen.iter().find(|&&(entry, _)| entry == symbol.id())
    {
        Some(&(_, name)) => Some(name),
        None => symbol.symbol_name(),
    };
    for &(entry, name) in &chosen {
        let mut others = found
            .children()
            .filter(|&other| other.id() != entry && rename_conflicts::is_public(other));
        if let Some(other) = others.find(|&other| final_name(other) == Some(name)) {
            let name = name.as_str(found.context());
            return Err(Vec::from(other.error(format_args!(
                "is called `{name}`, so an entry point cannot be given that name"
            ))));
        }
    }
    rename_conflicts::run(module, &chosen)
}
