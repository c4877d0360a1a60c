//! Branches, and the blocks of an instruction that needs control flow of its own.

use super::{Emitter, Num, Val, ints};
use crate::lower::refusal::Refusal;
use koine_ir::{BlockId, Type, ValueId};
use koine_spirv::grammar::op;
use koine_spirv::ops::{Branch, BranchConditional};

/// A block, and what a branch passes to it.
#[derive(Clone)]
pub(crate) struct Edge {
    pub(crate) target: BlockId,
    pub(crate) arguments: Vec<ValueId>,
}

impl Edge {
    fn new(target: BlockId, arguments: &[ValueId]) -> Self {
        Self {
            target,
            arguments: arguments.to_vec(),
        }
    }
}

/// A new block at the end of the function.
pub(crate) fn append(out: &mut Emitter) -> BlockId {
    let region = out.builder.body().roots()[0];
    out.builder.body_mut().add_block(region)
}

/// A new block directly after `previous`.
fn insert_after(out: &mut Emitter, previous: BlockId) -> BlockId {
    let next = out.builder.block(previous).next().map(|block| block.id());
    let body = out.builder.body_mut();
    let block = body.create_block();
    body.insert_block(block, body.roots()[0], next);
    block
}

pub(crate) fn add_argument(out: &mut Emitter, block: BlockId, ty: Type) -> ValueId {
    out.builder
        .body_mut()
        .add_argument(block, ty, out.module.location)
}

pub(crate) fn jump(out: &mut Emitter, edge: Edge) {
    Branch::build(&mut out.builder, &edge.arguments, edge.target, &[]);
}

pub(crate) fn fork(out: &mut Emitter, condition: Num, if_true: Edge, if_false: Edge) {
    BranchConditional::build(
        &mut out.builder,
        condition.id,
        &if_true.arguments,
        &if_false.arguments,
        None,
        if_true.target,
        if_false.target,
        &[],
    );
}

/// Runs what `step` emits once for each number below `count`.
pub(crate) fn repeat(
    out: &mut Emitter,
    count: Num,
    step: impl FnOnce(&mut Emitter, Num) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let header = insert_after(out, out.block);
    let body = insert_after(out, header);
    let after = insert_after(out, body);
    let zero = out.splat(count.shape, 0);
    let index = Num {
        id: add_argument(out, header, out.type_of(count.id)),
        shape: count.shape,
    };
    jump(out, Edge::new(header, &[zero.id]));

    out.enter(header);
    let goes_on = ints::compare(out, op::ULessThan, index, count);
    fork(out, goes_on, Edge::new(body, &[]), Edge::new(after, &[]));

    out.enter(body);
    step(out, index)?;
    let next = ints::arithmetic_with(out, op::IAdd, index, 1);
    jump(out, Edge::new(header, &[next.id]));

    out.enter(after);
    Ok(())
}

/// Runs what `step` emits only if `condition` is false.
pub(crate) fn unless(
    out: &mut Emitter,
    condition: Num,
    step: impl FnOnce(&mut Emitter) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let body = insert_after(out, out.block);
    let after = insert_after(out, body);
    fork(out, condition, Edge::new(after, &[]), Edge::new(body, &[]));

    out.enter(body);
    step(out)?;
    jump(out, Edge::new(after, &[]));

    out.enter(after);
    Ok(())
}

/// A choice between values that a phi can take but `OpSelect` cannot.
pub(crate) fn select(out: &mut Emitter, condition: Num, if_true: Val, if_false: Val) -> Val {
    let other = insert_after(out, out.block);
    let after = insert_after(out, other);
    let id = add_argument(out, after, out.type_of(if_true.id));
    fork(
        out,
        condition,
        Edge::new(after, &[if_true.id]),
        Edge::new(other, &[]),
    );
    out.enter(other);
    jump(out, Edge::new(after, &[if_false.id]));
    out.enter(after);
    Val { id, ty: if_true.ty }
}
