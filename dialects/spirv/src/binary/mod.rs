//! The words of a binary: its header, its instructions, and their operands.

mod id_map;
mod index;
mod operands;

pub(crate) use id_map::IdMap;
pub(crate) use index::{FunctionSpan, Index, Item, Line, Note, Resolved};
pub(crate) use operands::{Piece, for_each_piece};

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
        return Err(Fault::new(0, "this does not start with SPIR-V's magic number"));
    }
    let (words, rest) = bytes.as_chunks::<4>();
    if words.len() < HEADER_WORDS || !rest.is_empty() {
        let part = if words.len() < HEADER_WORDS { "its header" } else { "a word" };
        return Err(Fault::new(words.len(), format!("the file ends in the middle of {part}")));
    }
    if u32::try_from(bytes.len()).is_err() {
        return Err(Fault::new(0, "the file is larger than 4 GiB"));
    }
    let as_stored = bytemuck::try_cast_slice(bytes)
        .map_or_else(|_| words.iter().map(|&word| u32::from_ne_bytes(word)).collect(), Cow::Borrowed);
    Ok(if as_stored[0] == MAGIC { as_stored } else { as_stored.iter().map(|word| word.swap_bytes()).collect() })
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
        let (number, count) = (words[offset] as u16, (words[offset] >> 16) as usize);
        let (Some(row), Some(rest)) = (InstructionRow::core(number), words.get(offset + 1..offset + count)) else {
            return Err(malformed(words, offset));
        };
        let (type_id, id, operands) = match (row.produces, rest) {
            (Produces::Nothing, operands) => (0, 0, operands),
            (Produces::Untyped, &[id @ 1..=u32::MAX, ref operands @ ..]) => (0, id, operands),
            (Produces::Typed, &[type_id @ 1..=u32::MAX, id @ 1..=u32::MAX, ref operands @ ..]) => {
                (type_id, id, operands)
            }
            _ => return Err(malformed(words, offset)),
        };
        Ok(Self { offset, opcode: row.opcode, type_id, id, operands, end: offset + count })
    }

    #[cold]
    pub(crate) fn fault(self, message: impl std::fmt::Display) -> Fault {
        Fault::new(self.offset, format!("{}: {message}", self.opcode))
    }

    /// The first `N` operand words, and the rest.
    #[inline]
    pub(crate) fn split<const N: usize>(self) -> Result<([u32; N], &'w [u32]), Fault> {
        self.operands
            .split_first_chunk()
            .map(|(first, rest)| (*first, rest))
            .ok_or_else(|| self.fault("it has too few operands"))
    }

    /// The string that `words` start with, and the words after it.
    pub(crate) fn string(self, words: &'w [u32]) -> Result<(Vec<u8>, &'w [u32]), Fault> {
        let length = string_words(words).ok_or_else(|| self.fault("a string has no end"))?;
        Ok((string_bytes(words), &words[length..]))
    }
}

/// Why no instruction starts at `offset`.
#[cold]
fn malformed(words: &[u32], offset: usize) -> Fault {
    let (number, count) = (words[offset] as u16, (words[offset] >> 16) as usize);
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

/// The instructions from `start` up to `end`. A fault ends them.
pub(crate) fn instructions(words: &[u32], start: usize, end: usize) -> impl Iterator<Item = Result<Inst<'_>, Fault>> {
    InstructionsIn { words, next: start, end }
}

struct InstructionsIn<'w> {
    words: &'w [u32],
    next: usize,
    end: usize,
}

impl<'w> Iterator for InstructionsIn<'w> {
    type Item = Result<Inst<'w>, Fault>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.next >= self.end {
            return None;
        }
        let inst = Inst::at(self.words, self.next);
        self.next = inst.as_ref().map_or(self.end, |inst| inst.end);
        Some(inst)
    }
}

fn string_words(words: &[u32]) -> Option<usize> {
    words.iter().position(|word| word.to_le_bytes().contains(&0)).map(|last| last + 1)
}

pub(crate) fn string_bytes(words: &[u32]) -> Vec<u8> {
    let words = &words[..string_words(words).unwrap_or(words.len())];
    let mut bytes = words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened();
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    bytes
}

/// The words of a string, its final NUL included.
pub(crate) fn string_to_words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    bytes.chunks(4).map(word).chain(bytes.len().is_multiple_of(4).then_some(0))
}
