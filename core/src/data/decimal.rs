//! Converts between the bits of a float and its decimal text.

use super::{FloatKind, IntBits};
use rustc_apfloat::{Float, ieee};

/// What a narrow format does with the patterns that are not ordinary numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// The highest exponent holds the infinities and NaNs.
    Ieee,
    /// Only the pattern of all ones is NaN.
    AllOnes,
    /// NaN takes the place of negative zero.
    NegativeZero,
    /// Every pattern is a number.
    None,
}

/// A format whose every value is also an `f64`.
#[derive(Clone, Copy)]
struct Narrow {
    exponent: u32,
    fraction: u32,
    bias: i32,
    specials: Specials,
}

impl Narrow {
    fn of(kind: FloatKind) -> Option<Self> {
        let narrow = |exponent, fraction, bias, specials| Self {
            exponent,
            fraction,
            bias,
            specials,
        };
        Some(match kind {
            FloatKind::F32 | FloatKind::F64 | FloatKind::F80 | FloatKind::F128 => return None,
            FloatKind::F16 => narrow(5, 10, 15, Specials::Ieee),
            FloatKind::BF16 => narrow(8, 7, 127, Specials::Ieee),
            FloatKind::TF32 => narrow(8, 10, 127, Specials::Ieee),
            FloatKind::F4E2M1FN => narrow(2, 1, 1, Specials::None),
            FloatKind::F6E2M3FN => narrow(2, 3, 1, Specials::None),
            FloatKind::F6E3M2FN => narrow(3, 2, 3, Specials::None),
            FloatKind::F8E3M4 => narrow(3, 4, 3, Specials::Ieee),
            FloatKind::F8E4M3 => narrow(4, 3, 7, Specials::Ieee),
            FloatKind::F8E4M3FN => narrow(4, 3, 7, Specials::AllOnes),
            FloatKind::F8E4M3FNUZ => narrow(4, 3, 8, Specials::NegativeZero),
            FloatKind::F8E4M3B11FNUZ => narrow(4, 3, 11, Specials::NegativeZero),
            FloatKind::F8E5M2 => narrow(5, 2, 15, Specials::Ieee),
            FloatKind::F8E5M2FNUZ => narrow(5, 2, 16, Specials::NegativeZero),
            FloatKind::F8E8M0FNU => narrow(8, 0, 127, Specials::AllOnes),
        })
    }

    /// A format with no fraction holds only powers of two: it has no sign and no zero.
    fn is_scale(self) -> bool {
        self.fraction == 0
    }

    fn sign(self) -> u32 {
        1 << (self.exponent + self.fraction)
    }

