//! How far a target's result may be from the interpreter's. The bounds are WGSL's.

use super::estimate::{Estimate, least_normal};
use super::signatures::Computation;
use koine_core::Number;
use koine_core::builtins::{Binary, Builtin, Geometry, Math, Pack};
use koine_core::types::Scalar;

/// Whether `found` will do for `expected` as lane `lane` of a result, or nothing if any value would.
pub(super) fn judge(
    op: Computation,
    operands: &[Vec<Number>],
    lane: usize,
    expected: Number,
    found: Number,
) -> Option<bool> {
    let inputs: Vec<_> = operands
        .iter()
        .map(|numbers| numbers[lane % numbers.len()])
        .collect();
    let is_finite = |number: &Number| number.as_float().is_finite();
    let has_nan = || {
        operands
            .iter()
            .flatten()
            .any(|number| number.as_float().is_nan())
    };
    let builtin = match op {
        // A target need not keep the bits of a NaN.
        Computation::Bitcast => return (!has_nan()).then(|| is_within(expected, found, 0)),
        Computation::Convert => return Some(is_within(expected, found, 1)),
        Computation::Builtin(builtin) => builtin,
    };
    match builtin {
        Builtin::Pack(Pack::Pack2x16Float) => {
            let halves = |word: Number| {
                [0, 16].map(|shift| Number::from_bits(Scalar::F16, word.bits() >> shift))
            };
            let is_in_range = halves(expected).iter().all(is_finite);
            is_in_range.then(|| {
                halves(expected)
                    .into_iter()
                    .zip(halves(found))
                    .all(|(a, b)| is_within(a, b, 1))
            })
        }
        Builtin::Pack(Pack::Pack2x16 | Pack::Unpack2x32Double) if has_nan() => None,
        Builtin::Pack(
            Pack::Unpack4x8Snorm
            | Pack::Unpack4x8Unorm
            | Pack::Unpack2x16Snorm
            | Pack::Unpack2x16Unorm,
        ) => Some(is_within(expected, found, 3)),
        Builtin::Pack(Pack::Unpack2x16Float)
            if expected.as_float().abs() < least_normal(Scalar::F16) =>
        {
            Some(found.as_float() == 0.0 || found == expected)
        }
        Builtin::Math(Math::Frexp | Math::Modf | Math::Fract | Math::Sign)
            if !is_finite(&inputs[0]) =>
        {
            None
        }
        Builtin::Math(Math::QuantizeToF16) => {
            let [expected, half] =
                [expected, found].map(|number| Number::from_float(Scalar::F16, number.as_float()));
            is_finite(&expected)
                .then(|| half.as_float() == found.as_float() && is_within(expected, half, 1))
        }
        Builtin::Math(Math::Ldexp) => {
            let bias = 1.0 - least_normal(expected.scalar()).log2();
            let is_promised =
                is_finite(&expected) && (1.0 - bias..=bias).contains(&inputs[1].as_float());
            is_promised.then(|| is_within(expected, found, 1))
        }
        _ if !expected.scalar().is_float() => Some(found == expected),
        Builtin::Binary(Binary::Add | Binary::Sub | Binary::Mul) | Builtin::Math(Math::Fract) => {
            Some(is_within(expected, found, 1))
        }
        _ => match bound(builtin, &inputs, expected) {
            Some(estimate) => {
                // The interpreter rounds too.
                let error = estimate.ulps(0.5).error;
                let is_promised =
                    error.is_finite() && is_finite(&expected) && inputs.iter().all(is_finite);
                is_promised.then(|| (found.as_float() - expected.as_float()).abs() <= error)
            }
            None => Some(is_within(expected, found, 0)),
        },
    }
}

