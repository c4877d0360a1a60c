//! The `{-# ... #-}` section, which holds data beside the IR.

use crate::cursor::{Cursor, Kind, unescape};
use crate::data::{DataReader, hex_bytes};
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Resource, ResourceOwner, ResourceValue};

pub(crate) fn read_resource_section(
    reader: &mut DataReader<'_, '_>,
    resources: &mut Vec<Resource>,
) {
    reader.cursor.advance();
    let outcome = items_until(reader, "#-}", |reader| resource_groups(reader, resources));
    if outcome.is_err() {
        while reader.cursor.next.kind != Kind::End && !reader.cursor.eat("#-}") {
            reader.cursor.advance();
        }
    }
}

fn items_until<'r, 'c>(
    reader: &mut DataReader<'r, 'c>,
    close: &'static str,
    mut item: impl FnMut(&mut DataReader<'r, 'c>) -> Parsed<()>,
) -> Parsed<()> {
    if !reader.cursor.at(close) {
        item(reader)?;
        while reader.cursor.eat(",") {
            item(reader)?;
        }
    }
    reader.cursor.expect(close)
}

/// Reads `: { name ..., name ... }`, where `rest` reads what follows each name.
fn named_items<'r, 'c>(
    reader: &mut DataReader<'r, 'c>,
    mut rest: impl FnMut(&mut DataReader<'r, 'c>, String) -> Parsed<()>,
) -> Parsed<()> {
    reader.cursor.expect(":")?;
    reader.cursor.expect("{")?;
    items_until(reader, "}", |reader| {
        let name = match reader.cursor.next.kind {
            Kind::String => reader.string()?.as_str(reader.context),
            _ => reader.keyword()?,
        };
        rest(reader, name.into())
    })
}

fn resource_groups(reader: &mut DataReader<'_, '_>, resources: &mut Vec<Resource>) -> Parsed<()> {
    let is_external = reader.cursor.eat("external_resources");
    if !is_external {
        reader.cursor.expect("dialect_resources")?;
    }
    named_items(reader, |reader, name| {
        let owner = if is_external {
            ResourceOwner::External(name)
        } else {
            ResourceOwner::Dialect(name)
        };
        named_items(reader, |reader, key| {
            reader.cursor.expect(":")?;
            resources.push(Resource {
                owner: owner.clone(),
                key,
                value: resource_value(reader.cursor)?,
            });
            Ok(())
        })
    })
}

fn resource_value(cursor: &mut Cursor<'_>) -> Parsed<ResourceValue> {
    if cursor.eat("true") {
        return Ok(ResourceValue::Bool(true));
    }
    if cursor.eat("false") {
        return Ok(ResourceValue::Bool(false));
    }
    let span = cursor.token(Kind::String, "a string")?;
    let token = cursor.text(span);
    if !token.starts_with("\"0x") {
        return Ok(ResourceValue::String(unescape(token).into_owned()));
    }
    if let Some(mut bytes) = hex_bytes(token)
        && let Some(&first) = bytes.first_chunk()
    {
        let alignment = u32::from_le_bytes(first);
        if alignment.is_power_of_two() {
            bytes.drain(..first.len());
            return Ok(ResourceValue::Blob { alignment, bytes });
        }
    }
    let message = "a blob is hexadecimal bytes, of which the first four give an alignment that is a power of two";
    Err(cursor.fail(span, message))
}
