//! Mends the results that must be used in their own block, after blocks have been split.

use koine_ir::definition::{Effects, Traits};
use koine_ir::transform::{Mapping, Rewriter};
use koine_ir::{Op, Use};

/// Repeats each [`BLOCK_LOCAL`](Traits::BLOCK_LOCAL) op that has no effects just before each use that is no longer in its reach.
pub fn keep_block_locals(rewriter: &mut Rewriter<'_>) {
    let ops = rewriter.ops();
    let is_local = |op: Op<'_>| op.has(Traits::BLOCK_LOCAL) && op.effects() == Effects::PURE;
    if !ops.iter().any(|&op| is_local(rewriter.op(op))) {
        return;
    }
    // By op: which run of ops it is in, with no label or region among them.
    let mut runs = vec![0; rewriter.body().op_capacity()];
    let mut run = 0;
    for &id in &ops {
        if rewriter
            .op(id)
            .previous()
            .is_none_or(|previous| previous.regions().len() > 0)
        {
            run += 1;
        }
        runs[id.index()] = run;
    }
    // From the last, so that the copy of one that uses another is mended in its turn.
    for id in ops.into_iter().rev() {
        if !is_local(rewriter.op(id)) {
            continue;
        }
        for (position, result) in rewriter.results(id).into_iter().enumerate() {
            let mut uses: Vec<Use> = rewriter.body().uses(result).collect();
            uses.retain(|used| runs.get(used.op.index()) != Some(&runs[id.index()]));
            for used in uses {
                let copy = rewriter.before(used.op).clone_op(id, &mut Mapping::new());
                rewriter.set_operand(used.op, used.index, rewriter.body().result(copy, position));
            }
        }
        if !rewriter.op(id).results().any(|result| result.is_used()) {
            rewriter.erase(id);
        }
    }
}