/// Whether two floats are at most `steps` apart, or two integers equal. A denormal may have become zero.
fn is_within(expected: Number, found: Number, steps: u64) -> bool {
    let scalar = expected.scalar();
    let wanted = expected.as_float();
    let got = found.as_float();
    match scalar.is_float() {
        false => found == expected,
        true if wanted.is_nan() || got.is_nan() => wanted.is_nan() && got.is_nan(),
        true => {
            got == 0.0 && wanted.abs() < least_normal(scalar)
                || expected.bits().abs_diff(found.bits()) <= steps
        }
    }
}

/// The accuracy of a builtin that need not be exact.
fn bound(builtin: Builtin, inputs: &[Number], expected: Number) -> Option<Estimate> {
    let input = |index: usize| {
        Estimate::exact(
            expected.scalar(),
            inputs.get(index).map_or(0.0, |input| input.as_float()),
        )
    };
    let x = input(0);
    let y = input(1);
    let z = input(2);
    Some(match builtin {
        Builtin::Binary(Binary::Div) => x / y,
        Builtin::Binary(Binary::Rem) => x - y * (x / y).map(f64::trunc),
        Builtin::Math(function) => math_bound(function, x, y, z)?,
        Builtin::Geometry(function) => {
            use Geometry::*;
            // The operands make every sum of products exact, which leaves a root, a division and a few roundings.
            let result = x.constant(expected.as_float());
            match function {
                Length | Distance | Normalize | Inverse => result.ulps(7.0),
                Refract => result.off_by(x.constant(128.0).ulps(7.0).error),
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn math_bound(function: Math, x: Estimate, y: Estimate, z: Estimate) -> Option<Estimate> {
    let [half, one, two, three] = [0.5, 1.0, 2.0, 3.0].map(|value| x.constant(value));
    let rising = x.exponential(f64::exp);
    let falling = x.constant(-x.value).exponential(f64::exp);
    let sinh = (rising - falling) * half;
    let cosh = (rising + falling) * half;
    let other_side = (one - x * x).sqrt();
    Some(match function {
        Math::Fma => x * y + z,
        Math::Reciprocal => one / x,
        Math::Sqrt => x.sqrt(),
        Math::InverseSqrt => x.inverse_sqrt(),
        Math::Mix => (x * (one - z) + y * z).off_by((x + z * (y - x)).error),
        Math::Smoothstep => {
            let t = ((z - x) / (y - x))
                .map(|t| t.clamp(0.0, 1.0))
                .only_if(((z - x) / (y - x)).error.is_finite());
            t * t * (three - two * t)
        }
        Math::Exp => rising,
        Math::Exp2 => x.exponential(f64::exp2),
        Math::Log => x.logarithm(f64::ln),
        Math::Log2 => x.logarithm(f64::log2),
        Math::Pow => (y * x.logarithm(f64::log2)).exponential(f64::exp2),
        Math::Degrees => x * x.constant(1_f64.to_degrees()).ulps(1.0),
        Math::Radians => x * x.constant(1_f64.to_radians()).ulps(1.0),
        Math::Sin => x.wave(f64::sin),
        Math::Cos => x.wave(f64::cos),
        Math::Tan => x.wave(f64::sin) / x.wave(f64::cos),
        Math::Asin => at_least(x.atan2(other_side), x.by_type(6.81e-5, 3.91e-3)),
        Math::Acos => at_least(other_side.atan2(x), x.by_type(6.77e-5, 3.91e-3)),
        Math::Atan => x.map(f64::atan).ulps(x.by_type(4096.0, 5.0)),
        Math::Atan2 => x.atan2(y),
        Math::Sinh => sinh,
        Math::Cosh => cosh,
        Math::Tanh => at_least(sinh / cosh, 1e-5),
        Math::Asinh => (x + (x * x + one).sqrt()).logarithm(f64::ln),
        Math::Acosh => (x + (x * x - one).sqrt()).logarithm(f64::ln),
        Math::Atanh => ((one + x) / (one - x)).logarithm(f64::ln) * half,
        _ => return None,
    })
}

fn at_least(estimate: Estimate, error: f64) -> Estimate {
    estimate.off_by((error - estimate.error).max(0.0))
}
