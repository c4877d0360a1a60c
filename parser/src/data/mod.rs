//! Types, attributes and locations.
//!
//! The scan finds the piece of text that holds one. If that text is new, pest makes a tree of it,
//! and the other files here build from the tree.

mod affine;
mod aliases;
mod attributes;
mod dialect;
mod elements;
mod locations;
mod numbers;
mod types;

pub(crate) use aliases::Aliases;
pub(crate) use elements::hex_bytes;

use crate::cursor::{Cursor, Kind, remember};
use crate::grammar::{self, A_TYPE, AN_ATTRIBUTE, Rule, Tree};
use crate::scan::{self, Piece};
use koine_ir::limits::{DATA_DEPTH, with_stack};
use koine_ir::syntax::{Failed, Parsed, Span};
use koine_ir::{Attr, Location, Node, TooLarge, Type};
use rustc_hash::FxHashMap;

/// What each piece of text starts with, and how long that is.
type Pieces<K, V> = FxHashMap<K, (V, u32)>;

#[derive(Default)]
pub(crate) struct DataCache<'c> {
    types: Pieces<&'c [u8], Type>,
    /// With the type that the attribute was given from outside.
    attrs: Pieces<(&'c [u8], Option<Type>), Attr>,
    /// The aliases that were used before their definitions.
    later_locations: FxHashMap<&'c str, Location>,
}

impl<'c> Cursor<'c> {
    #[inline]
    pub(crate) fn read_type(&mut self) -> Parsed<Type> {
        let start = self.next.span.start;
        let text = self.source.text.as_bytes();
        // Most types are one word or end their line, and either is quicker to find than the end of the piece.
        let end = self.next.span.end as usize;
        let guess = match self.next.kind {
            Kind::TypeKeyword if text.get(end) != Some(&b'<') => Some(&text[start as usize..end]),
            _ => scan::rest_of_line(text, start as usize).filter(|tail| tail.ends_with(b">")),
        };
        if let Some(ty) = guess.and_then(|guess| self.known_type(guess)) {
            return Ok(ty);
        }
        let piece = scan::piece(text, start as usize, false);
        let key = &text[start as usize..piece.end];
        if let Some(ty) = self.known_type(key) {
            return Ok(ty);
        }
        let (ty, length) = self.first_reading(&piece, |cursor| match cursor.next.kind {
            Kind::TypeName => cursor.dialect_type(&piece),
            Kind::TypeKeyword | Kind::Punctuation => {
                cursor.by_grammar(Rule::any_type, &piece, Self::build_type)
            }
            _ => Err(cursor.report_expected(A_TYPE)),
        })?;
        if let Some(length) = length {
            remember(&mut self.memo.data.types, key, (ty, length));
        }
        Ok(ty)
    }

    #[inline]
    fn known_type(&mut self, piece: &[u8]) -> Option<Type> {
        let (ty, length) = *self.memo.data.types.get(piece)?;
        self.seek(self.next.span.start + length);
        Some(ty)
    }

    /// Reads an attribute. If it is `given` a type, none follows it.
    pub(crate) fn read_attribute(&mut self, given: Option<Type>) -> Parsed<Attr> {
        let start = self.next.span.start;
        let text = self.source.text.as_bytes();
        let piece = scan::piece(text, start as usize, given.is_none());
        let key = (&text[start as usize..piece.end], given);
        if let Some(&(attr, length)) = self.memo.data.attrs.get(&key) {
            self.seek(start + length);
            return Ok(attr);
        }
        let rule = if given.is_some() {
            Rule::untyped_attribute
        } else {
            Rule::attribute
        };
        let (attr, length) = self.first_reading(&piece, |cursor| match cursor.next.kind {
            Kind::AttrName => cursor.dialect_attribute(&piece, given),
            Kind::TypeName => cursor
                .read_type()
                .map(|ty| Attr::of_type(cursor.context, ty)),
            _ if key.0.is_empty() => Err(cursor.report_expected(AN_ATTRIBUTE)),
            _ => cursor.by_grammar(rule, &piece, |cursor, tree| cursor.build_given(tree, given)),
        })?;
        if let Some(length) = length {
            remember(&mut self.memo.data.attrs, key, (attr, length));
        }
        Ok(attr)
    }

