//! Erases the ops that nothing observable depends on.
//!
//! Liveness spreads from the ops that must run, so a cycle of dead ops goes too. Blocks and their
//! arguments stay: a dialect may give meaning to one that is never reached, as SPIR-V does to a merge block.

use crate::definition::{Effects, Traits};
use crate::transform::{Pass, Rewriter, for_each_body};
use crate::{Block, Op, OpId, Region};

/// `--dce`
pub static DCE: Pass = Pass::new(
    "dce",
    "Erases the ops that have no side effects and are not needed.",
    |module, _| {
        for_each_body(module, |rewriter| {
            erase_dead_ops(rewriter);
            Ok(())
        })
    },
)
.group(super::GROUP);

/// Whether running the op matters even if its results do not. Its regions are not looked at.
fn is_observable(op: Op<'_>) -> bool {
    let effects = op.effects();
    // With no results to give, meeting the other invocations is what the op is for.
    let is_barrier = effects.contains(Effects::CONVERGENT) && op.results().is_empty();
    let hides_effects = effects.contains(Effects::NESTED) && op.has(Traits::ISOLATED);
    effects.contains(Effects::WRITE) || is_barrier || hides_effects
}

/// Whether the op stays for as long as its block does.
fn is_structural(op: Op<'_>) -> bool {
    op.has(Traits::TERMINATOR) || op.symbol_name().is_some() || op.successors().len() > 0
}

/// Whether the op is dead, as far as can be told without looking into regions.
pub(crate) fn is_unused(op: Op<'_>) -> bool {
    op.results().all(|result| !result.is_used())
        && op.regions().len() == 0
        && !is_structural(op)
        && !is_observable(op)
}

/// Returns how many it has erased, without counting those inside others.
pub(super) fn erase_dead_ops(rewriter: &mut Rewriter<'_>) -> usize {
    let ops = rewriter.ops();
    let is_live = find_live(rewriter, &ops);
    let mut erased = 0;
    for op in ops {
        if !is_live[op.index()] && !rewriter.is_erased(op) {
            rewriter.erase(op);
            erased += 1;
        }
    }
    erased
}

/// By op: whether it, or something inside it, is observable.
fn find_must_run(rewriter: &Rewriter<'_>, ops: &[OpId]) -> Vec<bool> {
    let mut must_run = vec![false; rewriter.body().op_capacity()];
    for &id in ops.iter().rev() {
        let op = rewriter.op(id);
        must_run[id.index()] |= is_observable(op);
        if let Some(parent) = op.parent()
            && parent.effects().contains(Effects::NESTED)
        {
            must_run[parent.id().index()] |= must_run[id.index()];
        }
    }
    must_run
}

/// By op: whether it is needed.
fn find_live(rewriter: &Rewriter<'_>, ops: &[OpId]) -> Vec<bool> {
    let body = rewriter.body();
    let must_run = find_must_run(rewriter, ops);
    let add_needed = |region: Region<'_>, pending: &mut Vec<OpId>| {
        for op in region.blocks().flat_map(Block::ops) {
            if must_run[op.id().index()] || is_structural(op) {
                pending.push(op.id());
            }
        }
    };
    let mut is_live = vec![false; body.op_capacity()];
    let mut pending = Vec::new();
    for &root in body.roots() {
        add_needed(rewriter.region(root), &mut pending);
    }
    while let Some(id) = pending.pop() {
        if is_live[id.index()] {
            continue;
        }
        is_live[id.index()] = true;
        let op = rewriter.op(id);
        for operand in op.operands() {
            if let Some(source) = operand.defining_op() {
                pending.push(source.id());
            }
        }
        if body.inner(id).is_none() {
            for region in op.regions() {
                add_needed(region, &mut pending);
            }
        }
    }
    is_live
}
