//! Functions of complex numbers.

use super::COMPLEX;
use crate::arith::FastMath;
use crate::common::constraints::{I1, SIGNLESS};
use crate::scalar::Elementwise::{Any, Complex, Complexes};
use crate::scalar::{self, Scalar, ScalarType, fold_elementwise};
use koine_ir::{families, members, ops};
use num_complex::Complex64;

families! {
    /// A function of one complex number.
    pub Unary(complex: COMPLEX) -> (result = complex) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$complex (`fastmath` `` $fastmath^)? attr-dict `:` type($complex)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// A function of two complex numbers.
    pub Binary(lhs: COMPLEX, rhs = lhs) -> (result = lhs) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// A comparison of two complex numbers.
    pub Comparison(lhs: COMPLEX, rhs = lhs) -> (result: I1 = _) {
        traits(COMMUTATIVE | SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs attr-dict `:` type($lhs)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

members! {
    /// Flips the sign of the imaginary part.
    pub Conj: Unary = "complex.conj" { implements(Complex(|z| z.conj())), fold(|op| Some(Conj::defining(op.complex())?.complex().into())) }
    /// Gives the cosine.
    pub Cos: Unary = "complex.cos" { implements(Complex(Complex64::cos)) }
    /// Raises e to a power.
    pub Exp: Unary = "complex.exp" { implements(Complex(Complex64::exp)) }
    /// Gives `exp(z) - 1`, accurately near 0.
    pub ExpM1: Unary = "complex.expm1" { implements(Complex(exp_minus_one)) }
    /// Gives the natural logarithm.
    pub Log: Unary = "complex.log" { implements(Complex(Complex64::ln)) }
    /// Gives `log(1 + z)`, accurately near 0.
    pub Log1p: Unary = "complex.log1p" { implements(Complex(log_of_one_plus)) }
    /// Flips the signs of both parts.
    pub Neg: Unary = "complex.neg" { implements(Complex(|z| -z)), fold(|op| Some(Neg::defining(op.complex())?.complex().into())) }
    /// Gives 1 divided by the square root.
    pub Rsqrt: Unary = "complex.rsqrt" { implements(Complex(|z| divide(Complex64::ONE, z.sqrt()))) }
    /// Gives the number of size 1 in the same direction, or 0 for 0.
    pub Sign: Unary = "complex.sign" { implements(Complex(sign)) }
    /// Gives the sine.
    pub Sin: Unary = "complex.sin" { implements(Complex(Complex64::sin)) }
    /// Gives the square root whose real part is not negative.
    pub Sqrt: Unary = "complex.sqrt" { implements(Complex(Complex64::sqrt)) }
    /// Gives the tangent.
    pub Tan: Unary = "complex.tan" { implements(Complex(tan)) }
    /// Gives the hyperbolic tangent.
    pub Tanh: Unary = "complex.tanh" { implements(Complex(tanh)) }

    /// Adds complex numbers.
    pub Add: Binary = "complex.add" { implements(Complexes(|left, right| left + right)) }
    /// Subtracts complex numbers.
    pub Sub: Binary = "complex.sub" { implements(Complexes(|left, right| left - right)) }
    /// Multiplies complex numbers.
    pub Mul: Binary = "complex.mul" { implements(Complexes(|left, right| left * right)) }
    /// Divides complex numbers.
    pub Div: Binary = "complex.div" { implements(Complexes(divide)) }
    /// Raises a complex number to a complex power.
    pub Pow: Binary = "complex.pow" { implements(Complexes(Complex64::powc)) }
    /// Continues `math.atan2` to complex numbers.
    pub Atan2: Binary = "complex.atan2" { implements(Complexes(atan2)) }

    /// Tells whether both parts are equal.
    pub Equal: Comparison = "complex.eq" { implements(Any(|operands, _| Some(are_equal(operands)?.into()))) }
    /// Tells whether either part differs.
    pub NotEqual: Comparison = "complex.neq" { implements(Any(|operands, _| Some((!are_equal(operands)?).into()))) }
}

ops! {
    /// Raises a complex number to the power of a signed integer.
    pub PowI = "complex.powi"(lhs: COMPLEX, rhs: SIGNLESS) -> (result = lhs) {
        properties(fastmath: Option<FastMath>),
        traits(SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result) `,` type($rhs)"),
        implements(Any(integer_power)),
    }
}

fn are_equal(operands: &[Scalar]) -> Option<bool> {
    let [Scalar::Complex(left), Scalar::Complex(right)] = *operands else {
        return None;
    };
    Some(left.value() == right.value())
}

/// Scales by the larger part of the divisor, so that no square overflows.
fn divide(dividend: Complex64, divisor: Complex64) -> Complex64 {
    let scale = divisor.re.abs().max(divisor.im.abs());
    if scale == 0.0 {
        return dividend.unscale(0.0);
    }
    if divisor.is_infinite() && dividend.is_finite() {
        let direction = Complex64::new(divisor.re.signum(), divisor.im.signum());
        return dividend.scale(0.0) * direction.conj();
    }
    dividend.unscale(scale) / divisor.unscale(scale)
}

/// Far from the imaginary axis, the usual quotient is of two numbers that overflow.
fn tanh(z: Complex64) -> Complex64 {
    const FAR: f64 = 300.0;
    if z.re.abs() > FAR {
        let fading = libm::exp(-2.0 * z.re.abs());
        return Complex64::new(z.re.signum(), 2.0 * libm::sin(2.0 * z.im) * fading);
    }
    z.tanh()
}

fn tan(z: Complex64) -> Complex64 {
    let turned = tanh(Complex64::new(-z.im, z.re));
    Complex64::new(turned.im, -turned.re)
}

fn sign(z: Complex64) -> Complex64 {
    if z == Complex64::ZERO {
        z
    } else {
        z.unscale(z.norm())
    }
}

fn exp_minus_one(z: Complex64) -> Complex64 {
    let half_sine = libm::sin(z.im / 2.0);
    let real = libm::expm1(z.re) * libm::cos(z.im) - 2.0 * half_sine * half_sine;
    Complex64::new(real, libm::exp(z.re) * libm::sin(z.im))
}

fn log_of_one_plus(z: Complex64) -> Complex64 {
    let mut logarithm = (z + 1.0).ln();
    if z.norm() < 0.5 {
        logarithm.re = libm::log1p(2.0 * z.re + z.norm_sqr()) / 2.0;
    }
    logarithm
}

fn atan2(y: Complex64, x: Complex64) -> Complex64 {
    let direction = divide(x + Complex64::I * y, (x * x + y * y).sqrt());
    -Complex64::I * direction.ln()
}

fn integer_power(operands: &[Scalar], _: ScalarType) -> Option<Scalar> {
    let [Scalar::Complex(base), Scalar::Int(exponent)] = *operands else {
        return None;
    };
    let power = match i32::try_from(exponent.signed()) {
        Ok(small) => base.value().powi(small),
        Err(_) => base.value().powf(exponent.signed() as f64),
    };
    Some(scalar::Complex::nearest(power, base.real().kind()))
}
