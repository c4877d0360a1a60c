//! Turns the names and decorations of an id into attributes.

use crate::attributes::{CLASH_PREFIX, NAME, decoration_attr, decoration_key, gather};
use crate::binary::{Fault, Note, Piece, for_each_piece, string_bytes};
use crate::form::Form;
use crate::grammar::{Decoration, op};
use crate::instruction::Operand;
use crate::names;
use crate::ops::{Func, GlobalVariable, ONLY_FOR_GLOBALS};
use indexmap::IndexSet;
use koine_ir::syntax::{given_value_name, is_value_name};
use koine_ir::{Attr, Body, Context, NamedAttr, NewOp, Text, ValueId};
use smallvec::SmallVec;

/// The names of one id or member, of which there is seldom more than one.
type Names = SmallVec<[Text; 2]>;

/// The names and decorations of one id or member.
#[derive(Clone, Debug)]
pub(super) struct Notes {
    pub(super) names: Names,
    /// A dictionary.
    pub(super) decorations: Attr,
}

/// The operand that `piece` is, where `id` tells what an id is.
#[inline]
pub(super) fn operand(
    context: &Context,
    piece: Piece<'_>,
    id: impl FnOnce(u32) -> Result<Operand, Fault>,
) -> Result<Operand, Fault> {
    match piece {
        Piece::Id(number) => id(number),
        Piece::Literal(word) | Piece::Enum(_, word) => Ok(Operand::Literal(word)),
        Piece::Text(words) => Ok(Operand::Text(Text::new(context, string_bytes(words)))),
    }
}

/// Calls `visit` on the decoration in `note`, and then on each of its parameters.
pub(super) fn for_each_parameter<'w>(
    note: &Note<'w>,
    visit: &mut impl FnMut(Piece<'w>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for_each_piece(note.inst, &op::Decorate.operands()[1..], note.words, visit)
}

pub(super) fn names_in<'n>(
    context: &Context,
    notes: impl IntoIterator<Item = &'n Note<'n>>,
) -> Result<Names, Fault> {
    let mut names = Names::new();
    for note in notes.into_iter().filter(|note| note.is_name()) {
        names.push(Text::new(context, note.inst.string(note.words)?));
    }
    if names.len() > 1 {
        names = IndexSet::<_>::from_iter(names).into_iter().collect();
    }
    Ok(names)
}

impl Notes {
    /// Names, and no decorations.
    pub(super) fn of_names(names: Names) -> Self {
        Self {
            names,
            decorations: Attr::EMPTY_DICTIONARY,
        }
    }

    /// The name that the text shows: the one name if it `is_plain`, or else one that recalls it.
    pub(super) fn shown_name(
        &self,
        context: &Context,
        is_plain: fn(&str) -> bool,
    ) -> Option<String> {
        match self.plain_name(context, is_plain) {
            Some(name) => Some(name.into()),
            None => self.hint(context).filter(|hint| is_plain(hint)),
        }
    }

    pub(super) fn read<'n>(
        context: &Context,
        notes: impl IntoIterator<Item = &'n Note<'n>> + Clone,
        mut reference: impl FnMut(&Note<'_>, u32) -> Result<Attr, Fault>,
    ) -> Result<Self, Fault> {
        let mut entries = Vec::new();
        for note in notes.clone().into_iter().filter(|note| !note.is_name()) {
            let mut operands = Vec::new();
            for_each_parameter(note, &mut |piece| {
                let resolve = |id| Ok(Operand::Reference(reference(note, id)?));
                operands.push(operand(context, piece, resolve)?);
                Ok(())
            })?;
            let decoration = Decoration(note.words[0]);
            entries.push(NamedAttr::new(
                context,
                decoration_key(decoration),
                decoration_attr(context, decoration, &operands[1..]),
            ));
        }
        Ok(Self {
            names: names_in(context, notes)?,
            decorations: gather(context, entries),
        })
    }

    /// The one name, if it is just that and `is_plain` says that the text can carry it as it is.
    pub(super) fn plain_name<'c>(
        &self,
        context: &'c Context,
        is_plain: impl FnOnce(&str) -> bool,
    ) -> Option<&'c str> {
        let [name] = *self.names else { return None };
        name.as_utf8(context).filter(|name| is_plain(name))
    }

    /// An identifier that recalls the first name, for text that cannot carry the names as they are.
    fn hint(&self, context: &Context) -> Option<String> {
        self.names
            .iter()
            .find_map(|name| names::identifier_like(name.as_str(context)))
    }

    /// The decorations, and the names unless the text carries them already.
    pub(super) fn to_dictionary(&self, context: &Context, are_names_implied: bool) -> Attr {
        if self.names.is_empty() || are_names_implied {
            self.decorations
        } else {
            self.decorations
                .with_entry(context, NAME, Some(names::to_attr(context, &self.names)))
        }
    }

    pub(super) fn apply(&self, op: &mut NewOp<'_>, are_names_implied: bool) {
        let context = op.context();
        let def = op.name().def(op.context());
        let has_decoration_properties = def == Some(GlobalVariable::DEF) || def == Some(Func::DEF);
        let is_local_variable = def.is_some_and(|def| {
            def.interface::<Form>()
                .is_some_and(|form| form.opcode == op::Variable)
        });
        let dictionary = self.to_dictionary(context, are_names_implied);
        for entry in dictionary.as_dictionary(context).unwrap_or(&[]) {
            let key = entry.name.as_str(context);
            let property = def.and_then(|def| {
                def.property_defs()
                    .iter()
                    .find(|property| property.name() == key)
            });
            let clashes = match property {
                Some(property) => {
                    !has_decoration_properties
                        || !property.constraint().allows(context, entry.value)
                }
                None => is_local_variable && ONLY_FOR_GLOBALS.contains(&key),
            };
            if clashes {
                op.attr(&format!("{CLASH_PREFIX}{key}"), entry.value);
            } else {
                op.attrs([*entry]);
            }
        }
    }
}

pub(super) fn is_plain_value_name(name: &str) -> bool {
    is_value_name(name) && given_value_name(name) == Some(name)
}

/// Gives `value` its name, or one that recalls it. Returns whether that is exactly its name.
pub(super) fn name_value(
    context: &Context,
    body: &mut Body,
    value: ValueId,
    notes: &Notes,
) -> bool {
    if notes.plain_name(context, is_plain_value_name).is_some() {
        body.set_value_name(value, Some(notes.names[0]));
        return true;
    }
    let hint = notes.shown_name(context, is_plain_value_name);
    body.set_value_name(value, hint.map(|hint| Text::new(context, hint)));
    false
}

pub(super) fn is_plain_symbol(name: &str) -> bool {
    names::given_symbol_name(name) == Some(name)
}
