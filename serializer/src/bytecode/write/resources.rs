//! Encodes the resources of a module.

use super::buffer::Buffer;
use super::tables::{BUILTIN_DIALECT, Tables};
use crate::Numbered;
use crate::bytecode::format::{BUILTIN, Code, ResourceCode, Section};
use indexmap::IndexMap;
use koine_ir::{Module, Resource, ResourceOwner, ResourceValue, Text};
use std::io;

/// An alignment is paid for in padding, so a few bytes of text could otherwise ask for gigabytes.
const MOST_ALIGNMENT: u32 = 1 << 16;

#[derive(Default)]
pub(super) struct Encoded {
    sizes: Buffer,
    contents: Buffer,
    /// The greatest alignment of any blob.
    alignment: usize,
}

fn is_builtin(owner: &ResourceOwner) -> bool {
    matches!(owner, ResourceOwner::Dialect(name) if name == BUILTIN)
}

/// The keys that `dense_resource` can name, in the order of their indices.
pub(super) fn builtin_keys(module: &Module) -> Numbered<Text> {
    let resources = module
        .resources()
        .iter()
        .filter(|resource| is_builtin(&resource.owner));
    resources
        .map(|resource| Text::new(module.context(), &resource.key))
        .collect()
}

pub(super) fn encode(module: &Module, tables: &mut Tables<'_>) -> io::Result<Encoded> {
    let mut groups: IndexMap<&ResourceOwner, Vec<&Resource>> = IndexMap::new();
    for resource in module.resources() {
        groups.entry(&resource.owner).or_default().push(resource);
    }
    let builtin = groups
        .shift_remove(&ResourceOwner::Dialect(BUILTIN.into()))
        .unwrap_or_default();
    let (external, of_dialects): (Vec<_>, Vec<_>) = groups
        .into_iter()
        .partition(|(owner, _)| matches!(owner, ResourceOwner::External(_)));

    let mut encoded = Encoded::default();
    encoded.sizes.index(external.len());
    encoded.groups(&external, tables)?;
    // Attributes number the resources of all dialects together, so the builtin ones must come first.
    if !tables.resource_keys.is_empty() {
        encoded
            .sizes
            .index(BUILTIN_DIALECT)
            .index(tables.resource_keys.len());
        for resource in &builtin {
            encoded.resource(resource, tables)?;
        }
        for position in builtin.len()..tables.resource_keys.len() {
            encoded
                .sizes
                .index(tables.text(tables.resource_keys[position]))
                .index(0)
                .byte(ResourceCode::Blob.number());
        }
    }
    encoded.groups(&of_dialects, tables)?;
    Ok(encoded)
}

impl Encoded {
    fn groups(
        &mut self,
        groups: &[(&ResourceOwner, Vec<&Resource>)],
        tables: &mut Tables<'_>,
    ) -> io::Result<()> {
        for (owner, resources) in groups {
            let owner = match owner {
                ResourceOwner::Dialect(name) => tables.dialect(name),
                ResourceOwner::External(name) => tables.string(name),
            };
            self.sizes.index(owner).index(resources.len());
            for resource in resources {
                self.resource(resource, tables)?;
            }
        }
        Ok(())
    }

    fn resource(
        &mut self,
        Resource { key, value, .. }: &Resource,
        tables: &mut Tables<'_>,
    ) -> io::Result<()> {
        let start = self.contents.len();
        let code = match *value {
            ResourceValue::Blob { alignment, .. }
                if alignment > MOST_ALIGNMENT || !alignment.is_power_of_two() =>
            {
                let message = format!(
                    "the resource `{key}` is aligned to {alignment} bytes, \
                     and bytecode is written only for powers of two up to {MOST_ALIGNMENT}"
                );
                return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
            }
            ResourceValue::Blob {
                alignment,
                ref bytes,
            } => {
                let alignment = alignment as usize;
                self.alignment = self.alignment.max(alignment);
                self.contents
                    .index(alignment)
                    .index(bytes.len())
                    .pad(alignment)
                    .bytes(bytes);
                ResourceCode::Blob
            }
            ResourceValue::Bool(flag) => {
                self.contents.byte(flag.into());
                ResourceCode::Bool
            }
            ResourceValue::String(ref string) => {
                self.contents.index(tables.string(string));
                ResourceCode::String
            }
        };
        self.sizes
            .index(tables.string(key))
            .index(self.contents.len() - start)
            .byte(code.number());
        Ok(())
    }

    /// `file` holds all that comes before these sections.
    pub(super) fn write(&self, file: &mut Buffer) {
        file.section(Section::ResourceSizes, &self.sizes);
        match self.alignment {
            0 | 1 => file.section(Section::Resources, &self.contents),
            alignment => file.aligned_section(Section::Resources, &self.contents, alignment),
        };
    }
}