    /// Runs `read` within the limits. Also gives the length of what it read, if that may be cached.
    #[inline(never)]
    fn first_reading<T: Into<Node> + Copy>(
        &mut self,
        piece: &Piece,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<(T, Option<u32>)> {
        let noted_words = |cursor: &Self| cursor.record.as_ref().map(|record| record.words.len());
        let first = self.next.span;
        let mentions = self.incomplete.len();
        let words = noted_words(self);
        if piece.depth > DATA_DEPTH as usize || self.data_depth > DATA_DEPTH {
            return Err(self.too_large(first, TooLarge::Depth));
        }
        self.data_depth += 1;
        let value = with_stack(|| read(self));
        self.data_depth -= 1;
        let value = value?;
        // An op's dictionary and its generic signature are only how text lists the parts of the op.
        let is_list = self.data_depth == 0 && self.text(first).starts_with(['{', '(']);
        let checked = if is_list {
            self.check_parts(value.into())
        } else {
            value.into().check_limits(self.context)
        };
        checked.map_err(|limit| self.too_large(first, limit))?;
        // What holds a type that has no body yet may be checked differently once it has one.
        let is_settled = self.incomplete[mentions..]
            .iter()
            .all(|&(ty, _)| !dialect::lacks_body(self.context, ty));
        if is_settled {
            self.incomplete.truncate(mentions);
        }
        let is_repeatable =
            is_settled && noted_words(self) == words && self.last_end as usize <= piece.end;
        Ok((value, is_repeatable.then(|| self.last_end - first.start)))
    }

    /// Checks each part of `list` against the limits.
    #[inline]
    pub(crate) fn check_parts(&self, list: Node) -> Result<(), TooLarge> {
        list.check_limits(self.context).or_else(|_| {
            let mut checked = Ok(());
            list.for_each_child(self.context, |part| {
                checked = checked.and(part.check_limits(self.context))
            });
            checked
        })
    }

    pub(crate) fn too_large(&mut self, span: Span, limit: TooLarge) -> Failed {
        self.stop(self.source.error(span, limit.to_string()))
    }

    /// Runs `rule` on the piece that is next, builds from its tree, and goes on after it.
    pub(crate) fn by_grammar<T>(
        &mut self,
        rule: Rule,
        piece: &Piece,
        build: impl FnOnce(&mut Self, &Tree<'c>) -> Parsed<T>,
    ) -> Parsed<T> {
        let first = self.next.span;
        let tree = grammar::run(
            rule,
            self.text(Span {
                end: piece.end as u32,
                ..first
            }),
            first.start,
            piece.depth,
        );
        let tree = tree.ok_or_else(|| self.too_large(first, TooLarge::Depth))?;
        if let Some((gap, what)) = tree
            .all()
            .find_map(|part| part.missing().map(|what| (part.span().start, what)))
        {
            return Err(self.report_missing(&tree, gap, what));
        }
        let value = build(self, &tree)?;
        self.seek(tree.span().end);
        Ok(value)
    }

    #[cold]
    fn report_missing(&mut self, tree: &Tree<'c>, gap: u32, what: &str) -> Failed {
        // A bracket that a dialect's syntax leaves open shows up later, but only the dialect can say where.
        let mut inner = tree
            .all()
            .filter(|part| matches!(part.rule(), Rule::dialect_type | Rule::dialect_attribute));
        let is_earlier = |part: &Tree<'c>| part.span().end <= gap;
        let failure =
            inner
                .by_ref()
                .take_while(is_earlier)
                .try_for_each(|part| match part.rule() {
                    Rule::dialect_type => self.build_type(&part).map(drop),
                    _ => self.build_attribute(&part).map(drop),
                });
        if failure.is_err() {
            return Failed;
        }
        let start = tree.span().start;
        if gap > start {
            self.seek(start + self.text(Span { start, end: gap }).trim_ascii_end().len() as u32);
        }
        self.report_expected(what)
    }
}
