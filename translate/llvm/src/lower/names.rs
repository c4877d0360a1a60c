//! The names of values and blocks. The spirv dialect turns those of parameters, variables, phis and blocks into
//! `OpName`, unless they look automatic or are no identifiers. Those need an attribute.

use crate::tree::Name;
use koine_ir::syntax::{given_block_name, given_value_name, is_value_name};
use koine_ir::{Attr, Context, Text};

#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    context: &'a Context,
    names_every_value: bool,
}

impl<'a> Names<'a> {
    pub(super) fn new(context: &'a Context, names_every_value: bool) -> Self {
        Self {
            context,
            names_every_value,
        }
    }

    /// `name`, if the text can have it as it is.
    pub(super) fn plain(self, name: Name) -> Option<Text> {
        let Name::Given(text) = name else {
            return None;
        };
        let name = text.as_str(self.context);
        let looks_automatic =
            given_value_name(name) != Some(name) || given_block_name(name) != Some(name);
        if looks_automatic || !is_value_name(name) {
            return None;
        }
        Some(text)
    }

    /// The attribute that a parameter, variable, phi or block needs for its `OpName`.
    pub(super) fn explicit(self, name: Name) -> Option<Attr> {
        match name {
            Name::Given(_) if self.plain(name).is_some() => None,
            Name::Given(text) => Some(Attr::text(self.context, text)),
            Name::Number(_) => self.intermediate(name),
        }
    }

    /// The attribute that any other value needs for its `OpName`.
    pub(super) fn intermediate(self, name: Name) -> Option<Attr> {
        if !self.names_every_value {
            return None;
        }
        Some(Attr::string(self.context, name.spelled(self.context)))
    }
}
