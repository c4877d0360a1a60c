//! Gathers the errors that reading finds.

use super::bad_tokens::bad_token;
use super::mismatch::mismatch;
use super::{Cursor, Expected, quote};
use crate::data::Stranger;
use koine_ir::limits::REGION_DEPTH;
use koine_ir::syntax::{Failed, Span};
use koine_ir::{Diagnostic, TooLarge};

/// Reading stops after this many errors, which keeps the search for suggestions linear.
pub(crate) const MOST_ERRORS: usize = 100;

/// What is wrong with the text so far.
#[derive(Default)]
pub(crate) struct Errors {
    pub(crate) found: Vec<Diagnostic>,
    /// Each use of an alias that is not defined. The first of each name becomes an error at the end.
    pub(crate) unknown_aliases: Vec<Span>,
    /// Each use of a name that may be a mistake, where reading is tolerant. They are judged at the end.
    pub(crate) strangers: Vec<Stranger>,
    /// Whether the reader that left a function to this one has errors.
    pub(crate) follows_error: bool,
    /// Whether reading has been given up, so that nothing more is reported.
    pub(crate) has_stopped: bool,
}

impl Errors {
    /// Adds what the reader of a function's body found.
    pub(crate) fn append(&mut self, other: Self) {
        self.found.extend(other.found);
        self.unknown_aliases.extend(other.unknown_aliases);
        self.strangers.extend(other.strangers);
    }
}

impl Cursor<'_> {
    /// An error at `span`, which is yet to be [reported](Self::report).
    #[cold]
    pub(crate) fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(span, message)
    }
    #[cold]
    pub(crate) fn report(&mut self, error: Diagnostic) -> Failed {
        if self.errors.has_stopped {
            return Failed;
        }
        if self.errors.found.len() + 1 >= MOST_ERRORS {
            return self.stop(
                error.with_help(format!("reading stopped here, after {MOST_ERRORS} errors")),
            );
        }
        self.errors.found.push(error);
        Failed
    }

    #[cold]
    pub(crate) fn fail(&mut self, span: Span, message: impl Into<String>) -> Failed {
        self.report(self.source.error(span, message))
    }

    /// Reports an error after which nothing more can be read.
    #[cold]
    pub(crate) fn stop(&mut self, error: Diagnostic) -> Failed {
        if !self.errors.has_stopped {
            self.errors.has_stopped = true;
            self.errors.found.push(error);
        }
        self.seek(0);
        Failed
    }

    /// Reports that the next token is not `what`, nor anything else that was tried there.
    #[cold]
    pub(crate) fn report_expected(&mut self, what: &str) -> Failed {
        let kinds = [
            Expected::Type,
            Expected::Attribute,
            Expected::Value,
            Expected::Block,
            Expected::Symbol,
        ];
        self.note_expected(kinds.into_iter().find(|kind| kind.described() == what));
        let error = bad_token(self).unwrap_or_else(|| mismatch(self, what));
        self.report(error)
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors.follows_error
            || !self.errors.found.is_empty()
            || !self.errors.unknown_aliases.is_empty()
    }

    /// Reports a failure that a hook gave without a word, so that none is silent.
    pub(crate) fn explain_failure(&mut self) {
        if !self.has_errors() {
            self.fail(self.next.span, "this cannot be read");
        }
    }

    pub(crate) fn too_large(&mut self, span: Span, limit: TooLarge) -> Failed {
        self.stop(self.source.error(span, limit.to_string()))
    }

    #[cold]
    pub(crate) fn too_deep(&mut self, brace: Span) -> Failed {
        self.stop(self.source.error(
            brace,
            format!("regions nest more than {REGION_DEPTH} deep here"),
        ))
    }

    /// Reports that `name` is already defined at the offset `first`.
    #[cold]
    pub(crate) fn report_redefinition(&mut self, name: Span, first: u32) -> Failed {
        let message = format!("{} is defined twice", quote(self.text(name)));
        let error = self.source.error(name, message);
        self.report(error.with_label(self.source.location(first), "it is first defined here"))
    }
}
