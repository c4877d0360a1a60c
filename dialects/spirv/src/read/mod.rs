//! Reads a binary into the dialect.
//!
//! Each function's control flow is laid out first, on several threads. Then the types and constants
//! are resolved in the order that the laid-out module uses them, so that the text does not depend on
//! the order of declarations or on ids. Last the functions' bodies are built, on several threads again.

mod blocks;
mod constants;
mod control_flow;
mod cursor;
mod cycles;
mod declarations;
mod function;
mod globals;
mod graph;
mod notes;
mod structure;
mod types;
mod uses;

use crate::attributes::{Requirements, Version};
use crate::binary::{Binary, Fault, Index, Item, Origin, for_each_piece, words_of};
use crate::grammar::{AddressingModel, Capability, MemoryModel, op};
use crate::ops::SpirvModule;
use function::Known;
use globals::Resolver;
use koine_ir::{Context, Diagnostic, Module, NewOp, Text, threads};
use rustc_hash::FxHashSet;
use uses::Plan;

/// How to [`read`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    is_like_mlir: bool,
    has_lines_as_locations: bool,
}

impl ReadOptions {
    /// The options that give the shortest text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shapes functions as `mlir-translate` does: a constant at every use, a block before every loop,
    /// and the blocks of a region in the order of its branches. Nothing is lost either way.
    pub fn like_mlir(self, is_like_mlir: bool) -> Self {
        Self {
            is_like_mlir,
            ..self
        }
    }

    /// Makes each `OpLine` the location of its ops, instead of an attribute.
    pub fn lines_as_locations(self, has_lines_as_locations: bool) -> Self {
        Self {
            has_lines_as_locations,
            ..self
        }
    }
}

/// Reads a binary of either byte order, as a `spirv.module` inside a `builtin.module`. The result
/// has not been verified. Locations are offsets into `file_name`.
pub fn read(
    context: &Context,
    file_name: &str,
    bytes: &[u8],
    options: ReadOptions,
) -> Result<Module, Diagnostic> {
    let origin = Origin::File(Text::new(context, file_name));
    let read = words_of(bytes).and_then(|words| read_words(context, origin, &words, options));
    read.map_err(|fault| Diagnostic::error(origin.location(fault.offset()), fault.message()))
}

/// The same for what has been [assembled](crate::assemble). Locations are lines of the assembly.
pub fn read_assembled(
    context: &Context,
    binary: &Binary,
    options: ReadOptions,
) -> Result<Module, Diagnostic> {
    let locations = binary.word_locations();
    let origin = Origin::Text(&locations);
    let read = read_words(context, origin, binary.words(), options);
    read.map_err(|fault| Diagnostic::error(origin.location(fault.offset()), fault.message()))
}

fn read_words(
    context: &Context,
    origin: Origin<'_>,
    words: &[u32],
    options: ReadOptions,
) -> Result<Module, Fault> {
    let index = Index::new(words)?;
    let mut module = module_op(context, origin, &index)?;
    let spans = index.items.iter().filter_map(|item| {
        if let Item::Function(span) = *item {
            Some(span)
        } else {
            None
        }
    });
    let plans = threads::map(spans, |span| Plan::new(&index, span, options));
    let plans = plans.into_iter().collect::<Result<Vec<_>, _>>()?;

    let mut resolver = Resolver::new(context, origin, &index, options);
    let ops = resolver.declare_all(&plans)?;
    let cyclic_types = if resolver.has_forward_use {
        cycles::cyclic_types(&index)?
    } else {
        FxHashSet::default()
    };
    resolver.keep_forward_pointers(&cyclic_types);
    let (globals, mut body) = resolver.finish();

    let bodies = threads::map_with(
        plans,
        || Known::new(context),
        |known, plan| function::read_body(&globals, &plan, known),
    );
    for (op, inner) in ops.into_iter().zip(bodies) {
        body.replace_inner(op, inner?);
    }
    module.inner(body);
    Ok(Module::build(
        context,
        origin.location(0),
        |outer, block| {
            module.append(outer, block);
        },
    ))
}

/// The `spirv.module`, from the header, the capabilities, the extensions and the memory model.
fn module_op<'c>(
    context: &'c Context,
    origin: Origin<'_>,
    index: &Index<'_>,
) -> Result<NewOp<'c>, Fault> {
    let version = match index.words[1].to_be_bytes() {
        [0, 1, minor, 0] => Version::from_value(minor.into()),
        _ => None,
    };
    let version = version.ok_or_else(|| {
        Fault::new(
            1,
            format!(
                "{:#010x} is not a version of SPIR-V from 1.0 to 1.6",
                index.words[1]
            ),
        )
    })?;
    let mut requirements = Requirements {
        version,
        capabilities: Vec::new(),
        extensions: Vec::new(),
    };
    let mut models = None;
    for item in &index.items {
        let Item::Global(inst, _) = *item else {
            continue;
        };
        if matches!(
            inst.opcode,
            op::Capability | op::Extension | op::MemoryModel
        ) {
            for_each_piece(inst, inst.opcode.operands(), inst.operands, &mut |_| Ok(()))?;
        }
        match inst.opcode {
            op::Capability => requirements.capabilities.push(Capability(inst.operands[0])),
            op::Extension => requirements
                .extensions
                .push(Text::new(context, inst.string(inst.operands)?)),
            op::MemoryModel if models.replace(inst.operands).is_some() => {
                return Err(inst.fault("the module already has one"));
            }
            _ => {}
        }
    }
    let models =
        models.ok_or_else(|| Fault::new(index.words.len(), "the module has no OpMemoryModel"))?;
    let mut op = NewOp::new(context, SpirvModule::DEF, origin.location(0));
    op.attr(
        "addressing_model",
        AddressingModel(models[0]).to_attr(context),
    )
    .attr("memory_model", MemoryModel(models[1]).to_attr(context));
    op.attr("vce_triple", requirements.to_attr(context));
    Ok(op)
}
