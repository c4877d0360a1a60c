//! A run of operands, results or block arguments.

use super::arena::Span;
use super::{BlockId, Body, Value, ValueId};
use crate::Type;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Operands,
    Results,
    Arguments(BlockId),
}

/// A run of operands, results or block arguments. It is an iterator that can also be indexed.
#[derive(Clone)]
pub struct Values<'a> {
    body: &'a Body,
    source: Source,
    range: Range<usize>,
}

impl<'a> Values<'a> {
    #[inline]
    pub(super) fn new(body: &'a Body, source: Source, span: Span) -> Self {
        Self {
            body,
            source,
            range: span.range(),
        }
    }

    #[inline]
    fn at(&self, position: usize) -> Value<'a> {
        let id = match self.source {
            Source::Operands => self.body.uses.items[position].value,
            Source::Results => self.body.values.id(position),
            Source::Arguments(block) => self.body.blocks[block].arguments[position].value,
        };
        Value::new(self.body, id)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// The value at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        self.clone().nth(index)
    }

    /// The values in `range`, as far as there are any.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Self {
        let position = |index: usize| self.range.start + index.min(self.range.len());
        Self {
            range: position(range.start.min(range.end))..position(range.end),
            ..self.clone()
        }
    }

    /// The type of each value.
    #[inline]
    pub fn types(
        self,
    ) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone + use<'a> {
        self.map(Value::ty)
    }

    /// The id of each value.
    #[inline]
    pub fn ids(
        self,
    ) -> impl ExactSizeIterator<Item = ValueId> + DoubleEndedIterator + Clone + use<'a> {
        self.map(Value::id)
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        self.range.next().map(|position| self.at(position))
    }

    #[inline]
    fn nth(&mut self, index: usize) -> Option<Value<'a>> {
        self.range.nth(index).map(|position| self.at(position))
    }

    /// Asks where the values are once, and not for each.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Value<'a>) -> B>(self, start: B, step: F) -> B {
        let Self {
            body,
            source,
            range,
        } = self;
        let view = |id| Value::new(body, id);
        match source {
            Source::Operands => body.uses.items[range]
                .iter()
                .map(|used| view(used.value))
                .fold(start, step),
            Source::Results => range
                .map(|position| view(body.values.id(position)))
                .fold(start, step),
            Source::Arguments(block) => body.blocks[block].arguments[range]
                .iter()
                .map(|argument| view(argument.value))
                .fold(start, step),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl DoubleEndedIterator for Values<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.range.next_back().map(|position| self.at(position))
    }
}

impl ExactSizeIterator for Values<'_> {}

impl std::fmt::Debug for Values<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
