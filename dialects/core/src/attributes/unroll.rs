//! What a loop asks of the target's compiler.

use koine_ir::declare::Property;
use koine_ir::{Attr, Body, Context, Diagnostic, Op, OpId};

/// How far a `core.loop` asks to be unrolled. It is a hint, and never changes what the loop computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    /// `core.unroll`
    Fully,
    /// `core.unroll = 1`
    Never,
    /// `core.unroll = 4`: so many rounds at a time, at least two.
    By(u32),
}

impl Unroll {
    /// The name of the attribute.
    pub const KEY: &str = "core.unroll";

    /// The hint to run `count` rounds at a time. There is none for 0.
    pub fn with_count(count: u32) -> Option<Self> {
        match count {
            0 => None,
            1 => Some(Self::Never),
            _ => Some(Self::By(count)),
        }
    }

    /// The hint of `op`.
    pub fn of(op: Op<'_>) -> Option<Self> {
        match op.attr(Self::KEY)? {
            Attr::UNIT => Some(Self::Fully),
            count => Self::with_count(u32::read(op.context(), Some(count))?),
        }
    }

    /// Gives `op` this hint.
    pub fn apply(self, context: &Context, body: &mut Body, op: OpId) {
        let value = match self {
            Self::Fully => Some(Attr::UNIT),
            Self::Never => u32::write(context, 1),
            Self::By(count) => u32::write(context, count),
        };
        body.set_attr(context, op, Self::KEY, value);
    }

    pub(crate) fn verify(op: Op<'_>) -> Result<(), Diagnostic> {
        let is_sound = op.attr(Self::KEY).is_none() || Self::of(op).is_some();
        op.require(
            is_sound,
            "needs its `core.unroll` to have no value, or a positive number",
        )
    }
}
