//! Conversions between kinds of number, in the form that [`Elementwise::Any`](super::Elementwise::Any) takes.

use super::{Float, Int, Scalar, ScalarType};
use crate::arith::Rounding;

/// An integer at another width, or as a float, read with its sign.
pub(crate) fn from_signed(operands: &[Scalar], result: ScalarType) -> Option<Scalar> {
    let [Scalar::Int(int)] = *operands else {
        return None;
    };
    from_integer(int.signed().into(), result)
}

/// The same, read without a sign.
pub(crate) fn from_unsigned(operands: &[Scalar], result: ScalarType) -> Option<Scalar> {
    let [Scalar::Int(int)] = *operands else {
        return None;
    };
    from_integer(int.unsigned().into(), result)
}

fn from_integer(value: i128, result: ScalarType) -> Option<Scalar> {
    match result {
        ScalarType::Int(width) => Some(Scalar::Int(Int::new(value as i64, width))),
        ScalarType::Float(kind) => Some(Float::nearest_to_integer(value, kind)),
        ScalarType::Complex(_) => None,
    }
}

/// A float as a signed integer, rounded toward zero. It is poison if that does not fit.
pub(crate) fn to_signed(operands: &[Scalar], result: ScalarType) -> Option<Scalar> {
    let half = 1 << (result.width() - 1);
    to_integer(operands, result, -half..half)
}

/// The same, as an unsigned integer.
pub(crate) fn to_unsigned(operands: &[Scalar], result: ScalarType) -> Option<Scalar> {
    to_integer(operands, result, 0..1 << result.width())
}

fn to_integer(
    operands: &[Scalar],
    result: ScalarType,
    range: std::ops::Range<i128>,
) -> Option<Scalar> {
    let [Scalar::Float(float)] = *operands else {
        return None;
    };
    let whole = float.value() as i128;
    if float.value().is_nan() || !range.contains(&whole) {
        return Some(Scalar::Poison);
    }
    from_integer(whole, result)
}

/// A float in another format.
pub(crate) fn resize(
    operands: &[Scalar],
    result: ScalarType,
    rounding: Rounding,
) -> Option<Scalar> {
    let [Scalar::Float(float)] = *operands else {
        return None;
    };
    round(float.value(), result, rounding)
}

/// A float in another format, times the power of two in its scale, or divided by it for a `sign` of -1.
pub(crate) fn rescale(operands: &[Scalar], result: ScalarType, sign: i32) -> Option<Scalar> {
    let [Scalar::Float(float), Scalar::Float(scale)] = *operands else {
        return None;
    };
    let scaled = match scale.value() {
        scale if !scale.is_finite() => f64::NAN,
        scale => libm::scalbn(float.value(), sign * libm::ilogb(scale).max(-127)),
    };
    round(scaled, result, Rounding::NearestEven)
}

fn round(exact: f64, result: ScalarType, rounding: Rounding) -> Option<Scalar> {
    let ScalarType::Float(kind) = result else {
        return None;
    };
    let Scalar::Float(nearest) = Float::nearest(exact, kind) else {
        return Some(Scalar::Poison);
    };
    if rounding == Rounding::NearestEven || nearest.value() == exact || nearest.value().is_nan() {
        return Some(Scalar::Float(nearest));
    }
    // Floats of one sign are in the order of their bits.
    let is_beyond = nearest.value().abs() > exact.abs();
    let inner = Float::from_bits(nearest.bits() - u64::from(is_beyond), kind);
    let outer = Float::from_bits(inner.bits() + 1, kind);
    let goes_out = match rounding {
        Rounding::Down => exact < 0.0,
        Rounding::Up => exact > 0.0,
        Rounding::TowardZero => false,
        Rounding::NearestEven | Rounding::NearestAway => {
            is_beyond || exact == inner.value().midpoint(outer.value())
        }
    };
    Some(Scalar::Float(if goes_out { outer } else { inner }))
}

/// The same bits as another type.
pub(crate) fn reinterpret(operands: &[Scalar], result: ScalarType) -> Option<Scalar> {
    Some(result.with_bits(operands.first()?.all_bits()?))
}
