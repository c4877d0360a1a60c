//! The primitives of the format, for reading.

use crate::bytecode::format::{Code, IS_ALIGNED, PADDING, Section};
use crate::checked::Mistake;
use koine_ir::{Diagnostic, Location, Text};

/// A part of a file, and a position in it. Every read is checked against the part's end.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// From the start of the file to the end of the part.
    bytes: &'a [u8],
    offset: usize,
    file: Text,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8], file: Text) -> Self {
        Self {
            bytes,
            offset: 0,
            file,
        }
    }

    /// The part between two offsets that an earlier read has found.
    #[inline]
    pub(super) fn between(self, start: usize, end: usize) -> Self {
        Self {
            bytes: &self.bytes[..end],
            offset: start,
            ..self
        }
    }

    /// The position, from the start of the file.
    #[inline]
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    /// An error at the position.
    #[cold]
    pub(super) fn error(&self, mistake: impl Into<Mistake>) -> Diagnostic {
        mistake
            .into()
            .at(Location::point(self.file, 0, self.offset as u32))
    }

    /// An error unless the whole part, which holds `what`, has been read.
    #[inline]
    pub(super) fn finish(&self, what: &str) -> Result<(), Diagnostic> {
        if self.rest().is_empty() {
            Ok(())
        } else {
            Err(self.error(format_args!("there are stray bytes after {what}")))
        }
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8, Diagnostic> {
        let byte = *self
            .bytes
            .get(self.offset)
            .ok_or_else(|| self.error("the data ends too early"))?;
        self.offset += 1;
        Ok(byte)
    }

    /// The next `length` bytes, as a part of their own.
    #[inline]
    pub(super) fn part(&mut self, length: u64) -> Result<Self, Diagnostic> {
        let left = self.rest().len();
        if length > left as u64 {
            return Err(self.error(format_args!(
                "{length} bytes should follow, but only {left} do"
            )));
        }
        let start = self.offset;
        self.offset += length as usize;
        Ok(self.between(start, self.offset))
    }

    /// Bytes, after their number.
    pub(super) fn blob(&mut self) -> Result<Self, Diagnostic> {
        let length = self.number()?;
        self.part(length)
    }

    /// A number of one to nine bytes. The trailing zeros of the first say how many follow.
    #[inline(always)]
    pub(super) fn number(&mut self) -> Result<u64, Diagnostic> {
        match self.bytes.get(self.offset) {
            Some(&byte) if byte & 1 == 1 => {
                self.offset += 1;
                Ok(u64::from(byte >> 1))
            }
            _ => self.long_number(),
        }
    }

    #[inline]
    fn long_number(&mut self) -> Result<u64, Diagnostic> {
        // With a whole word left, one load and two shifts do for any length but the longest.
        let Some(&word @ [1..=u8::MAX, ..]) = self.rest().first_chunk::<8>() else {
            return self.number_by_bytes();
        };
        let length = word[0].trailing_zeros() + 1;
        self.offset += length as usize;
        Ok(u64::from_le_bytes(word) << (64 - 8 * length) >> (64 - 7 * length))
    }

    #[inline(never)]
    fn number_by_bytes(&mut self) -> Result<u64, Diagnostic> {
        let first = self.byte()?;
        let extra = first.trailing_zeros();
        let mut high = 0;
        for &byte in self.part(extra.into())?.rest().iter().rev() {
            high = high << 8 | u64::from(byte);
        }
        Ok(if first == 0 {
            high
        } else {
            (high << 8 | u64::from(first)) >> (extra + 1)
        })
    }

    #[inline]
    pub(super) fn small_number(&mut self) -> Result<u32, Diagnostic> {
        let start = *self;
        self.number()?
            .try_into()
            .map_err(|_| start.error("this number does not fit in 32 bits"))
    }

    pub(super) fn signed(&mut self) -> Result<i64, Diagnostic> {
        let value = self.number()?;
        Ok((value >> 1) as i64 ^ -((value & 1) as i64))
    }

    /// A number whose low bit is a flag.
    #[inline]
    pub(super) fn flagged(&mut self) -> Result<(u64, bool), Diagnostic> {
        let value = self.number()?;
        Ok((value >> 1, value & 1 == 1))
    }

    /// A number that has a flag only if `has_flag`, which depends on the version.
    pub(super) fn flagged_if(&mut self, has_flag: bool) -> Result<(u64, Option<bool>), Diagnostic> {
        if !has_flag {
            return Ok((self.number()?, None));
        }
        let (value, flag) = self.flagged()?;
        Ok((value, Some(flag)))
    }

    /// How many items follow. Each takes a byte or more, so it is safe to make room for them.
    #[inline]
    pub(super) fn count(&mut self) -> Result<usize, Diagnostic> {
        let start = *self;
        let count = self.number()?;
        start.bounded(count, self.rest().len())
    }

    /// `count`, which was read here, if `room` bytes could hold so many items.
    #[inline]
    pub(super) fn bounded(&self, count: u64, room: usize) -> Result<usize, Diagnostic> {
        if count <= room as u64 {
            return Ok(count as usize);
        }
        Err(self.error(format_args!(
            "a count of {count} is more than the file has room for"
        )))
    }

    /// Items, after their number.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// An index into a table of `count` items, which are each a `noun`.
    #[inline]
    pub(super) fn index(&mut self, count: usize, noun: &str) -> Result<usize, Diagnostic> {
        let start = *self;
        start.within(self.number()?, count, noun)
    }

    /// `index`, which was read here, if it is in a table of `count` items.
    #[inline]
    pub(super) fn within(&self, index: u64, count: usize, noun: &str) -> Result<usize, Diagnostic> {
        if index < count as u64 {
            Ok(index as usize)
        } else {
            Err(self.out_of_range(index, count, noun))
        }
    }

    #[cold]
    fn out_of_range(&self, index: u64, count: usize, noun: &str) -> Diagnostic {
        self.error(format_args!(
            "there is no {noun} {index}: the table has {count}"
        ))
    }

    /// The item of `table` whose index comes next.
    #[inline]
    pub(super) fn pick<T: Copy>(&mut self, table: &[T], noun: &str) -> Result<T, Diagnostic> {
        Ok(table[self.index(table.len(), noun)?])
    }

    pub(super) fn code<C: Code>(&mut self) -> Result<C, Diagnostic> {
        let start = *self;
        start.known_code(self.number()?)
    }

    /// The case for `number`, which was read here.
    pub(super) fn known_code<C: Code>(&self, number: u64) -> Result<C, Diagnostic> {
        if number >= C::ALL.len() as u64 {
            return Err(self.error(format_args!("{number} is not a known {}", C::NOUN)));
        }
        Ok(C::ALL[number as usize])
    }

    /// Reads an alignment.
    pub(super) fn alignment(&mut self) -> Result<u32, Diagnostic> {
        let start = *self;
        let alignment = self.small_number()?;
        if !alignment.is_power_of_two() {
            return Err(start.error("an alignment must be a power of two"));
        }
        Ok(alignment)
    }

    pub(super) fn skip_padding(&mut self, alignment: u32) -> Result<(), Diagnostic> {
        let offset = self.offset as u64;
        let padding = self.part(offset.next_multiple_of(alignment.into()) - offset)?;
        if padding.rest().iter().all(|&byte| byte == PADDING) {
            Ok(())
        } else {
            Err(padding.error("expected padding"))
        }
    }

    pub(super) fn section(&mut self) -> Result<(Section, Self), Diagnostic> {
        let start = *self;
        let id = self.byte()?;
        let section = start.known_code((id & !IS_ALIGNED).into())?;
        let length = self.number()?;
        if id & IS_ALIGNED != 0 {
            let alignment = self.alignment()?;
            self.skip_padding(alignment)?;
        }
        Ok((section, self.part(length)?))
    }

    /// The contents of a section that must be of this kind.
    pub(super) fn nested_section(&mut self, wanted: Section) -> Result<Self, Diagnostic> {
        let start = *self;
        match self.section()? {
            (section, contents) if section == wanted => Ok(contents),
            (section, _) => Err(start.error(format_args!(
                "expected section {}, not {}",
                wanted.number(),
                section.number()
            ))),
        }
    }
}
