//! The blocks of the source as SPIR-V has them, whether or not their constructs are regions.

use koine_core::attributes::Unroll;
use koine_ir::{Block, Op, Value, Values};
use koine_spirv::grammar::LoopControl;
use koine_spirv::ops::{CONTROL_PARAMETERS, Loop, Merges, Selection};

/// A branch to a block.
#[derive(Clone)]
pub(super) struct Edge<'a> {
    pub(super) target: Block<'a>,
    /// The values for its phis. There are none if those have been set.
    arguments: Option<Values<'a>>,
}

impl<'a> Edge<'a> {
    pub(super) fn new(target: Block<'a>, arguments: Values<'a>) -> Self {
        Self {
            target,
            arguments: Some(arguments),
        }
    }

    /// An edge to a block whose phis have been set.
    pub(super) fn to(target: Block<'a>) -> Self {
        Self {
            target,
            arguments: None,
        }
    }

    pub(super) fn all_from(branch: Op<'a>) -> Vec<Self> {
        let arguments = branch.successor_operands().unwrap_or_default();
        let mut edges = Vec::new();
        for (target, arguments) in branch.successors().zip(arguments) {
            edges.push(Self::new(target, arguments));
        }
        edges
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.arguments.clone().into_iter().flatten()
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.target == other.target && self.arguments().eq(other.arguments())
    }
}

/// What an `OpLoopMerge` says.
#[derive(Clone, Copy)]
pub(super) struct LoopMerge<'a> {
    pub(super) merge: Block<'a>,
    pub(super) continue_target: Block<'a>,
    control: LoopControl,
    /// The op that has the parameters of `control`.
    owner: Op<'a>,
}

impl<'a> LoopMerge<'a> {
    /// That of the loop which `block` is the header of.
    pub(super) fn of(block: Block<'a>) -> Option<Self> {
        let region = block.region()?;
        if block.previous().is_some_and(Block::is_entry)
            && let Some(owner) = region.op().and_then(Loop::of)
        {
            let merge = region.last_block()?;
            return Some(Self {
                merge,
                continue_target: merge.previous()?,
                control: owner.loop_control(),
                owner: *owner,
            });
        }
        let branch = block.last_op()?;
        // The two blocks that it names come after a target.
        if branch.successors().len() < 3 {
            return None;
        }
        let Merges::Loop {
            merge,
            continue_target,
            control,
        } = Merges::of(branch)?
        else {
            return None;
        };
        let context = block.context();
        Some(Self {
            merge: block.body().block(context, merge),
            continue_target: block.body().block(context, continue_target),
            control,
            owner: branch,
        })
    }

    /// What its controls say about unrolling. The others are promises that core has no use for.
    pub(super) fn unroll(self) -> Option<Unroll> {
        if self.control.contains(LoopControl::DontUnroll) {
            Some(Unroll::Never)
        } else if self.control.contains(LoopControl::PartialCount) {
            Unroll::with_count(self.partial_count()?)
        } else if self.control.contains(LoopControl::Unroll) {
            Some(Unroll::Fully)
        } else {
            None
        }
    }

    fn partial_count(self) -> Option<u32> {
        // The parameters are in the order of their flags.
        let earlier_flags = self.control.0 & (LoopControl::PartialCount.0 - 1);
        let position = LoopControl::ROWS.parameters(earlier_flags).count();
        let context = self.owner.context();
        let parameters = self.owner.attr(CONTROL_PARAMETERS)?.as_array(context)?;
        Some(parameters.get(position)?.as_int(context)? as u32)
    }
}

/// The merge block of the selection that `branch` opens.
pub(super) fn selection_merge(branch: Op<'_>) -> Option<Block<'_>> {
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

/// How many branches go to each block of a function. They are counted when a loop first asks.
#[derive(Default)]
pub(super) struct Predecessors(Vec<u32>);

impl Predecessors {
    pub(super) fn count(&mut self, block: Block<'_>) -> u32 {
        if self.0.is_empty() {
            let body = block.body();
            self.0.resize(body.block_capacity(), 0);
            for op in body.all_ops() {
                let op = body.op(block.context(), op);
                if op.successors().len() == 0 {
                    continue;
                }
                for target in op.branch_targets() {
                    self.0[target.id().index()] += 1;
                }
            }
        }
        self.0[block.id().index()]
    }
}
