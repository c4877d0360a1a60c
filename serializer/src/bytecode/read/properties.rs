//! Works out an op's attributes from its dictionary and its properties.

use super::cursor::{Cursor, Read};
use super::data::Data;
use super::tables::{OpKind, Tables};
use crate::bytecode::format::since;
use koine_ir::definition::{OPERAND_SEGMENTS, OpDef, RESULT_SEGMENTS};
use koine_ir::{Attr, NamedAttr};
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

impl Stored {
    /// The entries of the op, which stands at `place`, and its `<...>` if it is not registered.
    pub(super) fn unpack(
        self,
        tables: &Tables<'_>,
        data: &Data<'_>,
        place: &Cursor<'_>,
    ) -> Read<(Vec<NamedAttr>, Option<Attr>)> {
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
                let merged: FxHashSet<_> = self
                    .merged
                    .map_or(Ok(&[][..]), entries_of)?
                    .iter()
                    .collect();
                entries.retain(|entry| !merged.contains(entry));
                self.merged
            }
            (Some(def), Some(blob)) if self.kind.was_registered => {
                entries.extend(
                    Blob {
                        input: blob,
                        def,
                        tables,
                        data,
                    }
                    .read()
                    .map_err(|error| {
                        let message = format!(
                            "the properties of `{}` do not match its definition: {error}",
                            def.name()
                        );
                        blob.error(message).with_help(WITH_NAMES)
                    })?,
                );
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
                entries.extend(def.map_or(Ok(&[][..]), |_| entries_of(properties))?);
                def.is_none().then_some(properties)
            }
        };
        Ok((entries, properties))
    }
}

const WITH_NAMES: &str = "have the file written with `--emit-bytecode-version=4`, or as text with `--mlir-print-op-generic`";

/// The properties of an op that the writer had a definition for: values in the order of their names.
struct Blob<'a> {
    input: Cursor<'a>,
    def: &'a OpDef,
    tables: &'a Tables<'a>,
    data: &'a Data<'a>,
}

impl Blob<'_> {
    fn read(mut self) -> Read<Vec<NamedAttr>> {
        let def = self.def;
        let context = self.tables.context;
        let operands = def
            .has_operand_segments()
            .then_some((OPERAND_SEGMENTS, def.operand_defs().len()));
        let results = def
            .has_result_segments()
            .then_some((RESULT_SEGMENTS, def.result_defs().len()));
        let are_inline = self.tables.version >= since::INLINE_SEGMENTS;
        let segments = operands.into_iter().chain(results);

        let properties = def
            .property_defs()
            .iter()
            .map(|def| (def.name(), def.is_optional()));
        let mut slots: Vec<_> = properties
            .chain(
                segments
                    .clone()
                    .filter(|_| !are_inline)
                    .map(|(name, _)| (name, false)),
            )
            .collect();
        slots.sort_unstable();
        let mut entries = Vec::new();
        for (name, is_optional) in slots {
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
        for (name, count) in segments.filter(|_| are_inline) {
            entries.push(NamedAttr::new(
                context,
                name,
                Attr::i32_array(context, self.sizes(count)?),
            ));
        }
        self.input.finish("them").map(|()| entries)
    }

    /// An array of `count` numbers: the first so many in order, or those that are not 0 with their positions.
    fn sizes(&mut self, count: usize) -> Read<Vec<i32>> {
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
