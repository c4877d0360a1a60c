//! Finds the op that a name stands for.

use super::OpReader;
use crate::cursor::{Cursor, Expected, Kind, bad_token, quote, suggest, unescape};
use crate::data::{Sort, check_unregistered, unknown_name};
use crate::grammar::AN_OP;
use koine_ir::definition::{OpDef, dialect_of};
use koine_ir::syntax::{Parsed, Span};
use koine_ir::{Diagnostic, OpName};
use std::sync::Arc;

/// Stands for the default dialect inside an op that could not be read: any dialect will do.
pub(super) const ANY_DIALECT: &str = "*";

/// Stands for the default dialect inside an unknown op, which has any op that is written without a dialect.
pub(super) const UNKNOWN_DIALECT: &str = "?";

/// Whether the next token is the name of an op whose syntax is not known. Reading must be tolerant.
pub(super) fn is_unknown_op(reader: &mut OpReader<'_>) -> bool {
    let name = reader.cursor.next_text();
    if !reader.cursor.next.kind.is_word() || reader.op_names.contains_key(&name.into()) {
        return false;
    }
    let may_be_op = name.contains('.') || reader.nesting.dialect == UNKNOWN_DIALECT;
    may_be_op && find_op(reader, name).is_none() && !reader.cursor.is_followed_by(&["="])
}

/// The op that the next token names in the custom form.
#[inline]
pub(super) fn bare_op_name(reader: &mut OpReader<'_>) -> Parsed<OpName> {
    let name = reader.cursor.next_text();
    if let Some(&known) = reader.op_names.get(&name.into()) {
        return Ok(known);
    }
    let def = if reader.cursor.next.kind.is_word() {
        find_op(reader, name)
    } else {
        None
    };
    let Some(def) = def else {
        reader.cursor.note_expected(Some(Expected::Op));
        let error = bad_token(&reader.cursor)
            .or_else(|| missing_sigil(reader))
            .unwrap_or_else(|| unknown_bare_op(reader, name));
        return Err(reader.cursor.report(error));
    };
    let found = OpName::new(reader.context, def.name());
    reader.op_names.insert(def.name().into(), found);
    Ok(found)
}

pub(super) fn find_op<'c>(reader: &OpReader<'c>, name: &str) -> Option<&'c OpDef> {
    let registry = reader.context.registry();
    match reader.nesting.dialect {
        _ if name.contains('.') => registry.op(name),
        ANY_DIALECT => registry
            .dialects()
            .iter()
            .find_map(|dialect| registry.op(&format!("{}.{name}", dialect.name()))),
        UNKNOWN_DIALECT => None,
        dialect => registry.op(&format!("{dialect}.{name}")),
    }
}

/// The op that the next token names in the generic form.
pub(super) fn quoted_op_name(cursor: &mut Cursor<'_>) -> Parsed<OpName> {
    let span = cursor.next.span;
    let context = cursor.context;
    let bytes = unescape(cursor.text(span));
    let name = std::str::from_utf8(&bytes).unwrap_or_default();
    if name.is_empty() || name.contains('\0') {
        return Err(cursor.fail(
            span,
            "the name of an op must be UTF-8 text that is not empty",
        ));
    }
    let found = OpName::new(context, name);
    if found.def(context).is_none() {
        let inside = Span {
            start: span.start + 1,
            end: span.end - 1,
        };
        check_unregistered(cursor, inside, Sort::Op, name)?;
    }
    Ok(found)
}

/// The error for `name = ...`, if that is next. Uses of the name with its sigil then cause no more.
#[cold]
fn missing_sigil(reader: &mut OpReader<'_>) -> Option<Diagnostic> {
    let span = reader.cursor.next.span;
    let name = reader.cursor.next_text();
    if !reader.cursor.next.kind.is_word()
        || span.start != reader.nesting.op.start
        || !reader.cursor.is_followed_by(&["="])
    {
        return None;
    }
    let equals = reader.cursor.token_after(span.end);
    let value = reader.cursor.token_after(equals.span.end);
    let is_op =
        find_op(reader, reader.cursor.text(value.span)).is_some() || value.kind == Kind::String;
    let (what, sigil) = match value.kind {
        _ if is_op || reader.nesting.depth != 0 => ("a value", '%'),
        Kind::TypeName | Kind::TypeKeyword => ("an alias for a type", '!'),
        _ => ("an alias for an attribute", '#'),
    };
    if sigil == '%' {
        reader.scope.values.note_bare(name);
    } else {
        Arc::make_mut(&mut reader.data.aliases).note_bare(name);
    }
    Some(
        reader
            .cursor
            .error(span, format!("the name of {what} starts with `{sigil}`"))
            .with_fix(format!("{sigil}{name}")),
    )
}

#[cold]
fn unknown_bare_op<'c>(reader: &OpReader<'c>, name: &str) -> Diagnostic {
    let span = reader.cursor.next.span;
    let registry = reader.context.registry();
    let known = Sort::Op.names(registry);
    if reader.cursor.next.kind == Kind::End {
        let message = format!("expected {AN_OP}, found the end of the text");
        return reader.cursor.error(reader.cursor.end_of_last(), message);
    }
    if !reader.cursor.next.kind.is_word() {
        return reader
            .cursor
            .error(span, format!("expected {AN_OP}, found {}", quote(name)));
    }
    if name.contains('.') {
        let error = unknown_name(&reader.cursor, span, Sort::Op, name, &known);
        if error.fix().is_some() || registry.dialect(dialect_of(name)).is_some() {
            return error;
        }
        let flag = if registry.allows_unregistered() {
            ""
        } else {
            " and pass `--allow-unregistered-dialect`"
        };
        let message = format!(
            "{} belongs to no registered dialect, so its syntax is not known",
            quote(name)
        );
        return reader.cursor.error(span, message).with_help(format!(
            "load its definition with `--irdl-file`, or have its own tool print the generic form with `--mlir-print-op-generic`{flag}"
        ));
    }
    let error = reader
        .cursor
        .error(span, format!("there is no op {}", quote(name)));
    let short = |full: &'c str| full.split_once('.').map_or(full, |(_, short)| short);
    let own = known
        .iter()
        .copied()
        .filter(|full| dialect_of(full) == reader.nesting.dialect)
        .map(short);
    match known.iter().find(|&&full| short(full) == name) {
        Some(full) => error
            .with_help(format!("did you mean `{full}`?"))
            .with_fix(*full),
        None => suggest(error, "", name, own.chain(known.iter().copied())),
    }
}
