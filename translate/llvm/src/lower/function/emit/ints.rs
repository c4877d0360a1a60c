//! Arithmetic and comparisons on integers of any width.
//!
//! SPIR-V computes only in 8, 16, 32 and 64 bits, so any other width is extended to the next of those and the
//! result is cut back. The bits above an odd width are always zeros.

use super::{Emitter, Num, Val, lanes};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::Sign;
use koine_spirv::grammar::{Opcode, op};

/// Truncates or extends integers to `width` bits.
pub(crate) fn resize(out: &mut Emitter, value: Num, width: u32, sign: Sign) -> Num {
    let from = value.shape;
    let to = value.shape.ints(width);
    if from == to {
        return value;
    }
    if from.is_bool() {
        let one = out.splat(to, sign.pick(u64::MAX, 1));
        let zero = out.splat(to, 0);
        return lanes::select(out, value, one, zero);
    }
    if to.is_bool() {
        let lowest = arithmetic_with(out, op::BitwiseAnd, value, 1);
        return compare_with(out, op::INotEqual, lowest, 0);
    }
    if let Some(bits) = out.known(value.id) {
        return out.splat(to, sign.pick(from.signed(bits).cast_unsigned(), bits));
    }
    let mut whole = Num {
        id: value.id,
        shape: from.ints(from.native_width()),
    };
    let copies_sign = sign == Sign::Signed && width > from.width();
    if copies_sign && !from.is_native() {
        let spare = (from.native_width() - from.width()).into();
        whole = arithmetic_with(out, op::ShiftLeftLogical, whole, spare);
        whole = arithmetic_with(out, op::ShiftRightArithmetic, whole, spare);
    }
    if from.native_width() != to.native_width() {
        let opcode = if copies_sign {
            op::SConvert
        } else {
            op::UConvert
        };
        whole = out.apply(opcode, to.ints(to.native_width()), &[whole]);
    }
    if !to.is_native() && (copies_sign || width < from.width()) {
        whole = arithmetic_with(out, op::BitwiseAnd, whole, to.mask());
    }
    Num {
        id: whole.id,
        shape: to,
    }
}

/// `value` in a width that SPIR-V computes in.
pub(crate) fn native(out: &mut Emitter, value: Num, sign: Sign) -> Num {
    resize(out, value, value.shape.native_width(), sign)
}

/// `value`, which must be one integer, as an unsigned one of such a width.
pub(crate) fn as_index(out: &mut Emitter, value: Val) -> Result<Num, Refusal> {
    let index = out.as_int(value)?;
    Ok(native(out, index, Sign::Unsigned))
}

/// `value`, which must be one integer, in the width of `size_t`.
pub(crate) fn as_size(out: &mut Emitter, value: Val, sign: Sign) -> Result<Num, Refusal> {
    let size = out.as_int(value)?;
    Ok(resize(out, size, out.types.size.width(), sign))
}

/// `value` with zeros above an odd width, where it may have had anything.
pub(crate) fn clear_spare_bits(out: &mut Emitter, value: Num) -> Num {
    if !value.shape.has_odd_width() {
        return value;
    }
    arithmetic_with(out, op::BitwiseAnd, value, value.shape.mask())
}

/// Applies `opcode` to integers of one shape, read as `sign` says.
pub(crate) fn in_native_width(
    out: &mut Emitter,
    opcode: Opcode,
    sign: Sign,
    operands: &[Num],
) -> Num {
    let mut wide = Vec::new();
    for &operand in operands {
        wide.push(native(out, operand, sign));
    }
    let result = out.apply(opcode, wide[0].shape, &wide);
    resize(out, result, operands[0].shape.width(), Sign::Unsigned)
}

pub(crate) fn arithmetic(out: &mut Emitter, opcode: Opcode, first: Num, second: Num) -> Num {
    let has_bools = first.shape.is_bool();
    match opcode {
        op::BitwiseAnd | op::IMul if has_bools => out.binary(op::LogicalAnd, first, second),
        op::BitwiseOr if has_bools => out.binary(op::LogicalOr, first, second),
        op::BitwiseXor | op::IAdd | op::ISub if has_bools => {
            out.binary(op::LogicalNotEqual, first, second)
        }
        // These set no bit above the width.
        op::BitwiseAnd
        | op::BitwiseOr
        | op::BitwiseXor
        | op::ShiftRightLogical
        | op::UDiv
        | op::UMod
            if !has_bools =>
        {
            out.binary(opcode, first, second)
        }
        op::SDiv | op::SRem | op::ShiftRightArithmetic => {
            in_native_width(out, opcode, Sign::Signed, &[first, second])
        }
        _ => in_native_width(out, opcode, Sign::Unsigned, &[first, second]),
    }
}

/// The same with a constant as the second operand.
pub(crate) fn arithmetic_with(out: &mut Emitter, opcode: Opcode, first: Num, bits: u64) -> Num {
    let second = out.splat(first.shape, bits);
    arithmetic(out, opcode, first, second)
}

pub(crate) fn compare(out: &mut Emitter, opcode: Opcode, first: Num, second: Num) -> Num {
    let sign = match opcode {
        op::IEqual if first.shape.is_bool() => return out.binary(op::LogicalEqual, first, second),
        op::INotEqual if first.shape.is_bool() => {
            return out.binary(op::LogicalNotEqual, first, second);
        }
        op::SLessThan | op::SLessThanEqual | op::SGreaterThan | op::SGreaterThanEqual => {
            Sign::Signed
        }
        _ => Sign::Unsigned,
    };
    let first = native(out, first, sign);
    let second = native(out, second, sign);
    out.apply(opcode, first.shape.bools(), &[first, second])
}

/// The same with a constant as the second operand.
pub(crate) fn compare_with(out: &mut Emitter, opcode: Opcode, first: Num, bits: u64) -> Num {
    let second = out.splat(first.shape, bits);
    compare(out, opcode, first, second)
}

/// An integer of the shape `whole`: `low`, if there is one, with `part` put in from bit `offset` on.
pub(crate) fn append_bits(
    out: &mut Emitter,
    low: Option<Num>,
    part: Num,
    offset: u32,
    whole: Shape,
) -> Num {
    let part = resize(out, part, whole.width(), Sign::Unsigned);
    let Some(low) = low else {
        return part;
    };
    let part = arithmetic_with(out, op::ShiftLeftLogical, part, offset.into());
    arithmetic(out, op::BitwiseOr, low, part)
}

/// The `width` bits of `whole` from bit `offset` on.
pub(crate) fn bit_field(out: &mut Emitter, mut whole: Num, offset: u32, width: u32) -> Num {
    if offset != 0 {
        whole = arithmetic_with(out, op::ShiftRightLogical, whole, offset.into());
    }
    resize(out, whole, width, Sign::Unsigned)
}
