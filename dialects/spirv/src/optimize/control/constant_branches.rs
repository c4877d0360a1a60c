//! Takes the branches that constants decide, and dissolves the constructs that are left with one path.
//!
//! A construct can lose its merge instruction only if nothing needs that to get out: each edge to
//! its merge block must be a plain branch from a block directly inside.

use super::Structure;
use super::branches::{Carried, Jump, end_of, jumps, plain_target, replace_by_jump};
use crate::ops::{Branch, BranchConditional, LogicalNot, Merges, Switch};
use koine_ir::transform::Rewriter;
use koine_ir::{BlockId, Op, Value};
use rustc_hash::FxHashSet;

pub(super) fn fold(function: &mut Rewriter<'_>, structure: &Structure) -> bool {
    let mut has_changed = false;
    // Inner blocks first: taking their branches can only make the exits of outer constructs plainer.
    for &block in structure
        .order()
        .iter()
        .rev()
        .filter(|&&block| structure[block].is_reachable)
    {
        drop_negation(function, block);
        let changed = match Merges::of(end_of(function, block)) {
            None => fold_plain(function, structure, block),
            Some(Merges::Selection { merge, .. }) => {
                fold_selection(function, structure, block, merge)
            }
            Some(Merges::Loop {
                merge,
                continue_target,
                ..
            }) => fold_loop(function, structure, block, merge, continue_target),
        };
        has_changed |= changed.is_some();
    }
    has_changed
}

/// Swaps the targets of a branch on a negated condition.
fn drop_negation(function: &mut Rewriter<'_>, block: BlockId) -> Option<()> {
    let branch = BranchConditional::of(end_of(function, block))
        .filter(|branch| branch.branch_weights().is_none())?;
    let condition = LogicalNot::defining(branch.condition())?.operand().id();
    let id = branch.id();
    let [if_true, if_false] = jumps(*branch).try_into().ok()?;
    function.set_operand(id, 0, condition);
    for (position, jump) in [if_false, if_true].into_iter().enumerate() {
        function.set_successor(id, position, jump.target);
        function.set_successor_operands(id, position, &jump.arguments);
    }
    Some(())
}

/// The only edge that a conditional branch or a switch can take.
fn only_jump(branch: Op<'_>) -> Option<Jump> {
    if branch.is(Branch::DEF) || branch.successors().len() == 0 {
        return None;
    }
    let mut all = jumps(branch);
    let chosen = branch.chosen_edge(&[branch.operands().next().and_then(Value::constant)]);
    match chosen {
        Some(chosen) => Some(all.swap_remove(chosen)),
        None if all.iter().all(|jump| *jump == all[0]) => all.pop(),
        None => None,
    }
}

fn fold_plain(function: &mut Rewriter<'_>, structure: &Structure, block: BlockId) -> Option<()> {
    let branch = end_of(function, block);
    let jump = only_jump(branch)?;
    // A loop must keep its back edge, and the way to that.
    if structure[block].is_in_continue && branch.successors().any(|other| other.id() != jump.target)
    {
        return None;
    }
    replace_by_jump(function, branch.id(), &jump);
    Some(())
}

/// Whether each edge to `target`, other than from `header` or `but`, is a plain branch from directly inside the construct.
fn has_plain_edges(
    function: &Rewriter<'_>,
    structure: &Structure,
    header: BlockId,
    target: BlockId,
    but: BlockId,
) -> bool {
    structure[target].predecessors.iter().all(|&from| {
        let is_plain =
            structure[from].header == Some(header) && plain_target(function.block(from)).is_some();
        from == header || from == but || is_plain
    })
}

/// Whether a conditional branch leads from one arm or case to another. It needs no merge instruction
/// of its own only for as long as the header also goes there.
fn has_branch_between_arms(
    function: &Rewriter<'_>,
    structure: &Structure,
    header: BlockId,
) -> bool {
    let mut seen = FxHashSet::default();
    for target in end_of(function, header).branch_targets() {
        let target = target.id();
        if structure[target].is_named() || !seen.insert(target) {
            continue;
        }
        for &from in &structure[target].predecessors {
            let is_conditional = end_of(function, from).is(BranchConditional::DEF);
            if from != header && is_conditional && !structure.is_back_edge(from, target) {
                return true;
            }
        }
    }
    false
}

fn fold_selection(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    header: BlockId,
    merge: BlockId,
) -> Option<()> {
    let branch = end_of(function, header);
    let id = branch.id();
    let jump = only_jump(branch)?;
    if jump.target != merge && has_branch_between_arms(function, structure, header) {
        return None;
    }
    if jump.target == merge || has_plain_edges(function, structure, header, merge, header) {
        replace_by_jump(function, id, &jump);
        return Some(());
    }
    // Its breaks still need a switch, but not the other cases.
    let switch = Switch::of(branch).filter(|switch| switch.literals().is_some())?;
    let selector = switch.selector();
    let ty = selector.ty();
    let selector = selector.id();
    let carried = Carried::by(branch);
    let mut new = function.before(id).start(Switch::DEF);
    new.operand(selector)
        .operands(jump.arguments)
        .successor(jump.target);
    Switch::add_cases(&mut new, ty, &[]);
    let new = function.insert(&mut new);
    carried.give_to(function, new);
    function.erase(id);
    Some(())
}

fn fold_loop(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    header: BlockId,
    merge: BlockId,
    continue_target: BlockId,
) -> Option<()> {
    let branch = end_of(function, header);
    let id = branch.id();
    if let Some(jump) = only_jump(branch) {
        if jump.target == merge {
            replace_by_jump(function, id, &jump);
        } else if !structure[header].is_in_continue {
            let carried = Carried::by(branch);
            let new = replace_by_jump(function, id, &jump);
            carried.give_to(function, new);
        } else {
            return None;
        }
        return Some(());
    }
    if !branch.is(Branch::DEF) {
        return None;
    }
    // What is left is a loop that never goes round.
    let mut way_out = None;
    if structure[continue_target].is_reachable {
        way_out =
            Some(only_jump(end_of(function, continue_target)).filter(|jump| jump.target == merge)?);
    }
    let is_plain = |target| has_plain_edges(function, structure, header, target, continue_target);
    if !is_plain(merge)
        || !is_plain(continue_target)
        || Merges::of(end_of(function, continue_target)).is_some()
    {
        return None;
    }
    Merges::set(function, id, None);
    if let Some(jump) = way_out {
        replace_by_jump(function, end_of(function, continue_target).id(), &jump);
    }
    Some(())
}
