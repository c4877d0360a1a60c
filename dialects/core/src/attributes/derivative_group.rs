//! Derivatives in compute shaders.

use crate::ops::{Func, WorkgroupExtent};
use koine_ir::Diagnostic;
use koine_ir::declare::Key;

koine_ir::enums! {
    /// Which four invocations of a compute entry point are a quad, over which it may take derivatives.
    pub DerivativeGroup = "core.derivative_group" {
        /// Squares of two by two in `local_invocation_id`.
        Quads as "quads",
        /// Runs of four in `local_invocation_index`.
        Linear as "linear",
    }
}

impl DerivativeGroup {
    /// The attribute of an entry point that holds it.
    pub const KEY: Key<Option<Self>> = Key::new("core.derivatives");

    /// That of `entry`.
    pub fn of(entry: Func<'_>) -> Option<Self> {
        Self::KEY.get(*entry)
    }

    pub(crate) fn verify(entry: Func<'_>) -> Result<(), Diagnostic> {
        if entry.attr(Self::KEY.name()).is_none() {
            return Ok(());
        }
        let (Some(group), Some(extents)) = (Self::of(entry), entry.workgroup_size()) else {
            return Err(
                entry.error("can have `core.derivatives` only if it is `compute`, as a `#core.derivative_group`")
            );
        };
        // Whoever sets an override must keep the quads whole.
        let factors_of_two = |extent: &WorkgroupExtent| match extent {
            WorkgroupExtent::Fixed(size) => size.trailing_zeros(),
            WorkgroupExtent::Override(_) => 2,
        };
        let is_whole = match group {
            Self::Quads => extents
                .iter()
                .take(2)
                .all(|extent| factors_of_two(extent) >= 1),
            Self::Linear => extents.iter().map(factors_of_two).sum::<u32>() >= 2,
        };
        entry.require(
            is_whole,
            "takes derivatives, but its workgroup does not fall into whole quads",
        )
    }
}
