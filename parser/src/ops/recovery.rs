//! Finds the next op after an error, so that each mistake is reported once and hides no other.
//!
//! An op has no terminator, so this goes by lines, braces and indentation. The regions of the
//! broken op are still read, and the names that it might have defined are taken as defined.

use super::names::ANY_DIALECT;
use super::op::ResultGroup;
use super::regions::Opening;
use crate::cursor::{Cursor, Kind};
use koine_ir::syntax::Span;

impl Cursor<'_> {
    #[cold]
    pub(super) fn recover_op(&mut self, groups: &[ResultGroup]) {
        self.explain_failure();
        self.note_expected(None);
        let op = std::mem::take(&mut self.nesting.op);
        self.scope.jobs.extend(op.job.map(|job| *job));
        self.skip_rest(op.start, op.resume);
        for group in groups.iter() {
            self.define_unknown(group.name);
        }
    }

    #[cold]
    pub(super) fn recover_label(&mut self, label: Span) {
        self.explain_failure();
        self.note(|record| {
            record.broken.insert(label.start);
        });
        self.seek(label.end);
        while self.next.kind != Kind::End
            && self.source.indentation(self.next.span.start).is_none()
            && !self.sees("}")
        {
            let kind = self.next.kind;
            let span = self.advance();
            if kind == Kind::Value {
                self.define_unknown(span);
            }
        }
    }

    /// Skips what is left of the broken item that began at `start`, from `resume` on.
    pub(crate) fn skip_rest(&mut self, start: u32, resume: u32) {
        let reached = self.last_end;
        let indentation = self.source.indentation(start);
        let mut braces = 0_usize;
        let mut names = Vec::new();
        self.note(|record| {
            record.broken.insert(start);
        });
        self.seek(resume);
        loop {
            let span = self.next.span;
            if self.next.kind == Kind::End
                || span.start > start && self.starts_item(indentation, braces, reached)
            {
                return;
            }
            if self.sees("{") && self.opens_region() {
                self.skipped_region(start, &names);
                continue;
            }
            match self.text(span) {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                _ if self.next.kind == Kind::Value && self.is_followed_by(&[":", "="]) => {
                    names.push(span);
                }
                _ => {}
            }
            self.advance();
        }
    }

    /// Whether the next token is past the end of a broken item, which has `braces` open and was
    /// read as far as `reached`.
    fn starts_item(&mut self, indentation: Option<usize>, braces: usize, reached: u32) -> bool {
        let own = self.source.indentation(self.next.span.start);
        let is_unread = self.next.span.start >= reached;
        let is_outdented = own.is_some() && (indentation.is_none() || own <= indentation);
        match self.next.kind {
            Kind::Punctuation if self.sees("}") => {
                braces == 0 || own.is_some() && own < indentation
            }
            Kind::Punctuation => self.sees("{-#"),
            _ if own.is_none() => false,
            Kind::Value => {
                self.is_followed_by(&["="])
                    || is_outdented && is_unread && self.is_followed_by(&[",", ":"])
            }
            Kind::Block => is_outdented,
            Kind::TypeName | Kind::AttrName => {
                self.nesting.depth == 0 && self.is_followed_by(&["="])
            }
            Kind::Identifier if self.find_op(self.text(self.next.span)).is_some() => {
                !self.is_followed_by(&["="])
            }
            Kind::Identifier => is_outdented && is_unread && !self.is_followed_by(&["="]),
            Kind::String => is_unread && self.is_followed_by(&["("]),
            _ => false,
        }
    }

    pub(super) fn is_followed_by(&mut self, tokens: &[&str]) -> bool {
        let after = self.token_after(self.next.span.end);
        tokens.iter().any(|token| self.spells(after, token))
    }

    /// Whether the `{` that is next looks more like the start of a region than of a dictionary.
    fn opens_region(&mut self) -> bool {
        let first = self.token_after(self.next.span.end);
        let second = self.token_after(first.span.end);
        match first.kind {
            Kind::Value | Kind::Block => true,
            Kind::String => self.spells(second, "("),
            Kind::Identifier => {
                self.find_op(self.text(first.span)).is_some() && !self.spells(second, "=")
            }
            _ => false,
        }
    }

    fn skipped_region(&mut self, op_start: u32, names: &[Span]) {
        let region = self.scope.body.create_region();
        self.nesting.op.start = op_start;
        _ = self.nested_region(
            region,
            Opening {
                arguments: &[],
                has_block: false,
                dialect: ANY_DIALECT,
            },
            names,
        );
    }
}
