//! `OpBranchConditional`, with or without a merge block.

use super::Lifter;
use super::control::Edge;
use super::frames::{Exit, Kind, Role};
use crate::lift::Lifted;
use koine_core::Build;
use koine_core::builtins::Unary;
use koine_core::ops::{BreakIf, ExitIf, If};
use koine_ir::{Block, BlockId, ValueId};

impl<'a> Lifter<'a, '_> {
    pub(super) fn conditional(
        &mut self,
        condition: ValueId,
        [yes, no]: [Edge<'a>; 2],
        merge: Option<Block<'a>>,
    ) -> Lifted<Option<Edge<'a>>> {
        // A merge block that is also the end of a loop's body needs no construct of its own.
        let merge = merge.filter(|&merge| {
            self.flow
                .exit(merge)
                .is_none_or(|exit| self.flow.is_shallow(exit))
        });
        if yes.is_same(&no) {
            let Some(merge) = merge.filter(|&merge| merge != yes.target) else {
                return Ok(Some(yes));
            };
            let always = self.builder.constant(true);
            return self.selection(always, [yes, Edge::to(merge)], Some(merge));
        }
        let exits = [&yes, &no].map(|edge| self.flow.exit(edge.target));
        let shallow = [&yes, &no]
            .into_iter()
            .zip(exits)
            .find(|(_, exit)| exit.is_some_and(|exit| self.flow.is_shallow(exit)));
        // Core leaves an `if` only from its own block, so what may be skipped goes in a further one that ends there too.
        if let Some(merge) = merge.or(shallow.map(|(edge, _)| edge.target)) {
            return self.selection(condition, [yes, no], Some(merge));
        }
        let is_continuing = self
            .flow
            .frames
            .last()
            .is_some_and(|top| top.kind == Kind::Continuing);
        let own = |role| {
            Some(Exit {
                frame: self.flow.frames.len().wrapping_sub(1),
                role,
            })
        };
        let (is_yes_first, first, second) = match exits {
            [None, None] => return self.selection(condition, [yes, no], None),
            [
                Some(Exit {
                    role: Role::Merge, ..
                }),
                _,
            ]
            | [Some(_), None] => (true, yes, no),
            _ => (false, no, yes),
        };
        let is_latch = is_continuing
            && exits.contains(&own(Role::Merge))
            && exits.contains(&own(Role::Header));
        let condition = if is_yes_first {
            condition
        } else {
            self.not(condition)
        };
        if is_latch {
            return self.break_if(condition, [first, second]).map(|()| None);
        }
        self.open(Kind::If, None);
        let (block, ()) = self.nested(|this, _| this.follow(Some(first)))?;
        self.insert_if(condition, [Some(block), None]);
        self.flow.pop();
        Ok(Some(second))
    }

    fn selection(
        &mut self,
        condition: ValueId,
        [yes, no]: [Edge<'a>; 2],
        merge: Option<Block<'a>>,
    ) -> Lifted<Option<Edge<'a>>> {
        self.open(Kind::If, merge);
        let (yes, ()) = self.nested(|this, _| this.follow(Some(yes)))?;
        let (no, ()) = self.nested(|this, _| this.follow(Some(no)))?;
        self.insert_if(condition, [Some(yes), Some(no)]);
        self.close(merge)
    }

    /// Ends a `continuing`. The first edge leaves the loop.
    fn break_if(&mut self, condition: ValueId, edges: [Edge<'a>; 2]) -> Lifted {
        let mut blocks = [None; 2];
        for (block, edge) in blocks.iter_mut().zip(edges) {
            let (filled, _) = self.nested(|this, _| {
                this.set_phis(&edge)
                    .map(|()| ExitIf::build(&mut this.builder, &[]))
            })?;
            *block = Some(filled);
        }
        self.insert_if(condition, blocks);
        self.flow.top().is_left = true;
        BreakIf::build(&mut self.builder, condition, &[], &[]);
        Ok(())
    }

    /// A `core.if` that leaves out the blocks that do nothing.
    pub(super) fn insert_if(&mut self, condition: ValueId, blocks: [Option<BlockId>; 2]) {
        let is_needed = |&block: &BlockId| {
            self.builder
                .block(block)
                .first_op()
                .is_some_and(|first| !first.is(ExitIf::DEF))
        };
        let (condition, then, otherwise) = match blocks.map(|block| block.filter(is_needed)) {
            [Some(then), otherwise] => (condition, then, otherwise),
            [None, Some(otherwise)] => (self.not(condition), otherwise, None),
            [None, None] => return,
        };
        let op = If::build(&mut self.builder, condition, &[]);
        self.attach(op, 0, then);
        otherwise.inspect(|&block| self.attach(op, 1, block));
    }

    /// A `core.if` that no branch of the source knows of.
    pub(super) fn if_then(
        &mut self,
        condition: ValueId,
        then: impl FnOnce(&mut Self) -> Lifted,
    ) -> Lifted {
        let (block, ()) = self.nested(|this, _| {
            then(this)?;
            if !this.builder.is_terminated() {
                ExitIf::build(&mut this.builder, &[]);
            }
            Ok(())
        })?;
        self.insert_if(condition, [Some(block), None]);
        Ok(())
    }

    pub(super) fn not(&mut self, condition: ValueId) -> ValueId {
        let negation = self
            .builder
            .value(condition)
            .defining_op()
            .filter(|&op| Unary::of(op) == Some(Unary::Not));
        negation
            .map(|op| op.operand(0).id())
            .unwrap_or_else(|| self.builder.builtin(Unary::Not, &[condition]))
    }
}
