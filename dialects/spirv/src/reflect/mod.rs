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
    let module = SpirvModule::only_in(module.top(), "reflect")?;
    let requirements = module.requirements().unwrap_or(Requirements {
        version: Version::V1_0,
        capabilities: Vec::new(),
        extensions: Vec::new(),
    });
    let binary = write_module(module, requirements, WriteOptions::new())?;
    let reflection = describe(binary.words()).map_err(|fault| binary.error(&fault))?;
    Ok(serde_json::to_string_pretty(&reflection).expect("every key is a string") + "\n")
}

fn describe(words: &[u32]) -> Result<Reflection, Fault> {
    let index = Index::new(words)?;
    let lookup = Lookup::new(&index);
    Ok(Reflection {
        entry_points: entry_points::describe_all(&lookup)?,
        spec_constants: constants::spec_constants(&lookup),
    })
}
