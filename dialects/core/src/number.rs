//! One scalar value.

use crate::types::Scalar;
use koine_ir::{Attr, Context, IntBits};
use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

/// A bool, an integer or a float, stored as its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    scalar: Scalar,
    bits: u64,
}

impl Number {
    /// The value that has the low bits of `bits`.
    pub const fn from_bits(scalar: Scalar, bits: u64) -> Self {
        Self {
            scalar,
            bits: bits & u64::MAX >> (64 - scalar.width()),
        }
    }

    /// The value that has these bytes, the lowest first.
    pub fn from_bytes(scalar: Scalar, bytes: &[u8]) -> Self {
        let mut bits = 0;
        for &byte in bytes.iter().rev() {
            bits = (bits << 8) | u64::from(byte);
        }
        Self::from_bits(scalar, bits)
    }

    /// `value` as a `scalar`: an integer wraps, a float is rounded, and a bool is true unless it is 0.
    pub fn from_int(scalar: Scalar, value: i128) -> Self {
        match scalar {
            Scalar::Bool => (value != 0).into(),
            // Going through `f64` would round twice.
            Scalar::F32 => (value as f32).into(),
            Scalar::F16 | Scalar::F64 => Self::from_float(scalar, value as f64),
            _ => Self::from_bits(scalar, value as u64),
        }
    }

    /// The nearest float of the type `scalar`. For another type, `value` is truncated first.
    pub fn from_float(scalar: Scalar, value: f64) -> Self {
        match scalar {
            Scalar::F16 => {
                let half: Half = Double::from_bits(value.to_bits().into())
                    .convert(&mut false)
                    .value;
                Self::from_bits(scalar, half.to_bits() as u64)
            }
            Scalar::F32 => (value as f32).into(),
            Scalar::F64 => value.into(),
            _ => Self::from_int(scalar, value as i128),
        }
    }

    /// The number that `attr` holds, if it is a scalar of the dialect.
    pub fn of(context: &Context, attr: Attr) -> Option<Self> {
        let bits = attr.as_bits(context)?.low_word();
        Some(Self::from_bits(
            Scalar::of(context, attr.ty(context)?)?,
            bits,
        ))
    }

    /// The number as an attribute.
    pub fn attr(self, context: &Context) -> Attr {
        Attr::number(context, self.scalar.ty(context), self.int_bits())
    }

    pub(crate) fn int_bits(self) -> IntBits {
        IntBits::from_words([self.bits], self.scalar.width())
    }

    /// The type.
    pub const fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The bits. Those above the width are zero.
    pub const fn bits(self) -> u64 {
        self.bits
    }

    /// The value of an integer, or 0 or 1 for a bool. A float is truncated.
    pub fn as_int(self) -> i128 {
        let unused = 64 - self.scalar.width();
        match self.scalar {
            scalar if scalar.is_float() => self.as_float() as i128,
            scalar if scalar.is_signed() => ((self.bits << unused) as i64 >> unused).into(),
            _ => self.bits.into(),
        }
    }

    /// The exact value of a float. An integer is rounded.
    pub fn as_float(self) -> f64 {
        match self.scalar {
            Scalar::F16 => {
                let double: Double = Half::from_bits(self.bits.into()).convert(&mut false).value;
                f64::from_bits(double.to_bits() as u64)
            }
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            _ => self.as_int() as f64,
        }
    }

    /// Whether it is anything but zero.
    pub fn as_bool(self) -> bool {
        if self.scalar.is_float() {
            self.as_float() != 0.0
        } else {
            self.bits != 0
        }
    }

    /// The least and greatest finite `float` that `integer` can hold. `core.convert` clamps to these.
    pub fn conversion_limits(float: Scalar, integer: Scalar) -> (Self, Self) {
        let (least, greatest) = integer.range();
        let inside = |bound: i128| {
            let nearest = Self::from_int(float, bound);
            let is_outside = nearest.as_int().unsigned_abs() > bound.unsigned_abs();
            // Floats of one sign are ordered as their bits, so this is the next one toward zero.
            Self::from_bits(float, nearest.bits - u64::from(is_outside))
        };
        (inside(least), inside(greatest))
    }
}

macro_rules! from_primitives {
    ($($primitive:ty => $scalar:ident, |$value:ident| $bits:expr;)*) => {$(
        impl From<$primitive> for Number {
            fn from($value: $primitive) -> Self {
                Self::from_bits(Scalar::$scalar, $bits)
            }
        }
    )*};
}

from_primitives! {
    bool => Bool, |value| value.into();
    i8 => I8, |value| value as u64;
    u8 => U8, |value| value.into();
    i16 => I16, |value| value as u64;
    u16 => U16, |value| value.into();
    i32 => I32, |value| value as u64;
    u32 => U32, |value| value.into();
    i64 => I64, |value| value as u64;
    u64 => U64, |value| value;
    f32 => F32, |value| value.to_bits().into();
    f64 => F64, |value| value.to_bits();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversion_limits_are_the_last_floats_in_range() {
        let limits = |float, integer| {
            let (least, greatest) = Number::conversion_limits(float, integer);
            (least.as_int(), greatest.as_int())
        };
        assert_eq!(limits(Scalar::F32, Scalar::I32), (-2147483648, 2147483520));
        assert_eq!(limits(Scalar::F32, Scalar::U32), (0, 4294967040));
        assert_eq!(limits(Scalar::F16, Scalar::I32), (-65504, 65504));
        assert_eq!(limits(Scalar::F16, Scalar::I16), (-32768, 32752));
        assert_eq!(limits(Scalar::F64, Scalar::I32), (-2147483648, 2147483647));
    }
}