    /// The first pattern above the finite positive numbers.
    fn limit(self) -> u32 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.fraction),
            Specials::AllOnes => self.sign() - 1,
            Specials::NegativeZero | Specials::None => self.sign(),
        }
    }

    /// The size of a pattern without its sign, as if the numbers went on past the limit.
    fn size(self, pattern: u32) -> f64 {
        let mut exponent = (pattern >> self.fraction) as i32;
        let one = 1 << self.fraction;
        let mut significand = pattern % one;
        let is_subnormal = exponent == 0 && !self.is_scale();
        if is_subnormal {
            exponent = 1;
        } else {
            significand += one;
        }
        f64::from(significand) * 2_f64.powi(exponent - self.bias - self.fraction as i32)
    }

    fn decode(self, bits: u32) -> Option<f64> {
        let pattern = bits % self.sign();
        let is_nan = self.specials == Specials::NegativeZero && bits == self.sign();
        if pattern >= self.limit() || is_nan {
            return None;
        }
        let size = self.size(pattern);
        Some(if bits == pattern { size } else { -size })
    }

    /// The like of `decode` for every pattern.
    fn value(self, bits: u32) -> f64 {
        if let Some(finite) = self.decode(bits) {
            return finite;
        }
        let is_infinite = self.specials == Specials::Ieee && bits % self.sign() == self.limit();
        let size = if is_infinite { f64::INFINITY } else { f64::NAN };
        if bits & self.sign() == 0 { size } else { -size }
    }

    /// The like of `encode` for every value.
    fn nearest(self, value: f64) -> Option<u32> {
        let is_negative = value.is_sign_negative();
        if value.is_finite()
            && let Some(finite) = self.encode(is_negative, value.abs())
        {
            return Some(finite);
        }
        let sign = if is_negative && !self.is_scale() {
            self.sign()
        } else {
            0
        };
        match self.specials {
            Specials::Ieee if value.is_nan() => {
                Some(sign | self.limit() | 1 << (self.fraction - 1))
            }
            Specials::Ieee | Specials::AllOnes => Some(sign | self.limit()),
            Specials::NegativeZero => Some(self.sign()),
            Specials::None => None,
        }
    }

    /// Rounds to the nearest value, and to the even one from halfway.
    fn encode(self, is_negative: bool, size: f64) -> Option<u32> {
        let mut below = 0;
        let mut above = self.limit();
        while above - below > 1 {
            let middle = below.midpoint(above);
            if self.size(middle) <= size {
                below = middle;
            } else {
                above = middle;
            }
        }
        let halfway = self.size(below).midpoint(self.size(above));
        let rounds_up = size > halfway || size == halfway && (below % 2 == 1 || self.is_scale());
        let pattern = if rounds_up { above } else { below };
        let has_sign = is_negative && (pattern != 0 || self.specials != Specials::NegativeZero);
        if pattern >= self.limit() || is_negative && self.is_scale() {
            return None;
        }
        Some(if has_sign {
            pattern | self.sign()
        } else {
            pattern
        })
    }
}

impl FloatKind {
    /// The bits of the value nearest to a decimal number, whose `digits` have no sign.
    /// `None` if that is beyond the format's range, or is not a number.
    pub fn from_decimal(self, is_negative: bool, digits: &str) -> Option<IntBits> {
        let sign = u128::from(is_negative) << (self.width() - 1);
        let bits = match (self, Narrow::of(self)) {
            (_, Some(narrow)) => narrow.encode(is_negative, digits.parse().ok()?)?.into(),
            (Self::F32, _) => sign | finite_f32_bits(digits)?,
            (Self::F64, _) => sign | finite_f64_bits(digits)?,
            (Self::F80, _) => sign | finite_bits::<ieee::X87DoubleExtended>(digits)?,
            _ => sign | finite_bits::<ieee::Quad>(digits)?,
        };
        Some(IntBits::from_words(
            [bits as u64, (bits >> 64) as u64],
            self.width(),
        ))
    }

    /// The value that `bits` stand for. `None` for `f80` and `f128`, which an `f64` cannot hold.
    #[inline]
    pub fn decode(self, bits: u64) -> Option<f64> {
        match self {
            Self::F32 => Some(f32::from_bits(bits as u32).into()),
            Self::F64 => Some(f64::from_bits(bits)),
            _ => self.decode_narrow(bits),
        }
    }

    /// It is apart so that an interpreter's loops can take in the rest.
    #[inline(never)]
    fn decode_narrow(self, bits: u64) -> Option<f64> {
        Some(Narrow::of(self)?.value(bits as u32))
    }

    /// Whether `bits` stand for a finite value that has the format's full precision, in one that [decodes](Self::decode).
    pub fn is_normal(self, bits: u64) -> bool {
        match (self, Narrow::of(self)) {
            (_, Some(narrow)) => {
                let has_exponent = (bits as u32 % narrow.sign()) >> narrow.fraction != 0;
                narrow.decode(bits as u32).is_some() && (has_exponent || narrow.is_scale())
            }
            (Self::F32, _) => f32::from_bits(bits as u32).is_normal(),
            _ => f64::from_bits(bits).is_normal(),
        }
    }

    /// The bits of the value nearest to `value`. What is too large becomes infinite, or NaN in a format
    /// without infinities. `None` if the format has neither, and for `f80` and `f128`.
    #[inline]
    pub fn encode(self, value: f64) -> Option<u64> {
        match self {
            Self::F32 => Some((value as f32).to_bits().into()),
            Self::F64 => Some(value.to_bits()),
            _ => self.encode_narrow(value),
        }
    }

