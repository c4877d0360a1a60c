//! Reads the resources of a file.

use super::cursor::Cursor;
use super::sections::{ResourceSections, Sections};
use super::tables::Tables;
use crate::bytecode::format::ResourceCode;
use koine_ir::{Diagnostic, Resource, ResourceOwner, ResourceValue, Text};
use rustc_hash::FxHashSet;

/// A resource owns its strings, so a long one that many share would be copied for each. The copies
/// may take this many times the size of the file.
const MOST_GROWTH: usize = 64;

pub(super) struct Resources {
    pub(super) all: Vec<Resource>,
    /// Of those that attributes can refer to by index.
    pub(super) keys: Vec<Text>,
}

pub(super) fn read(sections: &Sections<'_>, tables: &Tables<'_>) -> Result<Resources, Diagnostic> {
    let mut resources = Vec::new();
    let mut keys = Vec::new();
    let mut seen = FxHashSet::default();
    let Some(ResourceSections {
        mut sizes,
        mut contents,
    }) = sections.resources
    else {
        return Ok(Resources {
            all: resources,
            keys,
        });
    };
    let mut room = sections.file_size.saturating_mul(MOST_GROWTH);
    let external_groups = sizes.count()?;
    for group in 0.. {
        let is_external = group < external_groups;
        if !is_external && sizes.rest().is_empty() {
            break;
        }
        let name = if is_external {
            tables.string(&mut sizes)?
        } else {
            tables.dialect(&mut sizes)?
        };
        for _ in 0..sizes.count()? {
            let start = sizes;
            let key = tables.string(&mut sizes)?;
            let stored = contents.part(sizes.number()?)?;
            let code = start.known_code(sizes.byte()?.into())?;
            let text = |text| {
                tables
                    .name(text)
                    .map(String::from)
                    .map_err(|mistake| start.error(mistake))
            };
            if !seen.insert((is_external, name, key)) {
                return Err(start.error(format_args!("the resource `{}` comes twice", text(key)?)));
            }
            if !is_external {
                keys.push(key);
            }
            // A key that an attribute names has an entry even if the file lacks its bytes.
            if !stored.rest().is_empty() {
                let owner = if is_external {
                    ResourceOwner::External(text(name)?)
                } else {
                    ResourceOwner::Dialect(text(name)?)
                };
                let resource = Resource {
                    owner,
                    key: text(key)?,
                    value: value(code, stored, tables)?,
                };
                room = room.checked_sub(string_bytes(&resource)).ok_or_else(|| {
                    start.error(format_args!(
                        "the resources expand to more than {MOST_GROWTH} times the file's size"
                    ))
                })?;
                resources.push(resource);
            }
        }
    }
    contents.finish("the resources")?;
    Ok(Resources {
        all: resources,
        keys,
    })
}

fn string_bytes(Resource { owner, key, value }: &Resource) -> usize {
    let (ResourceOwner::Dialect(owner) | ResourceOwner::External(owner)) = owner;
    let value_bytes = match value {
        ResourceValue::String(string) => string.len(),
        _ => 0,
    };
    owner.len() + key.len() + value_bytes
}

fn value(
    code: ResourceCode,
    mut input: Cursor<'_>,
    tables: &Tables<'_>,
) -> Result<ResourceValue, Diagnostic> {
    let value = match code {
        ResourceCode::Blob => {
            let alignment = input.alignment()?;
            let length = input.number()?;
            input.skip_padding(alignment)?;
            ResourceValue::Blob {
                alignment,
                bytes: input.part(length)?.rest().into(),
            }
        }
        ResourceCode::Bool => ResourceValue::Bool(input.byte()? != 0),
        ResourceCode::String => {
            ResourceValue::String(tables.string(&mut input)?.as_bytes(tables.context).into())
        }
    };
    input.finish("a resource")?;
    Ok(value)
}
