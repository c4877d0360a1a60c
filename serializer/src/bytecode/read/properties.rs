//! Works out an op's attributes from its dictionary and its properties.

use super::cursor::Cursor;
use super::data::Data;
use super::tables::{OpKind, Tables};
use crate::bytecode::layout::{Layout, Segments, Slot};
use crate::checked;
use koine_ir::definition::OpDef;
use koine_ir::{Attr, Diagnostic, Location, NamedAttr, NewOp};
use rustc_hash::FxHashSet;

/// The indices that an op's attributes follow from. Many ops have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stored {
    pub(super) kind: OpKind,
    pub(super) dictionary: Attr,
    /// Among the properties of the file.
    pub(super) blob: Option<u32>,
    /// The part of the dictionary that was the `<{...}>` of an op that the writer did not know.
    pub(super) merged: Option<Attr>,
}

/// The attributes that an op ends up with.
#[derive(Clone, Copy)]
pub(super) struct OpAttributes {
    pub(super) dictionary: Attr,
    /// The `<...>` of an op that is not registered.
    pub(super) opaque_properties: Option<Attr>,
}

impl Stored {
    /// The attributes of the op, which stands at `place`.
    pub(super) fn unpack(
        self,
        tables: &Tables<'_>,
        data: &Data<'_>,
        place: &Cursor<'_>,
    ) -> Result<OpAttributes, Diagnostic> {
        let context = tables.context;
        let name = self.kind.name;
        let entries_of = |attr: Attr| {
            attr.as_dictionary(context)
                .ok_or_else(|| place.error("expected a dictionary"))
        };
        let mut entries = entries_of(self.dictionary)?.to_vec();
        let blob = self.blob.map(|blob| tables.properties[blob as usize]);
        let properties = match (name.def(context), blob) {
            (Some(_), None) => None,
            (None, None) => {
                if let Some(merged) = self.merged {
                    let merged: FxHashSet<_> = entries_of(merged)?.iter().collect();
                    entries.retain(|entry| !merged.contains(entry));
                }
                self.merged
            }
            (Some(def), Some(blob)) if self.kind.was_registered => {
                let reader = Blob {
                    input: blob,
                    def,
                    tables,
                    data,
                };
                match reader.read() {
                    Ok(properties) => entries.extend(properties),
                    Err(error) => {
                        let message = format!(
                            "the properties of `{}` do not match its definition: {error}",
                            def.name()
                        );
                        return Err(blob.error(message).with_help(WITH_NAMES));
                    }
                }
                None
            }
            (None, Some(blob)) if self.kind.was_registered => {
                let dialect = name.dialect(context);
                let name = name.as_str(context);
                let message = format!(
                    "the properties of `{name}` cannot be read without the `{dialect}` dialect"
                );
                return Err(blob.error(message).with_help(WITH_NAMES));
            }
            (def, Some(mut blob)) => {
                let properties = data.attr(&mut blob)?;
                blob.finish("an op's properties")?;
                if def.is_some() {
                    let properties = entries_of(properties)?;
                    checked::one_value_each(context, self.dictionary, properties)
                        .map_err(|mistake| place.error(mistake))?;
                    entries.extend(properties);
                    None
                } else {
                    Some(properties)
                }
            }
        };
        let mut op = NewOp::named(context, name, Location::Unknown);
        Ok(OpAttributes {
            dictionary: op.attrs(entries).attributes(),
            opaque_properties: properties,
        })
    }
}

const WITH_NAMES: &str = "have the file written with `--emit-bytecode-version=4`, or as text with `--mlir-print-op-generic`";

/// The properties of an op that the writer had a definition for, in their [`Layout`].
struct Blob<'a> {
    input: Cursor<'a>,
    def: &'a OpDef,
    tables: &'a Tables<'a>,
    data: &'a Data<'a>,
}

impl Blob<'_> {
    fn read(mut self) -> Result<Vec<NamedAttr>, Diagnostic> {
        let context = self.tables.context;
        let layout = Layout::of(self.def, self.tables.version);
        let mut entries = Vec::new();
        for Slot { name, is_optional } in layout.slots {
            let start = self.input;
            match self.input.flagged_if(is_optional)? {
                (0, Some(false)) => {}
                (_, Some(false)) => {
                    return Err(
                        start.error(format_args!("`{name}` is not stored as an optional one"))
                    );
                }
                (index, _) => entries.push(NamedAttr::new(
                    context,
                    name,
                    self.data.attr_at(index, &start)?,
                )),
            }
        }
        for name in layout.flags {
            let is_set = self.input.byte()? != 0;
            entries.push(NamedAttr::new(
                context,
                name,
                if is_set { Attr::UNIT } else { Attr::FALSE },
            ));
        }
        for Segments { name, count } in layout.segments {
            let sizes = Attr::i32_array(context, self.sizes(count)?);
            entries.push(NamedAttr::new(context, name, sizes));
        }
        self.input.finish("them")?;
        Ok(entries)
    }

    /// An array of `count` numbers: the first so many in order, or those that are not 0 with their positions.
    fn sizes(&mut self, count: usize) -> Result<Vec<i32>, Diagnostic> {
        let start = self.input;
        let mut sizes = vec![0; count];
        let (stored, is_sparse) = self.input.flagged()?;
        let position_bits = if is_sparse && stored != 0 {
            self.input.index(9, "width of position")?
        } else {
            0
        };
        for next in 0..stored {
            let packed = self.input.number()?;
            let position = if is_sparse {
                packed & ((1 << position_bits) - 1)
            } else {
                next
            };
            let size = i32::try_from(packed >> position_bits)
                .map_err(|_| start.error("a segment is too large"))?;
            sizes[start.within(position, count, "segment")?] = size;
        }
        Ok(sizes)
    }
}
