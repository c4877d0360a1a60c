//! What decides whether an op can be moved out of a loop.

use crate::Op;
use crate::definition::Traits;

/// An op that may run its regions many times, and whose regions may use any value from before it.
#[derive(Clone, Copy, Debug)]
pub struct LoopLike;

/// An op that is [`SPECULATABLE`](Traits::SPECULATABLE) only with some operands, as a division is.
#[derive(Clone, Copy, Debug)]
pub struct Speculation {
    /// Whether this one is.
    pub is_safe: fn(Op<'_>) -> bool,
}

impl Op<'_> {
    /// Whether the op is sure to end and cannot fail, even where it would not have run. Its effects
    /// and the ops in its regions are not looked at.
    pub fn is_speculatable(self) -> bool {
        match self.interface::<Speculation>() {
            Some(speculation) => (speculation.is_safe)(self),
            None => self.has(Traits::SPECULATABLE) || self.has(Traits::CONSTANT),
        }
    }
}
