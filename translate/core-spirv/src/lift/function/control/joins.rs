//! Finds where the two arms of a selection meet, if they do so before its merge block.

use super::Walk;
use super::graph::{LoopMerge, selection_merge};
use koine_ir::Block;
use rustc_hash::FxHashSet;

/// The first block before `merge` that the arms which start at `yes` and `no` both come to.
pub(super) fn early_join<'a>(
    walk: &Walk<'a, '_, '_>,
    yes: Block<'a>,
    no: Block<'a>,
    merge: Block<'a>,
) -> Option<Block<'a>> {
    if yes == merge || no == merge {
        return None;
    }
    let mut seen = FxHashSet::default();
    for start in [yes, no] {
        let mut next = Some(start);
        while let Some(block) = next
            && is_inside(walk, block, merge)
        {
            if !seen.insert(block.id()) {
                return Some(block);
            }
            next = next_in_arm(walk, block, merge);
        }
    }
    None
}

/// The block that follows `block`, or the construct that it opens.
fn next_in_arm<'a>(
    walk: &Walk<'a, '_, '_>,
    block: Block<'a>,
    merge: Block<'a>,
) -> Option<Block<'a>> {
    if let Some(source) = LoopMerge::of(block) {
        return Some(source.merge);
    }
    let branch = block.last_op()?;
    if let Some(inner) = selection_merge(branch) {
        return Some(inner);
    }
    let mut targets = branch.successors();
    targets.find(|&target| is_inside(walk, target, merge))
}

fn is_inside(walk: &Walk<'_, '_, '_>, block: Block<'_>, merge: Block<'_>) -> bool {
    block != merge && walk.constructs.exit(block).is_none()
}
