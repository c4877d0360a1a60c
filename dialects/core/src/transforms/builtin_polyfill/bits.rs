//! Polyfills of functions on bits.

use super::Site;
use crate::Build;
use crate::builtins::{Binary, Bits, Builtin, Compare, Flag, Math, Unary};
use crate::types::Scalar;
use koine_ir::{Builder, ValueId};

pub(super) fn flags(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let Builtin::Flag(flag) = site.builtin else {
        return None;
    };
    let operands: Vec<_> = site
        .operands
        .iter()
        .map(|&operand| builder.bits(operand))
        .collect();
    let left = *operands.first()?;
    let right = *operands.last()?;
    Some(match flag {
        Flag::Zero => builder.apply_int(Compare::Eq, left, 0),
        Flag::Sign => has_top_bit(builder, left),
        Flag::AddCarry => {
            let sum = builder.apply(Binary::Add, left, right);
            builder.apply(Compare::Lt, sum, left)
        }
        Flag::SubCarry => builder.apply(Compare::Lt, left, right),
        Flag::AddOverflow => {
            let sum = builder.apply(Binary::Add, left, right);
            has_other_sign(builder, sum, [left, right])
        }
        Flag::SubOverflow => {
            let difference = builder.apply(Binary::Sub, left, right);
            has_other_sign(builder, left, [right, difference])
        }
    })
}

fn has_top_bit(builder: &mut Builder<'_>, bits: ValueId) -> ValueId {
    let top_bit = 1 << (builder.shape(bits).scalar.width() - 1);
    builder.apply_int(Compare::Ge, bits, top_bit)
}

/// Whether `sum` has a sign that neither of its `parts` has.
fn has_other_sign(builder: &mut Builder<'_>, sum: ValueId, parts: [ValueId; 2]) -> ValueId {
    let [first, second] = parts.map(|part| builder.apply(Binary::Xor, sum, part));
    let both = builder.apply(Binary::And, first, second);
    has_top_bit(builder, both)
}

pub(super) fn count_leading_zeros(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Bits(Bits::CountLeadingZeros), &[x]) = (site.builtin, site.operands) else {
        return None;
    };
    let shape = builder.shape(x);
    let bits = builder.bits(x);
    // With no bit set the position is -1, which makes the count the width.
    let position = builder.builtin(Bits::FirstLeadingBit, &[bits]);
    let last = builder.splat_int(shape.unsigned(), (shape.scalar.width() - 1).into());
    let count = builder.apply(Binary::Sub, last, position);
    Some(builder.bitcast(count, shape))
}

pub(super) fn count_trailing_zeros(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Bits(Bits::CountTrailingZeros), &[x]) = (site.builtin, site.operands) else {
        return None;
    };
    let shape = builder.shape(x);
    let bits = builder.bits(x);
    let position = builder.builtin(Bits::FirstTrailingBit, &[bits]);
    let count = builder.apply_int(Math::Min, position, shape.scalar.width().into());
    Some(builder.bitcast(count, shape))
}

pub(super) fn fields(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Bits(Bits::ExtractBits | Bits::InsertBits), [values @ .., offset, count]) =
        (site.builtin, site.operands)
    else {
        return None;
    };
    let field = cut_off(builder, values[0], *offset, *count);
    Some(builder.builtin(site.builtin, &[values, &field].concat()))
}

/// The offset and count of the part of a field that lies in `value`.
fn cut_off(
    builder: &mut Builder<'_>,
    value: ValueId,
    offset: ValueId,
    count: ValueId,
) -> [ValueId; 2] {
    let width = builder.constant(builder.shape(value).scalar.width());
    let offset = builder.apply(Math::Min, offset, width);
    let room = builder.apply(Binary::Sub, width, offset);
    [offset, builder.apply(Math::Min, count, room)]
}

/// Vulkan has these functions for 32 bits alone.
pub(super) fn widths(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let Builtin::Bits(function) = site.builtin else {
        return None;
    };
    let x = site.operands[0];
    let shape = builder.shape(x);
    let has_any_width = matches!(
        function,
        Bits::CountLeadingZeros | Bits::CountTrailingZeros | Bits::MulHigh
    );
    if has_any_width || shape.scalar.width() == 32 {
        return None;
    }
    let result = match *site.operands {
        [_, offset, count] => extract(builder, x, offset, count),
        [_, new, offset, count] => insert(builder, x, new, offset, count),
        _ if shape.scalar.width() == 64 => by_halves(builder, function, x),
        _ => widened(builder, function, x),
    };
    Some(builder.convert(result, shape.scalar))
}

