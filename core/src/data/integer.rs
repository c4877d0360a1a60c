//! Integers of any width, as bit patterns.

use smallvec::SmallVec;

/// How the bits of an integer type are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`
    Signed,
    /// `ui32`
    Unsigned,
}

impl Signedness {
    /// What stands before the width in the name of a type.
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::Signless => "i",
            Self::Signed => "si",
            Self::Unsigned => "ui",
        }
    }
}

/// The bits of an integer or a float, without its width, which the type beside it gives.
///
/// Bits above the width are zero and high zero words are dropped, so equal values are equal data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IntBits(SmallVec<[u64; 2]>);

impl IntBits {
    /// The low `width` bits of `words`, least significant word first.
    pub fn from_words(words: impl IntoIterator<Item = u64>, width: u32) -> Self {
        let count = width.div_ceil(64) as usize;
        let mut words: SmallVec<[u64; 2]> = words.into_iter().take(count).collect();
        if words.len() == count && !width.is_multiple_of(64) {
            words[count - 1] &= (1 << (width % 64)) - 1;
        }
        while words.last() == Some(&0) {
            words.pop();
        }
        Self(words)
    }

    /// The low `width` bits of `bytes`, least significant byte first.
    pub fn from_bytes(bytes: &[u8], width: u32) -> Self {
        let word = |chunk: &[u8]| {
            chunk
                .iter()
                .rev()
                .fold(0, |word, &byte| word << 8 | u64::from(byte))
        };
        Self::from_words(bytes.chunks(8).map(word), width)
    }

    /// `value` in two's complement at `width` bits, wrapping if it does not fit.
    pub fn wrapping(value: i128, width: u32) -> Self {
        let sign = std::iter::repeat(u64::MAX).take_while(|_| value < 0);
        Self::from_words(
            [value as u64, (value >> 64) as u64].into_iter().chain(sign),
            width,
        )
    }

    /// The words up to the highest one that is not zero, least significant first.
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// The bytes that hold `width` bits, least significant first.
    pub fn bytes(&self, width: u32) -> impl Iterator<Item = u8> {
        let stored = self.0.iter().flat_map(|word| word.to_le_bytes());
        stored
            .chain(std::iter::repeat(0))
            .take(width.div_ceil(8) as usize)
    }

    /// The low 64 bits.
    pub fn low_word(&self) -> u64 {
        self.0.first().copied().unwrap_or(0)
    }

    /// The value as a signed number of `width` bits. `None` if the width is over 64.
    pub fn signed(&self, width: u32) -> Option<i64> {
        let unused = 64u32.checked_sub(width)?;
        Some(
            (self.low_word() as i64)
                .checked_shl(unused)
                .map_or(0, |high| high >> unused),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::IntBits;

    #[test]
    fn negative_values_fill_exactly_their_width() {
        assert_eq!(IntBits::wrapping(-2, 8).words(), [0xfe]);
        assert_eq!(IntBits::wrapping(-1, 130).words(), [u64::MAX, u64::MAX, 3]);
        assert_eq!(IntBits::wrapping(-2, 8).signed(8), Some(-2));
        assert_eq!(IntBits::wrapping(-1, 0).signed(0), Some(0));
    }

    #[test]
    fn equal_values_are_equal_however_they_were_made() {
        assert_eq!(
            IntBits::from_bytes(&[5, 0, 0, 0, 0, 0, 0, 0, 0], 72),
            IntBits::wrapping(5, 72)
        );
        assert_eq!(IntBits::wrapping(256, 8), IntBits::default());
    }
}
