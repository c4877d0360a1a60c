//! Decorations, as the attributes that the spirv dialect keeps them in.

use koine_ir::{Attr, Context, NamedAttr, Text, Type};
use koine_spirv::attributes::{NAME, decoration_key};
use koine_spirv::grammar::Decoration;

pub(crate) fn word(context: &Context, value: u32) -> Attr {
    Attr::integer(context, Type::I32, value.into())
}

/// The decorations and the name of one id or member.
pub(crate) struct Decorations<'c> {
    context: &'c Context,
    pub(crate) entries: Vec<NamedAttr>,
}

impl<'c> Decorations<'c> {
    pub(crate) fn new(context: &'c Context) -> Self {
        Self {
            context,
            entries: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, decoration: Decoration, value: Option<Attr>) -> &mut Self {
        self.entries.extend(
            value.map(|value| NamedAttr::new(self.context, decoration_key(decoration), value)),
        );
        self
    }

    pub(crate) fn flag(&mut self, decoration: Decoration, is_set: bool) -> &mut Self {
        self.add(decoration, is_set.then_some(Attr::UNIT))
    }

    pub(crate) fn number(&mut self, decoration: Decoration, value: Option<u32>) -> &mut Self {
        self.add(decoration, value.map(|value| word(self.context, value)))
    }

    pub(crate) fn name(&mut self, name: Text) -> &mut Self {
        self.entries.push(NamedAttr::new(
            self.context,
            NAME,
            Attr::text(self.context, name),
        ));
        self
    }

    pub(crate) fn dictionary(&self) -> Attr {
        Attr::dictionary(self.context, self.entries.iter().copied())
    }
}
