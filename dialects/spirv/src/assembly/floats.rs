//! Floats as assembly spells them.
//!
//! A hexadecimal one spells the bits exactly: an exponent one past the greatest gives an infinity or a NaN.

use crate::grammar::FPEncoding;

/// How the bits of a float are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FloatLayout {
    exponent_bits: u32,
    fraction_bits: u32,
}

const SINGLE: FloatLayout = FloatLayout {
    exponent_bits: 8,
    fraction_bits: 23,
};
const DOUBLE: FloatLayout = FloatLayout {
    exponent_bits: 11,
    fraction_bits: 52,
};

/// The number `significand * 2^exponent`.
#[derive(Clone, Copy)]
struct Magnitude {
    significand: u128,
    exponent: i64,
}

impl FloatLayout {
    /// That of the `OpTypeFloat` with these operands.
    pub(super) fn of(operands: &[u32]) -> Option<Self> {
        let (exponent_bits, fraction_bits) = match (
            operands.first()?,
            operands.get(1).map(|&encoding| FPEncoding(encoding)),
        ) {
            (32, None) => return Some(SINGLE),
            (64, None) => return Some(DOUBLE),
            (16, None) => (5, 10),
            (16, Some(FPEncoding::BFloat16KHR)) => (8, 7),
            (8, Some(FPEncoding::Float8E4M3EXT)) => (4, 3),
            (8, Some(FPEncoding::Float8E5M2EXT)) => (5, 2),
            _ => return None,
        };
        Some(Self {
            exponent_bits,
            fraction_bits,
        })
    }

    pub(super) fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    fn infinity(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    /// The bits of the number that `text` spells, unless it is none or is too large.
    pub(super) fn parse(self, text: &str) -> Option<u64> {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let sign = u64::from(text.starts_with('-')) << (self.width() - 1);
        if let Some(hexadecimal) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
            return Some(
                sign | self
                    .encode(parse_hexadecimal(hexadecimal)?)
                    .unwrap_or(self.infinity()),
            );
        }
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let bits = if self == DOUBLE {
            digits.parse::<f64>().ok()?.to_bits()
        } else {
            // `spirv-as` rounds to an `f32` first, and from there towards zero.
            self.encode(SINGLE.decode(digits.parse::<f32>().ok()?.to_bits().into()))?
        };
        // The 8-bit float with four bits of exponent has no infinity, and one NaN.
        let least_special = if self.exponent_bits == 4 {
            0x7f
        } else {
            self.infinity()
        };
        (bits < least_special).then_some(sign | bits)
    }

    /// Decimal for an ordinary `f32` or `f64`, and otherwise hexadecimal.
    pub(super) fn print(self, bits: u64) -> String {
        let single = f32::from_bits(bits as u32);
        let double = f64::from_bits(bits);
        let decimal = match self {
            SINGLE if single.is_normal() || single == 0.0 => format!("{single:?}"),
            DOUBLE if double.is_normal() || double == 0.0 => format!("{double:?}"),
            _ => return self.print_hexadecimal(bits),
        };
        decimal.strip_suffix(".0").unwrap_or(&decimal).to_owned()
    }

    fn print_hexadecimal(self, bits: u64) -> String {
        let sign = if bits >> (self.width() - 1) & 1 == 1 {
            "-"
        } else {
            ""
        };
        let Magnitude {
            significand,
            exponent,
        } = self.decode(bits);
        let Some(top) = significand.checked_ilog2() else {
            return format!("{sign}0x0p+0");
        };
        let digit_count = top.div_ceil(4);
        let fraction = (significand - (1 << top)) << (4 * digit_count - top);
        let digits = format!("{fraction:0width$x}", width = digit_count as usize);
        let digits = digits.trim_end_matches('0');
        let point = if digits.is_empty() { "" } else { "." };
        format!("{sign}0x1{point}{digits}p{:+}", exponent + i64::from(top))
    }

    fn decode(self, bits: u64) -> Magnitude {
        let fraction = bits & ((1 << self.fraction_bits) - 1);
        let field = (bits & self.infinity()) >> self.fraction_bits;
        let leading = u64::from(field != 0) << self.fraction_bits;
        Magnitude {
            significand: (leading | fraction).into(),
            exponent: field.max(1) as i64 - self.bias() - i64::from(self.fraction_bits),
        }
    }

    /// Rounds towards zero. `None` if the exponent is too large to be held.
    fn encode(self, magnitude: Magnitude) -> Option<u64> {
        let Some(top) = magnitude.significand.checked_ilog2() else {
            return Some(0);
        };
        let field = (magnitude.exponent + i64::from(top) + self.bias()).max(1);
        if field >> self.exponent_bits != 0 {
            return None;
        }
        let shift = magnitude.exponent - (field - self.bias() - i64::from(self.fraction_bits));
        let kept = if shift >= 0 {
            magnitude.significand << shift
        } else {
            magnitude.significand >> shift.unsigned_abs().min(127)
        };
        // The leading bit of a normal number carries into the exponent.
        Some(((field as u64 - 1) << self.fraction_bits) + kept as u64)
    }
}

/// Reads what follows `0x`, as in `1.8p+3`.
fn parse_hexadecimal(text: &str) -> Option<Magnitude> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut magnitude = Magnitude {
        significand: 0,
        exponent: i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64,
    };
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = digit.to_digit(16)?;
        if magnitude.significand >> 100 == 0 {
            magnitude.significand = magnitude.significand << 4 | u128::from(digit);
        } else {
            magnitude.exponent += 4;
        }
    }
    Some(magnitude)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_float_comes_back_from_its_text() {
        let encodings = [
            &[16][..],
            &[16, FPEncoding::BFloat16KHR.0],
            &[8, FPEncoding::Float8E4M3EXT.0],
            &[8, FPEncoding::Float8E5M2EXT.0],
        ];
        for operands in encodings {
            let layout = FloatLayout::of(operands).unwrap();
            for bits in 0..1 << layout.width() {
                assert_eq!(layout.parse(&layout.print(bits)), Some(bits), "{layout:?}");
            }
        }
    }

    #[test]
    fn special_values_have_the_exponent_past_the_greatest() {
        assert_eq!(
            SINGLE.print(f32::NEG_INFINITY.to_bits().into()),
            "-0x1p+128"
        );
        assert_eq!(SINGLE.parse("0x1.8p+128"), Some(0x7fc0_0000));
        assert_eq!(SINGLE.print(1), "0x1p-149");
        assert_eq!(DOUBLE.parse("0.1"), Some(0.1_f64.to_bits()));
        assert_eq!(SINGLE.parse("1e39"), None);
    }
}
