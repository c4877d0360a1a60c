//! What the optimizer asks of an op. Each is an [`Interface`](crate::definition::Interface) that an
//! op lists in `implements(...)`, and an op that lists none is left alone.
//!
//! | The op | Declares |
//! |---|---|
//! | A function, a call | [`Callable::new()`], [`CallLike::to(key)`](CallLike::to) |
//! | A branch | [`BranchLike::JUMP`], [`BranchLike::CONDITIONAL`], [`BranchLike::switch`] |
//! | An `if`, a `switch`, a scope | [`RegionFlow::IF`], [`RegionFlow::CHOICE`], [`RegionFlow::ONCE`] |
//! | A `for`, a `while` | [`RegionFlow::FOR`], [`RegionFlow::WHILE`], and [`LoopLike`] |
//! | Any other terminator | [`Exit::YIELD`], [`Exit::CONDITION`], [`Exit::RETURN`], [`Exit::NOWHERE`], [`Exit::along`] |
//! | A variable | [`Slot`], and [`SplitSlot`] if it has parts |
//! | A load, a store, a copy | [`Access::load`], [`Access::store`], [`Access::new`], and [`SplitUse`] |
//! | A pointer into another's memory | [`PointsInto`] |
//! | One that is safe to run early | The trait [`SPECULATABLE`](crate::definition::Traits::SPECULATABLE), or [`Speculation`] |
//! | One that is valid only in some places | [`Inlinable`] |
//! | One whose memory lasts until its function returns | [`StackAllocation`] |
//!
//! An operand is named by its *group*: its position in the definition, where a variadic one counts once.

mod branches;
mod calls;
mod edges;
mod exits;
mod memory;
mod motion;
mod regions;
mod slots;

pub use branches::BranchLike;
pub use calls::{CallLike, Callable, Inlinable, Inlining, StackAllocation};
pub use edges::{Choose, Edge, Edges, Target};
pub use exits::Exit;
pub use memory::{Access, PointsInto};
pub use motion::{LoopLike, Speculation};
pub use regions::{RegionFlow, Step};
pub use slots::{Parts, Slot, SplitSlot, SplitUse};

/// Makes each of these structs an interface that the documentation lists under its own name.
macro_rules! named_interfaces {
    ($($interface:ident),*) => {$(
        impl crate::definition::Interface for $interface {
            fn name(&self) -> &'static str {
                stringify!($interface)
            }
        }
    )*};
}

named_interfaces! {
    Access, BranchLike, CallLike, Callable, Exit, Inlinable, LoopLike, PointsInto, RegionFlow, Slot,
    Speculation, SplitSlot, SplitUse, StackAllocation
}
