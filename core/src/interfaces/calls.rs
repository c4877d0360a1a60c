//! Calls, functions, and what may be inlined.

use crate::declare::{Key, Symbol};
use crate::definition::OpDef;
use crate::{Context, Op, Text};

/// A call of a function in the nearest symbol table. Its operands are the arguments, and its results the function's.
#[derive(Clone, Copy, Debug)]
pub struct CallLike {
    callee: Key<Symbol>,
    may_inline: fn(call: Op<'_>, callee: Op<'_>) -> bool,
}

impl CallLike {
    /// It calls the function that this property names.
    pub const fn to(callee: Key<Symbol>) -> Self {
        Self {
            callee,
            may_inline: |_, _| true,
        }
    }

    /// Lets only the calls that pass `test` be inlined.
    pub const fn inlined_if(mut self, test: fn(call: Op<'_>, callee: Op<'_>) -> bool) -> Self {
        self.may_inline = test;
        self
    }

    /// The name of the property that holds the callee.
    pub fn callee_property(&self) -> &'static str {
        self.callee.name()
    }

    /// Whether `call` lets the body of `callee` take its place.
    pub fn may_inline(&self, call: Op<'_>, callee: Op<'_>) -> bool {
        (self.may_inline)(call, callee)
    }
}

impl Op<'_> {
    /// The name of the function that this op calls, if it is [`CallLike`].
    pub fn callee_name(self) -> Option<Text> {
        self.interface::<CallLike>()?.callee.read(self)
    }
}

/// What a function says about being inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    /// It must stay a call.
    Never,
    /// The pass decides.
    Allowed,
    /// It asks for it, whatever its size.
    Wanted,
}

/// A [function](crate::syntax::function) that calls can reach. Its returns declare [`Exit::RETURN`](super::Exit::RETURN).
///
/// Its body may be inlined, unless it holds an op that is not registered or whose [`Inlinable`] refuses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Callable {
    /// What the function says about being inlined.
    pub inlining: fn(Op<'_>) -> Inlining,
    /// The branch that takes the place of its returns. Without one, only a body of one block is inlined.
    pub jump: fn(&Context) -> Option<&OpDef>,
}

impl Callable {
    /// One that may be inlined if it has one block.
    pub const fn new() -> Self {
        Self {
            inlining: |_| Inlining::Allowed,
            jump: |_| None,
        }
    }

    /// Lets each function say whether it may be inlined.
    pub const fn inlining(mut self, inlining: fn(Op<'_>) -> Inlining) -> Self {
        self.inlining = inlining;
        self
    }

    /// Names a [`BranchLike::JUMP`](super::BranchLike::JUMP), with which a body of several blocks can be inlined.
    pub const fn jumping_with(mut self, jump: fn(&Context) -> Option<&OpDef>) -> Self {
        self.jump = jump;
        self
    }
}

impl Default for Callable {
    fn default() -> Self {
        Self::new()
    }
}

/// An op that cannot be moved from its function to just anywhere in another.
#[derive(Clone, Copy, Debug)]
pub struct Inlinable {
    /// Whether `op` is still valid once its function has taken the place of `call`.
    pub at: fn(op: Op<'_>, call: Op<'_>) -> bool,
}

/// An op whose memory lasts until its function returns. In a loop it takes more on every trip, so its
/// function is not inlined into one unless that is [wanted](Inlining::Wanted).
#[derive(Clone, Copy, Debug)]
pub struct StackAllocation;
