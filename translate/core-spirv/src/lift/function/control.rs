//! Structured control flow: one walk over the blocks, with a stack of the constructs that are open.
//!
//! A branch to a block that some open construct names is an exit. Any other block is lifted where the branch
//! stands, so it may have only that one. A phi that has several is a variable, which each of them sets.

use super::Lifter;
use super::blocks::loop_of;
use super::frames::{Exit, Frame, Kind, Role};
use super::items::Item;
use crate::lift::Lifted;
use crate::lift::refusal::invalid;
use koine_core::Build;
use koine_core::ops::{Continue, ExitIf, ExitLoop, ExitSwitch, NextIteration, Store, Unreachable};
use koine_ir::limits::{REGION_DEPTH, with_stack};
use koine_ir::{Block, BlockId, Diagnostic, InsertPoint, OpId, Type, Values};

/// Leaves room for the modules and the function, and for the ifs that a switch and the back ends add.
const DEPTH_LIMIT: usize = REGION_DEPTH - 16;

#[derive(Clone)]
pub(super) struct Edge<'a> {
    pub(super) target: Block<'a>,
    /// The values for its phis. There are none if those have been set.
    pub(super) arguments: Option<Values<'a>>,
}

impl<'a> Edge<'a> {
    pub(super) fn to(target: Block<'a>) -> Self {
        Self {
            target,
            arguments: None,
        }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.target == other.target
            && self.arguments.clone().into_iter().flatten().eq(other
                .arguments
                .clone()
                .into_iter()
                .flatten())
    }
}

