//! The vector dialect: values of several lanes, in any number of dimensions.

mod access;
mod construct;
mod contract;
mod folds;
mod kind;
mod mask;
mod memory;
mod print;
mod rearrange;
mod reduce;
mod shapes;
mod slices;
mod transfer;

pub use access::{Extract, Insert, POISON_INDEX};
pub use construct::{
    Broadcast, ConstantMask, CreateMask, FromElements, Step, ToElements, VectorScale,
};
pub use contract::{Contract, IteratorKind, OuterProduct};
pub use kind::CombiningKind;
pub use mask::{Mask, Maskable, Yield};
pub(crate) use memory::expect_whole_access;
pub use memory::{
    CompressStore, ExpandLoad, Gather, Load, MaskedLoad, MaskedStore, Scatter, Store, TypeCast,
};
pub use print::{Print, Punctuation};
pub use rearrange::{Bitcast, Deinterleave, Interleave, ShapeCast, Shuffle, Transpose};
pub use reduce::{Fma, MultiReduction, Reduction, Scan};
pub(crate) use shapes::RANKED_VECTOR;
pub use slices::{ExtractStridedSlice, InsertStridedSlice, ScalableExtract, ScalableInsert};
pub use transfer::{TransferRead, TransferWrite};

koine_ir::dialect! {
    /// Values of several lanes, in any number of dimensions, and their way to and from memory.
    ///
    /// A size in square brackets, as in `vector<[4]xf32>`, is multiplied by a number that the hardware fixes.
    pub DIALECT = "vector" {
        ops(
            Broadcast, FromElements, ToElements, Step, VectorScale, ConstantMask, CreateMask,
            Extract, Insert, ExtractStridedSlice, InsertStridedSlice, ScalableExtract, ScalableInsert,
            Bitcast, ShapeCast, Transpose, Shuffle, Interleave, Deinterleave,
            Fma, Reduction, MultiReduction, Scan, Contract, OuterProduct,
            Load, Store, MaskedLoad, MaskedStore, ExpandLoad, CompressStore, Gather, Scatter, TypeCast,
            TransferRead, TransferWrite, Mask, Yield, Print,
        ),
        enums(CombiningKind, IteratorKind, Punctuation),
        constants(crate::arith::build_constant),
        open(),
    }
}