    #[inline(never)]
    fn encode_narrow(self, value: f64) -> Option<u64> {
        Some(Narrow::of(self)?.nearest(value)?.into())
    }

    /// MLIR's decimal text for a value: six digits if they read back to the same bits, and else all
    /// of them. `None` where it prints the bits instead.
    pub(crate) fn to_decimal(self, bits: u128) -> Option<String> {
        match (self, Narrow::of(self)) {
            (_, Some(narrow)) => {
                let value = narrow.decode(bits as u32)?;
                Some(six_digits(ieee::Double::from_bits(value.to_bits().into())))
            }
            (Self::F32, _) => decimal::<ieee::Single>(bits, finite_f32_bits),
            (Self::F64, _) => decimal::<ieee::Double>(bits, finite_f64_bits),
            // Far outside the range of `f64` the digits take long to find, and MLIR cannot read them.
            _ if !self.is_near_f64_range(bits) => None,
            // This format has patterns that are no value's usual one.
            (Self::F80, _) => {
                decimal::<ieee::X87DoubleExtended>(bits, finite_bits::<ieee::X87DoubleExtended>)
                    .filter(|text| finite_bits::<ieee::X87DoubleExtended>(text) == Some(bits))
            }
            _ => decimal::<ieee::Quad>(bits, finite_bits::<ieee::Quad>),
        }
    }

    /// For `f80` and `f128`, which both have 15 bits of exponent after the sign.
    fn is_near_f64_range(self, bits: u128) -> bool {
        let size = bits & ((1 << (self.width() - 1)) - 1);
        size == 0 || (size >> (self.width() - 16)).abs_diff(0x3fff) <= 1074
    }
}

fn finite_f32_bits(text: &str) -> Option<u128> {
    match text.parse::<f32>() {
        Ok(value) if value.is_finite() => Some(value.to_bits().into()),
        _ => None,
    }
}

fn finite_f64_bits(text: &str) -> Option<u128> {
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() => Some(value.to_bits().into()),
        _ => None,
    }
}

fn finite_bits<F: Float>(text: &str) -> Option<u128> {
    // No value needs more digits than this, and reading them takes quadratic time.
    const MOST_DIGITS: usize = 12_000;
    if text.len() > MOST_DIGITS {
        return None;
    }
    match text.parse::<F>() {
        Ok(value) if value.is_finite() => Some(value.to_bits()),
        _ => None,
    }
}

fn six_digits(value: impl Float) -> String {
    format!("{value:#0$.6}", 0)
}

fn decimal<F: Float>(bits: u128, read: fn(&str) -> Option<u128>) -> Option<String> {
    let value = F::from_bits(bits);
    if !value.is_finite() {
        return None;
    }
    let short = six_digits(value);
    if read(&short) == Some(bits) {
        return Some(short);
    }
    let long = value.to_string();
    if long.contains('.') { Some(long) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_of_a_narrow_format_reads_back() {
        for &kind in FloatKind::ALL.iter().filter(|kind| kind.width() <= 19) {
            for bits in (0..1_u128 << kind.width()).step_by(if kind.width() > 8 { 97 } else { 1 }) {
                let Some(text) = kind.to_decimal(bits) else {
                    continue;
                };
                let back = kind.from_decimal(text.starts_with('-'), text.trim_start_matches('-'));
                assert_eq!(
                    back.map(|back| u128::from(back.low_word())),
                    Some(bits),
                    "{text} : {}",
                    kind.name()
                );
            }
        }
    }

    #[test]
    fn values_past_the_largest_do_not_fit() {
        let bits =
            |kind: FloatKind, digits| kind.from_decimal(false, digits).map(|bits| bits.low_word());
        assert_eq!(
            ["65519.0", "65520.0"].map(|digits| bits(FloatKind::F16, digits)),
            [Some(0x7bff), None]
        );
        assert_eq!(
            ["464.0", "465.0"].map(|digits| bits(FloatKind::F8E4M3FN, digits)),
            [Some(0x7e), None]
        );
        assert_eq!(bits(FloatKind::F32, "1.0e39"), None);
    }
}
