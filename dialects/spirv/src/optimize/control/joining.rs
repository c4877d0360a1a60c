//! Makes fewer blocks of the same control flow.

use super::Structure;
use super::branches::{Carried, end_of, jumps, plain_target, retarget};
use crate::ops::{Branch, BranchConditional, Merges, Switch};
use crate::optimize::function::Stage;
use koine_ir::transform::Rewriter;
use koine_ir::{BlockId, InsertPoint};

/// Joins each block to the only one that leads to it.
pub(super) fn join_blocks(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    stage: Stage,
) -> bool {
    let mut has_changed = false;
    for &block in structure.order() {
        let is_left = function.block(block).region().is_some();
        if is_left && structure[block].is_reachable {
            while join_next(function, structure, block, stage).is_some() {
                has_changed = true;
            }
        }
    }
    has_changed
}

fn join_next(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    block: BlockId,
    stage: Stage,
) -> Option<()> {
    let branch = Branch::of(end_of(function, block))?;
    let next = branch.target().id();
    let standing = &structure[next];
    if standing.predecessors.len() != 1 || standing.merge_of.is_some() || next == block {
        return None;
    }
    let next_end = end_of(function, next);
    let is_header = Merges::of(*branch).is_some();
    if is_header {
        let can_carry = next_end.is(Branch::DEF) || next_end.is(BranchConditional::DEF);
        let has_call = || {
            function
                .block(next)
                .ops()
                .any(|op| op.callee_name().is_some())
        };
        if !can_carry
            || Merges::of(next_end).is_some()
            || standing.is_named()
            || stage == Stage::Inlining && has_call()
        {
            return None;
        }
    } else if matches!(Merges::of(next_end), Some(Merges::Loop { .. })) {
        return None;
    }
    // The block takes over as the continue target.
    if let Some(header) = standing.continue_of {
        let is_plain = !structure[block].is_named() && structure[block].header == Some(header);
        if stage == Stage::Inlining || !is_plain {
            return None;
        }
    }

    let id = branch.id();
    let next_end = next_end.id();
    let carried = Carried::by(*branch);
    let arguments = function.operands(id);
    function.erase(id);
    function.at(InsertPoint::End(block));
    function.inline_block(next, &arguments);
    if is_header {
        carried.give_to(function, next_end);
    }
    if let Some(header) = standing.continue_of {
        retarget(function, end_of(function, header).id(), next, block);
    }
    Some(())
}

/// Sends a conditional branch straight to where an empty block leads.
///
/// A selection that only breaks or continues becomes such a branch without a merge instruction.
pub(super) fn skip_empty_blocks(function: &mut Rewriter<'_>, structure: &Structure) -> bool {
    let mut has_changed = false;
    for &block in structure
        .order()
        .iter()
        .filter(|&&block| structure[block].is_reachable)
    {
        for position in 0..2 {
            has_changed |= skip_empty_block(function, structure, block, position).is_some();
        }
    }
    has_changed
}

fn skip_empty_block(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    block: BlockId,
    position: usize,
) -> Option<()> {
    let branch = BranchConditional::of(end_of(function, block))?;
    let Merges::Selection { merge, .. } = Merges::of(*branch)? else {
        return None;
    };
    let empty = branch.successors().nth(position)?;
    let other = branch.successors().nth(1 - position)?.id();
    let target = plain_target(empty)?;
    let standing = &structure[empty.id()];
    let is_own = standing.predecessors[..] == [block] && !standing.is_named();
    if !is_own
        || !empty.arguments().is_empty()
        || empty.first_op() != empty.last_op()
        || other == target
    {
        return None;
    }
    // Leaving a loop from its own test changes nothing about which invocations meet, since the block is empty.
    let is_exit =
        target != merge && other == merge && is_loop_exit(function, structure, block, target);
    let is_only_way =
        structure[merge].predecessors[..] == [block] && structure[merge].continue_of.is_none();
    if target != merge && !(is_exit && is_only_way) {
        return None;
    }
    let id = branch.id();
    let jump = jumps(empty.last_op()?).pop()?;
    function.set_successor(id, position, target);
    function.set_successor_operands(id, position, &jump.arguments);
    if is_exit {
        Merges::set(function, id, None);
    }
    Some(())
}

/// Whether `target` is the merge block or the continue target of the loop that `block` is directly in.
fn is_loop_exit(
    function: &Rewriter<'_>,
    structure: &Structure,
    block: BlockId,
    target: BlockId,
) -> bool {
    let Some(header) = structure[block].header else {
        return false;
    };
    let is_own =
        structure[target].merge_of == Some(header) || structure[target].continue_of == Some(header);
    let is_loop =
        structure[block].breakable == Some(header) && !end_of(function, header).is(Switch::DEF);
    is_own && is_loop && !structure[block].is_in_continue
}
