//! The math dialect: the functions of a maths library, on numbers and elementwise on vectors and tensors.

use crate::arith::{FastMath, FloatBinary, FloatUnary, IntBinary};
use crate::common::checks;
use crate::common::constraints::{BOOL_OF_SHAPE, FLOAT_LIKE, INTEGER_LIKE};
use crate::scalar::Elementwise::{self, Any, CheckedInts, Float, Floats, PerResult};
use crate::scalar::{self, Int, Scalar, ScalarType, float, fold_elementwise};
use koine_ir::{dialect, families, members, ops};

dialect! {
    /// The functions of a maths library. Each works on numbers, and elementwise on vectors and tensors.
    pub DIALECT = "math" {
        ops(
            AbsF, Acos, Acosh, Asin, Asinh, Atan, Atanh, Cbrt, Ceil, Cos, Cosh, Erf, Erfc, Exp, Exp2, ExpM1,
            Floor, Log, Log10, Log1p, Log2, Round, RoundEven, Rsqrt, Sin, Sinh, Sqrt, Tan, Tanh, Trunc,
            Atan2, CopySign, PowF, FPowI, Fma, ClampF, SinCos, IsFinite, IsInf, IsNaN, IsNormal,
            AbsI, Ctlz, Cttz, CtPop, IPowI,
        ),
        constants(crate::arith::build_constant),
        open(),
    }
}

families! {
    /// An operation on one integer.
    pub IntUnary(operand: INTEGER_LIKE) -> (result = operand) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$operand attr-dict `:` type($result)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// A test of what kind of value a float is.
    pub Classify(operand: FLOAT_LIKE) -> (result = operand via BOOL_OF_SHAPE) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$operand attr-dict `:` type($operand)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

members! {
    /// Gives a float without its sign.
    pub AbsF: FloatUnary = "math.absf" { implements(Any(|operands, _| float::set_sign(operands, f64::abs))) }
    /// Gives the inverse cosine.
    pub Acos: FloatUnary = "math.acos" { implements(Float(libm::acos)) }
    /// Gives the inverse hyperbolic cosine.
    pub Acosh: FloatUnary = "math.acosh" { implements(Float(libm::acosh)) }
    /// Gives the inverse sine.
    pub Asin: FloatUnary = "math.asin" { implements(Float(libm::asin)) }
    /// Gives the inverse hyperbolic sine.
    pub Asinh: FloatUnary = "math.asinh" { implements(Float(libm::asinh)) }
    /// Gives the inverse tangent.
    pub Atan: FloatUnary = "math.atan" { implements(Float(libm::atan)) }
    /// Gives the inverse hyperbolic tangent.
    pub Atanh: FloatUnary = "math.atanh" { implements(Float(libm::atanh)) }
    /// Gives the cube root.
    pub Cbrt: FloatUnary = "math.cbrt" { implements(Float(libm::cbrt)) }
    /// Rounds up to a whole number.
    pub Ceil: FloatUnary = "math.ceil" { implements(Float(libm::ceil)) }
    /// Gives the cosine of an angle in radians.
    pub Cos: FloatUnary = "math.cos" { implements(Float(libm::cos)) }
    /// Gives the hyperbolic cosine.
    pub Cosh: FloatUnary = "math.cosh" { implements(Float(libm::cosh)) }
    /// Gives the error function.
    pub Erf: FloatUnary = "math.erf" { implements(Float(libm::erf)) }
    /// Gives 1 less the error function, accurately where that is small.
    pub Erfc: FloatUnary = "math.erfc" { implements(Float(libm::erfc)) }
    /// Raises e to a power.
    pub Exp: FloatUnary = "math.exp" { implements(Float(libm::exp)) }
    /// Raises 2 to a power.
    pub Exp2: FloatUnary = "math.exp2" { implements(Float(libm::exp2)) }
    /// Gives `exp(x) - 1`, accurately near 0.
    pub ExpM1: FloatUnary = "math.expm1" { implements(Float(libm::expm1)) }
    /// Rounds down to a whole number.
    pub Floor: FloatUnary = "math.floor" { implements(Float(libm::floor)) }
    /// Gives the natural logarithm.
    pub Log: FloatUnary = "math.log" { implements(Float(libm::log)) }
    /// Gives the logarithm to base 10.
    pub Log10: FloatUnary = "math.log10" { implements(Float(libm::log10)) }
    /// Gives `log(1 + x)`, accurately near 0.
    pub Log1p: FloatUnary = "math.log1p" { implements(Float(libm::log1p)) }
    /// Gives the logarithm to base 2.
    pub Log2: FloatUnary = "math.log2" { implements(Float(libm::log2)) }
    /// Rounds to the nearest whole number, and away from zero from halfway.
    pub Round: FloatUnary = "math.round" { implements(Float(libm::round)) }
    /// Rounds to the nearest whole number, and to the even one from halfway.
    pub RoundEven: FloatUnary = "math.roundeven" { implements(Float(f64::round_ties_even)) }
    /// Gives 1 divided by the square root.
    pub Rsqrt: FloatUnary = "math.rsqrt" { implements(Float(|x| 1.0 / x.sqrt())) }
    /// Gives the sine of an angle in radians.
    pub Sin: FloatUnary = "math.sin" { implements(Float(libm::sin)) }
    /// Gives the hyperbolic sine.
    pub Sinh: FloatUnary = "math.sinh" { implements(Float(libm::sinh)) }
    /// Gives the square root.
    pub Sqrt: FloatUnary = "math.sqrt" { implements(Float(f64::sqrt)) }
    /// Gives the tangent of an angle in radians.
    pub Tan: FloatUnary = "math.tan" { implements(Float(libm::tan)) }
    /// Gives the hyperbolic tangent.
    pub Tanh: FloatUnary = "math.tanh" { implements(Float(libm::tanh)) }
    /// Rounds toward zero to a whole number.
    pub Trunc: FloatUnary = "math.trunc" { implements(Float(libm::trunc)) }

    /// Gives the angle of the point whose y is the first operand and whose x is the second.
    pub Atan2: FloatBinary = "math.atan2" { implements(Floats(libm::atan2)) }
    /// Gives the first operand with the sign of the second.
    pub CopySign: FloatBinary = "math.copysign" { implements(Any(|operands, _| float::set_sign(operands, |other| other))) }
    /// Raises a float to a power.
    pub PowF: FloatBinary = "math.powf" { implements(Floats(libm::pow)) }

    /// Tells whether a float is neither infinite nor NaN.
    pub IsFinite: Classify = "math.isfinite" { implements(Any(|x, _| test(x, |x| x.value().is_finite()))) }
    /// Tells whether a float is infinite.
    pub IsInf: Classify = "math.isinf" { implements(Any(|x, _| test(x, |x| x.value().is_infinite()))) }
    /// Tells whether a float is NaN.
    pub IsNaN: Classify = "math.isnan" { implements(Any(|x, _| test(x, |x| x.value().is_nan()))) }
    /// Tells whether a float is finite, and neither zero nor subnormal.
    pub IsNormal: Classify = "math.isnormal" { implements(Any(|x, _| test(x, |x| x.kind().is_normal(x.bits())))) }

    /// Gives a signed integer without its sign.
    pub AbsI: IntUnary = "math.absi" { implements(Elementwise::Int(Int::magnitude)) }
    /// Counts the zeros above the highest 1.
    pub Ctlz: IntUnary = "math.ctlz" { implements(Elementwise::Int(Int::leading_zeros)) }
    /// Counts the zeros below the lowest 1.
    pub Cttz: IntUnary = "math.cttz" { implements(Elementwise::Int(Int::trailing_zeros)) }
    /// Counts the bits that are 1.
    pub CtPop: IntUnary = "math.ctpop" { implements(Elementwise::Int(Int::ones)) }
    /// Raises a signed integer to a power. A negative one gives the reciprocal, rounded toward zero.
    pub IPowI: IntBinary = "math.ipowi" { implements(CheckedInts(Int::power)) }
}

ops! {
    /// Raises a float to the power of a signed integer.
    pub FPowI = "math.fpowi"(lhs: FLOAT_LIKE, rhs: INTEGER_LIKE) -> (result = lhs) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)"),
        verify_types(|op| checks::expect_same_shape(*op, op.lhs(), op.rhs())),
        implements(Any(integer_power)),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// Gives `a * b + c`, rounded once.
    pub Fma = "math.fma"(a: FLOAT_LIKE, b = a, c = a) -> (result = a) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
        implements(FUSED_MULTIPLY_ADD),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// Gives the nearest float between two bounds. Bounds in the wrong order give poison.
    pub ClampF = "math.clampf"(value: FLOAT_LIKE, min = value, max = value) -> (result = value) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
        implements(Any(clamp)),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// Gives both the sine and the cosine of an angle.
    pub SinCos = "math.sincos"(operand: FLOAT_LIKE) -> (sin = operand, cos = operand) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)"),
        result_names(&["sin", "cos"]),
        implements(PerResult(&[Float(libm::sin), Float(libm::cos)])),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

