//! The ops on floats.

use super::Rule::{self, Computed, Custom};
use super::{Table, result_shape};
use crate::{VERIFIED, refusal};
use koine_core::Build;
use koine_core::attributes::FloatControls;
use koine_core::builtins::{Binary, Builtin, Compare, Math, Unary};
use koine_core::types::{Scalar, Shape};
use koine_ir::transform::Converter;
use koine_ir::{Builder, Diagnostic, Op, OpId, ValueId};
use koine_standard::arith::{self, FastMath, FloatPredicate, Rounding};
use koine_standard::math;
use std::f64::consts::LOG10_2;

const fn operator(operator: Binary) -> Rule {
    Rule::Builtin(Builtin::Binary(operator))
}

const fn function(function: Math) -> Rule {
    Rule::Builtin(Builtin::Math(function))
}

pub(super) const RULES: Table = &[
    (arith::AddF::DEF, operator(Binary::Add)),
    (arith::SubF::DEF, operator(Binary::Sub)),
    (arith::MulF::DEF, operator(Binary::Mul)),
    (arith::DivF::DEF, operator(Binary::Div)),
    (arith::RemF::DEF, operator(Binary::Rem)),
    (arith::NegF::DEF, Rule::Builtin(Builtin::Unary(Unary::Neg))),
    (arith::MaxNumF::DEF, function(Math::Max)),
    (arith::MinNumF::DEF, function(Math::Min)),
    (
        arith::MaximumF::DEF,
        Computed(|builder, operands, _| extreme(builder, Math::Max, Binary::And, operands)),
    ),
    (
        arith::MinimumF::DEF,
        Computed(|builder, operands, _| extreme(builder, Math::Min, Binary::Or, operands)),
    ),
    (arith::CmpF::DEF, Custom(compare)),
    (
        arith::ExtF::DEF,
        Computed(|builder, operands, shape| builder.convert(operands[0], shape.scalar)),
    ),
    (arith::TruncF::DEF, Custom(truncate)),
    (math::AbsF::DEF, function(Math::Abs)),
    (math::Ceil::DEF, function(Math::Ceil)),
    (math::Floor::DEF, function(Math::Floor)),
    (math::Trunc::DEF, function(Math::Trunc)),
    (math::RoundEven::DEF, function(Math::Round)),
    (math::Round::DEF, Computed(round_away)),
    (math::Sqrt::DEF, function(Math::Sqrt)),
    (math::Rsqrt::DEF, function(Math::InverseSqrt)),
    (math::Fma::DEF, function(Math::Fma)),
    (math::ClampF::DEF, Computed(clamp)),
    (math::CopySign::DEF, Computed(copy_sign)),
    (math::IsNaN::DEF, function(Math::IsNan)),
    (math::IsInf::DEF, function(Math::IsInf)),
    (
        math::IsFinite::DEF,
        Computed(|builder, operands, _| is_finite(builder, operands[0])),
    ),
    (math::IsNormal::DEF, Computed(is_normal)),
];

/// The functions that a GPU lacks for `f64`.
pub(super) const NARROW_RULES: Table = &[
    (math::Exp::DEF, function(Math::Exp)),
    (math::Exp2::DEF, function(Math::Exp2)),
    (math::Log::DEF, function(Math::Log)),
    (math::Log2::DEF, function(Math::Log2)),
    (math::Sin::DEF, function(Math::Sin)),
    (math::Cos::DEF, function(Math::Cos)),
    (math::Tan::DEF, function(Math::Tan)),
    (math::Asin::DEF, function(Math::Asin)),
    (math::Acos::DEF, function(Math::Acos)),
    (math::Atan::DEF, function(Math::Atan)),
    (math::Atan2::DEF, function(Math::Atan2)),
    (math::Sinh::DEF, function(Math::Sinh)),
    (math::Cosh::DEF, function(Math::Cosh)),
    (math::Tanh::DEF, function(Math::Tanh)),
    (math::Asinh::DEF, function(Math::Asinh)),
    (math::Acosh::DEF, function(Math::Acosh)),
    (math::Atanh::DEF, function(Math::Atanh)),
    (math::PowF::DEF, Computed(power)),
    (math::FPowI::DEF, Computed(whole_power)),
    (
        math::Log10::DEF,
        Computed(|builder, operands, _| {
            let binary = builder.builtin(Math::Log2, operands);
            with_number(builder, Binary::Mul, binary, LOG10_2)
        }),
    ),
    (
        math::Log1p::DEF,
        Computed(|builder, operands, _| {
            let sum = with_number(builder, Binary::Add, operands[0], 1.0);
            let usual = builder.builtin(Math::Log, &[sum]);
            by_series_near_zero(builder, operands[0], &LOG1P_SERIES, usual)
        }),
    ),
    (
        math::ExpM1::DEF,
        Computed(|builder, operands, _| {
            let power = builder.builtin(Math::Exp, operands);
            let usual = with_number(builder, Binary::Sub, power, 1.0);
            by_series_near_zero(builder, operands[0], &EXPM1_SERIES, usual)
        }),
    ),
    (
        math::SinCos::DEF,
        Custom(|converter, op| {
            let operands = converter.new_operands(op);
            Ok([Math::Sin, Math::Cos]
                .map(|function| converter.builtin(function, &operands))
                .into())
        }),
    ),
];

