//! Typed access to the decorations and the name of one id or member.

use super::decoration::decoration_key;
use super::keys::NAME;
use crate::grammar::{BuiltIn, Decoration};
use crate::word::word_attr;
use koine_ir::{Attr, Context, NamedAttr, NewOp, Op, Text};

/// The decorations and the name that an op, a member or a type has.
#[derive(Clone, Copy, Debug)]
pub struct Decorations<'c> {
    context: &'c Context,
    dictionary: Attr,
}

impl<'c> Decorations<'c> {
    /// Those in the dictionary of a member or a type.
    pub fn new(context: &'c Context, dictionary: Attr) -> Self {
        Self {
            context,
            dictionary,
        }
    }

    /// Those of an op.
    pub fn of(op: Op<'c>) -> Self {
        Self::new(op.context(), op.attributes())
    }

    /// The value of `decoration`, which is `unit` if it has no parameters.
    pub fn get(self, decoration: Decoration) -> Option<Attr> {
        if self.dictionary == Attr::EMPTY_DICTIONARY {
            return None;
        }
        self.dictionary
            .get(self.context, decoration_key(decoration))
    }

    /// Whether `decoration` is there.
    pub fn has(self, decoration: Decoration) -> bool {
        self.get(decoration).is_some()
    }

    /// The parameter of a decoration that takes one number.
    pub fn number(self, decoration: Decoration) -> Option<u32> {
        Some(self.get(decoration)?.as_int(self.context)? as u32)
    }

    /// The parameter of `BuiltIn`.
    pub fn built_in(self) -> Option<BuiltIn> {
        let name = self.get(Decoration::BuiltIn)?.as_str(self.context)?;
        BuiltIn::DEF.value_of(name).map(BuiltIn)
    }

    /// The first name that the attribute [`NAME`] gives, unless that is empty.
    pub fn name(self) -> Option<&'c str> {
        let names = self.dictionary.get(self.context, NAME)?;
        let first = match names.as_array(self.context) {
            Some(all) => *all.first()?,
            None => names,
        };
        first.as_str(self.context).filter(|name| !name.is_empty())
    }
}

/// The decorations and the name for an op, a member or a type that is being made.
#[derive(Clone, Debug)]
pub struct NewDecorations<'c> {
    context: &'c Context,
    entries: Vec<NamedAttr>,
}

impl<'c> NewDecorations<'c> {
    /// None so far.
    pub fn new(context: &'c Context) -> Self {
        Self {
            context,
            entries: Vec::new(),
        }
    }

    /// Adds `decoration`, with the value that the [module](super#decorations) describes.
    pub fn add(&mut self, decoration: Decoration, value: Attr) -> &mut Self {
        self.entries.push(NamedAttr::new(
            self.context,
            decoration_key(decoration),
            value,
        ));
        self
    }

    /// Adds a decoration that has no parameters, if `is_set`.
    pub fn flag(&mut self, decoration: Decoration, is_set: bool) -> &mut Self {
        if is_set {
            self.add(decoration, Attr::UNIT);
        }
        self
    }

    /// Adds a decoration that takes one number, if there is one.
    pub fn number(&mut self, decoration: Decoration, number: impl Into<Option<u32>>) -> &mut Self {
        if let Some(number) = number.into() {
            self.add(decoration, word_attr(self.context, number));
        }
        self
    }

    /// Adds `BuiltIn`.
    pub fn built_in(&mut self, built_in: BuiltIn) -> &mut Self {
        let name = BuiltIn::DEF.name_of(built_in.0).unwrap_or_default();
        self.add(Decoration::BuiltIn, Attr::string(self.context, name))
    }

    /// Adds an `OpName`.
    pub fn name(&mut self, name: Text) -> &mut Self {
        self.entries.push(NamedAttr::new(
            self.context,
            NAME,
            Attr::text(self.context, name),
        ));
        self
    }

    /// The attributes so far.
    pub fn entries(&self) -> &[NamedAttr] {
        &self.entries
    }

    /// The dictionary for a member or a type.
    pub fn to_dictionary(&self) -> Attr {
        Attr::dictionary(self.context, self.entries.iter().copied())
    }

    /// Gives them to an op under construction.
    pub fn add_to(&self, op: &mut NewOp<'_>) {
        for entry in &self.entries {
            op.attr(entry.name.as_str(self.context), entry.value);
        }
    }
}
