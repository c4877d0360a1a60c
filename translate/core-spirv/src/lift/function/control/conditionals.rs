//! `OpBranchConditional`, with or without a merge block.

use super::constructs::{Kind, Role};
use super::graph::Edge;
use super::joins::early_join;
use super::{Walk, unstructured};
use crate::lift::function::emit::blocks::{OpenBlock, insert_if};
use koine_core::Build;
use koine_core::ops::{BreakIf, ExitIf};
use koine_ir::{Block, BlockId, Diagnostic, ValueId};

pub(super) fn lift<'a>(
    walk: &mut Walk<'a, '_, '_>,
    condition: ValueId,
    yes: Edge<'a>,
    no: Edge<'a>,
    mut merge: Option<Block<'a>>,
) -> Result<Option<Edge<'a>>, Diagnostic> {
    let mut join = None;
    if let Some(merge) = merge
        && yes.target != no.target
    {
        join = early_join(walk, yes.target, no.target, merge);
    }
    // A merge block that is also the end of a loop's body needs no construct of its own.
    if let Some(block) = merge
        && let Some(exit) = walk.constructs.exit(block)
        && !walk.constructs.is_shallow(exit)
    {
        merge = None;
    }
    if join.is_some() {
        // What the arms share follows an `if` of their own, inside one that is always taken.
        let always = walk.out.builder.constant(true);
        walk.open(Kind::If, merge);
        let then = walk.nested(|walk| selection(walk, condition, yes, no, join))?;
        insert_if(walk.out, always, then, None);
        return walk.close(merge);
    }
    if yes.is_same(&no) {
        return match merge {
            Some(merge) if merge != yes.target => {
                let always = walk.out.builder.constant(true);
                selection(walk, always, yes, Edge::to(merge), Some(merge))
            }
            _ => Ok(Some(yes)),
        };
    }
    // Core leaves an `if` only from its own block, so what may be skipped goes in a further one that ends there too.
    for target in [yes.target, no.target] {
        if merge.is_none() && walk.constructs.is_shallow_exit(target) {
            merge = Some(target);
        }
    }
    let yes_exit = walk.constructs.exit(yes.target);
    let no_exit = walk.constructs.exit(no.target);
    if merge.is_some() || yes_exit.is_none() && no_exit.is_none() {
        return selection(walk, condition, yes, no, merge);
    }
    if no_exit.is_none() || yes_exit.is_some_and(|exit| exit.role == Role::Merge) {
        exit_if(walk, condition, yes, no)
    } else {
        let opposite = walk.out.not(condition);
        exit_if(walk, opposite, no, yes)
    }
}

fn selection<'a>(
    walk: &mut Walk<'a, '_, '_>,
    condition: ValueId,
    yes: Edge<'a>,
    no: Edge<'a>,
    merge: Option<Block<'a>>,
) -> Result<Option<Edge<'a>>, Diagnostic> {
    walk.open(Kind::If, merge);
    let then = walk.nested_edge(yes)?;
    let otherwise = walk.nested_edge(no)?;
    insert_if(walk.out, condition, then, Some(otherwise));
    walk.close(merge)
}

/// Takes `exit` if `condition` holds, and else goes on to `rest`.
fn exit_if<'a>(
    walk: &mut Walk<'a, '_, '_>,
    condition: ValueId,
    exit: Edge<'a>,
    rest: Edge<'a>,
) -> Result<Option<Edge<'a>>, Diagnostic> {
    if walk.constructs.is_latch(exit.target, rest.target) {
        let leaving = only_phis(walk, &exit)?;
        let repeating = only_phis(walk, &rest)?;
        insert_if(walk.out, condition, leaving, Some(repeating));
        walk.constructs.top().is_left = true;
        BreakIf::build(&mut walk.out.builder, condition, &[], &[]);
        return Ok(None);
    }
    walk.open(Kind::If, None);
    let then = walk.nested_edge(exit)?;
    insert_if(walk.out, condition, then, None);
    if walk.constructs.pop().escape.is_some() {
        return Err(unstructured(walk.out));
    }
    Ok(Some(rest))
}

/// A block for an `if` that sets the phis of `edge`, and does not follow it.
fn only_phis<'a>(walk: &mut Walk<'a, '_, '_>, edge: &Edge<'a>) -> Result<BlockId, Diagnostic> {
    let block = OpenBlock::open(walk.out)?;
    walk.set_phis(edge)?;
    ExitIf::build(&mut walk.out.builder, &[]);
    Ok(block.close(walk.out))
}
