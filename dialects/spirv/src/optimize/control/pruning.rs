//! Erases the blocks that control cannot reach. One that a merge instruction names must stay, and is emptied.

use super::Structure;
use super::branches::{end_of, plain_target, undefined_jump};
use crate::ops::{Branch, Undef, Unreachable};
use koine_ir::transform::Rewriter;
use koine_ir::{Block, BlockId, InsertPoint, Op};

/// Returns the structure of what is left. `None`, with nothing changed, if the function [has none](Structure::of).
pub(in crate::optimize) fn prune(function: &mut Rewriter<'_>) -> Option<Structure> {
    let structure = Structure::of(function)?;
    let region = *function.body().roots().first()?;
    for block in function.body().block_ids(region).collect::<Vec<_>>() {
        if structure[block].position.is_none() {
            function.body_mut().erase_block(block);
        } else if !structure[block].is_reachable {
            empty(function, block, structure[block].continue_of);
        }
    }
    Some(structure)
}

/// Leaves `block` with just a branch back to `header`, or else with just `spirv.Unreachable`.
fn empty(function: &mut Rewriter<'_>, block: BlockId, header: Option<BlockId>) {
    function.retain_arguments(block, |_| false);
    let end = end_of(function, block);
    let is_undefined = |value| {
        Undef::defining(value)
            .and_then(|undef| undef.block())
            .is_some_and(Block::is_entry)
    };
    let has_right_end = match header {
        Some(_) => {
            plain_target(function.block(block)) == header && end.operands().all(is_undefined)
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
    match header {
        Some(header) => {
            let jump = undefined_jump(function, header);
            let mut branch = function.start(Branch::DEF);
            function.insert(branch.operands(jump.arguments).successor(header));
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
