//! Erases the ops that nothing observable depends on.
//!
//! Liveness spreads from the ops that must run, so a cycle of dead ops goes too. Blocks and their
//! arguments stay: a dialect may give meaning to one that is never reached, as SPIR-V does to a merge block.

use crate::definition::{Effects, Traits};
use crate::transform::{Pass, Rewriter, for_each_body};
use crate::{Op, OpId, Region};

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
);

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

pub(super) fn erase_dead_ops(rewriter: &mut Rewriter<'_>) {
    let ops = rewriter.ops();
    let is_live = find_live(rewriter, &ops);
    for op in ops {
        if !is_live[op.index()] && !rewriter.is_erased(op) {
            rewriter.erase(op);
        }
    }
}

/// By op: whether it is needed.
fn find_live(rewriter: &Rewriter<'_>, ops: &[OpId]) -> Vec<bool> {
    let body = rewriter.body();
    let mut must_run = vec![false; body.op_capacity()];
    for op in ops.iter().rev().map(|&op| rewriter.op(op)) {
        must_run[op.id().index()] |= is_observable(op);
        if let Some(parent) = op
            .parent()
            .filter(|parent| parent.effects().contains(Effects::NESTED))
        {
            must_run[parent.id().index()] |= must_run[op.id().index()];
        }
    }
    let needed_in = |region: Region<'_>, pending: &mut Vec<OpId>| {
        let ops = region.blocks().flat_map(|block| block.ops());
        pending.extend(
            ops.filter(|&op| must_run[op.id().index()] || is_structural(op))
                .map(Op::id),
        );
    };
    let mut is_live = vec![false; body.op_capacity()];
    let mut pending = Vec::new();
    for &root in body.roots().iter() {
        needed_in(rewriter.region(root), &mut pending);
    }
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_live[id.index()], true) {
            continue;
        }
        let op = rewriter.op(id);
        pending.extend(
            op.operands()
                .filter_map(|operand| operand.defining_op())
                .map(Op::id),
        );
        if body.inner(id).is_none() {
            for region in op.regions() {
                needed_in(region, &mut pending);
            }
        }
    }
    is_live
}
