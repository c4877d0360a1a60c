//! Structured control flow: one walk over the blocks, with a stack of the constructs that are open.
//!
//! A branch to a block that some open construct names is an exit. Any other block is lifted where the branch
//! stands, so it may have only that one. A phi that has several is a variable, which each of them sets.

mod conditionals;
mod constructs;
mod exits;
mod graph;
mod joins;
mod loops;
mod returns;
mod switches;

use super::emit::blocks::OpenBlock;
use super::emit::{Data, Emitter, LocalId};
use super::instructions::{self, Instruction, calls};
use super::values::{Item, Values};
use crate::lift::instances::Instance;
use constructs::{Constructs, Kind};
use graph::{Edge, LoopMerge, Predecessors, selection_merge};
use koine_core::ops::Unreachable;
use koine_ir::limits::with_stack;
use koine_ir::{Block, BlockId, Diagnostic, Op, Value};
use koine_spirv::grammar::op;
use koine_spirv::ops::{Branch, BranchConditional, Loop, Merge, Selection, Switch};

/// The walk over one function. What lifts a construct gives the edge to follow next, or none if the new block has been ended.
pub(super) struct Walk<'a, 'w, 'f> {
    out: &'f mut Emitter<'a, 'w>,
    values: &'f mut Values<'a>,
    instance: &'f Instance<'a>,
    constructs: Constructs<'a>,
    predecessors: Predecessors,
    /// By the index of a block of the source.
    is_visited: Vec<bool>,
}

impl<'a, 'w, 'f> Walk<'a, 'w, 'f> {
    pub(super) fn new(
        out: &'f mut Emitter<'a, 'w>,
        values: &'f mut Values<'a>,
        instance: &'f Instance<'a>,
    ) -> Self {
        let block_count = instance.source.region(0).body().block_capacity();
        Self {
            out,
            values,
            instance,
            constructs: Constructs::new(block_count),
            predecessors: Predecessors::default(),
            is_visited: vec![false; block_count],
        }
    }

    pub(super) fn lift_body(&mut self, entry: Block<'a>) -> Result<(), Diagnostic> {
        let next = self.lift_block(entry)?;
        self.follow(next)
    }

    /// Lifts all that follows from `next`, until the new block has been ended.
    fn follow(&mut self, mut next: Option<Edge<'a>>) -> Result<(), Diagnostic> {
        while let Some(edge) = next {
            self.set_phis(&edge)?;
            if let Some(exit) = self.constructs.exit(edge.target) {
                return exits::take(self.out, &mut self.constructs, edge.target, exit);
            }
            next = self.start_at(edge.target)?;
        }
        Ok(())
    }

    /// Fills a new block: with what `start` lifts, and all that follows from there.
    fn nested(
        &mut self,
        start: impl FnOnce(&mut Self) -> Result<Option<Edge<'a>>, Diagnostic>,
    ) -> Result<BlockId, Diagnostic> {
        let block = OpenBlock::open(self.out)?;
        with_stack(|| {
            let next = start(self)?;
            self.follow(next)
        })?;
        Ok(block.close(self.out))
    }

    /// Fills a new block with all that follows from `edge`.
    fn nested_edge(&mut self, edge: Edge<'a>) -> Result<BlockId, Diagnostic> {
        self.nested(|_| Ok(Some(edge)))
    }

