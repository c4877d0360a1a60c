//! The sections of a binary, filled in any order.

use super::Written;
use crate::attributes::Version;
use crate::binary::{HEADER_WORDS, MAGIC, MAX_INSTRUCTION_WORDS, string_to_words};
use crate::grammar::Opcode;
use koine_ir::{Diagnostic, Location};

/// Koine has no generator number registered with Khronos, and 0 stands for that.
const GENERATOR: u32 = 0;

/// In the order that the specification lays a module out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    FunctionDeclarations,
    Functions,
    Graphs,
}

#[derive(Debug, Default)]
struct Part {
    words: Vec<u32>,
    /// One for each instruction.
    locations: Vec<Location>,
}

#[derive(Debug, Default)]
pub(super) struct Output {
    parts: [Part; Section::Graphs as usize + 1],
    last_id: u32,
}

pub(super) fn string_words(bytes: &[u8], location: Location) -> Written<impl Iterator<Item = u32>> {
    match bytes.contains(&0) {
        true => Err(Diagnostic::error(location, "a string here has a NUL in it, which SPIR-V cannot hold")),
        false => Ok(string_to_words(bytes)),
    }
}

impl Output {
    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    #[inline]
    pub(super) fn emit(&mut self, section: Section, opcode: Opcode, words: &[u32], location: Location) -> Written<()> {
        let (part, count) = (&mut self.parts[section as usize], words.len() + 1);
        if count > MAX_INSTRUCTION_WORDS {
            return Err(Diagnostic::error(
                location,
                format!("this needs an {opcode} of {count} words, and the most is {MAX_INSTRUCTION_WORDS}"),
            ));
        }
        part.words.push((count as u32) << 16 | u32::from(opcode.number()));
        part.words.extend_from_slice(words);
        part.locations.push(location);
        Ok(())
    }

    pub(super) fn finish(self, version: Version) -> Binary {
        let mut words =
            Vec::with_capacity(HEADER_WORDS + self.parts.iter().map(|part| part.words.len()).sum::<usize>());
        words.extend([MAGIC, 1 << 16 | version.value() << 8, GENERATOR, self.last_id + 1, 0]);
        let locations = self.parts.map(|part| {
            words.extend(part.words);
            part.locations
        });
        Binary { words, locations: locations.into() }
    }
}

/// A SPIR-V binary that has been written.
#[derive(Clone, Debug)]
pub struct Binary {
    words: Vec<u32>,
    locations: Vec<Vec<Location>>,
}

impl Binary {
    /// The words.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The bytes of a file, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    /// The place of the op behind each instruction, in order.
    pub(crate) fn locations(&self) -> impl Iterator<Item = Location> {
        self.locations.iter().flatten().copied()
    }
}
