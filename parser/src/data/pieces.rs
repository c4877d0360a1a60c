//! Reads the type or attribute that is next.
//!
//! The scan finds the piece of text that holds it. If that text is new, pest makes a tree of it to build from.

use super::DataReader;
use super::attributes::{build_attribute, build_given};
use super::dialect::{lacks_body, read_dialect_attribute, read_dialect_type};
use super::types::build_type;
use crate::cursor::{Kind, remember};
use crate::grammar::{self, A_TYPE, AN_ATTRIBUTE, Rule, Tree};
use crate::key::TextKey;
use crate::scan::{self, Piece};
use koine_ir::limits::{DATA_DEPTH, with_stack};
use koine_ir::syntax::{Failed, Parsed, Span};
use koine_ir::{Attr, Context, Node, TooLarge, Type};
use rustc_hash::FxHashMap;

/// What a piece of text starts with, and how long that is.
#[derive(Clone, Copy)]
struct Known<T> {
    value: T,
    length: u32,
}

/// A piece of text that has been read for the first time.
struct FirstReading<T> {
    known: Known<T>,
    /// Whether the same text will always mean the same.
    may_be_cached: bool,
}

#[derive(Default)]
pub(crate) struct DataCache<'c> {
    types: FxHashMap<TextKey<'c>, Known<Type>>,
    /// With the type that the attribute was given from outside.
    attrs: FxHashMap<(TextKey<'c>, Option<Type>), Known<Attr>>,
    /// The aliases that were used before their definitions.
    pub(super) later_aliases: FxHashMap<&'c str, Node>,
}

#[inline]
pub(crate) fn read_type(reader: &mut DataReader<'_, '_>) -> Parsed<Type> {
    let start = reader.cursor.offset();
    let text = reader.cursor.source.text.as_bytes();
    // Most types are one word or end their line, and either is quicker to find than the end of the piece.
    let end = reader.cursor.next.span.end as usize;
    let guess = match reader.cursor.next.kind {
        Kind::TypeKeyword if text.get(end) != Some(&b'<') => Some(&text[start as usize..end]),
        _ => scan::rest_of_line(text, start as usize).filter(|tail| tail.ends_with(b">")),
    };
    if let Some(guess) = guess
        && let Some(ty) = known_type(reader, guess)
    {
        return Ok(ty);
    }
    let piece = scan::piece(text, start as usize, false);
    let key = &text[start as usize..piece.end];
    if let Some(ty) = known_type(reader, key) {
        return Ok(ty);
    }
    let reading = first_reading(reader, &piece, |reader| match reader.cursor.next.kind {
        Kind::TypeName => read_dialect_type(reader, &piece),
        Kind::TypeKeyword | Kind::Punctuation => {
            by_grammar(reader, Rule::any_type, &piece, build_type)
        }
        _ => Err(reader.cursor.report_expected(A_TYPE)),
    })?;
    if reading.may_be_cached {
        remember(&mut reader.state.cache.types, TextKey(key), reading.known);
    }
    Ok(reading.known.value)
}

#[inline]
fn known_type<'c>(reader: &mut DataReader<'_, 'c>, piece: &'c [u8]) -> Option<Type> {
    let known = *reader.state.cache.types.get(&TextKey(piece))?;
    reader.cursor.seek(reader.cursor.offset() + known.length);
    Some(known.value)
}

/// Reads an attribute. If it is `given` a type, none follows it.
pub(crate) fn read_attribute(reader: &mut DataReader<'_, '_>, given: Option<Type>) -> Parsed<Attr> {
    let start = reader.cursor.offset();
    let text = reader.cursor.source.text.as_bytes();
    let piece = scan::piece(text, start as usize, given.is_none());
    let key = (TextKey(&text[start as usize..piece.end]), given);
    if let Some(&known) = reader.state.cache.attrs.get(&key) {
        reader.cursor.seek(start + known.length);
        return Ok(known.value);
    }
    let rule = if given.is_some() {
        Rule::untyped_attribute
    } else {
        Rule::attribute
    };
    let reading = first_reading(reader, &piece, |reader| match reader.cursor.next.kind {
        Kind::AttrName => read_dialect_attribute(reader, &piece, given),
        Kind::TypeName => {
            let ty = read_type(reader)?;
            Ok(Attr::of_type(reader.context, ty))
        }
        _ if piece.end == start as usize => Err(reader.cursor.report_expected(AN_ATTRIBUTE)),
        _ => by_grammar(reader, rule, &piece, |reader, tree| {
            build_given(reader, tree, given)
        }),
    })?;
    if reading.may_be_cached {
        remember(&mut reader.state.cache.attrs, key, reading.known);
    }
    Ok(reading.known.value)
}

