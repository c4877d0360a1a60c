//! Nested blocks. Each is filled first, and only then put into the op that holds it.

use super::Emitter;
use koine_core::Build;
use koine_core::ops::{ExitIf, ExitLoop, If, Loop};
use koine_ir::limits::{REGION_DEPTH, with_stack};
use koine_ir::{BlockId, Diagnostic, InsertPoint, Location, Op, OpId, Type, ValueId};

/// Leaves room for the modules and the function, and for the ifs that a switch and the back ends add.
const DEPTH_LIMIT: usize = REGION_DEPTH - 16;

/// A block that is being filled, and what the emitter goes back to afterwards.
#[must_use]
pub(crate) struct OpenBlock<'a> {
    id: BlockId,
    outer_point: InsertPoint,
    outer_location: Location,
    outer_source: Op<'a>,
}

impl<'a> OpenBlock<'a> {
    /// Sends new ops to a new block, which is in no region yet.
    pub(crate) fn open(out: &mut Emitter<'a, '_>) -> Result<Self, Diagnostic> {
        if out.scopes.depth() >= DEPTH_LIMIT {
            return Err(out.error(format_args!("is nested more than {DEPTH_LIMIT} deep")));
        }
        let block = Self {
            id: out.builder.body_mut().create_block(),
            outer_point: out.builder.point(),
            outer_location: out.builder.location(),
            outer_source: out.source,
        };
        out.scopes.open_block(block.id);
        out.builder.at(InsertPoint::End(block.id));
        Ok(block)
    }

    pub(crate) fn id(&self) -> BlockId {
        self.id
    }

    pub(crate) fn add_argument(&self, out: &mut Emitter, ty: Type) -> ValueId {
        let location = out.source.location();
        out.builder.body_mut().add_argument(self.id, ty, location)
    }

    pub(crate) fn close(self, out: &mut Emitter<'a, '_>) -> BlockId {
        out.scopes.close_block(self.id);
        out.builder
            .at(self.outer_point)
            .set_location(self.outer_location);
        out.source = self.outer_source;
        self.id
    }
}

/// Makes `block` the body of region `index` of `op`.
pub(crate) fn attach(out: &mut Emitter, op: OpId, index: usize, block: BlockId) {
    let region = out.builder.op(op).region(index).id();
    out.builder.body_mut().insert_block(block, region, None);
}

pub(crate) fn insert_loop(
    out: &mut Emitter,
    body: BlockId,
    initial: &[ValueId],
    results: &[Type],
) -> OpId {
    let op = Loop::build(&mut out.builder, initial, results);
    attach(out, op, 0, body);
    op
}

pub(crate) fn exit_loop_if(out: &mut Emitter, condition: ValueId, results: &[ValueId]) {
    out.builder.if_then(condition, |builder| {
        ExitLoop::build(builder, results);
    });
}

/// A `core.if` that leaves out the blocks that do nothing.
pub(crate) fn insert_if(
    out: &mut Emitter,
    condition: ValueId,
    then: BlockId,
    otherwise: Option<BlockId>,
) {
    let otherwise = otherwise.filter(|&block| does_something(out, block));
    if does_something(out, then) {
        let op = If::build(&mut out.builder, condition, &[]);
        attach(out, op, 0, then);
        if let Some(otherwise) = otherwise {
            attach(out, op, 1, otherwise);
        }
    } else if let Some(otherwise) = otherwise {
        let opposite = out.not(condition);
        let op = If::build(&mut out.builder, opposite, &[]);
        attach(out, op, 0, otherwise);
    }
}

fn does_something(out: &Emitter, block: BlockId) -> bool {
    let first = out.builder.block(block).first_op();
    first.is_some_and(|first| !first.is(ExitIf::DEF))
}

/// A `core.if` that no branch of the source knows of.
pub(crate) fn if_then<'a, 'w>(
    out: &mut Emitter<'a, 'w>,
    condition: ValueId,
    then: impl FnOnce(&mut Emitter<'a, 'w>) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let block = OpenBlock::open(out)?;
    with_stack(|| then(out))?;
    if !out.builder.is_terminated() {
        ExitIf::build(&mut out.builder, &[]);
    }
    let block = block.close(out);
    insert_if(out, condition, block, None);
    Ok(())
}
