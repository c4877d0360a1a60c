//! The state of the writer: what has been given an id so far.

use super::forward_pointers::ForwardPointers;
use super::options::WriteOptions;
use super::output::{self, Output, Section};
use crate::attributes::{Requirements, TypedConstant};
use crate::grammar::{Opcode, op};
use crate::instruction::Instructions;
use crate::ops::SpirvModule;
use koine_ir::{Attr, Context, Diagnostic, Location, Op, Text, Type};
use rustc_hash::{FxHashMap, FxHashSet};
/// How far the op of a symbol has been written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Begun,
    Done,
}

pub(super) struct Symbol<'a> {
    pub(super) op: Op<'a>,
    pub(super) id: u32,
    pub(super) progress: Progress,
}

pub(super) struct Writer<'a> {
    pub(super) context: &'a Context,
    pub(super) options: WriteOptions,
    pub(super) requirements: Requirements,
    pub(super) output: Output,
    pub(super) instructions: Instructions<'a>,
    /// The place of the op being written, for errors and for what it causes to be declared.
    pub(super) location: Location,
    pub(super) symbols: FxHashMap<Text, Symbol<'a>>,
    pub(super) types: FxHashMap<Type, u32>,
    pub(super) constants: FxHashMap<(TypedConstant, Attr), u32>,
    /// Declarations by their words and their decorations, since different types can be the same in a binary.
    pub(super) declared: FxHashMap<(Vec<u32>, Attr), u32>,
    pub(super) strings: FxHashMap<Text, u32>,
    pub(super) imports: FxHashMap<Text, u32>,
    /// The identified structs whose members are being declared.
    pub(super) open_structs: FxHashSet<Type>,
    pub(super) forward_pointers: ForwardPointers,
    pub(super) has_written_function: bool,
}

impl<'a> Writer<'a> {
    /// A writer that has an id for each symbol among `ops`, the ops of `module`.
    pub(super) fn new(
        module: SpirvModule<'a>,
        ops: &[Op<'a>],
        requirements: Requirements,
        options: WriteOptions,
    ) -> Self {
        let context = module.context();
        let bodies = ops.iter().filter_map(|op| op.body().inner(op.id()));
        let size = bodies
            .map(|body| body.op_capacity() + body.block_capacity())
            .sum();
        let mut output = Output::with_capacity(size);
        let mut symbols = FxHashMap::default();
        for &op in ops {
            if let Some(name) = op.symbol_name() {
                let symbol = Symbol {
                    op,
                    id: output.new_id(),
                    progress: Progress::Waiting,
                };
                symbols.insert(name, symbol);
            }
        }
        Self {
            context,
            options,
            requirements,
            output,
            instructions: Instructions::new(context),
            location: module.location(),
            symbols,
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            declared: FxHashMap::default(),
            strings: FxHashMap::default(),
            imports: FxHashMap::default(),
            open_structs: FxHashSet::default(),
            forward_pointers: ForwardPointers::new(ops),
            has_written_function: false,
        }
    }

    pub(super) fn header(&mut self, module: SpirvModule<'_>) -> Result<(), Diagnostic> {
        for capability in self.requirements.capabilities.clone() {
            self.emit(Section::Capabilities, op::Capability, &[capability.0])?;
        }
        for extension in self.requirements.extensions.clone() {
            self.emit(
                Section::Extensions,
                op::Extension,
                &Vec::from_iter(self.string_words(extension)?),
            )?;
        }
        self.emit(
            Section::MemoryModel,
            op::MemoryModel,
            &[module.addressing_model().0, module.memory_model().0],
        )
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.location, message)
    }

    pub(super) fn emit(
        &mut self,
        section: Section,
        opcode: Opcode,
        words: &[u32],
    ) -> Result<(), Diagnostic> {
        self.output.emit(section, opcode, words, self.location)
    }

    pub(super) fn string_words(
        &self,
        text: Text,
    ) -> Result<impl Iterator<Item = u32> + use<'a>, Diagnostic> {
        output::string_words(text.as_bytes(self.context), self.location)
    }
}
