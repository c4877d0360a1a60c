//! The words of a binary: its header, its instructions, and their operands.

mod fault;
mod id_map;
mod index;
mod instruction;
mod note;
mod operands;
mod origin;
mod reach;
mod resolve;
mod strings;
mod written;

pub(crate) use fault::Fault;
pub(crate) use id_map::IdMap;
pub(crate) use index::{FunctionSpan, Index, Item, Line};
pub(crate) use instruction::{Inst, Instructions, instructions};
pub(crate) use note::Note;
pub(crate) use operands::{Piece, for_each_piece};
pub(crate) use origin::Origin;
pub(crate) use reach::{Reach, may_lead_to_variable, must_be_listed};
pub(crate) use resolve::Resolved;
pub(crate) use strings::{string_bytes, string_to_words};
pub use written::Binary;

use std::borrow::Cow;

pub(crate) const MAGIC: u32 = 0x0723_0203;
pub(crate) const HEADER_WORDS: usize = 5;
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xffff;

/// Whether `bytes` start as a SPIR-V binary does, in either byte order.
pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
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
    let as_stored: Cow<'_, [u32]> = match bytemuck::try_cast_slice(bytes) {
        Ok(aligned) => Cow::Borrowed(aligned),
        Err(_) => words.iter().map(|&word| u32::from_ne_bytes(word)).collect(),
    };
    if as_stored[0] == MAGIC {
        return Ok(as_stored);
    }
    Ok(as_stored.iter().map(|word| word.swap_bytes()).collect())
}
