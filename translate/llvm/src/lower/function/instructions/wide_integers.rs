//! Integers of 65 to 128 bits, which SPIR-V has no type for.
//!
//! LLVM's optimizer sums a loop over 64-bit integers in 65 bits or more. Such a value is followed through the few
//! instructions that this rewrite uses.

use super::locals::{Binding, Locals};
use crate::lower::function::emit::{Emitter, Num, Val, ints, lanes};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::{Cast, Instruction, Kind, Operand, Sign, Value};
use crate::types::Ty;
use koine_spirv::grammar::{op, opencl as cl};

/// The two halves of 64 bits, with zeros above the width.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wide {
    low: Num,
    high: Num,
}

/// The result of `instruction`, if it is one of those that make or use a wide integer.
pub(super) fn lower(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Option<Binding>, Refusal> {
    let [first, rest @ ..] = &instruction.operands[..] else {
        return Ok(None);
    };
    let Some(shape) = out.types.wide_shape(first.ty) else {
        if let Kind::Cast(Cast::Extend(sign)) = instruction.kind
            && let Some(to) = out.types.wide_shape(instruction.ty)
            && out.types.definition(first.ty).is_none()
        {
            let value = locals.number(out, first)?;
            return Ok(Some(Binding::Wide(
                extend(out, value, to, sign)?,
                instruction.ty,
            )));
        }
        return Ok(None);
    };
    let result = match (instruction.kind, rest, instruction.ty) {
        (Kind::Cast(Cast::Truncate), _, Ty::Number(to)) => {
            let low = halves(out, locals, first)?.low;
            let result = Val::from(ints::resize(out, low, to.width(), Sign::Unsigned));
            out.expect(instruction.ty, result.ty)?;
            return Ok(Some(Binding::Value(result)));
        }
        (Kind::InsertElement, [lane, index], _)
            if shape.lanes > 1 && out.types.wide_shape(lane.ty) == Some(shape.lane()) =>
        {
            let position = match index.bits() {
                Some(position) if position < shape.lanes.into() => position as u32,
                _ => return Ok(None),
            };
            let vector = halves(out, locals, first)?;
            let lane = halves(out, locals, lane)?;
            Wide {
                low: lanes::with_lane(out, vector.low, position, lane.low),
                high: lanes::with_lane(out, vector.high, position, lane.high),
            }
        }
        (Kind::IntBinary(opcode), [second], _) if second.ty == first.ty => {
            let a = halves(out, locals, first)?;
            let b = halves(out, locals, second)?;
            let result = match (opcode, &second.value) {
                (op::IAdd, _) => add(out, a, b),
                (op::IMul, _) => multiply(out, a, b),
                (
                    op::ShiftRightLogical,
                    &Value::Wide {
                        low: amount @ 1..128,
                        high: 0,
                    },
                ) => shift_right(out, a, amount),
                _ => return Ok(None),
            };
            cut_to(out, result, shape.width())
        }
        _ => return Ok(None),
    };
    Ok(Some(Binding::Wide(result, first.ty)))
}

fn halves(out: &mut Emitter, locals: &Locals, operand: &Operand) -> Result<Wide, Refusal> {
    let lanes = out
        .types
        .wide_shape(operand.ty)
        .map_or(1, |shape| shape.lanes);
    let half = Shape::int(64).times(lanes);
    if let Value::Local(local) = operand.value
        && let Some(Binding::Wide(value, ty)) = locals.get(local)
        && ty == operand.ty
    {
        return Ok(value);
    }
    match operand.value {
        Value::Wide { low, high } => Ok(Wide {
            low: out.splat(half, low),
            high: out.splat(half, high),
        }),
        Value::Undefined => Ok(Wide {
            low: out.splat(half, 0),
            high: out.splat(half, 0),
        }),
        _ => Err(Refusal::new(format!(
            "this value of the type {} is not supported",
            out.types.describe(operand.ty)
        ))),
    }
}

fn extend(out: &mut Emitter, value: Num, to: Shape, sign: Sign) -> Result<Wide, Refusal> {
    out.expect(
        Ty::Number(value.shape),
        Ty::Number(to.ints(value.shape.width())),
    )?;
    let low = ints::resize(out, value, 64, sign);
    let high = match sign {
        Sign::Signed => ints::arithmetic_with(out, op::ShiftRightArithmetic, low, 63),
        Sign::Unsigned => out.splat(low.shape, 0),
    };
    Ok(cut_to(out, Wide { low, high }, to.width()))
}

/// Clears the bits above `width`.
fn cut_to(out: &mut Emitter, mut value: Wide, width: u32) -> Wide {
    if width < 128 && out.known(value.high.id) != Some(0) {
        value.high = ints::arithmetic_with(
            out,
            op::BitwiseAnd,
            value.high,
            Shape::int(width - 64).mask(),
        );
    }
    value
}

fn add(out: &mut Emitter, a: Wide, b: Wide) -> Wide {
    let low = out.binary(op::IAdd, a.low, b.low);
    let high = out.binary(op::IAdd, a.high, b.high);
    let carries = ints::compare(out, op::ULessThan, low, a.low);
    let carry = ints::resize(out, carries, 64, Sign::Unsigned);
    Wide {
        low,
        high: out.binary(op::IAdd, high, carry),
    }
}

fn multiply(out: &mut Emitter, a: Wide, b: Wide) -> Wide {
    let mut high = out.binary(cl::u_mul_hi, a.low, b.low);
    for (one, other) in [(a.low, b.high), (a.high, b.low)] {
        let product = out.binary(op::IMul, one, other);
        high = out.binary(op::IAdd, high, product);
    }
    Wide {
        low: out.binary(op::IMul, a.low, b.low),
        high,
    }
}

fn shift_right(out: &mut Emitter, value: Wide, amount: u64) -> Wide {
    if amount >= 64 {
        let low = ints::arithmetic_with(out, op::ShiftRightLogical, value.high, amount - 64);
        return Wide {
            low,
            high: out.splat(low.shape, 0),
        };
    }
    let kept = ints::arithmetic_with(out, op::ShiftRightLogical, value.low, amount);
    let lowered = ints::arithmetic_with(out, op::ShiftLeftLogical, value.high, 64 - amount);
    Wide {
        low: out.binary(op::BitwiseOr, kept, lowered),
        high: ints::arithmetic_with(out, op::ShiftRightLogical, value.high, amount),
    }
}
