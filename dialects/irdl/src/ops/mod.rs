//! The ops, types and attributes of the irdl dialect.

mod constraints;
mod definitions;
mod lists;
mod variadicity;

pub(crate) use constraints::{AllOf, Any, AnyOf, Base, CPred, Is, Parametric, RegionOp};
pub(crate) use definitions::{AttributeOp, DialectOp, OperationOp, TypeOp};
pub(crate) use lists::{Attributes, Operands, Parameters, Regions, Results};
pub(crate) use variadicity::{Variadicity, VariadicityArray};

use koine_ir::definition::TypeConstraint;

koine_ir::types! {
    /// A constraint on a type or an attribute. All its uses in one definition stand for the same one.
    pub(crate) AttributeType = "irdl.attribute"() {}

    /// A constraint on a region.
    pub(crate) RegionType = "irdl.region"() {}
}

const CONSTRAINT: TypeConstraint = TypeConstraint::only("`!irdl.attribute`", |context| {
    AttributeType {}.build(context)
});
const REGION: TypeConstraint =
    TypeConstraint::only("`!irdl.region`", |context| RegionType {}.build(context));
