//! Functions on the bits of one lane, and the flags of integer ops.

use super::Weakness;
use crate::Number;
use crate::builtins::{Bits, Flag};
use crate::types::Scalar;

pub(super) fn apply(function: Bits, lane: &[Number], weakness: Weakness) -> Option<Number> {
    let x = lane[0];
    let scalar = x.scalar();
    let width = x.scalar().width();
    let bits = x.bits();
    let value: i128 = match function {
        Bits::CountLeadingZeros => (bits.leading_zeros() - (64 - width)).into(),
        Bits::CountTrailingZeros => bits.trailing_zeros().min(width).into(),
        Bits::CountOneBits => bits.count_ones().into(),
        Bits::FirstLeadingBit => {
            let magnitude = if x.as_int() < 0 {
                !x.as_int()
            } else {
                x.as_int()
            };
            magnitude.checked_ilog2().map_or(-1, i128::from)
        }
        Bits::FirstTrailingBit if bits == 0 => -1,
        Bits::FirstTrailingBit => bits.trailing_zeros().into(),
        Bits::ReverseBits => (bits.reverse_bits() >> (64 - width)).into(),
        Bits::ExtractBits => {
            let (offset, count) = field(width, lane[1], lane[2], weakness)?;
            let value = (x.as_int() >> offset) & ((1 << count) - 1);
            let is_negative = scalar.is_signed() && count > 0 && value >> (count - 1) == 1;
            if is_negative {
                value - (1 << count)
            } else {
                value
            }
        }
        Bits::InsertBits => {
            let (offset, count) = field(width, lane[2], lane[3], weakness)?;
            let mask = ((1 << count) - 1) << offset;
            (x.as_int() & !mask) | ((lane[1].as_int() << offset) & mask)
        }
        Bits::MulHigh => x.as_int().wrapping_mul(lane[1].as_int()) >> width,
    };
    Some(Number::from_int(scalar, value))
}

/// The offset and count of a field, cut off at `width`.
fn field(width: u32, offset: Number, count: Number, weakness: Weakness) -> Option<(u64, u64)> {
    let width = u64::from(width);
    let offset = offset.bits();
    let count = count.bits();
    if offset + count > width && weakness.contains(Weakness::BIT_FIELDS) {
        return None;
    }
    let start = offset.min(width);
    Some((start, count.min(width - start)))
}

pub(super) fn flag(flag: Flag, lane: &[Number]) -> bool {
    let width = lane[0].scalar().width();
    let unsigned = lane[0].scalar().lanes(1).unsigned().scalar;
    let signed = Scalar::integer(width, true).expect("flags are of integers");
    match flag {
        Flag::Zero => lane[0].bits() == 0,
        Flag::Sign => lane[0].bits() >> (width - 1) == 1,
        Flag::AddCarry => wraps(unsigned, lane, i128::wrapping_add),
        Flag::AddOverflow => wraps(signed, lane, i128::wrapping_add),
        Flag::SubCarry => wraps(unsigned, lane, i128::wrapping_sub),
        Flag::SubOverflow => wraps(signed, lane, i128::wrapping_sub),
    }
}

/// Whether `scalar` cannot hold the result, when both operands are read as that type.
fn wraps(scalar: Scalar, lane: &[Number], operator: fn(i128, i128) -> i128) -> bool {
    let left = Number::from_bits(scalar, lane[0].bits()).as_int();
    let right = Number::from_bits(scalar, lane[1].bits()).as_int();
    let (least, greatest) = scalar.range();
    !(least..=greatest).contains(&operator(left, right))
}
