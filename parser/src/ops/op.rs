//! One op: its result names, its custom or generic form, and its location.

use super::OpenOp;
use crate::cursor::{Cursor, Kind};
use koine_ir::syntax::{OpParser, Parsed, Parser, Span, parse_custom_op};
use koine_ir::{BlockId, NewOp, OpId};
use smallvec::SmallVec;

/// `%name` or `%name:count`, before the `=`.
#[derive(Clone, Copy)]
pub(super) struct ResultGroup {
    pub(super) name: Span,
    pub(super) count: u32,
}

impl<'c> Cursor<'c> {
    /// Reads an op onto the end of `block`. After an error it goes on at the next one.
    #[inline]
    pub(crate) fn op(&mut self, block: BlockId) {
        self.item(|cursor, start| cursor.op_from(start, block));
    }

    #[inline]
    fn op_from(&mut self, start: u32, block: BlockId) {
        let open = &mut self.nesting.op;
        open.start = start;
        open.resume = start;
        open.has_wrong_type = false;
        open.first_region = None;
        let comments = self.comments;
        self.tried.clear();
        let mut groups = SmallVec::<[ResultGroup; 2]>::new();
        let outcome = self
            .result_groups(&mut groups)
            .and_then(|()| self.op_after_results(block));
        match outcome {
            Ok(_) if self.nesting.op.has_wrong_type => {
                for group in groups.iter() {
                    self.define_unknown(group.name);
                }
            }
            Ok(op) => {
                self.define_results(op, &groups);
                if comments.has_any_before(self.next.span.start) {
                    self.comment_op(op, comments, self.nesting.op.first_region);
                }
            }
            Err(_) => self.recover_op(&groups),
        }
    }

    #[inline]
    fn result_groups(&mut self, groups: &mut SmallVec<[ResultGroup; 2]>) -> Parsed<()> {
        if self.next.kind != Kind::Value {
            return Ok(());
        }
        loop {
            groups.push(ResultGroup {
                name: self.operand()?,
                count: 1,
            });
            if self.sees(":") {
                let last = groups.len() - 1;
                groups[last].count = self.group_size()?;
            }
            if !self.sees(",") {
                return self.expect("=");
            }
            self.advance();
        }
    }

    fn group_size(&mut self) -> Parsed<u32> {
        self.advance();
        let place = self.next.span;
        if self.next.kind != Kind::Integer {
            return Err(self.report_expected("the number of results"));
        }
        match self.unsigned()? {
            0 => Err(self.fail(place, "a group has at least one result")),
            count => Ok(count),
        }
    }

    /// Reads an op inside the syntax of another.
    pub(crate) fn unnamed_op(&mut self, block: BlockId) -> Parsed<OpId> {
        let start = self.next.span.start;
        // The comments above both go to the outer op, and end at the first region of either.
        let inner = OpenOp {
            start,
            resume: start,
            first_region: self.nesting.op.first_region,
            ..OpenOp::default()
        };
        let outer = std::mem::replace(&mut self.nesting.op, inner);
        let op = self.op_after_results(block);
        self.nesting.op = OpenOp {
            first_region: self.nesting.op.first_region,
            ..outer
        };
        op
    }

    #[inline]
    fn op_after_results(&mut self, block: BlockId) -> Parsed<OpId> {
        let span = self.next.span;
        let is_generic = self.next.kind == Kind::String;
        let name = if is_generic {
            self.quoted_op_name()?
        } else {
            self.bare_op_name()?
        };
        let context = self.context;
        self.note(|record| record.op_name(span, name, name.def(context)));
        let mut op = NewOp::named(
            self.context,
            name,
            self.source.location_after(&mut self.line, span.start),
        );
        if is_generic {
            self.generic_form(&mut op)?;
        } else {
            self.advance();
            parse_custom_op(self, &mut op, span)?;
        }
        if let Some(location) = self.optional_location()? {
            op.at(location);
        }
        if let Some(inner) = self.nesting.op.inner.take() {
            op.inner(*inner);
        }
        let id = op.append(&mut self.scope.body, block);
        // Custom syntax wraps what it reads, as a signature does its types.
        let attributes = self.scope.body.op(context, id).attributes();
        self.check_parts(attributes.into())
            .map_err(|limit| self.too_large(span, limit))?;
        if let Some(job) = self.nesting.op.job.take() {
            self.scope.jobs.push(job.of(id));
        }
        Ok(id)
    }
}
