//! Decodes the entries of types and attributes, which refer to each other by index.

use super::cursor::Cursor;
use super::entries::{Encoding, Entries};
use super::tables::{Tables, without_null};
use crate::checked::{Builder, Mistake};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Diagnostic, Text, Type};
use rustc_hash::FxHashMap;

/// Reads each entry when another first refers to it.
pub(super) struct Decoder<'d, 'b> {
    pub(super) builder: &'d mut Builder<'b>,
    pub(super) tables: &'d Tables<'d>,
    pub(super) resource_keys: &'d [Text],
    pub(super) distinct: &'d FxHashMap<u64, u64>,
    pub(super) entries: &'d Entries<'d>,
    pub(super) attrs: Vec<Option<Attr>>,
    /// An identified type is here before its parameters are read, because they may refer to it.
    pub(super) types: Vec<Option<Type>>,
}

impl<'d> Decoder<'d, '_> {
    pub(super) fn ty(&mut self, input: &mut Cursor<'_>) -> Result<Type, Diagnostic> {
        self.type_entry(input.index(self.types.len(), "type")?)
    }

    pub(super) fn attr(&mut self, input: &mut Cursor<'_>) -> Result<Attr, Diagnostic> {
        self.attr_entry(input.index(self.attrs.len(), "attribute")?)
    }

    /// What `view` sees in the next attribute, which must be `wanted`.
    pub(super) fn attr_as<T>(
        &mut self,
        input: &mut Cursor<'_>,
        wanted: &str,
        view: impl FnOnce(Attr, &Context) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let start = *input;
        view(self.attr(input)?, self.builder.context)
            .ok_or_else(|| start.error(format_args!("expected {wanted}")))
    }

    pub(super) fn type_entry(&mut self, index: usize) -> Result<Type, Diagnostic> {
        if let Some(ty) = self.types[index] {
            return Ok(ty);
        }
        let ty = self.entry(
            self.attrs.len() + index,
            |decoder, encoding, input| match encoding {
                Encoding::Text => spelled(input, |text| decoder.builder.parse_type(text)),
                Encoding::Builtin => decoder.builtin_type(input),
                Encoding::Shared => decoder.shared_type(input, index),
            },
        )?;
        self.types[index] = Some(ty);
        Ok(ty)
    }

    pub(super) fn attr_entry(&mut self, index: usize) -> Result<Attr, Diagnostic> {
        if let Some(attr) = self.attrs[index] {
            return Ok(attr);
        }
        let attr = self.entry(index, |decoder, encoding, input| match encoding {
            Encoding::Text => spelled(input, |text| decoder.builder.parse_attr(text)),
            Encoding::Builtin => decoder.builtin_attr(input, index),
            Encoding::Shared => decoder.shared_attr(input),
        })?;
        self.attrs[index] = Some(attr);
        Ok(attr)
    }

    fn entry<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(&mut Self, Encoding, &mut Cursor<'d>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let encoding = self.entries.encodings[index];
        let mut input = self.entries.contents(index);
        self.builder
            .enter()
            .map_err(|mistake| input.error(mistake))?;
        let value = with_stack(|| read(self, encoding, &mut input))?;
        self.builder.leave();
        input.finish("a type or attribute")?;
        Ok(value)
    }
}

fn spelled<T>(
    input: &mut Cursor<'_>,
    parse: impl FnOnce(&str) -> Result<T, Mistake>,
) -> Result<T, Diagnostic> {
    let entry = input.part(input.rest().len() as u64)?;
    let text = std::str::from_utf8(without_null(entry)?)
        .map_err(|_| entry.error("this text is not UTF-8"))?;
    parse(text).map_err(|mistake| entry.error(mistake))
}
