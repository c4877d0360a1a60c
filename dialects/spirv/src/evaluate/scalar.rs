//! Instructions that work on each lane by itself.

use crate::grammar::{Opcode, op};
use koine_ir::Type;
use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

/// A boolean or a number of at most 64 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scalar {
    pub(super) ty: Type,
    pub(super) width: u32,
    pub(super) bits: u64,
}

impl Scalar {
    pub(super) fn is_true(self) -> bool {
        self.bits != 0
    }

    pub(super) fn signed(self) -> i64 {
        let unused = 64 - self.width;
        (self.bits << unused) as i64 >> unused
    }

    fn is_least_signed(self) -> bool {
        self.bits == 1 << (self.width - 1)
    }

    fn to_double(self) -> Option<Double> {
        let bits = self.bits.into();
        match self.ty {
            Type::F16 => Some(convert(Half::from_bits(bits))),
            Type::F32 => Some(convert(Single::from_bits(bits))),
            Type::F64 => Some(Double::from_bits(bits)),
            _ => None,
        }
    }
}

/// The bits of the result, whose type is `ty`. Those above its width mean nothing.
pub(super) fn compute(opcode: Opcode, ty: Type, operands: &[Scalar]) -> Option<u64> {
    match *operands {
        [operand] => unary(opcode, ty, operand),
        [lhs, rhs] => {
            binary(opcode, lhs, rhs).or_else(|| comparison(opcode, lhs, rhs).map(u64::from))
        }
        [condition, if_true, if_false] if opcode == op::Select => Some(if condition.is_true() {
            if_true.bits
        } else {
            if_false.bits
        }),
        _ => None,
    }
}

fn unary(opcode: Opcode, ty: Type, operand: Scalar) -> Option<u64> {
    match opcode {
        op::SNegate => Some(operand.bits.wrapping_neg()),
        op::Not | op::LogicalNot => Some(!operand.bits),
        op::SConvert => Some(operand.signed() as u64),
        op::UConvert | op::Bitcast => Some(operand.bits),
        op::FConvert => float_bits(ty, operand.to_double()?),
        op::QuantizeToF16 => {
            let mut half: Half = convert(operand.to_double()?);
            if half.is_denormal() {
                half = Half::ZERO.copy_sign(half);
            }
            float_bits(ty, convert(half))
        }
        _ => None,
    }
}

fn binary(opcode: Opcode, lhs: Scalar, rhs: Scalar) -> Option<u64> {
    let can_divide = rhs.bits != 0 && !(lhs.is_least_signed() && rhs.signed() == -1);
    let can_shift = rhs.bits < lhs.width.into();
    Some(match opcode {
        op::IAdd => lhs.bits.wrapping_add(rhs.bits),
        op::ISub => lhs.bits.wrapping_sub(rhs.bits),
        op::IMul => lhs.bits.wrapping_mul(rhs.bits),
        op::UDiv => lhs.bits.checked_div(rhs.bits)?,
        op::UMod => lhs.bits.checked_rem(rhs.bits)?,
        op::SDiv if can_divide => lhs.signed().checked_div(rhs.signed())? as u64,
        op::SRem if can_divide => lhs.signed().checked_rem(rhs.signed())? as u64,
        op::SMod if can_divide => {
            let remainder = lhs.signed().checked_rem(rhs.signed())?;
            let has_other_sign = remainder != 0 && (remainder < 0) != (rhs.signed() < 0);
            (if has_other_sign {
                remainder + rhs.signed()
            } else {
                remainder
            }) as u64
        }
        op::ShiftLeftLogical if can_shift => lhs.bits << rhs.bits,
        op::ShiftRightLogical if can_shift => lhs.bits >> rhs.bits,
        op::ShiftRightArithmetic if can_shift => (lhs.signed() >> rhs.bits) as u64,
        op::BitwiseAnd | op::LogicalAnd => lhs.bits & rhs.bits,
        op::BitwiseOr | op::LogicalOr => lhs.bits | rhs.bits,
        op::BitwiseXor => lhs.bits ^ rhs.bits,
        _ => return None,
    })
}

fn comparison(opcode: Opcode, lhs: Scalar, rhs: Scalar) -> Option<bool> {
    Some(match opcode {
        op::IEqual | op::LogicalEqual => lhs.bits == rhs.bits,
        op::INotEqual | op::LogicalNotEqual => lhs.bits != rhs.bits,
        op::ULessThan => lhs.bits < rhs.bits,
        op::ULessThanEqual => lhs.bits <= rhs.bits,
        op::UGreaterThan => lhs.bits > rhs.bits,
        op::UGreaterThanEqual => lhs.bits >= rhs.bits,
        op::SLessThan => lhs.signed() < rhs.signed(),
        op::SLessThanEqual => lhs.signed() <= rhs.signed(),
        op::SGreaterThan => lhs.signed() > rhs.signed(),
        op::SGreaterThanEqual => lhs.signed() >= rhs.signed(),
        _ => return None,
    })
}

/// Rounds to the nearest.
fn convert<From: FloatConvert<To>, To: Float>(value: From) -> To {
    value.convert(&mut false).value
}

fn float_bits(ty: Type, value: Double) -> Option<u64> {
    match ty {
        Type::F16 => Some(convert::<Double, Half>(value).to_bits() as u64),
        Type::F32 => Some(convert::<Double, Single>(value).to_bits() as u64),
        Type::F64 => Some(value.to_bits() as u64),
        _ => None,
    }
}
