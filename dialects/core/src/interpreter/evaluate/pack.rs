//! Bitcasts, and packing, which is a conversion of each lane beside a bitcast.

use super::Datum;
use crate::Number;
use crate::builtins::Pack;
use crate::types::{Scalar, Shape};

pub(super) fn bitcast(value: &Datum, to: Shape) -> Datum {
    let mut lanes = regroup(&value.numbers(), to.scalar);
    if to.lanes == 1 {
        lanes.remove(0).into()
    } else {
        lanes.into_iter().collect()
    }
}

/// The same bits, as numbers of another type.
fn regroup(lanes: &[Number], scalar: Scalar) -> Vec<Number> {
    let mut bytes = Vec::new();
    for lane in lanes {
        let size = lane.scalar().size() as usize;
        bytes.extend_from_slice(&lane.bits().to_le_bytes()[..size]);
    }
    bytes
        .chunks(scalar.size() as usize)
        .map(|bytes| Number::from_bytes(scalar, bytes))
        .collect()
}

pub(super) fn apply(function: Pack, operands: &[Datum], to: Shape) -> Datum {
    use Scalar::{F16, F32, I8, I16, U8, U16};
    let lanes = operands[0].numbers();
    match function {
        Pack::Pack4x8Snorm => pack(&lanes, to, |x| normalized(x, I8)),
        Pack::Pack4x8Unorm => pack(&lanes, to, |x| normalized(x, U8)),
        Pack::Pack2x16Snorm => pack(&lanes, to, |x| normalized(x, I16)),
        Pack::Pack2x16Unorm => pack(&lanes, to, |x| normalized(x, U16)),
        Pack::Pack2x16Float => pack(&lanes, to, |x| Number::from_float(F16, x.as_float())),
        Pack::Pack4xI8 | Pack::Pack4xU8 => pack(&lanes, to, |x| Number::from_bits(U8, x.bits())),
        Pack::Pack4xI8Clamp => pack(&lanes, to, |x| clamped(x, I8)),
        Pack::Pack4xU8Clamp => pack(&lanes, to, |x| clamped(x, U8)),
        Pack::Unpack4x8Snorm => unpack(&lanes, I8, denormalized),
        Pack::Unpack4x8Unorm => unpack(&lanes, U8, denormalized),
        Pack::Unpack2x16Snorm => unpack(&lanes, I16, denormalized),
        Pack::Unpack2x16Unorm => unpack(&lanes, U16, denormalized),
        Pack::Unpack2x16Float => unpack(&lanes, F16, |x| Number::from_float(F32, x.as_float())),
        Pack::Unpack4xI8 => unpack(&lanes, I8, |x| Number::from_int(to.scalar, x.as_int())),
        Pack::Unpack4xU8 => unpack(&lanes, U8, |x| Number::from_int(to.scalar, x.as_int())),
        Pack::Pack2x16
        | Pack::Pack2x32
        | Pack::Pack2x32Double
        | Pack::Unpack2x16
        | Pack::Unpack2x32
        | Pack::Unpack2x32Double => bitcast(&operands[0], to),
        Pack::Dot4I8Packed => dot(&lanes, &operands[1].numbers(), I8, to.scalar),
        Pack::Dot4U8Packed => dot(&lanes, &operands[1].numbers(), U8, to.scalar),
    }
}

fn pack(lanes: &[Number], to: Shape, narrow: impl Fn(Number) -> Number) -> Datum {
    bitcast(&lanes.iter().copied().map(narrow).collect(), to)
}

fn unpack(word: &[Number], part: Scalar, widen: impl Fn(Number) -> Number) -> Datum {
    regroup(word, part).into_iter().map(widen).collect()
}

/// The integer that stands for `x` when the greatest `scalar` stands for 1.
fn normalized(x: Number, scalar: Scalar) -> Number {
    let least = if scalar.is_signed() { -1.0 } else { 0.0 };
    let greatest = scalar.range().1 as f64;
    let inside = x.as_float().max(least).min(1.0);
    Number::from_float(scalar, (0.5 + greatest * inside).floor())
}

fn denormalized(x: Number) -> Number {
    let greatest = x.scalar().range().1 as f64;
    Number::from_float(Scalar::F32, (x.as_float() / greatest).max(-1.0))
}

fn clamped(x: Number, scalar: Scalar) -> Number {
    let (least, greatest) = scalar.range();
    Number::from_int(scalar, x.as_int().clamp(least, greatest))
}

fn dot(left: &[Number], right: &[Number], byte: Scalar, result: Scalar) -> Datum {
    let mut sum = 0;
    for (a, b) in regroup(left, byte).into_iter().zip(regroup(right, byte)) {
        sum += a.as_int() * b.as_int();
    }
    Number::from_int(result, sum).into()
}
