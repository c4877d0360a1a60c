//! Tells from a few tokens where an unknown op ends, and which of its braces hold ops.
//!
//! Line breaks count here and indentation does not, so that the formatter can restore it.

use crate::cursor::{Cursor, Kind, Lexeme};
use crate::ops::OpReader;
use crate::ops::names::{UNKNOWN_DIALECT, find_op};
use crate::scan;
use koine_ir::syntax::Span;

/// Ops that many dialects have under these names, and that none uses as a keyword.
const COMMON_BARE_OPS: [&str; 4] = ["return", "yield", "call", "module"];

/// What has been read of an unknown op.
#[derive(Clone, Copy)]
pub(super) struct Before<'c> {
    /// Its last token.
    pub(super) token: &'c str,
    /// Whether its own name has no dialect, so that those of its neighbours may have none either.
    pub(super) is_in_bare_op: bool,
    pub(super) is_in_brackets: bool,
}

/// Whether the next token starts an op, a label, an alias definition or a resource section, or ends the text.
pub(super) fn starts_item(reader: &mut OpReader<'_>, before: Before<'_>) -> bool {
    let cursor = &mut reader.cursor;
    let next = cursor.next;
    if next.kind == Kind::End || cursor.sees("{-#") {
        return true;
    }
    if next.kind == Kind::Punctuation || matches!(before.token, "," | "=" | ":" | "->" | "(" | "[")
    {
        return false;
    }
    let starts_line = has_line_break(cursor, cursor.last_end, next.span.start);
    if next.kind == Kind::Value {
        if before.is_in_brackets && !starts_line {
            return false;
        }
        return match name_after_results(cursor, next) {
            Some(name) if is_surely_op_name(cursor, name) => true,
            Some(name) => name.kind.is_word() && starts_line && !before.is_in_brackets,
            None => false,
        };
    }
    if !starts_line || before.is_in_brackets {
        return false;
    }
    let after = cursor.token_after(next.span.end);
    let is_assigned = cursor.spells(after, "=");
    match next.kind {
        Kind::Block => is_label(cursor, after),
        Kind::TypeName | Kind::AttrName => is_assigned && reader.nesting.depth == 0,
        _ if is_assigned => false,
        _ if is_surely_op_name(cursor, next) => true,
        Kind::Identifier => {
            let word = cursor.next_text();
            let is_clause = ["(", "{", ":"]
                .iter()
                .any(|text| cursor.spells(after, text));
            let gap = cursor.text(Span {
                start: cursor.last_end,
                end: next.span.start,
            });
            let stands_apart =
                reader.nesting.dialect == UNKNOWN_DIALECT && gap.matches('\n').count() > 1;
            COMMON_BARE_OPS.contains(&word)
                || (before.is_in_bare_op || stands_apart) && !is_clause
                || find_op(reader, word).is_some()
        }
        _ => false,
    }
}

/// Whether the `{` that is next starts a region, rather than a dictionary or a list. An empty one is left as a list.
pub(in crate::ops) fn opens_region(cursor: &mut Cursor<'_>) -> bool {
    let brace = cursor.next.span;
    let first = cursor.token_after(brace.end);
    let second = cursor.token_after(first.span.end);
    let starts_line = has_line_break(cursor, brace.end, first.span.start);
    match first.kind {
        Kind::Value => name_after_results(cursor, first)
            .is_some_and(|name| name.kind.is_word() || is_surely_op_name(cursor, name)),
        Kind::Block => is_label(cursor, second),
        Kind::String => cursor.spells(second, "("),
        Kind::Identifier => match cursor.text(second.span) {
            "=" | "," => false,
            "}" => starts_line,
            _ if is_surely_op_name(cursor, first) => true,
            ":" => false,
            _ => starts_line || COMMON_BARE_OPS.contains(&cursor.text(first.span)),
        },
        _ => false,
    }
}

fn has_line_break(cursor: &Cursor<'_>, start: u32, end: u32) -> bool {
    cursor
        .text(Span { start, end })
        .bytes()
        .any(|byte| byte == b'\n')
}

/// Whether `token` is `dialect.name`, or a string before a `(`.
fn is_surely_op_name(cursor: &mut Cursor<'_>, token: Lexeme) -> bool {
    match token.kind {
        Kind::Identifier => cursor.text(token.span).contains('.'),
        Kind::String => {
            let after = cursor.token_after(token.span.end);
            cursor.spells(after, "(")
        }
        _ => false,
    }
}

/// The token after the `=`, if `first` starts the likes of `%a, %b:2 =`.
fn name_after_results(cursor: &mut Cursor<'_>, first: Lexeme) -> Option<Lexeme> {
    let mut token = first;
    while token.kind == Kind::Value {
        token = cursor.token_after(token.span.end);
        if cursor.spells(token, ":") {
            let count = cursor.token_after(token.span.end);
            if count.kind != Kind::Integer {
                return None;
            }
            token = cursor.token_after(count.span.end);
        }
        let separator = cursor.text(token.span);
        token = cursor.token_after(token.span.end);
        match separator {
            "=" => return Some(token),
            "," => {}
            _ => return None,
        }
    }
    None
}

/// Whether the name of a block, which `after` follows, is a label and not a successor.
fn is_label(cursor: &mut Cursor<'_>, mut after: Lexeme) -> bool {
    if cursor.spells(after, "(") {
        let text = cursor.source.text.as_bytes();
        let end = scan::group_end(text, after.span.start as usize, &mut 0);
        after = cursor.token_after(end as u32);
    }
    cursor.spells(after, ":")
}
