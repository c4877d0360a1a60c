//! Reads the bodies of functions on several threads.
//!
//! The first reader skips each body with the bracket scan. Before the scope around them ends, or
//! another alias is defined, each is read by a reader of its own. A mistake inside a body is found
//! as it would be in one pass. Where that is in doubt, the text is read again in one.

use super::regions::{Opening, isolated_region};
use super::{Memo, OpReader};
use crate::cursor::{Cursor, Errors, MOST_ERRORS};
use crate::data::IncompleteType;
use crate::scan;
use koine_ir::definition::Traits;
use koine_ir::syntax::{Argument, Span};
use koine_ir::threads;
use koine_ir::{Body, NewOp, OpId};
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

/// A body, and what its reader found that concerns the whole text.
struct Done {
    body: Body,
    incomplete: Vec<IncompleteType>,
    errors: Errors,
    suspect_brace: Option<Span>,
}

/// Skips the region that is next, if it is a function's and can be read later.
pub(super) fn defer<'c>(reader: &mut OpReader<'c>, op: &NewOp<'c>, opening: Opening<'_>) -> bool {
    let is_function = op
        .name()
        .def(reader.context)
        .is_some_and(|def| def.has(Traits::FUNCTION));
    if reader.nesting.op.job.is_some() {
        give_up_deferring(&mut reader.cursor);
    }
    if !reader.defers || !is_function || reader.nesting.op.inner.is_some() {
        return false;
    }
    let start = reader.cursor.offset();
    let Some(end) = scan::region_end(reader.cursor.source.text.as_bytes(), start as usize) else {
        // Each function inside this one might scan to the end again.
        reader.defers = false;
        return false;
    };
    let job = Job {
        op: None,
        op_start: reader.nesting.op.start,
        region: Span {
            start,
            end: end as u32,
        },
        arguments: opening.arguments.to_vec(),
        has_block: opening.has_block,
        dialect: opening.dialect,
        depth: reader.nesting.depth,
    };
    reader.nesting.op.job = Some(Box::new(job));
    reader.nesting.op.inner = Some(Box::default());
    reader.nesting.op.resume = end as u32;
    reader.cursor.seek(end as u32);
    reader.comments.take_before(end as u32);
    true
}

/// Ends this pass with an error that is never shown.
fn give_up_deferring(cursor: &mut Cursor<'_>) {
    cursor.source.needs_one_pass.store(true, Ordering::Relaxed);
    cursor.stop(cursor.error(cursor.next.span, "this cannot be read in parts"));
}

pub(crate) fn run_jobs(reader: &mut OpReader<'_>) {
    let jobs = std::mem::take(&mut reader.scope.jobs);
    if jobs.is_empty() {
        return;
    }
    let memos = Mutex::new(vec![reader.take_memo()]);
    let spare = || memos.lock().unwrap_or_else(PoisonError::into_inner);
    let errors = AtomicUsize::new(reader.cursor.errors.found.len());
    let run = |job: &Job| {
        let mut memo = spare().pop().unwrap_or_default();
        let done = run_job(reader, job, &mut memo);
        spare().push(memo);
        let done = done?;
        let count = done.errors.found.len();
        // Only one pass knows which errors are the first.
        if errors.fetch_add(count, Ordering::Relaxed) + count >= MOST_ERRORS {
            return None;
        }
        Some(done)
    };
    let done = if reader.cursor.errors.has_stopped {
        None
    } else {
        threads::try_map(&jobs, run)
    };
    reader.restore_memo(spare().pop().unwrap_or_default());
    let Some(done) = done else {
        return give_up_deferring(&mut reader.cursor);
    };
    for (job, done) in jobs.iter().zip(done) {
        if let Some(op) = job.op {
            reader.scope.body.replace_inner(op, done.body);
        }
        reader.data.incomplete.extend(done.incomplete);
        reader.cursor.errors.append(done.errors);
        if let Some(brace) = done.suspect_brace
            && reader
                .nesting
                .suspect_brace
                .is_none_or(|known| brace.start < known.start)
        {
            reader.nesting.suspect_brace = Some(brace);
        }
    }
}

fn run_job<'c>(reader: &OpReader<'c>, job: &Job, memo: &mut Memo<'c>) -> Option<Done> {
    let region = job.region;
    let aliases = Arc::clone(&reader.data.aliases);
    let mut inner = OpReader::starting_at(
        reader.cursor.source,
        region.start,
        std::mem::take(memo),
        aliases,
    );
    inner.line = reader.cursor.source.lines.line(region.start);
    inner.cursor.errors.follows_error = reader.cursor.has_errors();
    inner.nesting.depth = job.depth;
    inner.nesting.op.start = job.op_start;
    let opening = Opening {
        arguments: &job.arguments,
        has_block: job.has_block,
        dialect: job.dialect,
    };
    // Most lines hold one op, and none is shorter than this.
    let lines = reader.cursor.source.lines.line(region.end) - inner.line;
    let size = lines.min((region.end - region.start) / 16) as usize;
    let mut body = Body::new();
    let outcome = isolated_region(&mut inner, &mut body, opening, size);
    *memo = Memo {
        tokens: inner.cursor.tokens,
        data: inner.data.cache,
        op_names: inner.op_names,
        precedents: inner.precedents,
    };
    let errors = inner.cursor.errors;
    if outcome.is_err() || errors.has_stopped || inner.cursor.last_end != region.end {
        return None;
    }
    body.trim();
    Some(Done {
        body,
        incomplete: inner.data.incomplete,
        errors,
        suspect_brace: inner.nesting.suspect_brace,
    })
}
