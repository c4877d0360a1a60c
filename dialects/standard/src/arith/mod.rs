//! The arith dialect: constants, arithmetic, comparisons and casts, on numbers and elementwise on vectors and tensors.

mod casts;
mod compare;
mod constant;
mod enums;
mod floats;
mod integers;
mod reassociate;
mod select;

pub use casts::*;
pub use compare::{CmpF, CmpI};
pub use constant::{Constant, build_constant, index_constant, integer_constant};
pub use enums::{AtomicKind, FastMath, FloatPredicate, IntPredicate, Overflow, Rounding};
pub use floats::*;
pub use integers::*;
pub use select::Select;

koine_ir::dialect! {
    /// Constants, arithmetic, comparisons and casts. Each op works on numbers, and elementwise on vectors and tensors.
    pub DIALECT = "arith" {
        ops(
            Constant, AddI, SubI, MulI, AndI, OrI, XOrI, ShLI, ShRSI, ShRUI, CmpI, Select,
            DivSI, DivUI, CeilDivSI, CeilDivUI, FloorDivSI, RemSI, RemUI, MaxSI, MaxUI, MinSI, MinUI,
            AddUIExtended, MulSIExtended, MulUIExtended,
            AddF, SubF, MulF, DivF, RemF, NegF, MaximumF, MinimumF, MaxNumF, MinNumF, CmpF,
            ExtSI, ExtUI, TruncI, ExtF, TruncF, ScalingExtF, ScalingTruncF,
            SIToFP, UIToFP, FPToSI, FPToUI, IndexCast, IndexCastUI, Bitcast,
        ),
        enums(FastMath, Overflow),
        constants(build_constant),
        open(),
    }
}
