//! MLIR's irdl dialect, in which other dialects are defined, and a loader that makes those at run time.
//!
//! [`load`] turns a verified module of such definitions into [`Dialect`](koine_ir::definition::Dialect)s,
//! which a registry takes like any other.

mod constraints;
mod load;
mod ops;

pub use load::{DETAILS, Loaded, load};

use ops::*;

koine_ir::dialect! {
    /// Defines dialects: their types, attributes and ops, and the constraints on those. `--irdl-file` loads them.
    pub DIALECT = "irdl" {
        ops(
            DialectOp, TypeOp, AttributeOp, OperationOp, Parameters, Operands, Results, Attributes, Regions,
            RegionOp, Is, Base, Parametric, Any, AnyOf, AllOf, CPred,
        ),
        types(AttributeType, RegionType),
        attrs(VariadicityArray),
        enums(Variadicity),
    }
}
