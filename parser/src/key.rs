//! A piece of the text as the key of a table.

use std::hash::{Hash, Hasher};

/// Nearly all are short, and comparing those here takes half as long as a call to `memcmp`.
#[derive(Clone, Copy, Eq)]
pub(crate) struct TextKey<'c>(pub(crate) &'c [u8]);

impl<'c> From<&'c str> for TextKey<'c> {
    #[inline(always)]
    fn from(text: &'c str) -> Self {
        Self(text.as_bytes())
    }
}

impl PartialEq for TextKey<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        if self.0.len() != other.0.len() {
            return false;
        }
        match self.0.len() {
            2..4 => have_same_ends::<2>(self.0, other.0),
            4..8 => have_same_ends::<4>(self.0, other.0),
            8..16 => have_same_ends::<8>(self.0, other.0),
            16..32 => have_same_ends::<16>(self.0, other.0),
            _ => self.0 == other.0,
        }
    }
}

impl Hash for TextKey<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0);
    }
}

#[inline(always)]
fn have_same_ends<const LENGTH: usize>(left: &[u8], right: &[u8]) -> bool {
    left.first_chunk::<LENGTH>() == right.first_chunk()
        && left.last_chunk::<LENGTH>() == right.last_chunk()
}

#[cfg(test)]
mod tests {
    use super::TextKey;

    #[test]
    fn every_byte_counts() {
        for length in 0..40 {
            let text = vec![b'a'; length];
            assert!(TextKey(&text) == TextKey(&text.clone()));
            for position in 0..length {
                let mut other = text.clone();
                other[position] = b'b';
                assert!(TextKey(&text) != TextKey(&other));
            }
        }
    }
}
