//! The names by which the host finds entry points. Two files in one library cannot both have a `main_1`.

use crate::steps::rename_conflicts;
use crate::steps::rename_conflicts::ChosenNames;
use koine_core::ops::{CoreModule, Func};
use koine_ir::{Diagnostic, Module, Text};
use koine_msl::attributes::original_name;
use koine_msl::names::{STYLE, is_free};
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
        if !(STYLE.is_allowed)(chosen) {
            return Err(format!(
                "`{chosen}` cannot name an entry point: it has the form of an automatic name"
            ));
        }
        Ok(Self {
            original,
            chosen: chosen.to_owned(),
        })
    }
}

impl EntryName {
    fn entry_point<'a>(&self, module: CoreModule<'a>) -> Result<Func<'a>, Diagnostic> {
        let entries: Vec<_> = module.entry_points().collect();
        let error = if let Some(original) = &self.original {
            for &entry in &entries {
                if original_name(*entry) == original {
                    return Ok(entry);
                }
            }
            module.error(format_args!("has no entry point called `{original}`"))
        } else if let [only] = entries[..] {
            return Ok(only);
        } else {
            module.error(format_args!(
                "has {} entry points, so write `ENTRY={}`",
                entries.len(),
                self.chosen
            ))
        };
        if entries.is_empty() {
            return Err(error);
        }
        let mut names = Vec::new();
        for entry in entries {
            names.push(format!("`{}`", original_name(*entry)));
        }
        Err(error.with_help(format!("it has {}", names.join(", "))))
    }
}

/// Whatever else has one of the names gets another, unless the host looks it up too.
pub(crate) fn rename_entry_points(
    module: &mut Module,
    names: &[EntryName],
) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let mut chosen = ChosenNames::default();
    let mut in_order = Vec::new();
    for name in names {
        let entry = name.entry_point(found)?;
        let name = Text::new(found.context(), &name.chosen);
        let is_first = chosen.insert(entry.id(), name).is_none();
        entry.require(is_first, "is given two names")?;
        in_order.push(entry.id());
    }
    for entry in in_order {
        let name = chosen[&entry];
        for other in found.children() {
            let other_name = chosen.get(&other.id()).copied().or(other.symbol_name());
            if other.id() != entry && other_name == Some(name) && rename_conflicts::is_public(other)
            {
                let name = name.as_str(found.context());
                let why =
                    format_args!("is called `{name}`, so an entry point cannot be given that name");
                return Err(other.error(why).into());
            }
        }
    }
    rename_conflicts::rename(module, &chosen)
}
