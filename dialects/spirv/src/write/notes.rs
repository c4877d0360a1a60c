//! Finds the names and decorations among an op's attributes.

use super::own_attributes::is_own_attribute;
use crate::attributes::{NAME, decoration_named};
use crate::ops::{Func, GlobalVariable};
use koine_ir::{Attr, Context, Diagnostic, NamedAttr, Op};
/// The names and decorations of `op`, as a dictionary.
pub(super) fn notes_of(op: Op<'_>) -> Attr {
    let has_decoration_properties = || op.is(GlobalVariable::DEF) || op.is(Func::DEF);
    if op.attributes() == Attr::EMPTY_DICTIONARY
        || op.other_attrs().next().is_none() && !has_decoration_properties()
    {
        return Attr::EMPTY_DICTIONARY;
    }
    let context = op.context();
    let def = op.def();
    let is_note = |entry: &NamedAttr| {
        let key = entry.name.as_str(context);
        if def.is_some_and(|def| def.is_property(key)) {
            has_decoration_properties() && decoration_named(key).is_some()
        } else {
            !is_own_attribute(op, key)
        }
    };
    Attr::dictionary(context, op.attrs().iter().copied().filter(is_note))
}

/// An error for the first of `notes`, which belong to an op that has no id.
pub(super) fn refuse_notes(op: Op<'_>, notes: Attr) -> Result<(), Diagnostic> {
    let Some([first, ..]) = notes.as_dictionary(op.context()) else {
        return Ok(());
    };
    let key = first.name.as_str(op.context());
    Err(op.error(format_args!(
        "has no id of its own, so a binary cannot hold its attribute `{key}`"
    )))
}

/// Whether `notes` give just the empty name. What has only that is read with an automatic name in the
/// text, so any other name there is a newer one, and takes its place.
pub(super) fn has_empty_name(context: &Context, notes: Attr) -> bool {
    notes
        .get(context, NAME)
        .and_then(|name| name.as_str(context))
        == Some("")
}
