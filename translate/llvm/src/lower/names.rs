//! The names of values and blocks. The spirv dialect turns those of parameters, variables, phis and blocks into
//! `OpName`, unless they look automatic or are no identifiers. Those need an attribute.

use super::Shared;
use crate::tree::Name;
use koine_ir::syntax::{given_block_name, given_value_name, is_value_name};
use koine_ir::{Attr, Text};

impl Shared<'_> {
    /// `name`, if the text can have it as it is.
    pub(super) fn plain_name(&self, name: Name) -> Option<Text> {
        let Name::Given(text) = name else { return None };
        let name = text.as_str(self.context);
        let is_kept = given_value_name(name) == Some(name) && given_block_name(name) == Some(name);
        (is_kept && is_value_name(name)).then_some(text)
    }

    /// The attribute that a parameter, variable, phi or block needs for its `OpName`.
    pub(super) fn explicit_name(&self, name: Name) -> Option<Attr> {
        match name {
            Name::Given(text) => self
                .plain_name(name)
                .is_none()
                .then(|| Attr::text(self.context, text)),
            Name::Number(_) => self.intermediate_name(name),
        }
    }

    /// The attribute that any other value needs for its `OpName`.
    pub(super) fn intermediate_name(&self, name: Name) -> Option<Attr> {
        self.options
            .names_every_value
            .then(|| Attr::string(self.context, name.spelled(self.context)))
    }
}