fn widened(builder: &mut Builder<'_>, function: Bits, x: ValueId) -> ValueId {
    let scalar = builder.shape(x).scalar;
    let word = if function == Bits::FirstLeadingBit && scalar.is_signed() {
        builder.convert(x, Scalar::I32)
    } else {
        let bits = builder.bits(x);
        builder.convert(bits, Scalar::U32)
    };
    let result = builder.builtin(function, &[word]);
    if function == Bits::ReverseBits {
        builder.apply_int(Binary::Shr, result, (32 - scalar.width()).into())
    } else {
        result
    }
}

fn by_halves(builder: &mut Builder<'_>, function: Bits, mut x: ValueId) -> ValueId {
    if function == Bits::FirstLeadingBit && builder.shape(x).scalar.is_signed() {
        let sign = builder.apply_int(Binary::Shr, x, 63);
        x = builder.apply(Binary::Xor, x, sign);
    }
    let upper = builder.apply_int(Binary::Shr, x, 32);
    let [low, high] = [x, upper].map(|half| {
        let word = builder.convert(half, Scalar::U32);
        builder.builtin(function, &[word])
    });
    match function {
        Bits::CountOneBits => builder.apply(Binary::Add, low, high),
        Bits::ReverseBits => {
            let [low, high] = [low, high].map(|half| builder.convert(half, Scalar::U64));
            let raised = builder.apply_int(Binary::Shl, low, 32);
            builder.apply(Binary::Or, raised, high)
        }
        // Setting bit 5 adds 32 to a position, and leaves "none" as it is: the greatest unsigned and least signed.
        Bits::FirstTrailingBit => {
            let high = builder.apply_int(Binary::Or, high, 32);
            let position = builder.apply(Math::Min, low, high);
            builder.convert(position, Scalar::I32)
        }
        _ => {
            let high = builder.apply_int(Binary::Or, high, 32);
            let [low, high] = [low, high].map(|position| builder.convert(position, Scalar::I32));
            builder.apply(Math::Max, low, high)
        }
    }
}

/// Shifts by a scalar `amount` of up to the whole width, in two steps that each stay below it.
fn shift(
    builder: &mut Builder<'_>,
    direction: Binary,
    mut value: ValueId,
    amount: ValueId,
) -> ValueId {
    let first = builder.apply_int(Binary::Shr, amount, 1);
    let second = builder.apply(Binary::Sub, amount, first);
    for step in [first, second] {
        let step = builder.broadcast(step, builder.shape(value).lanes);
        value = builder.apply(direction, value, step);
    }
    value
}

fn extract(builder: &mut Builder<'_>, x: ValueId, offset: ValueId, count: ValueId) -> ValueId {
    let [offset, count] = cut_off(builder, x, offset, count);
    let width = builder.constant(builder.shape(x).scalar.width());
    let outside = builder.apply(Binary::Sub, width, count);
    let above = builder.apply(Binary::Sub, outside, offset);
    let at_top = shift(builder, Binary::Shl, x, above);
    let field = shift(builder, Binary::Shr, at_top, outside);
    let is_empty = builder.apply_int(Compare::Eq, count, 0);
    let zero = builder.zero(builder.type_of(x));
    builder.select(is_empty, zero, field)
}

fn insert(
    builder: &mut Builder<'_>,
    x: ValueId,
    new: ValueId,
    offset: ValueId,
    count: ValueId,
) -> ValueId {
    let [offset, count] = cut_off(builder, x, offset, count);
    let ones = builder.splat_int(builder.shape(x), -1);
    let beyond = shift(builder, Binary::Shl, ones, count);
    let low_mask = builder.builtin(Unary::Complement, &[beyond]);
    let [mask, placed] = [low_mask, new].map(|value| shift(builder, Binary::Shl, value, offset));
    let differences = builder.apply(Binary::Xor, x, placed);
    let changes = builder.apply(Binary::And, differences, mask);
    builder.apply(Binary::Xor, x, changes)
}
