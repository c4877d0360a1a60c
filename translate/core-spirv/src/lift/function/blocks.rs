//! The blocks of the source as SPIR-V has them, whether or not their constructs are regions.

use super::Lifter;
use super::control::Edge;
use crate::lift::Lifted;
use crate::lift::refusal::invalid;
use koine_ir::{Block, Op};
use koine_spirv::grammar::{LoopControl, op};
use koine_spirv::ops::{Branch, BranchConditional, Loop, Merge, Merges, Selection, Switch};

/// What an `OpLoopMerge` says.
#[derive(Clone, Copy)]
pub(super) struct LoopBlocks<'a> {
    pub(super) merge: Block<'a>,
    pub(super) continue_target: Block<'a>,
    pub(super) control: LoopControl,
    /// The op that has the parameters of `control`.
    pub(super) owner: Op<'a>,
}

/// The loop that `block` is the header of.
pub(super) fn loop_of(block: Block<'_>) -> Option<LoopBlocks<'_>> {
    let region = block.region()?;
    if block.previous().is_some_and(Block::is_entry)
        && let Some(owner) = region.op().and_then(Loop::of)
    {
        let merge = region.last_block()?;
        return Some(LoopBlocks {
            merge,
            continue_target: merge.previous()?,
            control: owner.loop_control(),
            owner: *owner,
        });
    }
    let last = block.last_op().filter(|last| last.successors().len() > 2)?;
    let Merges::Loop {
        merge,
        continue_target,
        control,
    } = Merges::of(last)?
    else {
        return None;
    };
    let [merge, continue_target] =
        [merge, continue_target].map(|id| block.body().block(block.context(), id));
    Some(LoopBlocks {
        merge,
        continue_target,
        control,
        owner: last,
    })
}

/// The merge block of the selection that `branch` opens.
fn selection_merge(branch: Op<'_>) -> Option<Block<'_>> {
    let own = branch.block()?;
    if own.is_entry()
        && branch
            .parent()
            .is_some_and(|parent| parent.is(Selection::DEF))
    {
        return own.region()?.last_block();
    }
    let Merges::Selection { merge, .. } = Merges::of(branch)? else {
        return None;
    };
    Some(branch.body().block(branch.context(), merge))
}

pub(super) fn edges(branch: Op<'_>) -> Vec<Edge<'_>> {
    let arguments = branch.successor_operands().unwrap_or_default();
    branch
        .successors()
        .zip(arguments)
        .map(|(target, arguments)| Edge {
            target,
            arguments: Some(arguments),
        })
        .collect()
}

impl<'a> Lifter<'a, '_> {
    /// Lifts `block`, and any selection that it opens. Gives the way on, unless the new block has been ended.
    pub(super) fn lift_block(&mut self, block: Block<'a>) -> Lifted<Option<Edge<'a>>> {
        if self.flow.visit(block) {
            return Err(self.unstructured());
        }
        let mut next = block.first_op();
        while let Some(op) = next {
            next = op.next();
            if self.enter(op) {
                match self.current.opcode {
                    op::Return | op::ReturnValue => self.lift_return()?,
                    op::Kill | op::TerminateInvocation => self.kill()?,
                    op::Unreachable => self.lift_unreachable()?,
                    _ => {
                        self.instruction()?;
                        continue;
                    }
                }
                return Ok(None);
            } else if op.successors().len() > 0 {
                return self.branch(op);
            } else if op.is(Selection::DEF) || op.is(Loop::DEF) {
                // The block goes on in the region, and after the op once that ends.
                next = op.children().next().or(next);
            } else if let Some(construct) = Merge::of(op).and_then(|_| op.parent()) {
                for (result, value) in construct.results().zip(op.operands()) {
                    self.define(result, self.item_of(value));
                }
                next = construct.next();
            } else {
                self.structural()?;
            }
        }
        Err(self.error(invalid("its block has no terminator")))
    }

    fn branch(&mut self, op: Op<'a>) -> Lifted<Option<Edge<'a>>> {
        if let Some(branch) = Branch::of(op) {
            return Ok(Some(Edge {
                target: branch.target(),
                arguments: Some(branch.arguments()),
            }));
        } else if let Some(switch) = Switch::of(op) {
            return self.switch(switch, selection_merge(op));
        }
        let (Some(branch), Ok(both)) = (BranchConditional::of(op), edges(op).try_into()) else {
            return Err(op.error("is not SPIR-V that can be lifted"));
        };
        let condition = self.materialize(self.item_of(branch.condition()))?;
        self.conditional(condition, both, selection_merge(op))
    }
}
