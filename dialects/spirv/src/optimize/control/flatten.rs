//! Replaces each `spirv.mlir.selection` and `spirv.mlir.loop` by its blocks, with a branch that carries its merge instruction.

use crate::ops::{Branch, CONTROL_PARAMETERS, DIRECT, Loop, Merges, Selection};
use koine_ir::transform::Rewriter;
use koine_ir::{Block, InsertPoint, Op, OpId};

pub(in crate::optimize) fn flatten(function: &mut Rewriter<'_>) {
    let mut constructs = function.ops();
    constructs.retain(|&op| function.op(op).is(Selection::DEF) || function.op(op).is(Loop::DEF));
    for &construct in &constructs {
        mark_selection(function, construct);
        mark_loop(function, construct);
    }
    // From the last, so that the ops after each are moved once.
    for construct in constructs.into_iter().rev() {
        splice(function, construct);
        function.erase(construct);
    }
}

fn mark_selection(function: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let selection = Selection::of(function.op(id))?;
    let branch = selection.body().entry()?.last_op()?;
    if branch.is(Branch::DEF) || branch.successors().len() == 0 || Merges::of(branch).is_some() {
        return None;
    }
    let merges = Merges::Selection {
        merge: selection.body().last_block()?.id(),
        control: selection.selection_control(),
    };
    Merges::set(function, branch.id(), Some(merges));
    Some(())
}

/// The header gets a block to itself, so that what it held can be split like any other block.
fn mark_loop(function: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let looping = Loop::of(function.op(id))?;
    let entry = looping.body().entry()?;
    let last = looping.body().last_block()?;
    let merges = Merges::Loop {
        merge: last.id(),
        continue_target: last.previous()?.id(),
        control: looping.loop_control(),
    };
    let parameters = looping.attr(CONTROL_PARAMETERS);
    let way_in = entry.last_op()?.id();
    let header = entry.next()?;
    let end = header.last_op()?;
    // A header's branch may choose between two blocks of the body, which no other can without a merge.
    let leaves = |target: Block<'_>| target == last || Some(target) == last.previous();
    let can_split = end.branch_targets().len() < 2
        || Merges::of(end).is_some()
        || end.branch_targets().any(leaves);
    let mut branch = end.id();
    if can_split || header.ops().any(|op| op.regions().len() > 0) {
        let first = header.first_op()?.id();
        let header = header.id();
        let body = function.split_block(first);
        let mut jump = function.before(id).start(Branch::DEF);
        branch = function
            .at(InsertPoint::End(header))
            .insert(jump.successor(body));
    }
    Merges::set(function, branch, Some(merges));
    function.set_attr(branch, CONTROL_PARAMETERS, parameters);
    function.set_attr(way_in, DIRECT, None);
    Some(())
}

fn splice(function: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let construct = function.op(id);
    let region = construct.region(0);
    let entry = region.entry()?.id();
    let last = region.last_block()?;
    let merge = last.last_op()?.id();
    let last = last.id();
    let region = region.id();
    let head = construct.block()?;
    let around = head.region()?.id();
    let next = head.next().map(Block::id);
    let head = head.id();
    let rest = construct.next().map(Op::id)?;

    for (result, value) in function
        .results(id)
        .into_iter()
        .zip(function.operands(merge))
    {
        if !function.value(value).has_name() && function.value(value).defining_op().is_none() {
            let name = function.value(result).name();
            function.body_mut().set_value_name(value, name);
        }
        function.body_mut().replace_uses(result, value);
    }
    function.erase(merge);
    function.body_mut().move_tail(rest, last);
    function.inline_region(region, around, next);
    function.at(InsertPoint::End(head));
    function.inline_block(entry, &[]);
    Some(())
}
