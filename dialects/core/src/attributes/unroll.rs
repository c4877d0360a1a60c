//! What a loop asks of the target's compiler.

use koine_ir::declare::{Key, Property};
use koine_ir::definition::AttrConstraint;
use koine_ir::{Attr, Context, Diagnostic, Op};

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
    /// The attribute of a loop that holds it.
    pub const KEY: Key<Option<Self>> = Key::new("core.unroll");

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
        Self::KEY.get(op)
    }

    pub(crate) fn verify(op: Op<'_>) -> Result<(), Diagnostic> {
        op.require(
            Self::KEY.read(op).is_some(),
            "needs its `core.unroll` to have no value, or a positive number",
        )
    }
}

impl Property for Unroll {
    type Value = Self;
    const CONSTRAINT: AttrConstraint<'static> =
        AttrConstraint::new("no value, or a positive number", |context, attr| {
            Self::read(context, Some(attr)).is_some()
        });

    fn read(context: &Context, attr: Option<Attr>) -> Option<Self> {
        match attr? {
            Attr::UNIT => Some(Self::Fully),
            count => Self::with_count(u32::read(context, Some(count))?),
        }
    }

    fn write(context: &Context, hint: Self) -> Option<Attr> {
        match hint {
            Self::Fully => Some(Attr::UNIT),
            Self::Never => u32::write(context, 1),
            Self::By(count) => u32::write(context, count),
        }
    }
}
