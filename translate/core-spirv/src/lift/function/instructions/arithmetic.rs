//! The operators and conversions that are not one builtin, with signedness made explicit.

use super::Instruction;
use crate::lift::function::emit::{Emitter, lanes, with_sign};
use koine_core::Build;
use koine_core::builtins::{Binary, Compare, Math, Unary};
use koine_core::types::Matrix;
use koine_ir::{Diagnostic, ValueId};
use koine_spirv::grammar::op;

/// Gives nothing if `inst` is of another kind.
pub(super) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<Option<ValueId>, Diagnostic> {
    let value = match inst.opcode {
        op::Bitcast => bitcast(out, inst)?,
        op::ConvertSToF | op::SConvert => conversion(out, inst, true)?,
        op::ConvertUToF | op::UConvert | op::FConvert => conversion(out, inst, false)?,
        op::ConvertUToPtr | op::ConvertPtrToU => conversion(out, inst, false)?,
        op::ConvertFToS => float_to_integer(out, inst, true)?,
        op::ConvertFToU => float_to_integer(out, inst, false)?,
        op::VectorTimesScalar => {
            let [vector, scalar] = inst.first_values(out)?;
            scale(out, vector, scalar)?
        }
        op::OuterProduct => outer_product(out, inst)?,
        op::FMod => float_modulo(out, inst)?,
        op::FOrdNotEqual | op::LessOrGreater => less_or_greater(out, inst)?,
        op::FUnordEqual => {
            let differ = less_or_greater(out, inst)?;
            out.apply(Unary::Not, &[differ])
        }
        op::FUnordLessThan => negated(out, inst, Compare::Ge)?,
        op::FUnordLessThanEqual => negated(out, inst, Compare::Gt)?,
        op::FUnordGreaterThan => negated(out, inst, Compare::Le)?,
        op::FUnordGreaterThanEqual => negated(out, inst, Compare::Lt)?,
        _ => return Ok(None),
    };
    Ok(Some(value))
}

fn bitcast(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let from = inst.operand_shape(out, 0)?;
    let to = inst.result_shape(out)?;
    if from.scalar.is_integer() && to.scalar.is_integer() && from.lanes == to.lanes {
        return inst.value_as(out, 0, to.scalar);
    }
    let value = inst.value(out, 0)?;
    Ok(out.builder.bitcast(value, to))
}

fn conversion(
    out: &mut Emitter,
    inst: &mut Instruction,
    is_signed: bool,
) -> Result<ValueId, Diagnostic> {
    let value = inst.value_read_as(out, 0, is_signed)?;
    let scalar = inst.result_shape(out)?.scalar;
    let converted = out.convert(value, scalar);
    if converted != value
        && let Some(mut controls) = out.float_controls(converted)
    {
        controls.no_contraction = false;
        out.set_float_controls(converted, controls);
    }
    Ok(converted)
}

fn float_to_integer(
    out: &mut Emitter,
    inst: &mut Instruction,
    is_signed: bool,
) -> Result<ValueId, Diagnostic> {
    let scalar = with_sign(inst.result_shape(out)?.scalar, is_signed);
    let value = inst.value_as(out, 0, scalar)?;
    inst.as_result(out, value)
}

fn scale(out: &mut Emitter, vector: ValueId, scalar: ValueId) -> Result<ValueId, Diagnostic> {
    let factor = out.builder.broadcast(scalar, out.shape(vector)?.lanes);
    Ok(out.apply(Binary::Mul, &[vector, factor]))
}

fn outer_product(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let ty = inst.result_type(out)?;
    let [left, right] = inst.first_values(out)?;
    let matrix = out.expect(Matrix::of(out.context, ty), "its result is no matrix")?;
    let mut columns = Vec::new();
    for index in 0..matrix.columns {
        let factor = lanes::lane(out, right, index)?;
        columns.push(scale(out, left, factor)?);
    }
    Ok(out.builder.construct(ty, &columns))
}

fn float_modulo(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let [x, y] = inst.first_values(out)?;
    let quotient = out.apply(Binary::Div, &[x, y]);
    let whole = out.apply(Math::Floor, &[quotient]);
    let multiple = out.apply(Binary::Mul, &[y, whole]);
    Ok(out.apply(Binary::Sub, &[x, multiple]))
}

fn less_or_greater(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let [a, b] = inst.first_values(out)?;
    let is_less = out.apply(Compare::Lt, &[a, b]);
    let is_greater = out.apply(Compare::Gt, &[a, b]);
    Ok(out.apply(Binary::Or, &[is_less, is_greater]))
}

/// An unordered comparison: true with a NaN.
fn negated(
    out: &mut Emitter,
    inst: &mut Instruction,
    opposite: Compare,
) -> Result<ValueId, Diagnostic> {
    let [a, b] = inst.first_values(out)?;
    let holds = out.apply(opposite, &[a, b]);
    Ok(out.apply(Unary::Not, &[holds]))
}
