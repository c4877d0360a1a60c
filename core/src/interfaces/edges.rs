//! One picture of control flow, for branches, ops with regions and the terminators of those.

use super::{BranchLike, Exit, RegionFlow};
use crate::definition::{OPERAND_SEGMENTS, group_range};
use crate::{Attr, BlockId, Body, Context, Op, OpId, Values};
use smallvec::SmallVec;
use std::ops::Range;

/// Where control arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// At the start of a block.
    Block(BlockId),
    /// Just after an op with regions, which then has its results.
    After(OpId),
    /// Back in the caller of the function.
    Caller,
}

impl Target {
    /// The block's arguments or the op's results. The caller's values are in another body.
    pub fn values<'a>(self, context: &'a Context, body: &'a Body) -> Option<Values<'a>> {
        match self {
            Self::Block(block) => Some(body.block(context, block).arguments()),
            Self::After(op) => Some(body.op(context, op).results()),
            Self::Caller => None,
        }
    }
}

/// One way that control can go from an op.
///
/// The operands that it passes become the *last* values of its target. Any before those, such as a
/// loop's counter, are made by the op that has the region.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// Where it leads.
    pub target: Target,
    /// The positions of the operands that it passes.
    pub operands: Range<usize>,
    /// The group that holds those. Without one, the edge cannot be made to pass anything.
    pub group: Option<usize>,
    /// Which of the lists in that group they are, if it has one for each case of a switch.
    pub(crate) case: Option<usize>,
}

/// The edges of one op.
pub type Edges = SmallVec<[Edge; 2]>;

/// Given what is known of an op's operands, the position of the only edge that it can take.
pub type Choose = fn(Op<'_>, constants: &[Option<Attr>]) -> Option<usize>;

pub(super) const UNDECIDED: Choose = |_, _| None;

pub(super) const FIRST_IF_TRUE: Choose = |_, constants| {
    let condition = (*constants.first()?)?;
    Some(if condition.as_bool()? { 0 } else { 1 })
};

impl Edge {
    /// An edge that passes nothing.
    pub fn to(target: Target) -> Self {
        Self {
            target,
            operands: 0..0,
            group: None,
            case: None,
        }
    }

    /// An edge that passes one group of the operands of `op`.
    pub fn passing(op: Op<'_>, group: usize, target: Target) -> Self {
        let groups = op.def().map_or(&[][..], |def| def.operand_defs());
        let total = op.operands().len();
        Self {
            target,
            operands: group_range(op, groups, OPERAND_SEGMENTS, total, group),
            group: Some(group),
            case: None,
        }
    }

    /// An edge that passes the last group of `op`, if it has any.
    pub(super) fn passing_last(op: Op<'_>, target: Target) -> Self {
        match op.def().map_or(0, |def| def.operand_defs().len()) {
            0 => Self::to(target),
            count => Self::passing(op, count - 1, target),
        }
    }

    /// Whether it is that of one case of a switch, which shares its operands with no other.
    pub fn is_case(&self) -> bool {
        self.case.is_some()
    }

    /// Whether two edges of one op pass the same list, so that neither can change without the other.
    pub fn shares_operands_with(&self, other: &Self) -> bool {
        self.group.is_some() && self.group == other.group && self.case == other.case
    }
}

impl Op<'_> {
    /// Where control goes from this terminator, or on entering this op with regions. `None` if the op does not say.
    pub fn edges(self) -> Option<Edges> {
        if self.successors().len() > 0 {
            return Some(self.interface::<BranchLike>()?.edges(self));
        }
        if self.regions().len() > 0 {
            return Some(self.interface::<RegionFlow>()?.edges_in(self));
        }
        (self.interface::<Exit>()?.edges)(self)
    }

    /// The position of the only one of the [edges](Self::edges) that can be taken, if the operands are these constants.
    pub fn chosen_edge(self, constants: &[Option<Attr>]) -> Option<usize> {
        let choose = if self.successors().len() > 0 {
            self.interface::<BranchLike>()?.choose
        } else if self.regions().len() > 0 {
            self.interface::<RegionFlow>()?.choose
        } else {
            self.interface::<Exit>()?.choose
        };
        choose(self, constants)
    }
}
