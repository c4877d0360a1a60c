//! The words of a binary: its header, its instructions, and their operands.

mod id_map;
mod index;
mod operands;
mod origin;
mod written;

pub(crate) use id_map::IdMap;
pub(crate) use index::{FunctionSpan, Index, Item, Line, Note, Resolved};
pub(crate) use operands::{Piece, for_each_piece};
pub(crate) use origin::Origin;
pub use written::Binary;

use crate::grammar::{InstructionRow, Opcode, Produces};
use std::borrow::Cow;

pub(crate) const MAGIC: u32 = 0x0723_0203;
pub(crate) const HEADER_WORDS: usize = 5;
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xffff;

/// Whether `bytes` start as a SPIR-V binary does, in either byte order.
pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// What is wrong with a binary, and at which word. It is boxed, so that results stay small.
#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<(usize, String)>);

impl Fault {
    #[cold]
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new((offset, message.into())))
    }

    pub(crate) fn offset(&self) -> usize {
        self.0.0
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.1
    }
}

/// The words of a binary that has a whole header.
pub(crate) fn words_of(bytes: &[u8]) -> Result<Cow<'_, [u32]>, Fault> {
    if !is_spirv(bytes) {
        return Err(Fault::new(
            0,
            "this does not start with SPIR-V's magic number",
        ));
    }
    let (words, rest) = bytes.as_chunks::<4>();
    if words.len() < HEADER_WORDS || !rest.is_empty() {
        let part = if words.len() < HEADER_WORDS {
            "its header"
        } else {
            "a word"
        };
        return Err(Fault::new(
            words.len(),
            format!("the file ends in the middle of {part}"),
        ));
    }
    if u32::try_from(bytes.len()).is_err() {
        return Err(Fault::new(0, "the file is larger than 4 GiB"));
    }
    let as_stored = bytemuck::try_cast_slice(bytes).map_or_else(
        |_| words.iter().map(|&word| u32::from_ne_bytes(word)).collect(),
        Cow::Borrowed,
    );
    Ok(if as_stored[0] == MAGIC {
        as_stored
    } else {
        as_stored.iter().map(|word| word.swap_bytes()).collect()
    })
}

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
        is_sound.then_some(Self {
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
        string_words(words)
            .map(|_| string_bytes(words))
            .ok_or_else(|| self.fault("a string has no end"))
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
    fn fault(&self) -> Option<Fault> {
        (self.next < self.words.len()).then(|| malformed(self.words, self.next))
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

fn string_words(words: &[u32]) -> Option<usize> {
    words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0))
        .map(|last| last + 1)
}

pub(crate) fn string_bytes(words: &[u32]) -> Cow<'_, [u8]> {
    let is_in_string = |byte: &u8| *byte != 0;
    if cfg!(target_endian = "big") {
        return words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .take_while(is_in_string)
            .collect();
    }
    let bytes: &[u8] = bytemuck::cast_slice(words);
    bytes[..bytes.iter().copied().take_while(is_in_string).count()].into()
}

/// The words of a string, its final NUL included.
pub(crate) fn string_to_words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let word = |chunk: &[u8]| {
        chunk
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | u32::from(byte))
    };
    bytes
        .chunks(4)
        .map(word)
        .chain(bytes.len().is_multiple_of(4).then_some(0))
}