/// Runs `read` within the limits.
#[inline(never)]
fn first_reading<'r, 'c, T: Into<Node> + Copy>(
    reader: &mut DataReader<'r, 'c>,
    piece: &Piece,
    read: impl FnOnce(&mut DataReader<'r, 'c>) -> Parsed<T>,
) -> Parsed<FirstReading<T>> {
    let first = reader.cursor.next.span;
    let mentions = reader.state.incomplete.len();
    let words = reader.cursor.noted_words();
    let strangers = reader.cursor.errors.strangers.len();
    let early_aliases = reader.state.early_aliases;
    if piece.depth > DATA_DEPTH as usize || reader.state.depth > DATA_DEPTH {
        return Err(reader.cursor.too_large(first, TooLarge::Depth));
    }
    reader.state.depth += 1;
    let value = with_stack(|| read(reader));
    reader.state.depth -= 1;
    let value = value?;
    // An op's dictionary and its generic signature are only how text lists the parts of the op.
    let is_list = reader.state.depth == 0 && reader.cursor.text(first).starts_with(['{', '(']);
    let checked = if is_list {
        check_parts(reader.context, value.into())
    } else {
        value.into().check_limits(reader.context)
    };
    checked.map_err(|limit| reader.cursor.too_large(first, limit))?;
    // What holds a type that has no body yet may be checked differently once it has one.
    let is_settled = reader.state.incomplete[mentions..]
        .iter()
        .all(|mention| !lacks_body(reader.context, mention.ty));
    if is_settled {
        reader.state.incomplete.truncate(mentions);
    }
    let may_be_cached = is_settled
        && reader.state.early_aliases == early_aliases
        && reader.cursor.noted_words() == words
        && reader.cursor.errors.strangers.len() == strangers
        && reader.cursor.last_end as usize <= piece.end;
    let length = reader.cursor.last_end.saturating_sub(first.start);
    Ok(FirstReading {
        known: Known { value, length },
        may_be_cached,
    })
}

/// Runs `rule` on the piece that is next, builds from its tree, and goes on after it.
pub(crate) fn by_grammar<'r, 'c, T>(
    reader: &mut DataReader<'r, 'c>,
    rule: Rule,
    piece: &Piece,
    build: impl FnOnce(&mut DataReader<'r, 'c>, &Tree<'c>) -> Parsed<T>,
) -> Parsed<T> {
    let first = reader.cursor.next.span;
    let text = reader.cursor.text(Span {
        end: piece.end as u32,
        ..first
    });
    let Some(tree) = grammar::run(rule, text, first.start, piece.depth) else {
        return Err(reader.cursor.too_large(first, TooLarge::Depth));
    };
    for part in tree.all() {
        if let Some(what) = part.missing() {
            return Err(report_missing(reader, &tree, part.span().start, what));
        }
    }
    let value = build(reader, &tree)?;
    reader.cursor.seek(tree.span().end);
    Ok(value)
}

#[cold]
fn report_missing<'c>(
    reader: &mut DataReader<'_, 'c>,
    tree: &Tree<'c>,
    gap: u32,
    what: &str,
) -> Failed {
    // A bracket that a dialect's syntax leaves open shows up later, but only the dialect can say where.
    for part in tree.all() {
        let has_failed = match part.rule() {
            Rule::dialect_type | Rule::dialect_attribute if part.span().end > gap => break,
            Rule::dialect_type => build_type(reader, &part).is_err(),
            Rule::dialect_attribute => build_attribute(reader, &part).is_err(),
            _ => false,
        };
        if has_failed {
            return Failed;
        }
    }
    let start = tree.span().start;
    if gap > start {
        let before_gap = reader.cursor.text(Span { start, end: gap });
        let length = before_gap.trim_ascii_end().len() as u32;
        reader.cursor.seek(start + length);
    }
    reader.cursor.report_expected(what)
}

/// Checks each part of `list` against the limits.
#[inline]
pub(crate) fn check_parts(context: &Context, list: Node) -> Result<(), TooLarge> {
    if list.check_limits(context).is_ok() {
        return Ok(());
    }
    let mut outcome = Ok(());
    list.for_each_child(context, |part| {
        if outcome.is_ok() {
            outcome = part.check_limits(context);
        }
    });
    outcome
}
