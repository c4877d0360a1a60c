//! Ops, regions and blocks, and the names that tie them together.

mod blocks;
mod deferred;
mod generic;
mod names;
mod op;
mod recovery;
mod regions;
mod values;

pub(crate) use deferred::DEFER_FROM;

use blocks::Labels;
use deferred::Job;
use koine_ir::Body;
use koine_ir::syntax::Span;
use values::Values;

/// The inside of one isolated op, while it is being read.
#[derive(Default)]
pub(crate) struct Scope<'c> {
    pub(crate) body: Body,
    values: Values<'c>,
    /// The functions in `body` whose own bodies are yet to be read.
    jobs: Vec<Job>,
}

/// What the regions and the op around the position mean for it.
#[derive(Default)]
pub(crate) struct Nesting<'c> {
    depth: usize,
    /// The dialect whose prefix may be left out.
    pub(crate) dialect: &'static str,
    /// The blocks of the innermost region.
    labels: Labels<'c>,
    op: OpenOp,
    /// The first `{` whose `}` is indented less than its op, and so probably belongs to another.
    suspect_brace: Option<Span>,
}

/// The op that is being read.
#[derive(Default)]
struct OpenOp {
    /// Where its text starts.
    start: u32,
    /// Where the part after its last region starts.
    resume: u32,
    /// Where its first region starts.
    first_region: Option<u32>,
    /// The regions that it has so far, if it is isolated.
    inner: Option<Box<Body>>,
    job: Option<Box<Job>>,
    /// Whether it uses a value as another type than that has. Its own types are then in doubt.
    has_wrong_type: bool,
}
