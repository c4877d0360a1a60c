//! What a host needs to know to use a module: its entry points, with their resources, inputs and outputs.
//!
//! The module is written and its words are looked at, so that names, decorations and layouts are
//! those of the binary, however the text spells them. `schema` is what comes out. Its keys and
//! words are Metal's wherever Metal's reflection has them.

mod constants;
mod entry_points;
mod interface;
mod lookup;
mod resources;
mod schema;
mod shapes;

use crate::attributes::{Requirements, Version};
use crate::binary::{Fault, Index};
use crate::ops::SpirvModule;
use crate::write::{WriteOptions, write_module};
use koine_ir::{Diagnostic, Module};
use lookup::Lookup;
use schema::Reflection;

/// A JSON description of the entry points and spec constants of the one `spirv.module` in `module`.
///
/// The module must have been verified. It need not be valid, nor have a `requires`.
pub fn reflect(module: &Module) -> Result<String, Diagnostic> {
    let module = only_module(module)?;
    let requirements = module.requirements().unwrap_or(Requirements {
        version: Version::V1_0,
        capabilities: Vec::new(),
        extensions: Vec::new(),
    });
    let binary = write_module(module, requirements, WriteOptions::new())?;
    let reflection = describe(binary.words()).map_err(|fault| binary.error(&fault))?;
    Ok(serde_json::to_string_pretty(&reflection).expect("every key is a string") + "\n")
}

fn only_module(module: &Module) -> Result<SpirvModule<'_>, Diagnostic> {
    let top = module.top();
    match SpirvModule::all_in(top)[..] {
        [] => Err(Diagnostic::error(
            top.children().next().unwrap_or(top).location(),
            "there is no `spirv.module` to reflect",
        )),
        [only] => Ok(only),
        [first, second, ..] => Err(second
            .error("is the second of its kind, and a reflection describes one")
            .with_label(first.location(), "the first is here")),
    }
}

fn describe(words: &[u32]) -> Result<Reflection, Fault> {
    let index = Index::new(words)?;
    let lookup = Lookup::new(&index);
    Ok(Reflection {
        entry_points: entry_points::describe_all(&lookup)?,
        spec_constants: constants::spec_constants(&lookup),
    })
}
