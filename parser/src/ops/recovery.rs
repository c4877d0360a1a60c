//! Finds the next op after an error, so that each mistake is reported once and hides no other.
//!
//! An op has no terminator, so this goes by lines, braces and indentation. The regions of the
//! broken op are still read, and the names that it might have defined are taken as defined.

use super::names::{ANY_DIALECT, find_op};
use super::regions::{Opening, nested_region};
use super::values::ResultGroup;
use super::{OpReader, unknown};
use crate::cursor::Kind;
use koine_ir::syntax::Span;

#[cold]
pub(super) fn recover_op(reader: &mut OpReader<'_>, groups: &[ResultGroup]) {
    reader.cursor.explain_failure();
    reader.cursor.note_expected(None);
    let op = std::mem::take(&mut reader.nesting.op);
    if let Some(job) = op.job {
        reader.scope.jobs.push(*job);
    }
    skip_rest(reader, op.start, op.resume);
    for group in groups {
        reader.scope.define_unknown(&mut reader.cursor, group.name);
    }
}

#[cold]
pub(super) fn recover_label(reader: &mut OpReader<'_>, label: Span) {
    reader.cursor.explain_failure();
    reader.cursor.note(|record| record.mark_broken(label.start));
    reader.cursor.seek(label.end);
    while reader.cursor.next.kind != Kind::End
        && reader.cursor.indentation().is_none()
        && !reader.cursor.sees("}")
    {
        let kind = reader.cursor.next.kind;
        let span = reader.cursor.advance();
        if kind == Kind::Value {
            reader.scope.define_unknown(&mut reader.cursor, span);
        }
    }
}

/// Skips what is left of the broken item that began at `start`, from `resume` on.
pub(crate) fn skip_rest(reader: &mut OpReader<'_>, start: u32, resume: u32) {
    let reached = reader.cursor.last_end;
    let indentation = reader.cursor.source.indentation(start);
    let mut braces = 0_usize;
    let mut names = Vec::new();
    reader.cursor.note(|record| record.mark_broken(start));
    reader.cursor.seek(resume);
    loop {
        let span = reader.cursor.next.span;
        if reader.cursor.next.kind == Kind::End
            || span.start > start && starts_item(reader, indentation, braces, reached)
        {
            return;
        }
        if reader.cursor.sees("{") && opens_region(reader) {
            read_skipped_region(reader, start, &names);
            continue;
        }
        match reader.cursor.text(span) {
            "{" => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            _ if reader.cursor.next.kind == Kind::Value
                && reader.cursor.is_followed_by(&[":", "="]) =>
            {
                names.push(span);
            }
            _ => {}
        }
        reader.cursor.advance();
    }
}

/// Whether the next token is past the end of a broken item, which has `braces` open and was
/// read as far as `reached`.
fn starts_item(
    reader: &mut OpReader<'_>,
    indentation: Option<usize>,
    braces: usize,
    reached: u32,
) -> bool {
    let own = reader.cursor.indentation();
    let is_unread = reader.cursor.offset() >= reached;
    let is_outdented = own.is_some() && (indentation.is_none() || own <= indentation);
    match reader.cursor.next.kind {
        Kind::Punctuation if reader.cursor.sees("}") => {
            braces == 0 || own.is_some() && own < indentation
        }
        Kind::Punctuation => reader.cursor.sees("{-#"),
        _ if own.is_none() => false,
        Kind::Value => {
            reader.cursor.is_followed_by(&["="])
                || is_outdented && is_unread && reader.cursor.is_followed_by(&[",", ":"])
        }
        Kind::Block => is_outdented,
        Kind::TypeName | Kind::AttrName => {
            reader.nesting.depth == 0 && reader.cursor.is_followed_by(&["="])
        }
        Kind::Identifier if find_op(reader, reader.cursor.next_text()).is_some() => {
            !reader.cursor.is_followed_by(&["="])
        }
        Kind::Identifier => is_outdented && is_unread && !reader.cursor.is_followed_by(&["="]),
        Kind::String => is_unread && reader.cursor.is_followed_by(&["("]),
        _ => false,
    }
}

/// Whether the `{` that is next looks more like the start of a region than of a dictionary.
fn opens_region(reader: &mut OpReader<'_>) -> bool {
    if reader.cursor.source.is_tolerant && unknown::opens_region(&mut reader.cursor) {
        return true;
    }
    let first = reader.cursor.token_after(reader.cursor.next.span.end);
    let second = reader.cursor.token_after(first.span.end);
    match first.kind {
        Kind::Value | Kind::Block => true,
        Kind::String => reader.cursor.spells(second, "("),
        Kind::Identifier => {
            find_op(reader, reader.cursor.text(first.span)).is_some()
                && !reader.cursor.spells(second, "=")
        }
        _ => false,
    }
}

fn read_skipped_region(reader: &mut OpReader<'_>, op_start: u32, names: &[Span]) {
    let region = reader.scope.body.create_region();
    reader.nesting.op.start = op_start;
    let opening = Opening {
        arguments: &[],
        has_block: false,
        dialect: ANY_DIALECT,
    };
    // The op has failed already, and any error here has been reported.
    let _outcome = nested_region(reader, region, opening, names);
}
