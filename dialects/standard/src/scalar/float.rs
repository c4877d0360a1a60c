//! Floats of up to 64 bits, and complex numbers of them.
//!
//! Arithmetic is done in `f64` and then rounded. For the four basic operations and the square root, that
//! gives what the narrower format would: `f64` has more than twice its precision.

use super::Scalar;
use koine_ir::FloatKind;
use num_complex::Complex64;
use std::cmp::Ordering;

/// A float, with its format. It is kept as bits, so that a cast to an integer and back changes no NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    bits: u64,
    kind: FloatKind,
}

impl Float {
    /// The float that the low bits of `bits` stand for.
    #[inline]
    pub fn from_bits(bits: u64, kind: FloatKind) -> Self {
        Self {
            bits: bits & (u64::MAX >> (64 - kind.width())),
            kind,
        }
    }

    /// The nearest float to `value`. It is poison where the format has neither that nor a NaN.
    #[inline]
    pub fn nearest(value: f64, kind: FloatKind) -> Scalar {
        match kind.encode(value) {
            Some(bits) => Scalar::Float(Self { bits, kind }),
            None => Scalar::Poison,
        }
    }

    /// The nearest float to a value that lies to one side of `approximation`, and before the next `f64`.
    /// `error` is how the true value compares with the approximation.
    pub(crate) fn nearest_beside(approximation: f64, error: Ordering, kind: FloatKind) -> Scalar {
        // Rounding twice is harmless if the first one goes to the odd neighbour, which is never halfway.
        let is_settled = kind == FloatKind::F64
            || approximation.to_bits() % 2 == 1
            || !approximation.is_finite();
        let odd = match error {
            Ordering::Less if !is_settled => approximation.next_down(),
            Ordering::Greater if !is_settled => approximation.next_up(),
            _ => approximation,
        };
        Self::nearest(odd, kind)
    }

    /// The nearest float to an integer.
    pub(crate) fn nearest_to_integer(value: i128, kind: FloatKind) -> Scalar {
        let approximation = value as f64;
        Self::nearest_beside(approximation, value.cmp(&(approximation as i128)), kind)
    }

    /// Its bits.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// Its format.
    pub fn kind(self) -> FloatKind {
        self.kind
    }

    /// Its value.
    #[inline]
    pub fn value(self) -> f64 {
        self.kind.decode(self.bits).unwrap_or(f64::NAN)
    }

    /// The same size, with the sign of `other`. A NaN keeps its other bits, which going through `f64` would change.
    pub(crate) fn with_sign_of(self, other: f64) -> Scalar {
        if !matches!(self.kind, FloatKind::F16 | FloatKind::BF16 | FloatKind::F32) {
            return Self::nearest(self.value().copysign(other), self.kind);
        }
        let top = self.kind.width() - 1;
        let size = self.bits & !(1 << top);
        let sign = u64::from(other.is_sign_negative()) << top;
        Scalar::Float(Self::from_bits(sign | size, self.kind))
    }

    /// `self * factor + addend`, rounded once.
    pub fn fused_multiply_add(self, factor: Self, addend: Self) -> Scalar {
        let addend = addend.value();
        if self.kind == FloatKind::F64 {
            return Self::nearest(libm::fma(self.value(), factor.value(), addend), self.kind);
        }
        // The product is exact, and what the sum loses can be found exactly.
        let product = self.value() * factor.value();
        let sum = product + addend;
        let from_addend = sum - product;
        let lost = (product - (sum - from_addend)) + (addend - from_addend);
        Self::nearest_beside(
            sum,
            lost.partial_cmp(&0.0).unwrap_or(Ordering::Equal),
            self.kind,
        )
    }
}

/// The first operand, with the sign of what `choose` makes of the last.
pub(crate) fn set_sign(operands: &[Scalar], choose: fn(f64) -> f64) -> Option<Scalar> {
    let (Scalar::Float(first), Scalar::Float(last)) = (*operands.first()?, *operands.last()?)
    else {
        return None;
    };
    Some(first.with_sign_of(choose(last.value())))
}

/// The greater, where a NaN wins and `-0` is below `0`.
pub(crate) fn maximum(left: f64, right: f64) -> f64 {
    if left.is_nan() || !right.is_nan() && left.total_cmp(&right).is_ge() {
        left
    } else {
        right
    }
}

/// The lesser, in the way of [`maximum`].
pub(crate) fn minimum(left: f64, right: f64) -> f64 {
    -maximum(-left, -right)
}

/// The greater, where a NaN loses.
pub(crate) fn maximum_number(left: f64, right: f64) -> f64 {
    if right.is_nan() || !left.is_nan() && left.total_cmp(&right).is_ge() {
        left
    } else {
        right
    }
}

/// The lesser, in the way of [`maximum_number`].
pub(crate) fn minimum_number(left: f64, right: f64) -> f64 {
    -maximum_number(-left, -right)
}

/// A complex number whose parts are floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Complex {
    real: u64,
    imaginary: u64,
    kind: FloatKind,
}

impl Complex {
    /// The number with these parts, which are of one format.
    pub fn of_parts(real: Float, imaginary: Float) -> Self {
        Self {
            real: real.bits,
            imaginary: imaginary.bits,
            kind: real.kind,
        }
    }

    pub(crate) fn nearest(value: Complex64, kind: FloatKind) -> Scalar {
        match [value.re, value.im].map(|part| kind.encode(part)) {
            [Some(real), Some(imaginary)] => Scalar::Complex(Self {
                real,
                imaginary,
                kind,
            }),
            _ => Scalar::Poison,
        }
    }

    /// The real part.
    pub fn real(self) -> Float {
        Float {
            bits: self.real,
            kind: self.kind,
        }
    }

    /// The imaginary part.
    pub fn imaginary(self) -> Float {
        Float {
            bits: self.imaginary,
            kind: self.kind,
        }
    }

    pub(crate) fn value(self) -> Complex64 {
        Complex64::new(self.real().value(), self.imaginary().value())
    }
}
