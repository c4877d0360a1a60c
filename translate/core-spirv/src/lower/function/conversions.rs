//! Conversions between numbers.

use super::emit::{Emitter, shape_of};
use crate::lower::{opcodes, types};
use koine_core::builtins::Compare;
use koine_core::types::{Scalar, Shape};
use koine_ir::{Diagnostic, Type, Value, ValueId};
use koine_spirv::grammar::op;

pub(super) fn bitcast(out: &mut Emitter, value: ValueId, ty: Type) -> ValueId {
    if out.type_of(value) == ty {
        return value;
    }
    out.apply(op::Bitcast, ty, &[value])
}

/// The lowered `source`, with each lane converted to `to`. A float must be in range.
pub(super) fn convert(
    out: &mut Emitter,
    source: Value<'_>,
    to: Scalar,
) -> Result<ValueId, Diagnostic> {
    let value = out.value(source)?;
    let shape = shape_of(source);
    let from = shape.scalar;
    let ty = types::shape(out.context, shape.with_scalar(to));
    let converted = if from == to {
        value
    } else if from.is_bool() {
        let one = out.splat(shape.with_scalar(to), 1);
        let zero = out.splat(shape.with_scalar(to), 0);
        out.apply(op::Select, ty, &[value, one, zero])
    } else if to.is_bool() {
        let zero = out.splat(shape, 0);
        out.apply(opcodes::compare(Compare::Ne, from), ty, &[value, zero])
    } else if from.is_float() {
        let opcode = opcodes::by_kind(to, op::FConvert, op::ConvertFToS, op::ConvertFToU);
        out.apply(opcode, ty, &[value])
    } else if to.is_float() {
        let opcode = if from.is_signed() {
            op::ConvertSToF
        } else {
            op::ConvertUToF
        };
        out.apply(opcode, ty, &[value])
    } else {
        let resized = resize(out, value, shape, to.width());
        bitcast(out, resized, ty)
    };
    Ok(converted)
}

/// Extends or cuts integers, which keep their signedness.
fn resize(out: &mut Emitter, value: ValueId, shape: Shape, width: u32) -> ValueId {
    if shape.scalar.width() == width {
        return value;
    }
    let is_signed = shape.scalar.is_signed();
    let to = Scalar::integer(width, is_signed).expect("each width has both signs");
    let opcode = if is_signed {
        op::SConvert
    } else {
        op::UConvert
    };
    out.apply(
        opcode,
        types::shape(out.context, shape.with_scalar(to)),
        &[value],
    )
}
