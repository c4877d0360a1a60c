//! Says what was expected, in the user's terms.

use super::{Cursor, Expected, Kind, one_of, quote, suggest};
use crate::grammar::{A_BLOCK, A_SYMBOL, A_TYPE, A_VALUE, AN_ATTRIBUTE};
use koine_ir::syntax::Span;
use koine_ir::{Diagnostic, FloatKind, closest_name};

const TYPE_KEYWORDS: &[&str] = &[
    "i1", "i8", "i16", "i32", "i64", "si32", "ui32", "index", "none", "vector", "tensor", "memref",
    "complex", "tuple",
];
const ATTRIBUTE_KEYWORDS: &[&str] = &[
    "true",
    "false",
    "unit",
    "dense",
    "dense_resource",
    "sparse",
    "array",
    "affine_map",
    "affine_set",
    "strided",
];

/// The error for a next token that is not `what`, nor anything else that was tried there.
pub(super) fn mismatch(cursor: &Cursor<'_>, what: &str) -> Diagnostic {
    let mut choices: Vec<String> = Vec::new();
    let tried = cursor.tried.iter().copied().map(Expected::described);
    for choice in tried.chain([what.into()]) {
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    let choices = one_of(&choices);
    let found = cursor.next_text();
    let gap = cursor.text(Span {
        start: cursor.last_end,
        end: cursor.offset(),
    });
    // What is missing at the end of a line is shown there, and not at whatever comes next.
    if cursor.next.kind == Kind::End || cursor.last_end != 0 && gap.contains('\n') {
        let place = cursor.end_of_last();
        let unit = if gap.contains('\n') { "line" } else { "text" };
        return cursor.error(
            place,
            format!("expected {choices} at the end of this {unit}"),
        );
    }
    let error = cursor.error(
        cursor.next.span,
        format!("expected {choices}, found {}", quote(found)),
    );
    match what {
        _ if !cursor.next.kind.is_word() => error,
        _ if closest_name(found, keywords(cursor, what)).is_some() => {
            suggest(error, "", found, keywords(cursor, what))
        }
        A_VALUE => error.with_fix(format!("%{found}")),
        A_BLOCK => error.with_fix(format!("^{found}")),
        A_SYMBOL => error.with_fix(format!("@{found}")),
        _ => error,
    }
}

/// The words that would have been right.
fn keywords<'a>(cursor: &'a Cursor<'_>, what: &str) -> Vec<&'a str> {
    let mut words = Vec::new();
    for expected in &cursor.tried {
        match expected {
            Expected::Token(token) if token.starts_with(char::is_alphabetic) => {
                words.push(token.as_str())
            }
            Expected::Enumerant(def) => words.extend(def.cases().iter().map(|case| case.name())),
            _ => {}
        }
    }
    if what == A_TYPE || cursor.tried.contains(&Expected::Type) {
        words.extend(TYPE_KEYWORDS);
        words.extend(FloatKind::ALL.iter().map(|kind| kind.name()));
    }
    if what == AN_ATTRIBUTE {
        words.extend(ATTRIBUTE_KEYWORDS);
    }
    words
}