fn with_number(
    builder: &mut Builder<'_>,
    builtin: impl Into<Builtin>,
    left: ValueId,
    right: f64,
) -> ValueId {
    let right = builder.splat_float(builder.shape(left), right);
    builder.apply(builtin, left, right)
}

/// What the powers of a number are divided by, from the first power on.
const LOG1P_SERIES: [f64; 8] = [1.0, -2.0, 3.0, -4.0, 5.0, -6.0, 7.0, -8.0];
const EXPM1_SERIES: [f64; 6] = [1.0, 2.0, 6.0, 24.0, 120.0, 720.0];

/// Below this, those series are as exact as an `f32`.
const SERIES_REACH: f64 = 0.125;

/// `usual`, but the sum of a series for a small `number`, whose digits would be lost beside 1.
fn by_series_near_zero(
    builder: &mut Builder<'_>,
    number: ValueId,
    divisors: &[f64],
    usual: ValueId,
) -> ValueId {
    let mut sum = builder.splat_float(builder.shape(number), 0.0);
    for divisor in divisors.iter().rev() {
        let factor = with_number(builder, Binary::Add, sum, divisor.recip());
        sum = builder.apply(Binary::Mul, factor, number);
    }
    let magnitude = builder.builtin(Math::Abs, &[number]);
    let is_small = with_number(builder, Compare::Lt, magnitude, SERIES_REACH);
    builder.select(is_small, sum, usual)
}

fn either_is_nan(builder: &mut Builder<'_>, operands: &[ValueId]) -> ValueId {
    let [left, right] = [0, 1].map(|side| builder.builtin(Math::IsNan, &[operands[side]]));
    builder.apply(Binary::Or, left, right)
}

/// What `pick` picks, but a NaN wins, and `of_signs` decides between the two zeros.
fn extreme(
    builder: &mut Builder<'_>,
    pick: Math,
    of_signs: Binary,
    operands: &[ValueId],
) -> ValueId {
    let [left, right] = [0, 1].map(|side| builder.bits(operands[side]));
    let joined = builder.apply(of_signs, left, right);
    let of_equals = builder.bitcast(joined, builder.shape(operands[0]));
    let of_others = builder.builtin(pick, operands);
    let are_equal = builder.builtin(Compare::Eq, operands);
    let mut picked = builder.select(are_equal, of_equals, of_others);
    for &operand in operands {
        let is_nan = builder.builtin(Math::IsNan, &[operand]);
        picked = builder.select(is_nan, operand, picked);
    }
    picked
}

/// A GPU's own gives any number for a NaN.
fn clamp(builder: &mut Builder<'_>, operands: &[ValueId], _: Shape) -> ValueId {
    let lowered = extreme(builder, Math::Min, Binary::Or, &[operands[0], operands[2]]);
    extreme(builder, Math::Max, Binary::And, &[lowered, operands[1]])
}

