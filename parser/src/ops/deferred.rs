//! Reads the bodies of functions on several threads.
//!
//! The first cursor skips each body with the bracket scan. Before the scope around them ends, or
//! another alias is defined, each is read by a cursor of its own. A mistake inside a body is found
//! as it would be in one pass. Where that is in doubt, the text is read again in one.

use super::regions::Opening;
use crate::cursor::{Cursor, MOST_ERRORS, Memo};
use crate::scan;
use koine_ir::definition::Traits;
use koine_ir::syntax::{Argument, Span};
use koine_ir::threads;
use koine_ir::{Body, Diagnostic, NewOp, OpId, Type};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// A text shorter than this is read faster than threads start.
pub(crate) const DEFER_FROM: usize = 64 << 10;

pub(super) struct Job {
    /// The function, unless it has an error outside its body.
    op: Option<OpId>,
    op_start: u32,
    region: Span,
    arguments: Vec<Argument>,
    has_block: bool,
    dialect: &'static str,
    depth: usize,
}

impl Job {
    pub(super) fn of(self, op: OpId) -> Self {
        Self {
            op: Some(op),
            ..self
        }
    }
}

/// A body, and what its cursor found that concerns the whole text.
struct Done {
    body: Body,
    incomplete: Vec<(Type, Span)>,
    errors: Vec<Diagnostic>,
    unknown_aliases: Vec<Span>,
    suspect_brace: Option<Span>,
}

impl<'c> Cursor<'c> {
    /// Skips the region that is next, if it is a function's and can be read later.
    pub(super) fn defer(&mut self, op: &NewOp<'c>, opening: Opening<'_>) -> bool {
        let is_function = op
            .name()
            .def(self.context)
            .is_some_and(|def| def.has(Traits::FUNCTION));
        if self.nesting.op.job.is_some() {
            self.give_up_deferring();
        }
        if !self.defers || !is_function || self.nesting.op.inner.is_some() {
            return false;
        }
        let start = self.next.span.start;
        let Some(end) = scan::region_end(self.source.text.as_bytes(), start as usize) else {
            // Each function inside this one might scan to the end again.
            self.defers = false;
            return false;
        };
        let job = Job {
            op: None,
            op_start: self.nesting.op.start,
            region: Span {
                start,
                end: end as u32,
            },
            arguments: opening.arguments.to_vec(),
            has_block: opening.has_block,
            dialect: opening.dialect,
            depth: self.nesting.depth,
        };
        self.nesting.op.job = Some(Box::new(job));
        self.nesting.op.inner = Some(Box::default());
        self.nesting.op.resume = end as u32;
        self.seek(end as u32);
        self.comments.take_before(end as u32);
        true
    }

    /// Ends this pass with an error that is never shown.
    fn give_up_deferring(&mut self) {
        self.source.needs_one_pass.store(true, Ordering::Relaxed);
        self.stop(
            self.source
                .error(self.next.span, "this cannot be read in parts"),
        );
    }

    pub(crate) fn run_jobs(&mut self) {
        let jobs = std::mem::take(&mut self.scope.jobs);
        if jobs.is_empty() {
            return;
        }
        let memos = Mutex::new(vec![std::mem::take(&mut self.memo)]);
        let spare = || memos.lock().unwrap_or_else(PoisonError::into_inner);
        let errors = AtomicUsize::new(self.errors.len());
        let run = |job: &Job| {
            let memo = spare().pop().unwrap_or_default();
            let (done, memo) = self.run_job(job, memo);
            spare().push(memo);
            // Only one pass knows which errors are the first.
            done.filter(|done| {
                errors.fetch_add(done.errors.len(), Ordering::Relaxed) + done.errors.len()
                    < MOST_ERRORS
            })
        };
        let done = if self.has_stopped {
            None
        } else {
            threads::try_map(&jobs, run)
        };
        self.memo = spare().pop().unwrap_or_default();
        let Some(done) = done else {
            return self.give_up_deferring();
        };
        for (job, done) in jobs.iter().zip(done) {
            job.op
                .map(|op| self.scope.body.replace_inner(op, done.body));
            self.incomplete.extend(done.incomplete);
            self.errors.extend(done.errors);
            self.unknown_aliases.extend(done.unknown_aliases);
            self.nesting.suspect_brace = self
                .nesting
                .suspect_brace
                .into_iter()
                .chain(done.suspect_brace)
                .min_by_key(|brace| brace.start);
        }
    }

    fn run_job(&self, job: &Job, memo: Memo<'c>) -> (Option<Done>, Memo<'c>) {
        let mut cursor = Cursor::starting_at(
            self.source,
            job.region.start,
            memo,
            Arc::clone(&self.aliases),
        );
        cursor.line = self.source.lines.line(job.region.start);
        cursor.follows_error = self.has_errors();
        cursor.nesting.depth = job.depth;
        cursor.nesting.op.start = job.op_start;
        let opening = Opening {
            arguments: &job.arguments,
            has_block: job.has_block,
            dialect: job.dialect,
        };
        // Most lines hold one op, and none is shorter than this.
        let lines = self.source.lines.line(job.region.end) - cursor.line;
        let size = lines.min((job.region.end - job.region.start) / 16) as usize;
        let (body, outcome) = cursor.isolated_region(Body::new(), opening, size);
        let is_whole = outcome.is_ok() && !cursor.has_stopped && cursor.last_end == job.region.end;
        let Cursor {
            incomplete,
            errors,
            unknown_aliases,
            nesting,
            memo,
            ..
        } = cursor;
        let done = Done {
            body,
            incomplete,
            errors,
            unknown_aliases,
            suspect_brace: nesting.suspect_brace,
        };
        (is_whole.then_some(done), memo)
    }
}
