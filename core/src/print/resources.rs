//! Prints the `{-# ... #-}` section.

use super::{Printer, Style};
use crate::dialects::builtin;
use crate::{Resource, ResourceOwner, ResourceValue, Text};

impl Printer<'_> {
    pub(super) fn resources(&mut self, all: &[Resource]) {
        if self.style() == Style::Mlir && self.shared.options.is_local {
            return;
        }
        let mut used: Vec<&Resource> = all
            .iter()
            .filter(|resource| self.is_used(resource))
            .collect();
        let is_external =
            |resource: &&Resource| matches!(resource.owner, ResourceOwner::External(_));
        used.sort_by_key(is_external);
        if used.is_empty() {
            return;
        }
        self.text("\n{-#");
        self.lines(
            used.chunk_by(|a, b| is_external(a) == is_external(b)),
            |printer, section| {
                printer.text(if is_external(&section[0]) {
                    "external_resources: {"
                } else {
                    "dialect_resources: {"
                });
                printer
                    .lines(
                        section.chunk_by(|a, b| a.owner == b.owner),
                        Self::resource_group,
                    )
                    .text("}");
            },
        );
        self.text("#-}\n");
    }

    fn is_used(&self, resource: &Resource) -> bool {
        if let Some(keys) = &self.shared.aliases.resource_keys
            && let ResourceOwner::Dialect(name) = &resource.owner
            && name == builtin::DIALECT.name()
        {
            return keys.contains(&Text::new(self.context(), &resource.key));
        }
        true
    }

    /// Prints each item on an indented line, with commas between them, and starts the line after.
    fn lines<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.indent += 2;
        for (position, item) in items.into_iter().enumerate() {
            if position != 0 {
                self.text(",");
            }
            print(self.newline(), item);
        }
        self.indent -= 2;
        self.newline()
    }

    fn resource_group(&mut self, group: &[&Resource]) {
        let (ResourceOwner::Dialect(name) | ResourceOwner::External(name)) = &group[0].owner;
        self.keyword_or_string(Text::new(self.context(), name))
            .text(": {");
        self.lines(group.iter().copied(), Self::resource).text("}");
    }

    fn resource(&mut self, resource: &Resource) {
        self.keyword_or_string(Text::new(self.context(), &resource.key))
            .text(": ");
        match &resource.value {
            ResourceValue::Bool(value) => self.text(if *value { "true" } else { "false" }),
            ResourceValue::Blob { alignment, bytes } => {
                self.hex_string(alignment.to_le_bytes().iter().chain(bytes).copied())
            }
            ResourceValue::String(bytes) => {
                let start = self.out.len();
                self.quoted_bytes(bytes);
                // A string that starts like a blob has its first digit escaped.
                if bytes.starts_with(b"0x") {
                    self.out.replace_range(start + 1..start + 2, "\\30");
                }
                &mut *self
            }
        };
        self.flush_if_full();
    }
}
