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
    let bytes: Vec<u8> = lanes
        .iter()
        .flat_map(|lane| {
            lane.bits()
                .to_le_bytes()
                .into_iter()
                .take(lane.scalar().size() as usize)
        })
        .collect();
    bytes
        .chunks(scalar.size() as usize)
        .map(|bytes| Number::from_bytes(scalar, bytes))
        .collect()
}

pub(super) fn apply(function: Pack, operands: &[Datum], to: Shape) -> Datum {
    use {Pack::*, Scalar::*};
    let lanes = operands[0].numbers();
    let pack = |convert: &dyn Fn(Number) -> Number| {
        bitcast(&lanes.iter().copied().map(convert).collect(), to)
    };
    let unpack = |from: Scalar, convert: &dyn Fn(Number) -> Number| {
        regroup(&lanes, from).into_iter().map(convert).collect()
    };
    let normalize = |scalar: Scalar| {
        let least = if scalar.is_signed() { -1.0 } else { 0.0 };
        let greatest = scalar.range().1 as f64;
        pack(&|x| {
            Number::from_float(
                scalar,
                (0.5 + greatest * x.as_float().max(least).min(1.0)).floor(),
            )
        })
    };
    let denormalize = |scalar: Scalar| {
        unpack(scalar, &|x| {
            Number::from_float(F32, (x.as_float() / scalar.range().1 as f64).max(-1.0))
        })
    };
    let clamp = |scalar: Scalar| {
        pack(&|x| Number::from_int(scalar, x.as_int().clamp(scalar.range().0, scalar.range().1)))
    };
    let widen = |scalar: Scalar| unpack(scalar, &|x| Number::from_int(to.scalar, x.as_int()));
    let dot = |scalar: Scalar| {
        let products = regroup(&lanes, scalar)
            .into_iter()
            .zip(regroup(&operands[1].numbers(), scalar))
            .map(|(a, b)| a.as_int() * b.as_int());
        Number::from_int(to.scalar, products.sum()).into()
    };
    match function {
        Pack4x8Snorm => normalize(I8),
        Pack4x8Unorm => normalize(U8),
        Pack2x16Snorm => normalize(I16),
        Pack2x16Unorm => normalize(U16),
        Pack2x16Float => pack(&|x| Number::from_float(F16, x.as_float())),
        Pack4xI8 | Pack4xU8 => pack(&|x| Number::from_bits(U8, x.bits())),
        Pack4xI8Clamp => clamp(I8),
        Pack4xU8Clamp => clamp(U8),
        Unpack4x8Snorm => denormalize(I8),
        Unpack4x8Unorm => denormalize(U8),
        Unpack2x16Snorm => denormalize(I16),
        Unpack2x16Unorm => denormalize(U16),
        Unpack2x16Float => unpack(F16, &|x| Number::from_float(F32, x.as_float())),
        Unpack4xI8 => widen(I8),
        Unpack4xU8 => widen(U8),
        Pack2x16 | Pack2x32 | Pack2x32Double | Unpack2x16 | Unpack2x32 | Unpack2x32Double => {
            bitcast(&operands[0], to)
        }
        Dot4I8Packed => dot(I8),
        Dot4U8Packed => dot(U8),
    }
}
