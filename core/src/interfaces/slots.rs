//! Variables that can become values, or be split into smaller variables.

use crate::transform::Rewriter;
use crate::{Builder, Op, OpId, Type, ValueId};

/// The op's one result is a new variable. If it is only [loaded](super::Access::load) and
/// [stored](super::Access::store), `--mem2reg` replaces it by values.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The type of the one value that it holds. `None` if it holds several, or must stay in memory.
    pub content: fn(Op<'_>) -> Option<Type>,
    /// Gives what `slot`, with content of this type, holds before any store. New ops go before it.
    pub initial: fn(&mut Builder<'_>, slot: OpId, Type) -> ValueId,
}

/// The op's one result is a new variable with parts. If all its users declare a [`SplitUse`],
/// `--sroa` makes a variable of each part.
#[derive(Clone, Copy, Debug)]
pub struct SplitSlot {
    /// How many parts it has. `None` if it must stay whole.
    pub count: fn(Op<'_>) -> Option<usize>,
    /// Builds the variable for one part of `slot`. New ops go before it.
    pub build_part: fn(&mut Builder<'_>, slot: OpId, part: usize) -> ValueId,
}

/// Which parts of a variable an op uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parts {
    /// The one at this position, and no other through any result.
    One(usize),
    /// Every one.
    All,
}

/// An op that can use the parts of a [`SplitSlot`] in place of the whole.
#[derive(Clone, Copy, Debug)]
pub struct SplitUse {
    /// The parts that it uses of the variable in the operand at this position. `None` if that is not known.
    pub parts: fn(Op<'_>, operand: usize) -> Option<Parts>,
    /// Changes or replaces the op, given the variable for each of those parts. New ops go before it.
    pub redirect: fn(&mut Rewriter<'_>, OpId, parts: &[ValueId]),
}
