//! Builds a module from a document.

mod affine;
mod attributes;
mod ops;
mod source;
mod tables;
mod types;

use super::schema::{self, Contents};
use crate::TextParser;
use crate::checked::{Builder, Mistake};
use koine_ir::{Context, Diagnostic, Module, Resource, ResourceValue, Text};
use rustc_hash::FxHashSet;
use source::Source;
use tables::Tables;

/// Reads JSON in Koine's schema. The module is not verified.
///
/// An error is at a line and column of the file called `file_name`.
pub fn read(
    context: &Context,
    file_name: &str,
    bytes: &[u8],
    parser: &dyn TextParser,
) -> Result<Module, Diagnostic> {
    let file = Text::new(context, file_name);
    let text = koine_ir::input::decode(bytes).map_err(|error| error.in_file(file))?;
    let source = Source::new(&text, file);
    let document = source.document()?;
    let mut tables = Tables::read(&document, &source, Builder::new(context, parser))?;
    let (body, top) = ops::read(&document.op, &mut tables)?;
    let mut module = Module::new(context, body, top);
    for alias in &document.aliases {
        let target = tables.at(alias, |tables, alias| tables.reference(alias.target))?;
        let name = Text::new(context, &alias.value.name);
        let alias = tables.at(alias, |tables, _| tables.builder.alias(name, target))?;
        module.aliases_mut().push(alias);
    }
    let mut keys = FxHashSet::default();
    for entry in &document.resources {
        if !keys.insert((&entry.value.owner, &entry.value.key)) {
            return Err(source.error(entry.place, "this resource comes twice"));
        }
        let built = resource(&entry.value).map_err(|mistake| source.error(entry.place, mistake))?;
        module.resources_mut().push(built);
    }
    Ok(module)
}

fn resource(
    schema::Resource { owner, key, value }: &schema::Resource,
) -> Result<Resource, Mistake> {
    let value = match value {
        Contents::Blob { alignment, .. } if !alignment.is_power_of_two() => {
            return Err("an alignment must be a power of two".into());
        }
        Contents::Blob { alignment, hex } => ResourceValue::Blob {
            alignment: *alignment,
            bytes: hex.0.clone(),
        },
        Contents::Bool(flag) => ResourceValue::Bool(*flag),
        Contents::String(bytes) => ResourceValue::String(bytes.as_bytes().into()),
    };
    Ok(Resource {
        owner: owner.clone(),
        key: key.clone(),
        value,
    })
}