fn compare(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    use FloatPredicate as Predicate;
    let operands = converter.new_operands(op);
    let shape = result_shape(converter.op(op));
    let predicate = arith::CmpF::PREDICATE_KEY
        .read(converter.op(op))
        .expect(VERIFIED);
    // Each predicate that holds for a NaN is the opposite of one that does not.
    let ordered = match predicate {
        Predicate::False | Predicate::True => converter.splat_int(shape, 0),
        Predicate::Oeq | Predicate::Une => converter.builtin(Compare::Eq, &operands),
        Predicate::Ogt | Predicate::Ule => converter.builtin(Compare::Gt, &operands),
        Predicate::Oge | Predicate::Ult => converter.builtin(Compare::Ge, &operands),
        Predicate::Olt | Predicate::Uge => converter.builtin(Compare::Lt, &operands),
        Predicate::Ole | Predicate::Ugt => converter.builtin(Compare::Le, &operands),
        Predicate::One | Predicate::Ueq => {
            let [below, above] =
                [Compare::Lt, Compare::Gt].map(|test| converter.builtin(test, &operands));
            converter.apply(Binary::Or, below, above)
        }
        Predicate::Ord | Predicate::Uno => {
            let has_nan = either_is_nan(converter, &operands);
            converter.builtin(Unary::Not, &[has_nan])
        }
    };
    let holds_for_nan = predicate.test()(f64::NAN, f64::NAN);
    Ok(vec![if holds_for_nan {
        converter.builtin(Unary::Not, &[ordered])
    } else {
        ordered
    }])
}

fn truncate(converter: &mut Converter<'_, '_>, id: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let op = converter.op(id);
    let rounding = match arith::TruncF::ROUNDING_KEY.get(op) {
        None => None,
        Some(Rounding::NearestEven) => Some(koine_core::attributes::Rounding::NearestEven),
        Some(Rounding::TowardZero) => Some(koine_core::attributes::Rounding::TowardZero),
        Some(_) => {
            return Err(refusal(
                op,
                "round to the nearest even number, or toward zero",
            ));
        }
    };
    let value = converter.new_operands(id)[0];
    let ty = converter.new_result_types(id)[0];
    Ok(vec![koine_core::ops::Convert::build(
        converter, value, ty, rounding, false,
    )])
}

fn copy_sign(builder: &mut Builder<'_>, operands: &[ValueId], shape: Shape) -> ValueId {
    let sign_bit = 1 << (shape.scalar.width() - 1);
    let [magnitude, sign] = [0, 1].map(|side| builder.bits(operands[side]));
    let magnitude = builder.apply_int(Binary::And, magnitude, sign_bit - 1);
    let sign = builder.apply_int(Binary::And, sign, sign_bit);
    let bits = builder.apply(Binary::Or, magnitude, sign);
    builder.bitcast(bits, shape)
}

/// Adding a half first would round up the number just below that.
fn round_away(builder: &mut Builder<'_>, operands: &[ValueId], shape: Shape) -> ValueId {
    let magnitude = builder.builtin(Math::Abs, operands);
    let whole = builder.builtin(Math::Floor, &[magnitude]);
    let fraction = builder.apply(Binary::Sub, magnitude, whole);
    let rounds_up = with_number(builder, Compare::Ge, fraction, 0.5);
    let next = with_number(builder, Binary::Add, whole, 1.0);
    let rounded = builder.select(rounds_up, next, whole);
    copy_sign(builder, &[rounded, operands[0]], shape)
}

fn is_finite(builder: &mut Builder<'_>, value: ValueId) -> ValueId {
    let [is_nan, is_infinite] =
        [Math::IsNan, Math::IsInf].map(|test| builder.builtin(test, &[value]));
    let is_neither = builder.apply(Binary::Or, is_nan, is_infinite);
    builder.builtin(Unary::Not, &[is_neither])
}

