//! Reads bytecode: first the tables, then the types and attributes, and last the ops, which
//! change nothing that they share and so can be read on several threads.

mod attributes;
mod cursor;
mod data;
mod decoder;
mod entries;
mod extras;
mod ops;
mod properties;
mod resources;
mod sections;
mod shared;
mod tables;
mod types;
mod values;

use crate::TextParser;
use crate::checked::Builder;
use cursor::Cursor;
use data::Data;
use extras::Extras;
use koine_ir::{Context, Diagnostic, Module, Text};
use sections::Sections;
use tables::Tables;

/// Reads bytecode of version 0 to 6. The module is not verified.
///
/// An error is at an [offset](koine_ir::Location::Offset) in the file called `file_name`.
pub fn read(
    context: &Context,
    file_name: &str,
    bytes: &[u8],
    parser: &dyn TextParser,
) -> Result<Module, Diagnostic> {
    let sections = Sections::read(Cursor::new(bytes, Text::new(context, file_name)))?;
    let tables = Tables::read(context, &sections)?;
    let resources = resources::read(&sections, &tables)?;
    let extras = Extras::read(&tables, sections.ops.offset())?;
    let mut builder = Builder::new(context, parser);
    let data = Data::read(
        &sections,
        &tables,
        &resources.keys,
        &extras.distinct,
        &mut builder,
    )?;
    let (body, top) = ops::read(sections.ops, &tables, &data, &extras.marks)?;
    let mut module = Module::new(context, body, top);
    *module.aliases_mut() = extras.aliases(&tables, &data, &mut builder)?;
    *module.resources_mut() = resources.all;
    Ok(module)
}
