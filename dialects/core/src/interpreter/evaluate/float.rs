//! Arithmetic on one lane of floats, and conversions.
//!
//! The ops that take a rounding mode run in software, so they are exact in every mode. The others
//! are worked out in `f64` and rounded once.

use super::Weakness;
use crate::Number;
use crate::attributes::{FloatControls, Rounding};
use crate::builtins::{Binary, Math};
use crate::types::Scalar;
use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

/// An op that is rounded once.
#[derive(Clone, Copy)]
enum Exact {
    Add(Number, Number),
    Mul(Number, Number),
    Div(Number, Number),
    Fma(Number, Number, Number),
    Convert(Number),
}

fn exact(op: Exact, scalar: Scalar, controls: FloatControls) -> Number {
    let bits = match scalar {
        Scalar::F16 => exact_in::<Half>(op, controls),
        Scalar::F32 => exact_in::<Single>(op, controls),
        _ => exact_in::<Double>(op, controls),
    };
    flushed(Number::from_bits(scalar, bits as u64), controls)
}

fn exact_in<F: Float>(op: Exact, controls: FloatControls) -> u128
where
    Double: FloatConvert<F>,
{
    let round = match controls.rounding {
        None | Some(Rounding::NearestEven) => Round::NearestTiesToEven,
        Some(Rounding::TowardZero) => Round::TowardZero,
        Some(Rounding::TowardPositive) => Round::TowardPositive,
        Some(Rounding::TowardNegative) => Round::TowardNegative,
    };
    let soft = |x: Number| F::from_bits(flushed(x, controls).bits().into());
    let result = match op {
        Exact::Add(a, b) => soft(a).add_r(soft(b), round),
        Exact::Mul(a, b) => soft(a).mul_r(soft(b), round),
        Exact::Div(a, b) => soft(a).div_r(soft(b), round),
        Exact::Fma(a, b, c) => soft(a).mul_add_r(soft(b), soft(c), round),
        Exact::Convert(x) if x.scalar().is_float() => {
            double(flushed(x, controls)).convert_r(round, &mut false)
        }
        Exact::Convert(x) => F::from_i128_r(x.as_int(), round),
    };
    result.value.to_bits()
}

fn double(x: Number) -> Double {
    Double::from_bits(x.as_float().to_bits().into())
}

fn from_double(scalar: Scalar, x: Double) -> Number {
    Number::from_float(scalar, f64::from_bits(x.to_bits() as u64))
}

fn sign_bit(x: Number) -> u64 {
    1 << (x.scalar().width() - 1)
}

fn flushed(x: Number, controls: FloatControls) -> Number {
    let least_normal = match x.scalar() {
        Scalar::F16 => 1 << 10,
        Scalar::F32 => 1 << 23,
        _ => 1 << 52,
    };
    let is_flushed = controls.flush_denormals && x.bits() & !sign_bit(x) < least_normal;
    if is_flushed {
        Number::from_bits(x.scalar(), x.bits() & sign_bit(x))
    } else {
        x
    }
}

pub(super) fn negate(x: Number) -> Number {
    Number::from_bits(x.scalar(), x.bits() ^ sign_bit(x))
}

pub(super) fn binary(
    operator: Binary,
    a: Number,
    b: Number,
    controls: FloatControls,
) -> Option<Number> {
    let op = match operator {
        Binary::Add => Exact::Add(a, b),
        Binary::Sub => Exact::Add(a, negate(b)),
        Binary::Mul => Exact::Mul(a, b),
        Binary::Div => Exact::Div(a, b),
        Binary::Rem => return Some(Number::from_float(a.scalar(), a.as_float() % b.as_float())),
        _ => unreachable!("no other operator has an overload for floats"),
    };
    Some(exact(op, a.scalar(), controls))
}

pub(super) fn convert(
    x: Number,
    to: Scalar,
    controls: FloatControls,
    weakness: Weakness,
) -> Option<Number> {
    if to.is_float() {
        return Some(exact(Exact::Convert(x), to, controls));
    }
    if to.is_bool() {
        return Some(x.as_bool().into());
    }
    if !x.scalar().is_float() {
        return Some(Number::from_int(to, x.as_int()));
    }
    let (least, greatest) = Number::conversion_limits(x.scalar(), to);
    // A NaN is 0 as an integer, so it passes through the clamp as that.
    let clamped = x.as_int().clamp(least.as_int(), greatest.as_int());
    let is_defined = clamped == x.as_int() && !x.as_float().is_nan();
    if !is_defined && weakness.contains(Weakness::CONVERSIONS) {
        return None;
    }
    Some(Number::from_int(to, clamped))
}

