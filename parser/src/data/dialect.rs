//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use super::aliases::use_alias;
use super::unregistered::{Opaque, Sort, check_unregistered, has_body, opaque_parts};
use super::{DataReader, IncompleteType};
use crate::cursor::quote;
use crate::scan::Piece;
use koine_ir::syntax::{
    Parsed, Parser, Span, parse_dialect_attr, parse_dialect_type, parse_enum_attr,
};
use koine_ir::{Attr, AttrKind, Context, Node, Type, TypeKind};
use std::sync::atomic::Ordering;

pub(super) fn lacks_body(context: &Context, ty: Type) -> bool {
    matches!(ty.kind(context), TypeKind::Identified(identified) if identified.params().is_none())
}

pub(super) fn read_dialect_type(reader: &mut DataReader<'_, '_>, piece: &Piece) -> Parsed<Type> {
    let span = reader.cursor.advance();
    let context = reader.context;
    let source = reader.cursor.source;
    if let Some(Node::Type(ty)) = alias_at(reader, span)? {
        return Ok(ty);
    }
    let name = &reader.cursor.text(span)[1..];
    if let Some(def) = context.registry().type_def(name) {
        let parsed = parse_dialect_type(reader, def, span);
        // Of two bodies that disagree, the one that another thread read first would stand.
        if parsed.is_err() && def.is_identifiable() {
            source.needs_one_pass.store(true, Ordering::Relaxed);
        }
        let ty = parsed?;
        if lacks_body(context, ty) {
            let span = reader.cursor.span_from(span);
            reader.state.incomplete.push(IncompleteType { ty, span });
        }
        return Ok(ty);
    }
    if let Some(inner) = name_in_brackets(reader, span)
        && let Some(def) = context.registry().type_def(&inner)
        && !def.is_identifiable()
    {
        return read_in_brackets(reader, |reader| parse_dialect_type(reader, def, span));
    }
    check_unregistered(reader.cursor, span, Sort::Type, name)?;
    let Opaque { dialect, body } = opaque_parts(reader, span, piece)?;
    Ok(Type::new(context, TypeKind::Opaque { dialect, body }))
}

pub(super) fn read_dialect_attribute(
    reader: &mut DataReader<'_, '_>,
    piece: &Piece,
    given: Option<Type>,
) -> Parsed<Attr> {
    let span = reader.cursor.advance();
    let registry = reader.context.registry();
    if let Some(Node::Attr(attr)) = alias_at(reader, span)? {
        return Ok(attr);
    }
    let name = &reader.cursor.text(span)[1..];
    if let Some(def) = registry.attr_def(name) {
        return parse_dialect_attr(reader, def, span);
    }
    if let Some(def) = registry.enum_def(name) {
        return parse_enum_attr(reader, def);
    }
    if let Some(inner) = name_in_brackets(reader, span) {
        if let Some(def) = registry.attr_def(&inner) {
            return read_in_brackets(reader, |reader| parse_dialect_attr(reader, def, span));
        }
        if let Some(def) = registry.enum_def(&inner) {
            return read_in_brackets(reader, |reader| {
                if reader.cursor.sees("<") {
                    return parse_enum_attr(reader, def);
                }
                Ok(Attr::enumerant(reader.context, def, reader.enumerant(def)?))
            });
        }
    }
    check_unregistered(reader.cursor, span, Sort::Attribute, name)?;
    let Opaque { dialect, body } = opaque_parts(reader, span, piece)?;
    let ty = if given.is_none() && reader.cursor.sees(":") && reader.cursor.eat(":") {
        Some(reader.ty()?)
    } else {
        given
    };
    Ok(Attr::new(
        reader.context,
        AttrKind::Opaque {
            dialect,
            body,
            ty: ty.filter(|&ty| ty != Type::NONE),
        },
    ))
}

/// The full name in `#dialect<name ...>`, if `dialect` has just been read at `span` and is registered.
fn name_in_brackets(reader: &mut DataReader<'_, '_>, span: Span) -> Option<String> {
    let dialect = reader
        .context
        .registry()
        .dialect(&reader.cursor.text(span)[1..])?;
    let word = reader.cursor.token_after(span.end + 1);
    if !word.kind.is_word() {
        return None;
    }
    Some(format!(
        "{}.{}",
        dialect.name(),
        reader.cursor.text(word.span)
    ))
}

/// Reads `<name`, then what `read` takes, and `>`.
fn read_in_brackets<'r, 'c, T>(
    reader: &mut DataReader<'r, 'c>,
    read: impl FnOnce(&mut DataReader<'r, 'c>) -> Parsed<T>,
) -> Parsed<T> {
    reader.expect("<")?;
    reader.keyword()?;
    let data = read(reader)?;
    reader.expect(">")?;
    Ok(data)
}

fn alias_at(reader: &mut DataReader<'_, '_>, name: Span) -> Parsed<Option<Node>> {
    if reader.cursor.text(name).contains('.') || has_body(reader.cursor, name) {
        Ok(None)
    } else {
        use_alias(reader, name).map(Some)
    }
}

/// Reports each identified type that was mentioned and never given a body.
pub(crate) fn check_identified_types(reader: &mut DataReader<'_, '_>) {
    // An op with an error may have been the one to give it.
    if reader.cursor.has_errors() {
        return;
    }
    let mut reported = rustc_hash::FxHashSet::default();
    let mut mentions = std::mem::take(&mut reader.state.incomplete);
    mentions.sort_by_key(|mention| mention.span.start);
    for IncompleteType { ty, span } in mentions {
        if lacks_body(reader.context, ty) && reported.insert(ty) {
            let message = format!("{} is never given a body", quote(reader.cursor.text(span)));
            reader.cursor.fail(span, message);
        }
    }
}
