//! Decodes instructions.

use super::Fault;
use super::strings::{string_bytes, string_words};
use crate::grammar::{InstructionRow, Opcode, Produces};
use std::borrow::Cow;
/// One instruction. It has a known opcode, and room for its result type and result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst<'w> {
    pub(crate) offset: usize,
    pub(crate) opcode: Opcode,
    /// 0 if it has none.
    pub(crate) type_id: u32,
    /// 0 if it has none.
    pub(crate) id: u32,
    /// The words after those.
    pub(crate) operands: &'w [u32],
    pub(crate) end: usize,
}

impl<'w> Inst<'w> {
    /// The instruction that starts at `offset`, which is inside `words`.
    #[inline(always)]
    pub(crate) fn at(words: &'w [u32], offset: usize) -> Result<Self, Fault> {
        Self::decode(words, offset).ok_or_else(|| malformed(words, offset))
    }

    /// Which ids an instruction has is too irregular for a processor to predict, so nothing here branches on that.
    #[inline(always)]
    fn decode(words: &'w [u32], offset: usize) -> Option<Self> {
        let (&first, rest) = words.get(offset..)?.split_first()?;
        let row = InstructionRow::core(first as u16)?;
        let count = (first >> 16) as usize;
        let has_type = row.produces == Produces::Typed;
        let has_id = row.produces != Produces::Nothing;
        let operands =
            rest.get(usize::from(has_type) + usize::from(has_id)..count.checked_sub(1)?)?;
        let word = |position: bool, is_there: bool| {
            rest.get(usize::from(position)).unwrap_or(&0) * u32::from(is_there)
        };
        let type_id = word(false, has_type);
        let id = word(has_type, has_id);
        let is_sound = ((type_id != 0) == has_type) & ((id != 0) == has_id);
        if !is_sound {
            return None;
        }
        Some(Self {
            offset,
            opcode: row.opcode,
            type_id,
            id,
            operands,
            end: offset + count,
        })
    }

    #[cold]
    pub(crate) fn fault(self, message: impl std::fmt::Display) -> Fault {
        Fault::new(self.offset, format!("{}: {message}", self.opcode))
    }

    /// The operand word at `position`, or 0, which is no id.
    #[inline]
    pub(crate) fn word(self, position: usize) -> u32 {
        self.operands.get(position).copied().unwrap_or(0)
    }

    /// The first `N` operand words, and the rest.
    #[inline]
    pub(crate) fn split<const N: usize>(self) -> Result<([u32; N], &'w [u32]), Fault> {
        self.operands
            .split_first_chunk()
            .map(|(first, rest)| (*first, rest))
            .ok_or_else(|| self.fault("it has too few operands"))
    }

    /// The string that `words` start with.
    pub(crate) fn string(self, words: &'w [u32]) -> Result<Cow<'w, [u8]>, Fault> {
        match string_words(words) {
            Some(_) => Ok(string_bytes(words)),
            None => Err(self.fault("a string has no end")),
        }
    }
}

/// Why no instruction starts at `offset`.
#[cold]
fn malformed(words: &[u32], offset: usize) -> Fault {
    let number = words[offset] as u16;
    let count = (words[offset] >> 16) as usize;
    let Some(opcode) = Opcode::core(number) else {
        return Fault::new(offset, format!("{number} is not an opcode of SPIR-V"));
    };
    let why = match count {
        0 => "its word count is 0",
        _ if offset + count > words.len() => "the file ends in the middle of this instruction",
        _ => "its result or result type is missing or 0",
    };
    Fault::new(offset, format!("{opcode}: {why}"))
}

/// The instructions from `start` up to `end`, in words that are known to be well formed.
#[inline]
pub(crate) fn instructions(words: &[u32], start: usize, end: usize) -> Instructions<'_> {
    Instructions {
        words: &words[..end],
        next: start,
    }
}

pub(crate) struct Instructions<'w> {
    words: &'w [u32],
    next: usize,
}

impl Instructions<'_> {
    /// Steps over instructions for as long as `is_skipped` holds for their opcodes.
    #[inline]
    pub(crate) fn skip_while_opcode(&mut self, is_skipped: impl Fn(Opcode) -> bool) {
        while let Some(&first) = self.words.get(self.next)
            && Opcode::core(first as u16).is_some_and(&is_skipped)
        {
            self.next += (first >> 16) as usize;
        }
    }

    /// For words that may be malformed, once there is no next instruction: what is wrong, if anything.
    pub(super) fn fault(&self) -> Option<Fault> {
        if self.next < self.words.len() {
            Some(malformed(self.words, self.next))
        } else {
            None
        }
    }
}

impl<'w> Iterator for Instructions<'w> {
    type Item = Inst<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Inst<'w>> {
        let inst = Inst::decode(self.words, self.next)?;
        self.next = inst.end;
        Some(inst)
    }
}
