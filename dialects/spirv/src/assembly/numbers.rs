//! The literals whose words depend on a type.

use super::floats::FloatLayout;
use crate::grammar::{Opcode, op};

/// A type that a literal can have.
#[derive(Clone, Copy, Debug)]
pub(super) enum NumberType {
    Integer { width: u32, is_signed: bool },
    Float(FloatLayout),
}

impl NumberType {
    /// That of an operand that is one word.
    pub(super) const WORD: Self = Self::Integer {
        width: 32,
        is_signed: false,
    };

    /// The type that an instruction declares, if it is one of these.
    pub(super) fn declared_by(opcode: Opcode, operands: &[u32]) -> Option<Self> {
        match (opcode, operands) {
            (op::TypeInt, &[width @ 1..=64, signedness]) => Some(Self::Integer {
                width,
                is_signed: signedness != 0,
            }),
            (op::TypeFloat, _) => FloatLayout::of(operands).map(Self::Float),
            _ => None,
        }
    }

    /// The type of a literal of the kind `Float`.
    pub(super) fn single() -> Self {
        Self::Float(FloatLayout::of(&[32]).expect("`f32` has a layout"))
    }

    pub(super) fn word_count(self) -> usize {
        let width = match self {
            Self::Integer { width, .. } => width,
            Self::Float(layout) => layout.width(),
        };
        width.div_ceil(32) as usize
    }

    /// The bits that `text` spells, extended as a binary has them. The error says what was expected.
    pub(super) fn parse(self, text: &str) -> Result<u64, String> {
        let (width, is_signed) = match self {
            Self::Float(layout) => {
                return layout
                    .parse(text)
                    .ok_or_else(|| format!("a float of {} bits", layout.width()));
            }
            Self::Integer { width, is_signed } => (width, is_signed),
        };
        let expected = || {
            format!(
                "{} integer of {width} bits",
                if is_signed { "a signed" } else { "an unsigned" }
            )
        };
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let hexadecimal = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
        let magnitude = match hexadecimal {
            Some(digits) => u64::from_str_radix(digits, 16),
            None if digits.starts_with('0') => u64::from_str_radix(digits, 8),
            None => digits.parse(),
        };
        let mut value = i128::from(magnitude.map_err(|_| expected())?);
        let half = 1 << (width - 1);
        if text.starts_with('-') {
            value = -value;
        } else if is_signed && hexadecimal.is_some() && (half..2 * half).contains(&value) {
            // In hexadecimal, it is the bits that are spelled.
            value -= 2 * half;
        }
        let allowed = if is_signed { -half..half } else { 0..2 * half };
        if allowed.contains(&value) {
            Ok(value as u64)
        } else {
            Err(expected())
        }
    }

    /// `words` has the low one first.
    pub(super) fn print(self, words: &[u32]) -> String {
        let mut bits = 0;
        for &word in words.iter().take(2).rev() {
            bits = bits << 32 | u64::from(word);
        }
        match self {
            Self::Float(layout) => layout.print(bits),
            Self::Integer {
                width,
                is_signed: true,
            } => ((bits << (64 - width)) as i64 >> (64 - width)).to_string(),
            Self::Integer {
                width,
                is_signed: false,
            } => (bits << (64 - width) >> (64 - width)).to_string(),
        }
    }
}
