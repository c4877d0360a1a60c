//! What the writer gives.

use super::{Fault, HEADER_WORDS, instructions};
use koine_ir::{Diagnostic, Location, Text};
use rustc_hash::FxHashMap;
use std::io;

/// A SPIR-V binary that has been written.
#[derive(Clone, Debug)]
pub struct Binary {
    pub(crate) words: Vec<u32>,
    /// The place of the op that each instruction is from, in order.
    pub(crate) locations: Vec<Location>,
    /// The id of each symbol of the module that was written.
    pub(crate) symbol_ids: FxHashMap<Text, u32>,
}

impl Binary {
    /// The place of the instruction at `offset`. It takes a walk through the binary, so it is for errors.
    pub(crate) fn location_at(&self, offset: usize) -> Location {
        let earlier = instructions(
            &self.words,
            HEADER_WORDS,
            offset.clamp(HEADER_WORDS, self.words.len()),
        )
        .count();
        self.locations
            .get(earlier)
            .copied()
            .unwrap_or(Location::Unknown)
    }

    pub(crate) fn error(&self, fault: &Fault) -> Diagnostic {
        Diagnostic::error(self.location_at(fault.offset()), fault.message())
    }

    /// The place of each word. The header has that of the first instruction.
    pub(crate) fn word_locations(&self) -> Vec<Location> {
        let mut all = Vec::with_capacity(self.words.len());
        for (inst, &location) in
            instructions(&self.words, HEADER_WORDS, self.words.len()).zip(&self.locations)
        {
            all.resize(inst.end, location);
        }
        all
    }

    /// The words.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The bytes of a file, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words
            .iter()
            .map(|word| word.to_le_bytes())
            .collect::<Vec<_>>()
            .into_flattened()
    }

    /// Writes [those bytes](Self::to_bytes).
    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        if cfg!(target_endian = "little") {
            out.write_all(bytemuck::cast_slice(&self.words))
        } else {
            out.write_all(&self.to_bytes())
        }
    }
}
