//! Reads a binary into the dialect.
//!
//! Each function's control flow is laid out first, on several threads. Then the types and constants
//! are resolved in the order that the laid-out module uses them, so that the text does not depend on
//! the order of declarations or on ids. Last the functions' bodies are built, on several threads again.

mod body;
mod extended;
mod globals;
mod header;
mod layout;
mod module;
mod notes;
mod numbers;
mod options;

pub use options::ReadOptions;

use crate::binary::{Binary, Fault, Index, Origin, words_of};
use body::{Known, read_body};
use header::module_op;
use koine_ir::{Context, Diagnostic, Module, Text, threads};
use layout::Plan;
use module::{Resolver, cyclic_types};
use rustc_hash::FxHashSet;

/// Reads a binary of either byte order, as a `spirv.module` inside a `builtin.module`. The result
/// has not been verified. Locations are offsets into `file_name`.
pub fn read(
    context: &Context,
    file_name: &str,
    bytes: &[u8],
    options: ReadOptions,
) -> Result<Module, Diagnostic> {
    let origin = Origin::File(Text::new(context, file_name));
    let words = words_of(bytes).map_err(|fault| origin.error(&fault))?;
    read_words(context, origin, &words, options).map_err(|fault| origin.error(&fault))
}

/// The same for what has been [assembled](crate::assemble). Locations are lines of the assembly.
pub fn read_assembled(
    context: &Context,
    binary: &Binary,
    options: ReadOptions,
) -> Result<Module, Diagnostic> {
    let locations = binary.word_locations();
    let origin = Origin::Text(&locations);
    read_words(context, origin, binary.words(), options).map_err(|fault| origin.error(&fault))
}

fn read_words(
    context: &Context,
    origin: Origin<'_>,
    words: &[u32],
    options: ReadOptions,
) -> Result<Module, Fault> {
    read_indexed(context, origin, &Index::new(words)?, options)
}

pub(crate) fn read_indexed(
    context: &Context,
    origin: Origin<'_>,
    index: &Index<'_>,
    options: ReadOptions,
) -> Result<Module, Fault> {
    let mut module = module_op(context, origin, index)?;
    let plans = threads::map(index.functions(), |span| Plan::new(index, span, options));
    let plans = plans.into_iter().collect::<Result<Vec<_>, _>>()?;

    let mut resolver = Resolver::new(context, origin, index, options);
    let ops = resolver.declare_all(&plans)?;
    let cyclic_types = if resolver.has_forward_use {
        cyclic_types(index)?
    } else {
        FxHashSet::default()
    };
    resolver.keep_forward_pointers(&cyclic_types)?;
    let (globals, mut body) = resolver.finish();

    let bodies = threads::map_with(
        plans,
        || Known::new(context),
        |known, plan| read_body(&globals, &plan, known),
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
