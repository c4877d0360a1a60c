//! Numbers, and what the elementwise ops compute from them. Folding and the interpreter both use this.

mod constants;
pub(crate) mod convert;
mod elementwise;
pub(crate) mod float;
mod fold;
mod int;

pub use constants::{constant_attr, constant_lane, constant_lanes};
pub use elementwise::{Elementwise, Function, Undefined};
pub use float::{Complex, Float};
pub use fold::{Law, Laws, Special, fold_elementwise};
pub use int::Int;

use koine_ir::{Context, FloatKind, Type, TypeKind};

/// One number, or one element of a vector, tensor or memref.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    /// An integer or an index.
    Int(Int),
    /// A float.
    Float(Float),
    /// A complex number.
    Complex(Complex),
    /// What an op gives where it has no right answer. Whatever is computed from it is poison too.
    Poison,
    /// What memory holds before anything is stored in it.
    Unwritten,
}

impl Scalar {
    /// An `index`.
    pub fn index(value: i64) -> Self {
        Self::Int(Int::new(value, Int::INDEX_WIDTH))
    }

    /// Whether it is a number.
    #[inline]
    pub fn is_defined(self) -> bool {
        !matches!(self, Self::Poison | Self::Unwritten)
    }

    /// The bits of an integer or a float.
    pub fn bits(self) -> Option<u64> {
        match self {
            Self::Int(int) => Some(int.unsigned()),
            Self::Float(float) => Some(float.bits()),
            _ => None,
        }
    }

    /// The bits of any number, as [`ScalarType::with_bits`] takes them.
    #[inline]
    pub fn all_bits(self) -> Option<u128> {
        let Self::Complex(complex) = self else {
            return Some(self.bits()?.into());
        };
        let real = complex.real();
        Some(
            u128::from(real.bits()) | u128::from(complex.imaginary().bits()) << real.kind().width(),
        )
    }
}

impl From<bool> for Scalar {
    fn from(truth: bool) -> Self {
        Self::Int(Int::new(truth.into(), 1))
    }
}

/// A type that a [`Scalar`] can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    /// An integer of this many bits, or an index.
    Int(u32),
    /// A float.
    Float(FloatKind),
    /// A complex number with parts of this kind.
    Complex(FloatKind),
}

impl ScalarType {
    /// `None` unless `ty` is a number whose parts have 1 to 64 bits.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        match *ty.kind(context) {
            TypeKind::Index => Some(Self::Int(Int::INDEX_WIDTH)),
            TypeKind::Integer {
                width: width @ 1..=64,
                ..
            } => Some(Self::Int(width)),
            TypeKind::Float(kind) if kind.width() <= 64 => Some(Self::Float(kind)),
            TypeKind::Complex(part) => match Self::of(context, part)? {
                Self::Float(kind) => Some(Self::Complex(kind)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The bits in a number of this type.
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(kind) => kind.width(),
            Self::Complex(kind) => 2 * kind.width(),
        }
    }

    /// The number that has these bits. The real part of a complex number is in the low ones.
    #[inline(always)]
    pub fn with_bits(self, bits: u128) -> Scalar {
        match self {
            Self::Int(width) => Scalar::Int(Int::new(bits as i64, width)),
            Self::Float(kind) => Scalar::Float(Float::from_bits(bits as u64, kind)),
            Self::Complex(kind) => {
                let real = Float::from_bits(bits as u64, kind);
                let imaginary = Float::from_bits((bits >> kind.width()) as u64, kind);
                Scalar::Complex(Complex::of_parts(real, imaginary))
            }
        }
    }
}
