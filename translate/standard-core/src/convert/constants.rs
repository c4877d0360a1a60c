//! Constants.

use super::Rule::{Computed, Custom};
use super::{Results, Table};
use crate::types::expect_shape;
use crate::{VERIFIED, refusal};
use koine_core::{Build, ConstantValue, Number, ops};
use koine_ir::transform::Converter;
use koine_ir::{Attr, Diagnostic, Op, OpId, Type};
use koine_standard::scalar::{Scalar, constant_lane};
use koine_standard::{arith, index, ub};

pub(super) const RULES: Table = &[
    (arith::Constant::DEF, Custom(constant)),
    (index::Constant::DEF, Custom(constant)),
    (index::BoolConstant::DEF, Custom(constant)),
    (
        ub::Poison::DEF,
        Computed(|builder, _, shape| builder.zero(shape.ty(builder.context()))),
    ),
    (
        index::SizeOf::DEF,
        Computed(|builder, _, shape| builder.splat_int(shape, 32)),
    ),
];

/// The value of the type `ty` at `position` in a list of those, which `op` has as `constant`.
pub(crate) fn constant_value(
    op: Op<'_>,
    constant: Attr,
    position: usize,
    ty: Type,
) -> Result<Attr, Diagnostic> {
    let context = op.context();
    let shape = expect_shape(op, ty)?;
    let count = shape.lanes as usize;
    let mut lanes = Vec::new();
    for lane in position * count..(position + 1) * count {
        let Some(bits) = constant_lane(context, constant, Some(lane)).and_then(Scalar::bits) else {
            return Err(refusal(
                op,
                "write its value as a number or as `dense<...>`",
            ));
        };
        lanes.push(Number::from_bytes(
            shape.scalar,
            &bits.to_le_bytes()[..shape.scalar.size().max(1) as usize],
        ));
    }
    Ok(ConstantValue::lanes(context, &lanes))
}

fn constant(converter: &mut Converter<'_, '_>, id: OpId) -> Results {
    let op = converter.op(id);
    let constant = op.result(0).constant().expect(VERIFIED);
    let is_long = |number: i128| !(i128::from(i32::MIN)..=u32::MAX.into()).contains(&number);
    if op.result(0).ty() == Type::INDEX && constant.as_int(op.context()).is_some_and(is_long) {
        return Err(refusal(op, "an `index` has 32 bits there: use `i64`"));
    }
    let value = constant_value(op, constant, 0, op.result(0).ty())?;
    let ty = converter.new_result_types(id)[0];
    Ok(vec![ops::Constant::build(converter, ty, value)])
}
