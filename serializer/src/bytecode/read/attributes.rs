//! Reads the builtin attributes and locations.

use super::cursor::{Cursor, Read};
use super::data::Decoder;
use crate::bytecode::format::AttrCode;
use crate::checked::static_shape;
use koine_ir::{Attr, AttrKind, Elements, IntBits, Location, LocationKind, NamedAttr, Text, Type};

impl Decoder<'_, '_> {
    /// `index` is the entry's own.
    pub(super) fn builtin_attr(&mut self, input: &mut Cursor<'_>, index: usize) -> Read<Attr> {
        use AttrCode::*;
        let start = *input;
        let kind = match input.code()? {
            Unit => AttrKind::Unit,
            Integer => self
                .number(input)
                .map(|(ty, bits)| AttrKind::Integer { ty, bits })?,
            Float => self
                .number(input)
                .map(|(ty, bits)| AttrKind::Float { ty, bits })?,
            String => AttrKind::String {
                text: self.tables.string(input)?,
                ty: None,
            },
            TypedString => AttrKind::String {
                text: self.tables.string(input)?,
                ty: Some(self.ty(input)?),
            },
            Type => AttrKind::Type(self.ty(input)?),
            Array => AttrKind::Array(input.list(|input| self.attr(input))?.into()),
            Dictionary => {
                let entries = input.list(|input| {
                    Ok(NamedAttr {
                        name: self.text(input)?,
                        value: self.attr(input)?,
                    })
                });
                return self
                    .builder
                    .dictionary(&entries?)
                    .map_err(|mistake| start.error(mistake));
            }
            Symbol => AttrKind::SymbolRef {
                root: self.text(input)?,
                nested: Box::new([]),
            },
            NestedSymbol => {
                let root = self.text(input)?;
                let nested = input
                    .list(|input| self.attr_as(input, "a symbol reference", Attr::as_symbol))?;
                AttrKind::SymbolRef {
                    root,
                    nested: nested.into(),
                }
            }
            DenseArray => self.dense_array(input)?,
            Dense => self.dense(input)?,
            DenseStrings => self.dense_strings(input)?,
            DenseResource => AttrKind::DenseResource {
                ty: self.ty(input)?,
                key: input.pick(self.resource_keys, "resource")?,
            },
            Sparse => AttrKind::Sparse {
                ty: self.ty(input)?,
                indices: self.attr(input)?,
                values: self.attr(input)?,
            },
            Distinct => {
                let id = self
                    .distinct
                    .get(&(index as u64))
                    .copied()
                    .unwrap_or(index as u64);
                AttrKind::Distinct {
                    id,
                    value: self.attr(input)?,
                }
            }
            UnknownLocation => AttrKind::Location(LocationKind::Unknown),
            FilePoint => self.file_location(input, |_| Ok(2))?,
            FileRange => self.file_location(input, |input| input.count())?,
            NamedLocation => AttrKind::Location(LocationKind::Name {
                name: self.text(input)?,
                child: self.location(input)?,
            }),
            CallSite => {
                let callee = self.location(input)?;
                let caller = self.location(input)?;
                AttrKind::Location(LocationKind::CallSite { callee, caller })
            }
            code @ (Fused | FusedWithMetadata) => {
                let locations = input.list(|input| self.location(input))?.into();
                let metadata = (code == FusedWithMetadata)
                    .then(|| self.attr(input))
                    .transpose()?;
                AttrKind::Location(LocationKind::Fused {
                    metadata,
                    locations,
                })
            }
        };
        self.builder
            .attr(kind)
            .map_err(|mistake| start.error(mistake))
    }

    fn text(&mut self, input: &mut Cursor<'_>) -> Read<Text> {
        self.attr_as(input, "a string", Attr::as_text)
    }

    fn location(&mut self, input: &mut Cursor<'_>) -> Read<Location> {
        self.attr_as(input, "a location", |attr, context| {
            Location::from_attr(context, attr)
        })
    }

    /// `count` gives how many numbers follow the file's name.
    fn file_location(
        &mut self,
        input: &mut Cursor<'_>,
        count: fn(&mut Cursor<'_>) -> Read<usize>,
    ) -> Read<AttrKind> {
        let file = self.text(input)?;
        let start = *input;
        let numbers = (0..count(input)?)
            .map(|_| input.small_number())
            .collect::<Read<Vec<_>>>()?;
        let [line, column, end_line, end_column] = match *numbers {
            [] => [0; 4],
            [line] => [line, 0, line, 0],
            [line, column] => [line, column, line, column],
            [line, column, end_column] => [line, column, line, end_column],
            [line, column, end_line, end_column] => [line, column, end_line, end_column],
            _ => return Err(start.error("a range in a file has at most four numbers")),
        };
        Ok(AttrKind::Location(LocationKind::File {
            file,
            line,
            column,
            end_line,
            end_column,
        }))
    }

    fn number(&mut self, input: &mut Cursor<'_>) -> Read<(Type, IntBits)> {
        let start = *input;
        let ty = self.ty(input)?;
        let width = ty
            .bit_width(self.builder.context)
            .ok_or_else(|| start.error("expected the type of a number"))?;
        let word = |input: &mut Cursor<'_>| input.signed().map(|word| word as u64);
        let bits = match width {
            ..=8 => IntBits::from_words([input.byte()?.into()], width),
            9..=64 => IntBits::from_words([word(input)?], width),
            _ => IntBits::from_words(input.list(word)?, width),
        };
        Ok((ty, bits))
    }

    fn dense_array(&mut self, input: &mut Cursor<'_>) -> Read<AttrKind> {
        let context = self.builder.context;
        let element = self.ty(input)?;
        let count = input.number()?;
        let stored = input.blob()?;
        let elements = Elements::from_bytes(context, element, stored.rest().into());
        let elements = elements.filter(|elements| elements.count(context) as u64 == count);
        elements
            .map(AttrKind::DenseArray)
            .ok_or_else(|| stored.error(format_args!("expected {count} numbers")))
    }

    fn dense(&mut self, input: &mut Cursor<'_>) -> Read<AttrKind> {
        let context = self.builder.context;
        let start = *input;
        let ty = self.ty(input)?;
        let stored = input.blob()?;
        let (count, element) = static_shape(context, ty).map_err(|mistake| start.error(mistake))?;
        let bytes = match (element.bit_width(context), stored.rest()) {
            (Some(0), []) => Some(vec![0; count.min(1) as usize]),
            (Some(1), &[splat @ (0 | 0xff)]) => Some(vec![splat]),
            (Some(1), bits) => (bits.len() as u64 == count.div_ceil(8)).then(|| {
                (0..count as usize)
                    .map(|index| bits[index / 8] >> (index % 8))
                    .collect()
            }),
            (_, bytes) => Some(bytes.into()),
        };
        let elements = bytes.and_then(|bytes| Elements::from_bytes(context, element, bytes));
        let elements = elements.ok_or_else(|| {
            stored.error(format_args!("expected {count} numbers, or one for all"))
        })?;
        Ok(AttrKind::Dense { ty, elements })
    }

    fn dense_strings(&mut self, input: &mut Cursor<'_>) -> Read<AttrKind> {
        let start = *input;
        let ty = self.ty(input)?;
        let is_splat = input.number()? != 0;
        let (count, _) =
            static_shape(self.builder.context, ty).map_err(|mistake| start.error(mistake))?;
        let count = start.bounded(if is_splat { 1 } else { count }, input.rest().len())?;
        Ok(AttrKind::DenseStrings {
            ty,
            strings: (0..count)
                .map(|_| self.tables.string(input))
                .collect::<Read<_>>()?,
        })
    }
}
