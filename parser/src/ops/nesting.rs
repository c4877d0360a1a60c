//! The regions and the op that are open at a position in the text.

use super::blocks::Labels;
use super::deferred::Job;
use koine_ir::Body;
use koine_ir::syntax::Span;
use std::mem;

/// What the regions and the op around the position mean for it.
#[derive(Default)]
pub(crate) struct Nesting<'c> {
    pub(super) depth: usize,
    /// The dialect whose prefix may be left out.
    pub(crate) dialect: &'static str,
    /// The blocks of the innermost region.
    pub(super) labels: Labels<'c>,
    pub(super) op: OpenOp,
    /// The first `{` whose `}` is indented less than its op, and so probably belongs to another.
    pub(super) suspect_brace: Option<Span>,
}

/// The op that is being read.
#[derive(Default)]
pub(super) struct OpenOp {
    /// Where its text starts.
    pub(super) start: u32,
    /// Where the part after its last region starts.
    pub(super) resume: u32,
    /// Where its first region starts.
    pub(super) first_region: Option<u32>,
    /// The regions that it has so far, if it is isolated.
    pub(super) inner: Option<Box<Body>>,
    pub(super) job: Option<Box<Job>>,
    /// Whether it uses a value as another type than that has. Its own types are then in doubt.
    pub(super) has_wrong_type: bool,
    /// Whether its syntax has looked at more than its own tokens, so that it can set no precedent.
    pub(super) needs_context: bool,
}

/// What is set aside while a region is read.
pub(super) struct Outer<'c> {
    pub(super) op: OpenOp,
    labels: Labels<'c>,
    dialect: &'static str,
}

impl<'c> Nesting<'c> {
    /// Goes into a region, where the prefix `dialect` may be left out.
    pub(super) fn enter(&mut self, dialect: &'static str) -> Outer<'c> {
        self.depth += 1;
        Outer {
            op: mem::take(&mut self.op),
            labels: mem::take(&mut self.labels),
            dialect: mem::replace(&mut self.dialect, dialect),
        }
    }

    /// Comes out of a region that ends at `end`.
    pub(super) fn leave(&mut self, outer: Outer<'c>, end: u32) {
        self.depth -= 1;
        self.op = outer.op;
        self.op.resume = end;
        self.labels = outer.labels;
        self.dialect = outer.dialect;
    }
}
