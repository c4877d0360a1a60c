//! Passes what is read on to the [`Record`], if an editor is asking.

use super::{Cursor, Expected, Kind};
use crate::editing::{Meaning, Record};
use koine_ir::Type;
use koine_ir::syntax::Span;

impl Cursor<'_> {
    #[inline]
    pub(crate) fn note(&mut self, note: impl FnOnce(&mut Record)) {
        if let Some(record) = &mut self.record {
            note(record);
        }
    }

    /// Notes that an op, an alias definition or a resource section is next, and gives its offset.
    #[inline]
    pub(crate) fn start_item(&mut self) -> u32 {
        let first = self.next.span;
        self.note(|record| record.start_item(first));
        first.start
    }

    #[inline]
    pub(crate) fn end_item(&mut self) {
        let end = self.last_end;
        self.note(|record| record.end_item(end));
    }

    /// Notes that the name at `span` is defined there.
    #[inline]
    pub(crate) fn note_definition(
        &mut self,
        meaning: Meaning,
        span: Span,
        types: impl FnOnce() -> Vec<Type>,
    ) {
        if self.record.is_some() {
            let name = self.full_name(meaning, span);
            self.note(|record| record.define(meaning, span, name, types()));
        }
    }

    /// The name at `span` with its sigil, and for a symbol without quotes.
    pub(crate) fn full_name(&self, meaning: Meaning, span: Span) -> String {
        match meaning {
            Meaning::Symbol => format!("@{}", self.name_at(span).as_str(self.context)),
            _ => self.text(span).into(),
        }
    }

    /// Notes what could stand here, if this is the first time that the end of the text is met.
    pub(crate) fn note_expected(&mut self, last: Option<Expected>) {
        if self.next.kind != Kind::End || self.errors.has_stopped {
            return;
        }
        if let Some(record) = &mut self.record
            && record.expected_at_end.is_none()
        {
            record.expected_at_end = Some(self.tried.iter().copied().chain(last).collect());
        }
    }

    /// How many words have been given a meaning.
    pub(crate) fn noted_words(&self) -> usize {
        self.record.as_ref().map_or(0, |record| record.words.len())
    }
}
