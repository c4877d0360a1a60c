//! The types, attributes and locations that ops refer to.

use super::cursor::Cursor;
use super::decoder::Decoder;
use super::entries::{Encoding, Entries};
use super::sections::Sections;
use super::tables::Tables;
use crate::checked::Builder;
use koine_ir::{Attr, Context, Diagnostic, Location, Node, Text, Type};
use rustc_hash::FxHashMap;

/// The types and attributes of a file.
pub(super) struct Data<'a> {
    context: &'a Context,
    entries: Entries<'a>,
    /// Points in files are left as `None`. Nearly every op has its own, which is read with the op.
    attrs: Vec<Option<Attr>>,
    types: Vec<Type>,
}

impl<'a> Data<'a> {
    pub(super) fn read(
        sections: &Sections<'a>,
        tables: &Tables<'a>,
        resource_keys: &[Text],
        distinct: &FxHashMap<u64, u64>,
        builder: &mut Builder<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut sizes = sections.entry_sizes;
        let attr_count = sizes.count()?;
        let type_count = sizes.count()?;
        let entries = Entries::read(sizes, attr_count + type_count, sections.entries, tables)?;
        let attrs = vec![None; attr_count];
        let types = vec![None; type_count];
        let mut decoder = Decoder {
            builder,
            tables,
            resource_keys,
            distinct,
            entries: &entries,
            attrs,
            types,
        };
        let mut types = Vec::with_capacity(type_count);
        for index in 0..type_count {
            types.push(decoder.type_entry(index)?);
        }
        for index in 0..attr_count {
            if !entries.is_point(index) {
                decoder.attr_entry(index)?;
            }
        }
        let attrs = decoder.attrs;
        for (index, &encoding) in entries.encodings.iter().enumerate() {
            if encoding != Encoding::Text {
                continue;
            }
            let node = match attrs.get(index) {
                Some(&Some(attr)) => Node::Attr(attr),
                Some(None) => continue,
                None => Node::Type(types[index - attr_count]),
            };
            if let Err(mistake) = builder.check_bodies(node) {
                return Err(entries.contents(index).error(mistake));
            }
        }
        Ok(Self {
            context: tables.context,
            attrs,
            entries,
            types,
        })
    }

    /// The type at `index`, which was read at `place`.
    #[inline]
    pub(super) fn type_at(&self, index: u64, place: &Cursor<'_>) -> Result<Type, Diagnostic> {
        Ok(self.types[place.within(index, self.types.len(), "type")?])
    }

    pub(super) fn attr_at(&self, index: u64, place: &Cursor<'_>) -> Result<Attr, Diagnostic> {
        let index = place.within(index, self.attrs.len(), "attribute")?;
        match self.attrs[index] {
            Some(attr) => Ok(attr),
            None => Ok(self.point(index)?.to_attr(self.context)),
        }
    }

    #[inline]
    pub(super) fn attr(&self, input: &mut Cursor<'_>) -> Result<Attr, Diagnostic> {
        let start = *input;
        self.attr_at(input.number()?, &start)
    }

    #[inline]
    pub(super) fn location(&self, input: &mut Cursor<'_>) -> Result<Location, Diagnostic> {
        let start = *input;
        let index = input.index(self.attrs.len(), "attribute")?;
        match self.attrs[index] {
            Some(attr) => Location::from_attr(self.context, attr)
                .ok_or_else(|| start.error("expected a location")),
            None => self.point(index),
        }
    }

    #[inline]
    fn point(&self, index: usize) -> Result<Location, Diagnostic> {
        let mut input = self.entries.contents(index);
        input.byte()?;
        let start = input;
        let file = input
            .pick(&self.attrs, "attribute")?
            .and_then(|file| file.as_text(self.context));
        let file = file.ok_or_else(|| start.error("expected a string"))?;
        let point = Location::point(file, input.small_number()?, input.small_number()?);
        input.finish("an attribute")?;
        Ok(point)
    }
}
