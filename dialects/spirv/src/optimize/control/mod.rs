//! Simplifies control flow, and keeps it structured.
//!
//! Each step starts from a fresh [`Structure`], and makes only changes that do not disturb each other.

mod branches;
mod constant_branches;
mod dead_constructs;
mod flatten;
mod joining;
mod nesting;
mod pruning;
mod returns;
mod selects;
mod structure;
mod unroll;

pub(super) use dead_constructs::erase_dead_constructs;
pub(super) use flatten::flatten;
pub(super) use nesting::nest;
pub(super) use pruning::{order_blocks, prune};
pub(super) use returns::merge_returns;
pub(super) use structure::Structure;

use super::function::Stage;
use super::properties::Properties;
use koine_ir::transform::Rewriter;

/// One way to simplify control flow. Says whether it changed anything.
type Step<'a> = &'a dyn Fn(&mut Rewriter<'_>, &Structure) -> bool;

/// Says whether anything changed. No block is left that control cannot reach, unless a merge instruction names it.
pub(super) fn simplify(function: &mut Rewriter<'_>, properties: &Properties, stage: Stage) -> bool {
    if has_one_block(function) {
        return false;
    }
    let steps: [Step<'_>; 5] = [
        &constant_branches::fold,
        &|function, structure| joining::join_blocks(function, structure, stage),
        &|function, structure| selects::replace_selections(function, structure, properties),
        &joining::skip_empty_blocks,
        &|function, structure| unroll::unroll_loops(function, structure, properties),
    ];
    let mut has_changed = false;
    let mut structure = prune(function);
    for step in steps {
        if let Some(current) = &structure
            && step(function, current)
        {
            has_changed = true;
            structure = prune(function);
        }
    }
    has_changed
}

fn has_one_block(function: &Rewriter<'_>) -> bool {
    function
        .entry()
        .is_none_or(|entry| function.block(entry).next().is_none())
}