const LEAST_NORMAL_F16: f64 = 1.0 / 16384.0;

/// The two results of `modf` or `frexp`.
pub(super) fn split(function: Math, x: Number) -> [Number; 2] {
    let scalar = x.scalar();
    let value = x.as_float();
    if function == Math::Modf {
        let (fraction, whole) = libm::modf(value);
        return [
            Number::from_float(scalar, fraction),
            Number::from_float(scalar, whole),
        ];
    }
    let mut exponent = 0;
    let fraction = if value.is_finite() {
        from_double(scalar, double(x).frexp(&mut exponent))
    } else {
        x
    };
    [fraction, Number::from_int(Scalar::I32, exponent.into())]
}

pub(super) fn math(
    function: Math,
    lane: &[Number],
    controls: FloatControls,
    weakness: Weakness,
) -> Option<Number> {
    let scalar = lane[0].scalar();
    let [x, y, z] =
        [0, 1, 2].map(|index| lane.get(index).map_or(0.0, |operand| operand.as_float()));
    let value = match function {
        Math::Min | Math::Max | Math::Clamp | Math::Saturate
            if weakness.contains(Weakness::NAN_BOUNDS) && [x, y, z].iter().any(|x| x.is_nan()) =>
        {
            return None;
        }
        Math::Clamp if weakness.contains(Weakness::CLAMPS) && y > z => return None,
        Math::Abs => {
            let magnitude = lane[0].bits() & !sign_bit(lane[0]);
            return Some(Number::from_bits(scalar, magnitude));
        }
        Math::Fma => {
            let fused = Exact::Fma(lane[0], lane[1], lane[2]);
            return Some(exact(fused, scalar, controls));
        }
        Math::Reciprocal => {
            let division = Exact::Div(Number::from_int(scalar, 1), lane[0]);
            return Some(exact(division, scalar, controls));
        }
        Math::Ldexp => {
            // Beyond these exponents every result is already zero or infinite.
            let exponent = lane[1].as_int().clamp(-4096, 4096);
            return Some(from_double(scalar, double(lane[0]).scalbn(exponent as _)));
        }
        Math::IsNan => return Some(x.is_nan().into()),
        Math::IsInf => return Some(x.is_infinite().into()),
        Math::Sign => f64::from(x > 0.0) - f64::from(x < 0.0),
        Math::Min => x.min(y),
        Math::Max => x.max(y),
        Math::Clamp => x.max(y).min(z),
        Math::Saturate => saturate(x),
        Math::Floor => x.floor(),
        Math::Ceil => x.ceil(),
        Math::Trunc => x.trunc(),
        Math::Round => x.round_ties_even(),
        Math::Fract => x - x.floor(),
        Math::Sqrt => x.sqrt(),
        Math::InverseSqrt => x.sqrt().recip(),
        Math::Mix => x * (1.0 - z) + y * z,
        Math::Step => f64::from(x <= y),
        Math::Smoothstep => {
            let t = saturate((z - x) / (y - x));
            t * t * (3.0 - 2.0 * t)
        }
        Math::QuantizeToF16 if x.abs() < LEAST_NORMAL_F16 => 0.0_f64.copysign(x),
        Math::QuantizeToF16 => Number::from_float(Scalar::F16, x).as_float(),
        // The platform's own functions would fold to other constants on other machines.
        Math::Exp => libm::exp(x),
        Math::Exp2 => libm::exp2(x),
        Math::Log => libm::log(x),
        Math::Log2 => libm::log2(x),
        Math::Pow => libm::pow(x, y),
        Math::Degrees => x.to_degrees(),
        Math::Radians => x.to_radians(),
        Math::Sin => libm::sin(x),
        Math::Cos => libm::cos(x),
        Math::Tan => libm::tan(x),
        Math::Asin => libm::asin(x),
        Math::Acos => libm::acos(x),
        Math::Atan => libm::atan(x),
        Math::Atan2 => libm::atan2(x, y),
        Math::Sinh => libm::sinh(x),
        Math::Cosh => libm::cosh(x),
        Math::Tanh => libm::tanh(x),
        Math::Asinh => libm::asinh(x),
        Math::Acosh => libm::acosh(x),
        Math::Atanh => libm::atanh(x),
        Math::Select | Math::Modf | Math::Frexp => {
            unreachable!("these do not give one number for each lane")
        }
    };
    Some(Number::from_float(scalar, value))
}

fn saturate(x: f64) -> f64 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}
