//! Constants.

use super::Rule::{Computed, Custom};
use super::lanes::joined;
use super::{Table, result_shape};
use crate::types::{expect_shape, holder, is_long};
use crate::{VERIFIED, refusal};
use koine_core::{Build, ConstantValue, Number, ops};
use koine_ir::transform::Converter;
use koine_ir::{Attr, Diagnostic, Op, OpId, Type, ValueId};
use koine_standard::common::element_type;
use koine_standard::scalar::{Scalar, constant_lane};
use koine_standard::{arith, index, ub};

pub(super) const RULES: Table = &[
    (arith::Constant::DEF, Custom(constant)),
    (index::Constant::DEF, Custom(constant)),
    (index::BoolConstant::DEF, Custom(constant)),
    (
        ub::Poison::DEF,
        Computed(|builder, _, shape| builder.zero(holder(builder.context(), shape))),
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
        let has_32_bits = (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&bits.cast_signed());
        if element_type(context, ty) == Type::INDEX && !has_32_bits {
            return Err(refusal(op, "an `index` has 32 bits there: use `i64`"));
        }
        lanes.push(Number::from_bytes(
            shape.scalar,
            &bits.to_le_bytes()[..shape.scalar.size().max(1) as usize],
        ));
    }
    Ok(ConstantValue::lanes(context, &lanes))
}

fn constant(converter: &mut Converter<'_, '_>, id: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let op = converter.op(id);
    let constant = op.result(0).constant().expect(VERIFIED);
    let ty = op.result(0).ty();
    let shape = result_shape(op);
    if !is_long(shape) {
        let value = constant_value(op, constant, 0, ty)?;
        let ty = shape.ty(op.context());
        return Ok(vec![ops::Constant::build(converter, ty, value)]);
    }
    let context = converter.context();
    let lane_type = shape.scalar.lanes(1).ty(context);
    let mut lanes = Vec::new();
    for lane in 0..shape.lanes as usize {
        let value = constant_value(converter.op(id), constant, lane, element_type(context, ty))?;
        lanes.push(ops::Constant::build(converter, lane_type, value));
    }
    Ok(vec![joined(converter, &lanes)])
}
