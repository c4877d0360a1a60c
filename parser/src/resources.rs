//! The `{-# ... #-}` section, which holds data beside the IR.

use crate::cursor::{Cursor, Kind, unescape};
use crate::data::hex_bytes;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Resource, ResourceOwner, ResourceValue};

impl Cursor<'_> {
    pub(crate) fn resource_section(&mut self, resources: &mut Vec<Resource>) {
        self.advance();
        if self
            .items_until("#-}", |cursor| cursor.resource_groups(resources))
            .is_err()
        {
            while self.next.kind != Kind::End && !self.eat("#-}") {
                self.advance();
            }
        }
    }

    fn items_until(
        &mut self,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        if !self.at(close) {
            item(self)?;
            while self.eat(",") {
                item(self)?;
            }
        }
        self.expect(close)
    }

    /// Reads `: { name ..., name ... }`, where `rest` reads what follows each name.
    fn named_items(&mut self, mut rest: impl FnMut(&mut Self, String) -> Parsed<()>) -> Parsed<()> {
        self.expect(":")?;
        self.expect("{")?;
        self.items_until("}", |cursor| {
            let name = match cursor.next.kind {
                Kind::String => cursor.string()?.as_str(cursor.context),
                _ => cursor.keyword()?,
            };
            rest(cursor, name.into())
        })
    }

    fn resource_groups(&mut self, resources: &mut Vec<Resource>) -> Parsed<()> {
        let is_external = self.eat("external_resources");
        if !is_external {
            self.expect("dialect_resources")?;
        }
        self.named_items(|cursor, name| {
            let owner = if is_external {
                ResourceOwner::External(name)
            } else {
                ResourceOwner::Dialect(name)
            };
            cursor.named_items(|cursor, key| {
                cursor.expect(":")?;
                resources.push(Resource {
                    owner: owner.clone(),
                    key,
                    value: cursor.resource_value()?,
                });
                Ok(())
            })
        })
    }

    fn resource_value(&mut self) -> Parsed<ResourceValue> {
        if let Some((_, value)) = [("true", true), ("false", false)]
            .into_iter()
            .find(|(word, _)| self.eat(word))
        {
            return Ok(ResourceValue::Bool(value));
        }
        let span = self.token(Kind::String, "a string")?;
        let token = self.text(span);
        if !token.starts_with("\"0x") {
            return Ok(ResourceValue::String(unescape(token).into_owned()));
        }
        let blob = hex_bytes(token).and_then(|mut bytes| {
            let alignment = u32::from_le_bytes(*bytes.first_chunk()?);
            bytes.drain(..4);
            alignment
                .is_power_of_two()
                .then_some(ResourceValue::Blob { alignment, bytes })
        });
        blob.ok_or_else(|| {
            self.fail(
                span,
                "a blob is hexadecimal bytes, of which the first four give an alignment that is a power of two",
            )
        })
    }
}
