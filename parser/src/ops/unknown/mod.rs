//! Ops whose syntax no definition gives, for the formatter and for editors.
//!
//! Such an op is passed over token by token. Its brackets must match and its regions are read as any others, but
//! no IR is made of it. Which of its names are definitions is settled once the whole text is known.

mod boundaries;
mod names;

pub(super) use boundaries::opens_region;

use super::OpReader;
use super::names::UNKNOWN_DIALECT;
use super::regions::{Opening, open_region};
use crate::cursor::{Cursor, Kind, bad_token, quote};
use crate::data::{Sort, has_body, note_stranger};
use crate::scan;
use boundaries::{Before, starts_item};
use koine_ir::limits::DATA_DEPTH;
use koine_ir::syntax::{Parsed, Span};
use koine_ir::{OpName, TooLarge};
use names::Names;

/// Reads the op whose name is next.
pub(super) fn read_unknown_op(reader: &mut OpReader<'_>) -> Parsed<()> {
    let name = reader.cursor.next.span;
    let has_results = name.start != reader.nesting.op.start;
    let is_bare = !reader.cursor.next_text().contains('.');
    note_op(&mut reader.cursor, is_bare);
    reader.cursor.advance();

    let mut names = Names::new(has_results);
    let mut brackets: Vec<Span> = Vec::new();
    let mut last = name;
    loop {
        let next = reader.cursor.next;
        let before = Before {
            token: reader.cursor.text(last),
            is_in_bare_op: is_bare,
            is_in_brackets: !brackets.is_empty(),
        };
        if starts_item(reader, before) {
            return check_closed(&mut reader.cursor, &brackets);
        }
        if reader.cursor.sees("{") && opens_region(&mut reader.cursor) {
            read_region(reader, &mut names)?;
            last = Span {
                start: reader.cursor.last_end - 1,
                end: reader.cursor.last_end,
            };
            continue;
        }
        match next.kind {
            Kind::Punctuation
                if reader.cursor.sees("}") && !is_in_braces(&reader.cursor, &brackets) =>
            {
                return check_closed(&mut reader.cursor, &brackets);
            }
            Kind::Punctuation => track_bracket(&mut reader.cursor, &mut brackets)?,
            Kind::TypeName | Kind::AttrName => {
                last = next.span;
                skip_dialect_data(&mut reader.cursor)?;
                continue;
            }
            Kind::Value | Kind::Symbol => names.note(&mut reader.cursor, before),
            Kind::BrokenString | Kind::Stray => {
                if let Some(error) = bad_token(&reader.cursor) {
                    reader.cursor.report(error);
                }
            }
            _ => {}
        }
        last = reader.cursor.advance();
    }
}

fn note_op(cursor: &mut Cursor<'_>, is_bare: bool) {
    let span = cursor.next.span;
    cursor.source.met.note_unknown_syntax();
    if !is_bare {
        note_stranger(cursor, Sort::Op, span);
    }
    if cursor.record.is_some() {
        let name = OpName::new(cursor.context, cursor.text(span));
        cursor.note(|record| record.unknown_op(span, name));
    }
}

fn is_in_braces(cursor: &Cursor<'_>, brackets: &[Span]) -> bool {
    brackets
        .last()
        .is_some_and(|&open| cursor.text(open) == "{")
}

/// Angle brackets are not tracked, since `<` may as well compare. Round and square ones close each other, as in `[0, 1)`.
fn track_bracket(cursor: &mut Cursor<'_>, brackets: &mut Vec<Span>) -> Parsed<()> {
    let span = cursor.next.span;
    match cursor.text(span) {
        "(" | "[" | "{" if brackets.len() == DATA_DEPTH as usize => {
            return Err(cursor.too_large(span, TooLarge::Depth));
        }
        "(" | "[" | "{" => brackets.push(span),
        ")" | "]" if brackets.is_empty() || is_in_braces(cursor, brackets) => {
            let message = format!("this {} closes nothing", quote(cursor.text(span)));
            cursor.fail(span, message);
        }
        ")" | "]" | "}" => {
            brackets.pop();
        }
        _ => {}
    }
    Ok(())
}

fn check_closed(cursor: &mut Cursor<'_>, brackets: &[Span]) -> Parsed<()> {
    match brackets.last() {
        Some(&open) => {
            let message = format!("this {} is not closed", quote(cursor.text(open)));
            Err(cursor.fail(open, message))
        }
        None => Ok(()),
    }
}

/// Passes over `!name<...>` or `#name<...>`, in which anything may stand but brackets that do not match.
fn skip_dialect_data(cursor: &mut Cursor<'_>) -> Parsed<()> {
    let name = cursor.next.span;
    if !has_body(cursor, name) {
        cursor.advance();
        return Ok(());
    }
    let text = cursor.source.text.as_bytes();
    let mut depth = 0;
    let end = scan::group_end(text, name.end as usize, &mut depth);
    if depth > DATA_DEPTH as usize {
        return Err(cursor.too_large(name, TooLarge::Depth));
    }
    if text[end - 1] != b'>' {
        let error = cursor.fail(name, "the brackets or quotes after this name do not match");
        cursor.advance();
        return Err(error);
    }
    cursor.seek(end as u32);
    Ok(())
}

fn read_region<'c>(reader: &mut OpReader<'c>, names: &mut Names<'c>) -> Parsed<()> {
    let opening = Opening {
        arguments: &[],
        has_block: false,
        dialect: UNKNOWN_DIALECT,
    };
    names.note_region(&mut reader.cursor);
    open_region(reader, opening, &names.values)
}
