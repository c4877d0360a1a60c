//! The sections of a binary, filled in any order.

use super::code::{Head, Word};
use crate::attributes::Version;
use crate::binary::Binary;
use crate::binary::{MAGIC, MAX_INSTRUCTION_WORDS, string_to_words};
use crate::grammar::Opcode;
use koine_ir::{Diagnostic, Location, Text};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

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

pub(super) fn string_words(
    bytes: &[u8],
    location: Location,
) -> Result<impl Iterator<Item = u32>, Diagnostic> {
    if bytes.contains(&0) {
        Err(Diagnostic::error(
            location,
            "a string here has a NUL in it, which SPIR-V cannot hold",
        ))
    } else {
        Ok(string_to_words(bytes))
    }
}

#[inline]
fn first_word(opcode: Opcode, count: usize, location: Location) -> Result<u32, Diagnostic> {
    if count > MAX_INSTRUCTION_WORDS {
        let message = format!(
            "this needs an {opcode} of {count} words, and the most is {MAX_INSTRUCTION_WORDS}"
        );
        return Err(Diagnostic::error(location, message));
    }
    Ok((count as u32) << 16 | u32::from(opcode.number()))
}

impl Output {
    /// An empty binary with room for functions of about `count` instructions in all.
    pub(super) fn with_capacity(count: usize) -> Self {
        const WORDS_PER_INSTRUCTION: usize = 5;
        let mut output = Self::default();
        let functions = &mut output.parts[Section::Functions as usize];
        functions.words.reserve(count * WORDS_PER_INSTRUCTION);
        functions.locations.reserve(count);
        output
    }

    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    #[inline]
    pub(super) fn emit(
        &mut self,
        section: Section,
        opcode: Opcode,
        words: &[u32],
        location: Location,
    ) -> Result<(), Diagnostic> {
        let part = &mut self.parts[section as usize];
        part.locations.push(location);
        part.words
            .push(first_word(opcode, words.len() + 1, location)?);
        part.words.extend_from_slice(words);
        Ok(())
    }

    /// Appends the instructions of a function. `ids` has the final id for each of its own.
    pub(super) fn append(
        &mut self,
        section: Section,
        code: &[Word],
        heads: &[Head],
        ids: &[u32],
    ) -> Result<(), Diagnostic> {
        let part = &mut self.parts[section as usize];
        let mut start = part.words.len();
        // The word that ends one instruction makes room for the first word of the next.
        part.words.resize(start + 1 + code.len(), 0);
        let words = part.words.as_mut_slice();
        for (position, &word) in (start + 1..).zip(code) {
            match word {
                Word::Literal(word) => words[position] = word,
                Word::Id(id) => words[position] = ids[id as usize],
                Word::End(head) => {
                    let Head { opcode, location } = heads[head as usize];
                    words[start] = first_word(opcode, position - start, location)?;
                    part.locations.push(location);
                    start = position;
                }
            }
        }
        part.words.pop();
        Ok(())
    }

    pub(super) fn finish(self, version: Version, symbol_ids: FxHashMap<Text, u32>) -> Binary {
        let mut head = vec![
            MAGIC,
            1 << 16 | version.value() << 8,
            GENERATOR,
            self.last_id + 1,
            0,
        ];
        let mut head_locations = Vec::new();
        let mut rest = Part::default();
        // The functions stay where they are, since they are nearly all of a large module.
        for (section, part) in self.parts.into_iter().enumerate() {
            match section.cmp(&(Section::Functions as usize)) {
                Ordering::Less => {
                    head.extend(part.words);
                    head_locations.extend(part.locations);
                }
                Ordering::Equal => rest = part,
                Ordering::Greater => {
                    rest.words.extend(part.words);
                    rest.locations.extend(part.locations);
                }
            }
        }
        rest.words.reserve_exact(head.len());
        rest.locations.reserve_exact(head_locations.len());
        rest.words.splice(..0, head);
        rest.locations.splice(..0, head_locations);
        Binary {
            words: rest.words,
            locations: rest.locations,
            symbol_ids,
        }
    }
}
