//! Terminators that leave their region.

use super::edges::{FIRST_IF_TRUE, UNDECIDED};
use super::{Choose, Edge, Edges, RegionFlow, Target};
use crate::Op;
use smallvec::smallvec;

/// A terminator without successors.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub(super) edges: fn(Op<'_>) -> Option<Edges>,
    pub(super) choose: Choose,
}

impl Exit {
    /// It passes its last group of operands to wherever the [`RegionFlow`] of the op around it
    /// says. Inside an op that has none, nothing is assumed.
    pub const YIELD: Self = Self::along(|op| {
        let parent = op.parent()?;
        parent.interface::<RegionFlow>()?.edges_out(parent, op)
    });

    /// A yield that takes its first edge if its first operand is true, and otherwise its second.
    pub const CONDITION: Self = Self::YIELD.choosing(FIRST_IF_TRUE);

    /// It ends the function, from any depth, and its operands are the results.
    pub const RETURN: Self =
        Self::along(|op| Some(smallvec![Edge::passing_last(op, Target::Caller)]));

    /// Control goes no further: the place is never reached, or the program ends there.
    pub const NOWHERE: Self = Self::along(|_| Some(Edges::new()));

    /// It has these edges, each to a region of an op around it or to the end of such an op, as a `break` has.
    pub const fn along(edges: fn(Op<'_>) -> Option<Edges>) -> Self {
        Self {
            edges,
            choose: UNDECIDED,
        }
    }

    /// Says which edge it takes, if constant operands decide that.
    pub const fn choosing(mut self, choose: Choose) -> Self {
        self.choose = choose;
        self
    }
}
