//! Writes the dialect as a binary.
//!
//! Each function is first encoded on its own, on several threads, with ids that mean something only
//! to it. They are then numbered in order, and types and constants are declared as they are met.

mod annotations;
mod code;
mod constants;
mod control_flow;
mod declarations;
mod forward_pointers;
mod function;
mod output;
mod own_attributes;
mod roles;
mod strays;
mod types;

use crate::binary::Binary;

use crate::attributes::{Requirements, TypedConstant};
use crate::grammar::op;
use crate::instruction::Instructions;
use crate::ops::{Func, Graph, SpirvModule};
use annotations::{notes_of, refuse_notes};
use code::Code;
use forward_pointers::ForwardPointers;
use koine_ir::dialects::builtin;
use koine_ir::limits::with_stack;
use koine_ir::threads::{map, pipeline};
use koine_ir::{Attr, Context, Diagnostic, Location, Module, Op, Text, Type};
use output::{Output, Section};
use roles::Roles;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many functions are encoded before they are numbered, which bounds the memory used.
const BATCH: usize = 64;

/// How to [`write`].
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    has_locations_as_lines: bool,
}

impl WriteOptions {
    /// The options that write just what the IR says.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each op that has no `op_line` an `OpLine` from its location.
    pub fn locations_as_lines(self, has_locations_as_lines: bool) -> Self {
        Self {
            has_locations_as_lines,
        }
    }
}

type Written<T> = Result<T, Diagnostic>;

/// Writes the one `spirv.module` in `module`, which must have been verified.
pub fn write(module: &Module, options: WriteOptions) -> Result<Binary, Diagnostic> {
    let top = module.top();
    let module = only_module(top)?;
    refuse_surroundings(top, module)?;
    let requirements = module.requirements().ok_or_else(|| {
        module
            .error("needs `requires #spirv.vce<...>` to be written as binary")
            .with_help("`koine opt --update-vce` works it out")
    })?;
    write_module(module, requirements, options)
}

fn only_module(top: Op<'_>) -> Written<SpirvModule<'_>> {
    let mut found = SpirvModule::all_in(top).into_iter();
    let first = found
        .next()
        .ok_or_else(|| Diagnostic::error(top.location(), "there is no `spirv.module` to write"))?;
    match found.next() {
        Some(second) => Err(second
            .error("is the second of its kind, and a binary holds one")
            .with_label(first.location(), "the first is here")),
        None => Ok(first),
    }
}

/// A binary holds what is inside `module`, so anything else in `op` would be lost.
fn refuse_surroundings(op: Op<'_>, module: SpirvModule<'_>) -> Written<()> {
    if op != *module && !op.is(builtin::Module::DEF) {
        return Err(op
            .error("is outside the `spirv.module`, so a binary cannot hold it")
            .with_label(module.location(), "only this is written"));
    }
    refuse_notes(op, notes_of(op))?;
    if op != *module {
        for child in op.children() {
            with_stack(|| refuse_surroundings(child, module))?;
        }
    }
    Ok(())
}

/// How far the op of a symbol has been written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Begun,
    Done,
}

struct Symbol<'a> {
    op: Op<'a>,
    id: u32,
    progress: Progress,
}

struct Writer<'a> {
    context: &'a Context,
    options: WriteOptions,
    requirements: Requirements,
    output: Output,
    instructions: Instructions<'a>,
    /// The place of the op being written, for errors and for what it causes to be declared.
    location: Location,
    symbols: FxHashMap<Text, Symbol<'a>>,
    types: FxHashMap<Type, u32>,
    constants: FxHashMap<(TypedConstant, Attr), u32>,
    /// Declarations by their words and their decorations, since different types can be the same in a binary.
    declared: FxHashMap<(Vec<u32>, Attr), u32>,
    strings: FxHashMap<Text, u32>,
    imports: FxHashMap<Text, u32>,
    /// The identified structs whose members are being declared.
    open_structs: FxHashSet<Type>,
    forward_pointers: ForwardPointers,
    has_written_function: bool,
}

pub(crate) fn write_module(
    module: SpirvModule<'_>,
    requirements: Requirements,
    options: WriteOptions,
) -> Written<Binary> {
    let context = module.context();
    let ops = module.children().collect::<Vec<_>>();
    let bodies = ops.iter().filter_map(|op| op.body().inner(op.id()));
    let (symbols, types, constants, declared, strings, imports, open_structs) = Default::default();
    let mut writer = Writer {
        context,
        options,
        requirements,
        output: Output::with_capacity(
            bodies
                .map(|body| body.op_capacity() + body.block_capacity())
                .sum(),
        ),
        instructions: Instructions::new(context),
        location: module.location(),
        symbols,
        types,
        constants,
        declared,
        strings,
        imports,
        open_structs,
        forward_pointers: ForwardPointers::new(&ops),
        has_written_function: false,
    };
    writer.header(module)?;
    for (op, name) in ops.iter().filter_map(|&op| Some((op, op.symbol_name()?))) {
        writer.symbols.insert(
            name,
            Symbol {
                op,
                id: writer.output.new_id(),
                progress: Progress::Waiting,
            },
        );
    }
    let roles = Roles::new(context);
    let is_function = |op: &Op<'_>| op.is(Func::DEF) || op.is(Graph::DEF);
    let functions: Vec<_> = ops.iter().copied().filter(is_function).collect();
    let mut ops = ops.into_iter();
    let encode = |batch: &[Op<'_>]| {
        map(batch, |&function| {
            function::encode(function, options, &roles)
        })
    };
    pipeline(functions.chunks(BATCH), encode, |codes| {
        let mut codes = codes.into_iter().peekable();
        while let Some(op) = codes.peek().and_then(|_| ops.next()) {
            writer.item(op, codes.next_if(|_| is_function(&op)))?;
        }
        Ok(())
    })?;
    for op in ops {
        writer.item(op, None)?;
    }
    Ok(writer.output.finish(writer.requirements.version))
}

impl<'a> Writer<'a> {
    /// Writes an op of the module. A function or graph comes with its code.
    fn item(&mut self, op: Op<'a>, code: Option<Written<Code>>) -> Written<()> {
        self.location = op.location();
        match code {
            Some(code) => self.function(op, code?),
            None => self.declare(op),
        }
    }

    fn header(&mut self, module: SpirvModule<'_>) -> Written<()> {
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

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.location, message)
    }

    fn emit(
        &mut self,
        section: Section,
        opcode: crate::grammar::Opcode,
        words: &[u32],
    ) -> Written<()> {
        self.output.emit(section, opcode, words, self.location)
    }

    fn string_words(&self, text: Text) -> Written<impl Iterator<Item = u32> + use<'a>> {
        output::string_words(text.as_bytes(self.context), self.location)
    }
}
