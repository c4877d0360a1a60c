//! The primitives of the format, for writing.

use crate::bytecode::format::{Code, IS_ALIGNED, PADDING, Section};

#[derive(Default)]
pub(super) struct Buffer(Vec<u8>);

impl Buffer {
    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    pub(super) fn clear(&mut self) -> &mut Self {
        self.0.clear();
        self
    }

    #[inline]
    pub(super) fn byte(&mut self, byte: u8) -> &mut Self {
        self.0.push(byte);
        self
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Bytes, after their number.
    pub(super) fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.index(bytes.len()).bytes(bytes)
    }

    /// A number of one to nine bytes. The trailing zeros of the first say how many follow.
    #[inline]
    pub(super) fn number(&mut self, value: u64) -> &mut Self {
        if value < 1 << 7 {
            self.byte((value as u8) << 1 | 1)
        } else {
            self.long_number(value)
        }
    }

    #[inline]
    fn long_number(&mut self, value: u64) -> &mut Self {
        let length = number_length(value);
        if length > 8 {
            return self.byte(0).bytes(&value.to_le_bytes());
        }
        // A copy of fixed size is cheaper than one of the exact size.
        let end = self.len() + length;
        self.0
            .extend_from_slice(&((value << 1 | 1) << (length - 1)).to_le_bytes());
        self.0.truncate(end);
        self
    }

    /// An index or a count.
    #[inline]
    pub(super) fn index(&mut self, value: usize) -> &mut Self {
        self.number(value as u64)
    }

    #[inline]
    pub(super) fn flagged(&mut self, value: usize, flag: bool) -> &mut Self {
        self.index(value << 1 | usize::from(flag))
    }

    pub(super) fn signed(&mut self, value: i64) -> &mut Self {
        self.number((value << 1 ^ value >> 63) as u64)
    }

    #[inline]
    pub(super) fn code(&mut self, code: impl Code) -> &mut Self {
        self.number(code.number().into())
    }

    pub(super) fn pad(&mut self, alignment: usize) -> &mut Self {
        self.0
            .resize(self.len().next_multiple_of(alignment), PADDING);
        self
    }

    pub(super) fn section_header(&mut self, section: Section, length: usize) -> &mut Self {
        self.byte(section.number()).index(length)
    }

    pub(super) fn section(&mut self, section: Section, contents: &Self) -> &mut Self {
        self.section_header(section, contents.len())
            .bytes(&contents.0)
    }

    /// This buffer must start where the file does.
    pub(super) fn aligned_section(
        &mut self,
        section: Section,
        contents: &Self,
        alignment: usize,
    ) -> &mut Self {
        self.byte(section.number() | IS_ALIGNED)
            .index(contents.len())
            .index(alignment)
            .pad(alignment)
            .bytes(&contents.0)
    }
}

#[inline]
pub(super) fn number_length(value: u64) -> usize {
    ((value | 1).ilog2() as usize / 7 + 1).min(9)
}
