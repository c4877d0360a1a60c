//! Decorations, as the attributes that the spirv dialect keeps them in.

use koine_ir::{Attr, Context, NamedAttr, Text, Type};
use koine_spirv::attributes::{NAME, decoration_key};
use koine_spirv::grammar::{BuiltIn, Decoration};

pub(super) fn word(context: &Context, value: u32) -> Attr {
    Attr::integer(context, Type::I32, value.into())
}

/// The decorations and the name of one id or member.
pub(super) struct Decorations<'c> {
    context: &'c Context,
    pub(super) entries: Vec<NamedAttr>,
}

impl<'c> Decorations<'c> {
    pub(super) fn new(context: &'c Context) -> Self {
        Self {
            context,
            entries: Vec::new(),
        }
    }

    fn add(&mut self, key: &str, value: Attr) {
        self.entries.push(NamedAttr::new(self.context, key, value));
    }

    pub(super) fn flag(&mut self, decoration: Decoration) {
        self.add(decoration_key(decoration), Attr::UNIT);
    }

    pub(super) fn number(&mut self, decoration: Decoration, value: u32) {
        self.add(decoration_key(decoration), word(self.context, value));
    }

    pub(super) fn builtin(&mut self, builtin: BuiltIn) {
        let name = BuiltIn::DEF
            .name_of(builtin.0)
            .expect("the grammar names each builtin");
        self.add(
            decoration_key(Decoration::BuiltIn),
            Attr::string(self.context, name),
        );
    }

    pub(super) fn name(&mut self, name: Text) {
        self.add(NAME, Attr::text(self.context, name));
    }

    pub(super) fn dictionary(&self) -> Attr {
        Attr::dictionary(self.context, self.entries.iter().copied())
    }
}
