//! The tensor dialect: making tensors and taking them apart. A tensor never changes: each op gives a new one.

mod create;
mod elements;
mod gather;
mod shape;
mod slices;

pub use create::{Concat, Empty, FromElements, Generate, Pad, Splat, Yield};
pub use elements::{Extract, Insert};
pub use gather::{Gather, Scatter};
pub use shape::{Bitcast, Cast, CollapseShape, Dim, ExpandShape, Rank, Reshape};
pub use slices::{ExtractSlice, InsertSlice, ParallelInsertSlice};

koine_ir::dialect! {
    /// Making tensors and taking them apart. A tensor never changes: each op gives a new one.
    pub DIALECT = "tensor" {
        ops(
            Empty, FromElements, Splat, Generate, Pad, Yield, Concat, Extract, Insert,
            ExtractSlice, InsertSlice, ParallelInsertSlice, Gather, Scatter,
            Dim, Rank, Cast, Bitcast, Reshape, ExpandShape, CollapseShape,
        ),
        constants(crate::arith::build_constant),
        open(),
    }
}