    /// Lifts `block`, or the whole loop that it is the header of.
    fn start_at(&mut self, block: Block<'a>) -> Result<Option<Edge<'a>>, Diagnostic> {
        match LoopMerge::of(block) {
            Some(source) => loops::lift(self, block, source),
            None => self.lift_block(block),
        }
    }

    /// Lifts `block`, and any selection that it opens.
    fn lift_block(&mut self, block: Block<'a>) -> Result<Option<Edge<'a>>, Diagnostic> {
        if self.is_visited[block.id().index()] {
            return Err(unstructured(self.out));
        }
        self.is_visited[block.id().index()] = true;
        let mut next = block.first_op();
        while let Some(source) = next {
            next = source.next();
            self.out.enter(source);
            if let Some(mut inst) = Instruction::decode(self.values, source) {
                let out = &mut *self.out;
                match inst.opcode {
                    op::Return | op::ReturnValue => returns::lift_return(out, &mut inst)?,
                    op::Kill | op::TerminateInvocation => returns::kill(out, self.instance)?,
                    op::Unreachable => returns::unreachable(out, self.instance, &self.constructs)?,
                    op::DemoteToHelperInvocation => returns::demote(out)?,
                    op::FunctionCall => {
                        let callee = out.expect(
                            self.instance.callees.get(&source.id()),
                            "it calls no function",
                        )?;
                        calls::lift(out, &mut inst, callee.name)?;
                        if callee.kills {
                            returns::stop_if_killed(out, self.instance, &mut self.constructs)?;
                        }
                        out.check_budget()?;
                    }
                    _ => instructions::lift(out, &mut inst)?,
                }
                if matches!(
                    inst.opcode,
                    op::Return
                        | op::ReturnValue
                        | op::Kill
                        | op::TerminateInvocation
                        | op::Unreachable
                ) {
                    return Ok(None);
                }
            } else if source.successors().len() > 0 {
                return self.branch(source);
            } else if source.is(Selection::DEF) || source.is(Loop::DEF) {
                // The block goes on in the region, and after the op once that ends.
                next = source.children().next().or(next);
            } else if source.is(Merge::DEF)
                && let Some(construct) = source.parent()
            {
                for (result, value) in construct.results().zip(source.operands()) {
                    self.forward(result, value);
                }
                next = construct.next();
            } else {
                instructions::lift_structural(self.out, self.values, source)?;
            }
        }
        Err(self.out.invalid("its block has no terminator"))
    }

    fn branch(&mut self, source: Op<'a>) -> Result<Option<Edge<'a>>, Diagnostic> {
        if let Some(branch) = Branch::of(source) {
            return Ok(Some(Edge::new(branch.target(), branch.arguments())));
        }
        if let Some(switch) = Switch::of(source) {
            return switches::lift(self, switch, selection_merge(source));
        }
        if let Some(branch) = BranchConditional::of(source)
            && let Ok([yes, no]) = <[_; 2]>::try_from(Edge::all_from(source))
        {
            let condition = self
                .values
                .materialize(self.out, self.values.get(branch.condition().id()))?;
            return conditionals::lift(self, condition, yes, no, selection_merge(source));
        }
        Err(source.error("is not SPIR-V that can be lifted"))
    }

    /// Makes `name` stand for what `value` does.
    fn forward(&mut self, name: Value<'_>, value: Value<'_>) {
        let item = self.values.get(value.id());
        self.values.define(self.out, name, item);
    }

    /// Gives the phis at the target of `edge` the values that it carries.
    fn set_phis(&mut self, edge: &Edge<'a>) -> Result<(), Diagnostic> {
        if edge.arguments().next().is_none() {
            return Ok(());
        }
        let phis = edge.target.arguments().zip(edge.arguments());
        let exit = self.constructs.exit(edge.target);
        if exit.is_none() && LoopMerge::of(edge.target).is_none() {
            for (phi, value) in phis {
                self.forward(phi, value);
            }
            return Ok(());
        }
        // Every value is read before any is set, since one may be another of these phis.
        let mut stores = Vec::new();
        for (phi, value) in phis {
            let local = self.local_of_phi(phi)?;
            if let Some(exit) = exit {
                let outside = self.constructs.get(exit.construct).outside;
                self.out.at(outside, |out| {
                    out.scopes.declare(&mut out.builder, local, None)
                });
            }
            let item = self.values.get(value.id());
            if item != Item::Data(Data::Phi(local)) {
                stores.push((local, self.values.materialize(self.out, item)?));
            }
        }
        for (local, value) in stores {
            self.out.scopes.assign(&mut self.out.builder, local, value);
        }
        Ok(())
    }

    fn local_of_phi(&mut self, phi: Value<'_>) -> Result<LocalId, Diagnostic> {
        if let Item::Data(Data::Phi(local)) = self.values.get(phi.id()) {
            return Ok(local);
        }
        let ty = self.out.lift_type(phi.ty())?;
        let local = self.out.scopes.add_local(ty, phi.name(), phi.location());
        self.values
            .define(self.out, phi, Item::Data(Data::Phi(local)));
        Ok(local)
    }

    /// Starts a construct whose op will go where the builder stands.
    fn open(&mut self, kind: Kind, merge: Option<Block<'a>>) {
        self.constructs.push(kind, self.out.builder.point(), merge);
    }

    /// Ends the innermost construct, whose op has been inserted.
    fn close(&mut self, merge: Option<Block<'a>>) -> Result<Option<Edge<'a>>, Diagnostic> {
        let construct = self.constructs.pop();
        if construct.may_be_killed {
            returns::stop_if_killed(self.out, self.instance, &mut self.constructs)?;
        }
        let merge = if construct.is_left { merge } else { None };
        match (construct.escape, merge) {
            (Some(escape), Some(merge)) => {
                let escapes = self.out.load(escape.flag)?;
                // A branch between the two would need an `if` like this one again.
                if construct.kind == Kind::If && self.constructs.is_shallow_exit(merge) {
                    let constructs = &mut self.constructs;
                    exits::take_either(self.out, constructs, escapes, escape.target, merge)?;
                    return Ok(None);
                }
                with_stack(|| {
                    conditionals::lift(
                        self,
                        escapes,
                        Edge::to(escape.target),
                        Edge::to(merge),
                        None,
                    )
                })
            }
            (Some(escape), None) => Ok(Some(Edge::to(escape.target))),
            (None, Some(merge)) => Ok(Some(Edge::to(merge))),
            (None, None) => {
                Unreachable::build(&mut self.out.builder);
                Ok(None)
            }
        }
    }
}

fn unstructured(out: &Emitter) -> Diagnostic {
    out.invalid("its control flow is not structured")
}
