//! Functions of integers whose results are wide, saturated or exact.

use super::Instruction;
use crate::lift::function::emit::integers::{
    absolute_difference, average_down, average_up, saturating_add, saturating_sub, signed_modulo,
    times_low_half,
};
use crate::lift::function::emit::{Emitter, with_sign};
use crate::lift::function::values::composites::compose;
use koine_core::builtins::{Binary, Bits, Builtin, Flag, Geometry, Pack};
use koine_core::types::Scalar;
use koine_ir::{Diagnostic, ValueId};
use koine_spirv::grammar::op;

const SIGNED: bool = true;
const UNSIGNED: bool = false;

/// Gives nothing if `inst` is of another kind.
pub(super) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<Option<ValueId>, Diagnostic> {
    let value = match inst.opcode {
        op::IAddCarry => extended(out, inst, UNSIGNED, Binary::Add, Flag::AddCarry.into())?,
        op::ISubBorrow => extended(out, inst, UNSIGNED, Binary::Sub, Flag::SubCarry.into())?,
        op::UMulExtended => extended(out, inst, UNSIGNED, Binary::Mul, Bits::MulHigh.into())?,
        op::SMulExtended => extended(out, inst, SIGNED, Binary::Mul, Bits::MulHigh.into())?,
        op::SDot | op::SDotAccSat => dot(out, inst, SIGNED, SIGNED)?,
        op::UDot | op::UDotAccSat => dot(out, inst, UNSIGNED, UNSIGNED)?,
        op::SUDot | op::SUDotAccSat => dot(out, inst, SIGNED, UNSIGNED)?,
        op::SMod => binary(out, inst, SIGNED, signed_modulo)?,
        op::AbsISubINTEL => binary(out, inst, SIGNED, absolute_difference)?,
        op::AbsUSubINTEL => binary(out, inst, UNSIGNED, absolute_difference)?,
        op::IAddSatINTEL => binary(out, inst, SIGNED, saturating_add)?,
        op::UAddSatINTEL => binary(out, inst, UNSIGNED, saturating_add)?,
        op::ISubSatINTEL => binary(out, inst, SIGNED, saturating_sub)?,
        op::USubSatINTEL => binary(out, inst, UNSIGNED, saturating_sub)?,
        op::IAverageINTEL => binary(out, inst, SIGNED, average_down)?,
        op::UAverageINTEL => binary(out, inst, UNSIGNED, average_down)?,
        op::IAverageRoundedINTEL => binary(out, inst, SIGNED, average_up)?,
        op::UAverageRoundedINTEL => binary(out, inst, UNSIGNED, average_up)?,
        op::IMul32x16INTEL => binary(out, inst, SIGNED, times_low_half)?,
        op::UMul32x16INTEL => binary(out, inst, UNSIGNED, times_low_half)?,
        _ => return Ok(None),
    };
    Ok(Some(value))
}

fn binary(
    out: &mut Emitter,
    inst: &mut Instruction,
    is_signed: bool,
    function: fn(&mut Emitter, ValueId, ValueId) -> Result<ValueId, Diagnostic>,
) -> Result<ValueId, Diagnostic> {
    let a = inst.value_read_as(out, 0, is_signed)?;
    let b = inst.value_read_as(out, 1, is_signed)?;
    let value = function(out, a, b)?;
    inst.as_result(out, value)
}

/// A struct of the low half of a result, and of what does not fit there.
fn extended(
    out: &mut Emitter,
    inst: &mut Instruction,
    is_signed: bool,
    low: Binary,
    high: Builtin,
) -> Result<ValueId, Diagnostic> {
    let scalar = inst.operand_shape(out, 0)?.scalar;
    let a = inst.value_read_as(out, 0, is_signed)?;
    let b = inst.value_read_as(out, 1, is_signed)?;
    let low = out.apply(low, &[a, b]);
    let low = out.convert(low, scalar);
    let high = out.apply(high, &[a, b]);
    let high = out.convert(high, scalar);
    compose(out, inst.ty, &[low, high])
}

fn dot(
    out: &mut Emitter,
    inst: &mut Instruction,
    is_left_signed: bool,
    is_right_signed: bool,
) -> Result<ValueId, Diagnostic> {
    let scalar = with_sign(inst.result_shape(out)?.scalar, is_left_signed);
    let left = dot_operand(out, inst, 0, is_left_signed, scalar)?;
    let right = dot_operand(out, inst, 1, is_right_signed, scalar)?;
    let mut dot = out.apply(Geometry::Dot, &[left, right]);
    if matches!(
        inst.opcode,
        op::SDotAccSat | op::UDotAccSat | op::SUDotAccSat
    ) {
        let accumulator = inst.value_as(out, 2, scalar)?;
        dot = saturating_add(out, dot, accumulator)?;
    }
    inst.as_result(out, dot)
}

/// Operand `index` as a vector of `scalar`. A scalar operand holds four bytes.
fn dot_operand(
    out: &mut Emitter,
    inst: &mut Instruction,
    index: usize,
    is_signed: bool,
    scalar: Scalar,
) -> Result<ValueId, Diagnostic> {
    let lanes = if inst.operand_shape(out, index)?.lanes == 1 {
        let packed = inst.value_read_as(out, index, UNSIGNED)?;
        let unpack = if is_signed {
            Pack::Unpack4xI8
        } else {
            Pack::Unpack4xU8
        };
        out.apply(unpack, &[packed])
    } else {
        inst.value_read_as(out, index, is_signed)?
    };
    Ok(out.convert(lanes, scalar))
}
