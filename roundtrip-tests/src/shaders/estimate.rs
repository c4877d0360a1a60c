//! Arithmetic that carries a bound on its error, for the accuracies that WGSL derives from a formula.

use koine_core::types::Scalar;
use std::ops::{Add, Div, Mul, Sub};

/// An exact value, and how far a target may be from it. The error is not finite where WGSL promises nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) error: f64,
    scalar: Scalar,
}

/// The least normal number of a float type.
pub(super) fn least_normal(scalar: Scalar) -> f64 {
    match scalar {
        Scalar::F16 => 2_f64.powi(-14),
        Scalar::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    }
}

impl Estimate {
    pub(super) fn exact(scalar: Scalar, value: f64) -> Self {
        Self {
            value,
            error: 0.0,
            scalar,
        }
    }

    pub(super) fn constant(self, value: f64) -> Self {
        Self::exact(self.scalar, value)
    }

    /// `single`, or `half` for an `f16`. Targets promise an `f64` only what they promise an `f32`.
    pub(super) fn by_type(self, single: f64, half: f64) -> f64 {
        if self.scalar == Scalar::F16 {
            half
        } else {
            single
        }
    }

    /// Allows `count` more units in the last place. A result may be flushed to zero, and may not overflow.
    pub(super) fn ulps(self, count: f64) -> Self {
        let size = self.value.abs() + self.error;
        let unit = size.log2().floor().exp2() * self.by_type(f32::EPSILON.into(), 2_f64.powi(-10));
        let flushed = if self.value.abs() - self.error < least_normal(self.scalar) {
            least_normal(self.scalar)
        } else {
            0.0
        };
        self.off_by(count * unit + flushed)
            .only_if(size <= self.by_type(f32::MAX.into(), 65504.0))
    }

    pub(super) fn off_by(self, more: f64) -> Self {
        Self {
            error: self.error + more,
            ..self
        }
    }

    pub(super) fn only_if(self, is_promised: bool) -> Self {
        self.off_by(if is_promised { 0.0 } else { f64::INFINITY })
    }

    /// An exact function that does not turn round within the error.
    pub(super) fn map(self, function: fn(f64) -> f64) -> Self {
        let value = function(self.value);
        let [below, above] =
            [-self.error, self.error].map(|error| (function(self.value + error) - value).abs());
        Self {
            value,
            error: below.max(above),
            ..self
        }
        .only_if((below + above).is_finite())
    }

    pub(super) fn exponential(self, function: fn(f64) -> f64) -> Self {
        self.map(function)
            .ulps(self.by_type(3.0, 1.0) + 2.0 * self.value.abs())
    }

    pub(super) fn logarithm(self, function: fn(f64) -> f64) -> Self {
        if (0.5..=2.0).contains(&self.value) {
            self.map(function)
                .off_by(self.by_type(2_f64.powi(-21), 2_f64.powi(-7)))
        } else {
            self.map(function).ulps(3.0)
        }
    }

    pub(super) fn wave(self, function: fn(f64) -> f64) -> Self {
        let error = self.by_type(2_f64.powi(-11), 2_f64.powi(-7));
        self.map(function)
            .off_by(error)
            .only_if(self.value.abs() <= std::f64::consts::PI)
    }

    pub(super) fn inverse_sqrt(self) -> Self {
        self.map(|x| x.sqrt().recip()).ulps(2.0)
    }

    pub(super) fn sqrt(self) -> Self {
        self.constant(1.0) / self.inverse_sqrt()
    }

    /// The angle of the point (`x`, `self`).
    pub(super) fn atan2(self, x: Self) -> Self {
        let error = (self.error + x.error) / self.value.hypot(x.value);
        let angle = Self {
            value: self.value.atan2(x.value),
            error,
            ..self
        };
        angle
            .ulps(self.by_type(4096.0, 5.0))
            .only_if(x.is_divisor() && self.value != 0.0)
    }

    fn is_divisor(self) -> bool {
        let least = self.by_type(f32::MIN_POSITIVE.into(), least_normal(Scalar::F16));
        self.value.abs() - self.error >= least && self.value.abs() <= least.recip()
    }
}

impl Add for Estimate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            ..self
        }
        .off_by(other.error)
        .ulps(1.0)
    }
}

impl Sub for Estimate {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self {
            value: -other.value,
            ..other
        }
    }
}

impl Mul for Estimate {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let error = self.error * other.value.abs() + other.error * (self.value.abs() + self.error);
        Self {
            value: self.value * other.value,
            error,
            ..self
        }
        .ulps(1.0)
    }
}

impl Div for Estimate {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        let error = (self.error + other.error * value.abs()) / (other.value.abs() - other.error);
        Self {
            value,
            error,
            ..self
        }
        .ulps(2.5)
        .only_if(other.is_divisor())
    }
}
