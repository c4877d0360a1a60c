//! Loops. A continue construct that only one branch enters is lifted in its place, where it sees the body's values.

use super::Lifter;
use super::blocks::LoopBlocks;
use super::control::Edge;
use super::frames::{Kind, Role};
use crate::lift::Lifted;
use koine_core::Build;
use koine_core::attributes::Unroll;
use koine_core::ops::{ExitLoop, Loop};
use koine_ir::{Block, BlockId, InsertPoint};
use koine_spirv::grammar::LoopControl;
use koine_spirv::ops::CONTROL_PARAMETERS;

impl<'a> Lifter<'a, '_> {
    pub(super) fn lift_loop(
        &mut self,
        header: Block<'a>,
        blocks: LoopBlocks<'a>,
    ) -> Lifted<Option<Edge<'a>>> {
        let LoopBlocks {
            merge,
            continue_target,
            ..
        } = blocks;
        let has_continuing =
            ![header, merge].contains(&continue_target) && self.predecessors(continue_target) > 1;
        self.open(Kind::Loop { has_continuing }, Some(merge));
        self.flow.name(header, Role::Header);
        if has_continuing {
            self.flow.name(continue_target, Role::ContinueTarget);
        }
        let (body, ()) =
            self.nested(|this, _| this.lift_block(header).and_then(|next| this.follow(next)))?;
        let is_continued = has_continuing && self.flow.top().is_continued;
        let continuing = is_continued
            .then(|| self.continuing(continue_target))
            .transpose()?;
        if self.flow.top().may_be_killed {
            self.at(InsertPoint::Start(body), |this| {
                this.is_killed().map(|is_killed| {
                    this.builder.if_then(is_killed, |builder| {
                        ExitLoop::build(builder, &[]);
                    })
                })
            })?;
        }
        let op = Loop::build(&mut self.builder, &[], &[]);
        if let Some(unroll) = unroll(blocks) {
            unroll.apply(self.context, self.builder.body_mut(), op);
        }
        self.attach(op, 0, body);
        continuing.inspect(|&block| self.attach(op, 1, block));
        self.close(Some(merge))
    }

    fn continuing(&mut self, target: Block<'a>) -> Lifted<BlockId> {
        self.flow.top().kind = Kind::Continuing;
        self.flow.continuing_depth += 1;
        let (block, ()) =
            self.nested(|this, _| this.start_at(target).and_then(|next| this.follow(next)))?;
        self.flow.continuing_depth -= 1;
        Ok(block)
    }

    /// How many branches go to `block`.
    fn predecessors(&mut self, block: Block<'a>) -> u32 {
        let body = block.body();
        let counts = &mut self.flow.predecessors;
        if counts.is_empty() {
            counts.resize(body.block_capacity(), 0);
            let branches = body
                .all_ops()
                .into_iter()
                .map(|op| body.op(self.context, op))
                .filter(|op| op.successors().len() > 0);
            for target in branches.flat_map(|branch| branch.branch_targets()) {
                counts[target.id().index()] += 1;
            }
        }
        counts[block.id().index()]
    }
}

/// What the controls of a loop say about unrolling it. The others are promises that core has no use for.
fn unroll(LoopBlocks { control, owner, .. }: LoopBlocks<'_>) -> Option<Unroll> {
    if control.contains(LoopControl::DontUnroll) {
        return Some(Unroll::Never);
    }
    if !control.contains(LoopControl::PartialCount) {
        return control
            .contains(LoopControl::Unroll)
            .then_some(Unroll::Fully);
    }
    // The parameters are in the order of their flags.
    let earlier = LoopControl::DEF
        .parts(control.0)
        .filter(|&flag| flag < LoopControl::PartialCount.0);
    let position: usize = earlier
        .map(|flag| LoopControl::ROWS.parameters(flag).count())
        .sum();
    let context = owner.context();
    let count = owner
        .attr(CONTROL_PARAMETERS)?
        .as_array(context)?
        .get(position)?
        .as_int(context)?;
    Unroll::with_count(count as u32)
}
