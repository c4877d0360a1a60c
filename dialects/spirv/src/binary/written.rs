//! What the writer gives.

use koine_ir::Location;
use std::io;

/// A SPIR-V binary that has been written.
#[derive(Clone, Debug)]
pub struct Binary {
    pub(crate) words: Vec<u32>,
    /// The offset and the place of each instruction that may be the first to need something.
    pub(crate) samples: Vec<(usize, Location)>,
}

impl Binary {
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
