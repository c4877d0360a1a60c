//! Erases the blocks that control cannot reach. One that a merge instruction names must stay, and is emptied.

use super::Structure;
use super::branches::{end_of, plain_target, undefined_jump};
use crate::ops::{Branch, Merges, Undef, Unreachable};
use koine_ir::transform::Rewriter;
use koine_ir::{Block, BlockId, InsertPoint, Op};

/// Returns the structure of what is left. `None`, with nothing changed, if the function [has none](Structure::of).
pub(in crate::optimize) fn prune(function: &mut Rewriter<'_>) -> Option<Structure> {
    let structure = Structure::of(function)?;
    let region = *function.body().roots().first()?;
    let mut named = Vec::new();
    for block in function.body().block_ids(region).collect::<Vec<_>>() {
        if structure[block].position.is_none() {
            function.body_mut().erase_block(block);
        } else if !structure[block].is_reachable {
            function.retain_arguments(block, |_| false);
            named.push(block);
        }
    }
    for block in named {
        empty(function, block, way_on(function, &structure, block));
    }
    Some(structure)
}

/// Where `block`, which nothing reaches, must lead all the same. A loop needs its back edge, and no
/// path through a continue construct may end before that.
fn way_on(function: &Rewriter<'_>, structure: &Structure, block: BlockId) -> Option<BlockId> {
    let standing = &structure[block];
    if standing.continue_of.is_some() || !standing.is_in_continue {
        return standing.continue_of;
    }
    Some(Merges::of(end_of(function, standing.header?))?.merge_block())
}

/// Leaves `block` with just a branch to `target`, or else with just `spirv.Unreachable`.
fn empty(function: &mut Rewriter<'_>, block: BlockId, target: Option<BlockId>) {
    let end = end_of(function, block);
    let is_undefined = |value| {
        Undef::defining(value)
            .and_then(|undef| undef.block())
            .is_some_and(Block::is_entry)
    };
    let has_right_end = match target {
        Some(target) => {
            plain_target(function.block(block)) == Some(target)
                && end.operands().len() == function.block(target).arguments().len()
                && end.operands().all(is_undefined)
        }
        None => Unreachable::of(end).is_some(),
    };
    if has_right_end && end.previous().is_none() {
        return;
    }
    let location = end.location();
    for op in function.block(block).ops().map(Op::id).collect::<Vec<_>>() {
        function.erase(op);
    }
    function.set_location(location).at(InsertPoint::End(block));
    match target {
        Some(target) => {
            let jump = undefined_jump(function, target);
            let mut branch = function.start(Branch::DEF);
            function.insert(branch.operands(jump.arguments).successor(target));
        }
        None => {
            Unreachable::build(function);
        }
    }
}

/// Puts the blocks in the order of `structure`.
pub(in crate::optimize) fn order_blocks(function: &mut Rewriter<'_>, structure: &Structure) {
    if let Some(&region) = function.body().roots().first() {
        for &block in structure.order() {
            function.body_mut().insert_block(block, region, None);
        }
    }
}
