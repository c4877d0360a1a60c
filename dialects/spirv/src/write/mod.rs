//! Writes the dialect as a binary.
//!
//! Each function is first encoded on its own, on several threads, with ids that mean something only
//! to it. They are then numbered in order, and types and constants are declared as they are met.

mod annotations;
mod code;
mod constants;
mod declarations;
mod encode;
mod extended;
mod forward_pointers;
mod lines;
mod notes;
mod numbering;
mod options;
mod output;
mod own_attributes;
mod own_instructions;
mod references;
mod type_operands;
mod types;
mod writer;

use crate::attributes::Requirements;
use crate::binary::Binary;
use crate::ops::{Func, Graph, SpirvModule};
use encode::Roles;
use koine_ir::dialects::builtin;
use koine_ir::limits::with_stack;
use koine_ir::threads::{map, pipeline};
use koine_ir::{Diagnostic, Module, Op};
use notes::{notes_of, refuse_notes};
pub use options::WriteOptions;
use writer::Writer;

/// How many functions are encoded before they are numbered, which bounds the memory used.
const BATCH: usize = 64;

/// Writes the one `spirv.module` in `module`, which must have been verified.
pub fn write(module: &Module, options: WriteOptions) -> Result<Binary, Diagnostic> {
    let top = module.top();
    let module = SpirvModule::only_in(top, "write")?;
    refuse_surroundings(top, module)?;
    let requirements = module.requirements().ok_or_else(|| {
        module
            .error("needs `requires #spirv.vce<...>` to be written as binary")
            .with_help("`koine opt --update-vce` works it out")
    })?;
    write_module(module, requirements, options)
}

/// A binary holds what is inside `module`, so anything else in `op` would be lost.
fn refuse_surroundings(op: Op<'_>, module: SpirvModule<'_>) -> Result<(), Diagnostic> {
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

pub(crate) fn write_module(
    module: SpirvModule<'_>,
    requirements: Requirements,
    options: WriteOptions,
) -> Result<Binary, Diagnostic> {
    let context = module.context();
    let ops = module.children().collect::<Vec<_>>();
    let mut writer = Writer::new(module, &ops, requirements, options);
    writer.header(module)?;

    let roles = Roles::new(context);
    let is_function = |op: &Op<'_>| op.is(Func::DEF) || op.is(Graph::DEF);
    let functions: Vec<_> = ops.iter().copied().filter(is_function).collect();
    let mut ops = ops.into_iter();
    let encode =
        |batch: &[Op<'_>]| map(batch, |&function| encode::encode(function, options, &roles));
    pipeline(functions.chunks(BATCH), encode, |codes| {
        for code in codes {
            for op in ops.by_ref() {
                if is_function(&op) {
                    writer.function(op, code?)?;
                    break;
                }
                writer.declare(op)?;
            }
        }
        Ok::<(), Diagnostic>(())
    })?;
    for op in ops {
        writer.declare(op)?;
    }
    let symbols = writer.symbols.into_iter();
    let symbol_ids = symbols.map(|(name, symbol)| (name, symbol.id)).collect();
    Ok(writer
        .output
        .finish(writer.requirements.version, symbol_ids))
}
