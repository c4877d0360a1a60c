//! The memref dialect: buffers, views of them, and loads and stores.

mod access;
mod allocate;
mod atomic;
mod casts;
pub(crate) mod dma;
mod global;
mod query;
mod reshape;
mod strided;
mod views;

pub(crate) use access::{ACCESS, CACHE, LOCALITY};
pub use access::{Copy, Load, Prefetch, Store};
pub use allocate::{Alloc, Alloca, AllocaScope, AllocaScopeReturn, Allocation, Dealloc, Realloc};
pub use atomic::{AtomicRmw, AtomicYield, GenericAtomicRmw};
pub(crate) use casts::skip_casts;
pub use casts::{AssumeAlignment, Cast, DistinctObjects, MemorySpaceCast};
pub use dma::{DmaStart, DmaWait};
pub use global::{GetGlobal, Global};
pub use query::{Dim, ExtractAlignedPointerAsIndex, ExtractStridedMetadata, Rank};
pub use reshape::{CollapseShape, ExpandShape, Reshape};
pub use strided::{IndexIn, Strided, ViewChange};
pub use views::{ReinterpretCast, SubView, Transpose, View};

use crate::common::{Layout, Shaped, checks};
use koine_ir::interfaces::PointsInto;
use koine_ir::{Diagnostic, Op, Value};

koine_ir::dialect! {
    /// Buffers, views of them, and loads and stores.
    pub DIALECT = "memref" {
        ops(
            Load, Store, Alloc, Alloca, Dealloc, Realloc, AllocaScope, AllocaScopeReturn, Copy, Prefetch, Global, GetGlobal,
            Dim, Rank, ExtractStridedMetadata, ExtractAlignedPointerAsIndex,
            Cast, MemorySpaceCast, AssumeAlignment, DistinctObjects,
            SubView, ReinterpretCast, View, Transpose, Reshape, ExpandShape, CollapseShape,
            AtomicRmw, GenericAtomicRmw, AtomicYield, DmaStart, DmaWait,
        ),
        constants(crate::arith::build_constant),
        open(),
    }
}

/// The result is a view of the first operand.
const VIEW: PointsInto = PointsInto { base: 0 };

fn expect_same_space(op: Op<'_>, left: Value<'_>, right: Value<'_>) -> Result<(), Diagnostic> {
    let is_same = Shaped::of_value(left).memory_space == Shaped::of_value(right).memory_space;
    checks::expect_related(op, is_same, "the same memory space", left, right)
}

fn expect_no_layout(op: Op<'_>, memref: Value<'_>) -> Result<(), Diagnostic> {
    if Layout::is_identity(op.context(), &Shaped::of_value(memref)) {
        return Ok(());
    }
    Err(op.error(format_args!(
        "needs `{}` to have no layout",
        memref.ty().display(op.context())
    )))
}
