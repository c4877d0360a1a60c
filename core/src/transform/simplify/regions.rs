//! Replaces an op with regions by the path that its constant operands choose.

use crate::definition::{Effects, Traits};
use crate::interfaces::{RegionFlow, Target};
use crate::transform::Rewriter;
use crate::{Attr, Block, Op, OpId, ValueId};

pub(in crate::transform) fn take_chosen_region(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    constants: &[Option<Attr>],
) -> Option<()> {
    let op = rewriter.op(id);
    let flow = op.interface::<RegionFlow>()?;
    let chosen = op.chosen_edge(constants)?;
    if op.has(Traits::FIXED_BLOCKS) || op.effects() != Effects::NESTED {
        return None;
    }
    let edge = op.edges()?.into_iter().nth(chosen)?;
    let passed: Vec<ValueId> = op.operands().slice(edge.operands).ids().collect();
    let results = match edge.target {
        Target::After(_) if passed.len() == op.results().len() => passed,
        Target::Block(block) if flow.is_choice() => {
            let entry = rewriter.block(block);
            if entry.arguments().len() != passed.len() || !ends_only_by_yielding(entry, op) {
                return None;
            }
            rewriter.inline_yielding(block, &passed)
        }
        _ => return None,
    };
    rewriter.replace(id, results);
    Some(())
}

/// Whether `block` is all of its region, and its terminator is the only way from it to the end of `holder`.
fn ends_only_by_yielding(block: Block<'_>, holder: Op<'_>) -> bool {
    let ends_holder = |op: Op<'_>| {
        let edges = op.edges().unwrap_or_default();
        edges
            .iter()
            .any(|edge| edge.target == Target::After(holder.id()))
    };
    let Some(last) = block.last_op() else {
        return false;
    };
    if block.next().is_some()
        || !ends_holder(last)
        || last.operands().len() != holder.results().len()
    {
        return false;
    }
    let mut has_other_exit = false;
    for op in block.ops().filter(|op| op.regions().len() > 0) {
        for inner in block.body().ops_inside(op.id()) {
            let inner = block.body().op(block.context(), inner);
            has_other_exit |= inner.next().is_none() && ends_holder(inner);
        }
    }
    !has_other_exit
}
