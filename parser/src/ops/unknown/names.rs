//! Notes the values and symbols in an unknown op that it may define.

use super::boundaries::Before;
use crate::cursor::{Cursor, Kind};
use crate::editing::{Cue, Guess, Meaning};
use koine_ir::syntax::Span;
use rustc_hash::FxHashSet;

/// The words that stand only before the definition of a symbol.
const SYMBOL_MARKS: [&str; 4] = ["public", "private", "nested", "sym"];

/// The names that one op has mentioned so far.
pub(super) struct Names<'c> {
    /// Every value. A region of the op may have any of them as an argument.
    pub(super) values: FxHashSet<&'c str>,
    /// The values since the last region, if an editor is asking.
    arguments: Vec<(Span, Cue)>,
    /// Whether a symbol could still be the op's own: it has no results, and no name has come yet.
    may_be_symbol: bool,
}

impl<'c> Names<'c> {
    pub(super) fn new(has_results: bool) -> Self {
        Self {
            values: FxHashSet::default(),
            arguments: Vec::new(),
            may_be_symbol: !has_results,
        }
    }

    /// Notes the value or symbol that is next.
    pub(super) fn note(&mut self, cursor: &mut Cursor<'c>, before: Before<'_>) {
        let token = cursor.next;
        if token.kind == Kind::Value {
            self.values.insert(cursor.next_text());
        }
        if cursor.record.is_none() {
            return;
        }
        let after = cursor.token_after(token.span.end);
        let after = cursor.text(after.span);
        let is_first = std::mem::take(&mut self.may_be_symbol);
        if token.kind == Kind::Value {
            let cue = match after {
                _ if cursor.next_text().contains('#') => return,
                "=" => Cue::Certain,
                ":" if before.is_in_brackets => Cue::Likely,
                _ => Cue::Possible,
            };
            return self.arguments.push((token.span, cue));
        }
        let is_path = cursor.source.text[token.span.end as usize..].starts_with("::");
        let cue = match before.token {
            _ if is_path || before.is_in_brackets => return,
            mark if SYMBOL_MARKS.contains(&mark) => Cue::Certain,
            _ if is_first => Cue::Possible,
            _ => return,
        };
        let name = cursor.full_name(Meaning::Symbol, token.span);
        cursor.note(|record| record.guess_symbol(Guess::new(token.span, name, cue)));
    }

    /// Notes that a region is next, which may have the values before it as its arguments.
    pub(super) fn note_region(&mut self, cursor: &mut Cursor<'c>) {
        self.may_be_symbol = false;
        for (span, cue) in self.arguments.drain(..) {
            let name = cursor.full_name(Meaning::Value, span);
            cursor.note(|record| record.guess_argument(Guess::new(span, name, cue)));
        }
    }
}
