//! Puts a copy of a function's body in the place of one call.

use super::callee::{Callee, is_return};
use koine_ir::definition::{OpDef, Traits};
use koine_ir::interfaces::{CallLike, Callable, Inlinable, Inlining, LoopLike, RegionFlow};
use koine_ir::limits::REGION_DEPTH;
use koine_ir::transform::{Mapping, Rewriter};
use koine_ir::{Block, BlockId, InsertPoint, Op, OpId, RegionId, Type, ValueId};

/// Room for the modules and the function around a body.
const OUTER_DEPTH: usize = 16;

/// Returns the calls in the copy, in order. `None`, with nothing changed, if this call cannot be inlined.
pub(super) fn inline_call(
    caller: &mut Rewriter<'_>,
    call: OpId,
    function: Op<'_>,
    callee: &Callee,
) -> Option<Vec<OpId>> {
    if !fits(caller.op(call), function, callee) {
        return None;
    }
    let mut jump = None;
    if !callee.is_straight {
        jump = Some((function.interface::<Callable>()?.jump)(caller.context())?);
    }
    let region = caller.import_region(function.region(0), &mut Mapping::new());
    let mut calls = Vec::new();
    if callee.has_calls {
        calls = calls_in(caller, region);
    }
    let entry = caller.body().block_ids(region).next()?;
    let arguments = caller.operands(call);
    let results = match jump {
        Some(jump) => splice_blocks(caller, call, region, jump)?,
        None => {
            caller.before(call);
            caller.inline_yielding(entry, &arguments)
        }
    };
    // A call of a function that gives nothing may still have a result, which stands for no value.
    for (old, new) in caller.results(call).into_iter().zip(results) {
        caller.replace_uses(old, new);
    }
    caller.erase(call);
    Some(calls)
}

fn fits(call: Op<'_>, function: Op<'_>, callee: &Callee) -> bool {
    let Some(entry) = function.region(0).entry() else {
        return false;
    };
    let result_count =
        koine_ir::syntax::function::signature(function).map_or(0, |(_, results)| results.len());
    let is_allowed = call
        .interface::<CallLike>()
        .is_some_and(|like| like.may_inline(call, function));
    let has_signature = call.operands().types().eq(entry.arguments().types())
        && call
            .results()
            .skip(result_count)
            .all(|result| !result.is_used());
    if !is_allowed || !has_signature || !callee.is_straight && !can_hold_blocks(call) {
        return false;
    }
    if callee.takes_stack && callee.inlining != Inlining::Wanted && may_repeat(call) {
        return false;
    }
    let depth = std::iter::successors(call.parent(), |op| op.parent()).count();
    let accepts = |&id: &OpId| {
        let op = entry.body().op(entry.context(), id);
        op.interface::<Inlinable>()
            .is_none_or(|inlinable| (inlinable.at)(op, call))
    };
    depth + callee.depth + OUTER_DEPTH <= REGION_DEPTH && callee.particular.iter().all(accepts)
}

/// Whether `op` may run more than once in one call of its function.
fn may_repeat(mut op: Op<'_>) -> bool {
    while op.block().is_some_and(Block::is_entry) {
        let Some(parent) = op.parent() else {
            return false;
        };
        if parent.interface::<RegionFlow>().is_none() || parent.interface::<LoopLike>().is_some() {
            return true;
        }
        op = parent;
    }
    true
}

/// Whether the block of `call` can be split.
fn can_hold_blocks(call: Op<'_>) -> bool {
    let Some(parent) = call.parent() else {
        return call.next().is_some();
    };
    parent.interface::<RegionFlow>().is_some()
        && !parent.has(Traits::SINGLE_BLOCK)
        && !parent.has(Traits::FIXED_BLOCKS)
        && call.next().is_some()
}

fn calls_in(caller: &Rewriter<'_>, region: RegionId) -> Vec<OpId> {
    let mut calls = Vec::new();
    for op in caller.region(region).blocks().flat_map(Block::ops) {
        calls.push(op.id());
        calls.extend(caller.body().ops_inside(op.id()));
    }
    calls.retain(|&op| caller.op(op).interface::<CallLike>().is_some());
    calls
}

/// Splits the block of `call` after it, and puts the blocks of `region` between. Returns what stands for its results.
fn splice_blocks(
    caller: &mut Rewriter<'_>,
    call: OpId,
    region: RegionId,
    jump: &OpDef,
) -> Option<Vec<ValueId>> {
    let head = caller.op(call).block()?;
    let around = head.region()?.id();
    let head = head.id();
    let entry = caller.body().block_ids(region).next()?;
    let ends = caller.region(region).blocks().filter_map(Block::last_op);
    let returns: Vec<OpId> = ends.filter(|&end| is_return(end)).map(Op::id).collect();

    let tail = caller.split_block(caller.op(call).next()?.id());
    caller.inline_region(region, around, Some(tail));
    let arguments = caller.operands(call);
    caller.at(InsertPoint::End(head));
    caller.inline_block(entry, &arguments);

    if let [only] = returns[..] {
        let results = caller.operands(only);
        replace_by_jump(caller, only, jump, tail, &[]);
        return Some(results);
    }
    for op in returns {
        replace_by_jump(caller, op, jump, tail, &caller.operands(op));
    }
    let types: Vec<Type> = caller.op(call).results().types().collect();
    caller.before(call);
    Some(
        types
            .into_iter()
            .map(|ty| caller.add_argument(tail, ty))
            .collect(),
    )
}

fn replace_by_jump(
    caller: &mut Rewriter<'_>,
    op: OpId,
    jump: &OpDef,
    target: BlockId,
    passed: &[ValueId],
) {
    let mut branch = caller.before(op).start(jump);
    caller.insert(branch.operands(passed.iter().copied()).successor(target));
    caller.erase(op);
}
