//! Reads the bodies of functions on several threads.
//!
//! The first cursor skips each body with the bracket scan. Before the scope around them ends, or
//! another alias is defined, each is read by a cursor of its own.

use super::regions::Opening;
use crate::cursor::{Cursor, Memo};
use crate::scan;
use koine_ir::definition::Traits;
use koine_ir::limits::PARALLEL_FROM;
use koine_ir::syntax::{Argument, Span};
use koine_ir::{Body, NewOp, OpId, Type};
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

/// A text shorter than this is read faster than threads start.
pub(crate) const DEFER_FROM: usize = 64 << 10;

pub(super) struct Job {
    region: Span,
    arguments: Vec<Argument>,
    has_block: bool,
    dialect: &'static str,
    depth: usize,
}

/// A body, and the identified types that it mentioned early.
type Done = (Body, Vec<(Type, Span)>);

impl<'c> Cursor<'c> {
    /// Skips the region that is next, if it is a function's and can be read later.
    pub(super) fn defer(&mut self, op: &NewOp<'c>, opening: Opening<'_>) -> bool {
        let is_function = op.name().def(self.context).is_some_and(|def| def.has(Traits::FUNCTION));
        if self.nesting.op.job.is_some() {
            self.give_up_deferring();
        }
        if !self.defers || !is_function || self.nesting.op.inner.is_some() {
            return false;
        }
        let start = self.next.span.start;
        let Some(end) = scan::region_end(self.source.text.as_bytes(), start as usize) else {
            self.give_up_deferring();
            return true;
        };
        let (region, Opening { has_block, dialect, .. }) = (Span { start, end: end as u32 }, opening);
        let job = Job { region, arguments: opening.arguments.to_vec(), has_block, dialect, depth: self.nesting.depth };
        (self.nesting.op.job, self.nesting.op.inner) = (Some(Box::new(job)), Some(Box::default()));
        self.seek(region.end);
        true
    }

    /// Ends this pass with an error that is never shown: the text is then read again in one.
    fn give_up_deferring(&mut self) {
        self.stop(self.source.error(self.next.span, "this cannot be read in parts"));
    }

    pub(crate) fn run_jobs(&mut self) {
        let jobs = std::mem::take(&mut self.scope.jobs);
        if jobs.is_empty() || !self.errors.is_empty() {
            return;
        }
        let memos = Mutex::new(vec![std::mem::take(&mut self.memo)]);
        let spare = || memos.lock().unwrap_or_else(PoisonError::into_inner);
        let run = |(_, job): &(OpId, Job)| {
            let memo = spare().pop().unwrap_or_default();
            let (done, memo) = self.run_job(job, memo);
            spare().push(memo);
            done
        };
        let done: Option<Vec<Done>> = if jobs.len() < PARALLEL_FROM {
            jobs.iter().map(run).collect()
        } else {
            jobs.par_iter().map(run).collect()
        };
        self.memo = spare().pop().unwrap_or_default();
        let Some(done) = done else { return self.give_up_deferring() };
        for ((op, _), (body, incomplete)) in jobs.iter().zip(done) {
            self.scope.body.replace_inner(*op, body);
            self.incomplete.extend(incomplete);
        }
    }

    fn run_job(&self, job: &Job, memo: Memo<'c>) -> (Option<Done>, Memo<'c>) {
        let mut cursor = Cursor::starting_at(self.source, job.region.start, memo, Arc::clone(&self.aliases));
        (cursor.line, cursor.nesting.depth) = (self.source.line(job.region.start), job.depth);
        let opening = Opening { arguments: &job.arguments, has_block: job.has_block, dialect: job.dialect };
        // Most lines hold one op, and none is shorter than this.
        let size =
            (self.source.line(job.region.end) - cursor.line).min((job.region.end - job.region.start) as usize / 16);
        let (body, outcome) = cursor.isolated_region(Body::new(), opening, size);
        let is_whole = outcome.is_ok() && cursor.errors.is_empty() && cursor.last_end == job.region.end;
        (is_whole.then_some((body, cursor.incomplete)), cursor.memo)
    }
}