pub(crate) const FUSED_MULTIPLY_ADD: Elementwise = Any(|operands, _| {
    let [Scalar::Float(a), Scalar::Float(b), Scalar::Float(c)] = *operands else {
        return None;
    };
    Some(a.fused_multiply_add(b, c))
});

fn test(operands: &[Scalar], holds: fn(scalar::Float) -> bool) -> Option<Scalar> {
    let [Scalar::Float(operand)] = *operands else {
        return None;
    };
    Some(holds(operand).into())
}

fn integer_power(operands: &[Scalar], _: ScalarType) -> Option<Scalar> {
    let [Scalar::Float(base), Scalar::Int(exponent)] = *operands else {
        return None;
    };
    // A large exponent loses its last bit as a float, and that decides the sign.
    let size = libm::pow(base.value().abs(), exponent.signed() as f64);
    let is_negative = base.value().is_sign_negative() && exponent.unsigned() % 2 == 1;
    Some(scalar::Float::nearest(
        if is_negative { -size } else { size },
        base.kind(),
    ))
}

fn clamp(operands: &[Scalar], _: ScalarType) -> Option<Scalar> {
    let [Scalar::Float(value), Scalar::Float(min), Scalar::Float(max)] = *operands else {
        return None;
    };
    if min.value() > max.value() {
        return Some(Scalar::Poison);
    }
    let clamped = float::maximum(float::minimum(value.value(), max.value()), min.value());
    Some(scalar::Float::nearest(clamped, value.kind()))
}