impl<'a> Lifter<'a, '_> {
    pub(super) fn unstructured(&self) -> Diagnostic {
        self.error(invalid("its control flow is not structured"))
    }

    pub(super) fn lift_body(&mut self, entry: Block<'a>) -> Lifted {
        let next = self.lift_block(entry)?;
        self.follow(next)
    }

    /// Lifts all that follows from `next`, until the new block has been ended.
    pub(super) fn follow(&mut self, mut next: Option<Edge<'a>>) -> Lifted {
        while let Some(edge) = next {
            self.set_phis(&edge)?;
            next = match self.flow.exit(edge.target) {
                Some(exit) => return self.take_exit(edge.target, exit),
                None => self.start_at(edge.target)?,
            };
        }
        Ok(())
    }

    /// Lifts `block`, or the whole loop that it is the header of.
    pub(super) fn start_at(&mut self, block: Block<'a>) -> Lifted<Option<Edge<'a>>> {
        match loop_of(block) {
            Some(blocks) => self.lift_loop(block, blocks),
            None => self.lift_block(block),
        }
    }

    pub(super) fn set_phis(&mut self, edge: &Edge<'a>) -> Lifted {
        let Some(arguments) = edge
            .arguments
            .clone()
            .filter(|arguments| !arguments.is_empty())
        else {
            return Ok(());
        };
        let phis = edge.target.arguments().zip(arguments);
        let exit = self.flow.exit(edge.target);
        if exit.is_none() && loop_of(edge.target).is_none() {
            for (phi, value) in phis {
                self.define(phi, self.item_of(value));
            }
            return Ok(());
        }
        // Every value is read before any is set, since one may be another of these phis.
        let mut stores = Vec::new();
        for (phi, value) in phis {
            let local = match self.item_of(phi) {
                Item::Phi(local) => local,
                _ => self
                    .lift_type(phi.ty())
                    .map(|ty| self.locals.add(ty, phi.name(), phi.location()))?,
            };
            self.define(phi, Item::Phi(local));
            if let Some(exit) = exit {
                self.at(self.flow.frames[exit.frame].outside, |this| {
                    this.declare(local, None)
                });
            }
            if self.item_of(value) != Item::Phi(local) {
                stores.push((local, self.materialize(self.item_of(value))?));
            }
        }
        for (local, value) in stores {
            self.assign(local, value);
        }
        Ok(())
    }

    fn take_exit(&mut self, target: Block<'a>, exit: Exit) -> Lifted {
        let last = self.flow.frames.len() - 1;
        let top = self.flow.top();
        let innermost_loop = top.innermost_loop;
        let breakable = top.breakable;
        let is_shallow = self.flow.is_shallow(exit);
        let frame = &mut self.flow.frames[exit.frame];
        let is_direct = match exit.role {
            _ if is_shallow || frame.kind == Kind::Continuing => exit.frame == last,
            Role::Merge => breakable == Some(exit.frame),
            _ => innermost_loop == Some(exit.frame),
        };
        match (exit.role, frame.kind) {
            _ if !is_direct => {
                return self.escape(
                    target,
                    breakable
                        .filter(|&inner| inner > exit.frame)
                        .unwrap_or(last),
                );
            }
            (Role::Merge, kind) => {
                frame.is_left = true;
                return self.leave(kind);
            }
            (Role::Case, _)
                if frame
                    .falls_to
                    .replace(target)
                    .is_none_or(|other| other == target) =>
            {
                ExitIf::build(&mut self.builder, &[])
            }
            (Role::ContinueTarget, Kind::Loop { .. })
            | (
                Role::Header,
                Kind::Loop {
                    has_continuing: false,
                },
            ) => {
                frame.is_continued = true;
                Continue::build(&mut self.builder, &[])
            }
            (Role::Header, Kind::Continuing) => NextIteration::build(&mut self.builder, &[]),
            _ => return Err(self.unstructured()),
        };
        Ok(())
    }

    fn leave(&mut self, kind: Kind) -> Lifted {
        match kind {
            Kind::If => ExitIf::build(&mut self.builder, &[]),
            Kind::Switch => ExitSwitch::build(&mut self.builder, &[]),
            Kind::Loop { .. } => ExitLoop::build(&mut self.builder, &[]),
            Kind::Continuing => return Err(self.unstructured()),
        };
        Ok(())
    }

    /// Goes to `target` by way of the end of the construct at `position`, as a loop's `break` in a switch must.
    fn escape(&mut self, target: Block<'a>, position: usize) -> Lifted {
        let Frame {
            kind,
            outside,
            escape,
            ..
        } = self.flow.frames[position];
        let flag = match escape {
            Some((other, flag)) if other == target => flag,
            Some(_) => return Err(self.unstructured()),
            None => self.at(outside, |this| {
                let no = this.builder.constant(false);
                this.new_variable(
                    Type::I1,
                    Some(no),
                    Some(koine_ir::Text::new(this.context, "breaks_out")),
                )
            }),
        };
        self.flow.frames[position].escape = Some((target, flag));
        let yes = self.builder.constant(true);
        Store::build(&mut self.builder, flag, yes);
        self.leave(kind)
    }

    pub(super) fn open(&mut self, kind: Kind, merge: Option<Block<'a>>) {
        self.flow.push(kind, self.builder.point(), merge);
    }

    /// Ends the innermost construct, whose op has been inserted, and gives the way on.
    pub(super) fn close(&mut self, merge: Option<Block<'a>>) -> Lifted<Option<Edge<'a>>> {
        let frame = self.flow.pop();
        if frame.may_be_killed {
            self.stop_if_killed()?;
        }
        match (frame.escape, merge.filter(|_| frame.is_left)) {
            (Some((target, flag)), Some(merge)) => {
                let escapes = self.load(flag)?;
                with_stack(|| self.conditional(escapes, [Edge::to(target), Edge::to(merge)], None))
            }
            (Some((next, _)), None) | (None, Some(next)) => Ok(Some(Edge::to(next))),
            (None, None) => {
                Unreachable::build(&mut self.builder);
                Ok(None)
            }
        }
    }

    /// Fills a new block, which is in no region yet.
    pub(super) fn nested<T>(
        &mut self,
        fill: impl FnOnce(&mut Self, BlockId) -> Lifted<T>,
    ) -> Lifted<(BlockId, T)> {
        self.current.op.require(
            self.flow.depth < DEPTH_LIMIT,
            format_args!("is nested more than {DEPTH_LIMIT} deep"),
        )?;
        let block = self.builder.body_mut().create_block();
        let op = self.current.op;
        let location = self.builder.location();
        self.locals.set_open(block, true);
        self.flow.depth += 1;
        let filled = self.at(InsertPoint::End(block), |this| {
            with_stack(|| fill(this, block))
        })?;
        self.flow.depth -= 1;
        self.locals.set_open(block, false);
        self.current.op = op;
        self.builder.set_location(location);
        Ok((block, filled))
    }

    /// Makes `block` the body of region `index` of `op`.
    pub(super) fn attach(&mut self, op: OpId, index: usize, block: BlockId) {
        let region = self.builder.op(op).region(index).id();
        self.builder.body_mut().insert_block(block, region, None);
    }
}