fn is_normal(builder: &mut Builder<'_>, operands: &[ValueId], _: Shape) -> ValueId {
    let least = match builder.shape(operands[0]).scalar {
        Scalar::F16 => 2.0_f64.powi(-14),
        Scalar::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    let magnitude = builder.builtin(Math::Abs, operands);
    let is_large = with_number(builder, Compare::Ge, magnitude, least);
    let is_finite = is_finite(builder, operands[0]);
    builder.apply(Binary::And, is_large, is_finite)
}

/// A GPU's `pow` is defined only for a positive base.
fn power(builder: &mut Builder<'_>, operands: &[ValueId], shape: Shape) -> ValueId {
    let [base, exponent] = [operands[0], operands[1]];
    let magnitude = power_of_magnitude(builder, base, exponent, shape);
    let half = with_number(builder, Binary::Mul, exponent, 0.5);
    let [is_whole, is_even] = [exponent, half].map(|number| {
        let floor = builder.builtin(Math::Floor, &[number]);
        builder.apply(Compare::Eq, floor, number)
    });
    let of_odd = copy_sign(builder, &[magnitude, base], shape);
    let of_whole = builder.select(is_even, magnitude, of_odd);
    let is_negative = with_number(builder, Compare::Lt, base, 0.0);
    let is_finite = is_finite(builder, base);
    let has_no_root = builder.apply(Binary::And, is_negative, is_finite);
    let all_bits = builder.splat_int(shape.unsigned(), -1);
    let nan = builder.bitcast(all_bits, shape);
    let of_fraction = builder.select(has_no_root, nan, magnitude);
    builder.select(is_whole, of_whole, of_fraction)
}

/// A large exponent loses its last bit as a float, so the integer decides the sign.
fn whole_power(builder: &mut Builder<'_>, operands: &[ValueId], shape: Shape) -> ValueId {
    let base = operands[0];
    let whole = super::integers::as_number(builder, true, operands[1]);
    let exponent = builder.convert(whole, shape.scalar);
    let magnitude = power_of_magnitude(builder, base, exponent, shape);
    let last_bit = builder.apply_int(Binary::And, whole, 1);
    let is_odd = builder.apply_int(Compare::Ne, last_bit, 0);
    let of_odd = copy_sign(builder, &[magnitude, base], shape);
    builder.select(is_odd, of_odd, magnitude)
}

fn power_of_magnitude(
    builder: &mut Builder<'_>,
    base: ValueId,
    exponent: ValueId,
    shape: Shape,
) -> ValueId {
    let magnitude = builder.builtin(Math::Abs, &[base]);
    let usual = builder.apply(Math::Pow, magnitude, exponent);
    let [zero, one, infinity] =
        [0.0, 1.0, f64::INFINITY].map(|number| builder.splat_float(shape, number));
    let is_inverse = builder.apply(Compare::Lt, exponent, zero);
    let is_nan = builder.builtin(Math::IsNan, &[exponent]);
    let otherwise = builder.select(is_nan, exponent, zero);
    let of_zero = builder.select(is_inverse, infinity, otherwise);
    let is_of_zero = builder.apply(Compare::Eq, magnitude, zero);
    let result = builder.select(is_of_zero, of_zero, usual);
    let is_zeroth = builder.apply(Compare::Eq, exponent, zero);
    let is_of_one = builder.apply(Compare::Eq, magnitude, one);
    let is_one = builder.apply(Binary::Or, is_zeroth, is_of_one);
    builder.select(is_one, one, result)
}

/// Keeps a target from fusing or reordering the ops that stand for `op`, which follow `before`, unless its flags allow that.
pub(super) fn keep_roundings(builder: &mut Builder<'_>, op: OpId, before: Option<OpId>) {
    let flags = arith::AddF::FASTMATH_KEY.read(builder.op(op));
    if flags.is_some_and(|flags| flags.contains(FastMath::CONTRACT)) {
        return;
    }
    let context = builder.context();
    let mut next = builder.op(op).previous().map(Op::id);
    while let Some(id) = next.filter(|_| next != before) {
        let built = builder.op(id);
        next = built.previous().map(Op::id);
        let gives_floats = built
            .results()
            .types()
            .any(|ty| Shape::of(context, ty).is_some_and(|shape| shape.scalar.is_float()));
        let controls = FloatControls {
            no_contraction: true,
            ..FloatControls::of(built)
        }
        .taken_by(built);
        // An `fma` that is sure to round once needs an extension that few devices have.
        if gives_floats && controls.no_contraction && !built.is(Builtin::from(Math::Fma).def()) {
            controls.apply(context, builder.body_mut(), id);
        }
    }
}
