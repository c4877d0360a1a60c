//! Erases the blocks that nothing reaches, and joins a block to the only one that leads to it.

use crate::definition::{Effects, Traits};
use crate::interfaces::{BranchLike, Callable, RegionFlow};
use crate::transform::Rewriter;
use crate::{Block, BlockId, InsertPoint, Op, OpId, Region, RegionId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(in crate::transform) fn simplify_blocks(rewriter: &mut Rewriter<'_>, ops: &[OpId]) -> bool {
    let mut regions = Vec::new();
    if rewriter.owner().is_some_and(has_plain_blocks) {
        regions.extend(rewriter.body().roots());
    }
    for &id in ops {
        let op = rewriter.op(id);
        if op.regions().any(Region::has_many_blocks)
            && rewriter.body().inner(id).is_none()
            && has_plain_blocks(op)
        {
            regions.extend(op.regions().map(Region::id));
        }
    }
    let mut has_changed = false;
    for region in regions.into_iter().rev() {
        let view = rewriter.region(region);
        if view.has_many_blocks() && view.blocks().all(has_plain_end) {
            has_changed |= simplify_region(rewriter, region);
        }
    }
    has_changed
}

fn has_plain_blocks(holder: Op<'_>) -> bool {
    let is_known =
        holder.interface::<Callable>().is_some() || holder.interface::<RegionFlow>().is_some();
    is_known && !holder.has(Traits::FIXED_BLOCKS)
}

/// Whether the block goes to all the blocks that it names.
fn has_plain_end(block: Block<'_>) -> bool {
    block.last_op().is_some_and(|last| {
        let count = last.successors().len();
        count == 0
            || last.interface::<BranchLike>().is_some() && last.branch_targets().len() == count
    })
}

fn simplify_region(rewriter: &mut Rewriter<'_>, region: RegionId) -> bool {
    let blocks: Vec<BlockId> = rewriter.body().block_ids(region).collect();
    let edges_in = count_edges_in(rewriter.block(blocks[0]));
    let mut has_changed = false;
    let mut joined = FxHashSet::default();
    for &block in &blocks {
        if !edges_in.contains_key(&block) {
            for op in rewriter.body().op_ids(block).collect::<Vec<_>>() {
                rewriter.erase(op);
            }
            rewriter.body_mut().detach_block(block);
            has_changed = true;
        } else if let Some(jump) = joinable_jump(rewriter.block(block), &edges_in) {
            joined.insert(jump.target);
        }
    }
    // Starting only at the head of each chain moves each op once.
    for block in blocks {
        if joined.contains(&block) {
            continue;
        }
        while let Some(Jump { op, target }) = joinable_jump(rewriter.block(block), &edges_in) {
            let arguments = rewriter.operands(op);
            rewriter.erase(op);
            rewriter.at(InsertPoint::End(block));
            rewriter.inline_block(target, &arguments);
            has_changed = true;
        }
    }
    has_changed
}

/// For each block that control can get to from `entry`, how many edges from such blocks lead to it.
fn count_edges_in(entry: Block<'_>) -> FxHashMap<BlockId, usize> {
    let mut counts = FxHashMap::default();
    counts.insert(entry.id(), 0);
    let mut pending = vec![entry];
    while let Some(block) = pending.pop() {
        for successor in block.successors() {
            let count = counts.entry(successor.id()).or_insert(0);
            *count += 1;
            if *count == 1 {
                pending.push(successor);
            }
        }
    }
    counts
}

struct Jump {
    op: OpId,
    target: BlockId,
}

/// The jump that ends `block`, if it does nothing else and nothing else leads to its target.
fn joinable_jump(block: Block<'_>, edges_in: &FxHashMap<BlockId, usize>) -> Option<Jump> {
    let last = block.last_op()?;
    let target = last.successors().next()?;
    let is_jump = last.successors().len() == 1
        && last.effects() == Effects::PURE
        && last.operands().len() == target.arguments().len();
    if !is_jump || edges_in.get(&target.id()) != Some(&1) {
        return None;
    }
    Some(Jump {
        op: last.id(),
        target: target.id(),
    })
}
