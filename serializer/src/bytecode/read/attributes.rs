//! Reads the builtin attributes and locations.

use super::cursor::Cursor;
use super::decoder::Decoder;
use crate::bytecode::format::AttrCode;
use crate::checked::{StaticShape, static_shape};
use koine_ir::{
    Attr, AttrKind, Diagnostic, Elements, IntBits, Location, LocationKind, NamedAttr, Text,
};

impl Decoder<'_, '_> {
    /// `index` is the entry's own.
    pub(super) fn builtin_attr(
        &mut self,
        input: &mut Cursor<'_>,
        index: usize,
    ) -> Result<Attr, Diagnostic> {
        use AttrCode::*;
        let start = *input;
        let kind = match input.code()? {
            Unit => AttrKind::Unit,
            code @ (Integer | Float) => {
                let type_start = *input;
                let ty = self.ty(input)?;
                let Some(width) = ty.bit_width(self.builder.context) else {
                    return Err(type_start.error("expected the type of a number"));
                };
                let bits = number_bits(input, width)?;
                if code == Integer {
                    AttrKind::Integer { ty, bits }
                } else {
                    AttrKind::Float { ty, bits }
                }
            }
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
                let metadata = if code == FusedWithMetadata {
                    Some(self.attr(input)?)
                } else {
                    None
                };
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

    fn text(&mut self, input: &mut Cursor<'_>) -> Result<Text, Diagnostic> {
        self.attr_as(input, "a string", Attr::as_text)
    }

    fn location(&mut self, input: &mut Cursor<'_>) -> Result<Location, Diagnostic> {
        self.attr_as(input, "a location", |attr, context| {
            Location::from_attr(context, attr)
        })
    }

    /// `count` gives how many numbers follow the file's name.
    fn file_location(
        &mut self,
        input: &mut Cursor<'_>,
        count: fn(&mut Cursor<'_>) -> Result<usize, Diagnostic>,
    ) -> Result<AttrKind, Diagnostic> {
        let file = self.text(input)?;
        let start = *input;
        let mut numbers = Vec::new();
        for _ in 0..count(input)? {
            numbers.push(input.small_number()?);
        }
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

    fn dense_array(&mut self, input: &mut Cursor<'_>) -> Result<AttrKind, Diagnostic> {
        let context = self.builder.context;
        let element = self.ty(input)?;
        let count = input.number()?;
        let stored = input.blob()?;
        match Elements::from_bytes(context, element, stored.rest().into()) {
            Some(elements) if elements.count(context) as u64 == count => {
                Ok(AttrKind::DenseArray(elements))
            }
            _ => Err(stored.error(format_args!("expected {count} numbers"))),
        }
    }

    fn dense(&mut self, input: &mut Cursor<'_>) -> Result<AttrKind, Diagnostic> {
        let context = self.builder.context;
        let start = *input;
        let ty = self.ty(input)?;
        let stored = input.blob()?;
        let StaticShape { count, element } =
            static_shape(context, ty).map_err(|mistake| start.error(mistake))?;
        let bytes = match (element.bit_width(context), stored.rest()) {
            (Some(0), []) => Some(vec![0; count.min(1) as usize]),
            (Some(1), &[splat @ (0 | 0xff)]) => Some(vec![splat]),
            (Some(1), bits) if bits.len() as u64 == count.div_ceil(8) => {
                let bit = |index: usize| bits[index / 8] >> (index % 8);
                Some((0..count as usize).map(bit).collect())
            }
            (Some(1), _) => None,
            (_, bytes) => Some(bytes.into()),
        };
        let elements = bytes.and_then(|bytes| Elements::from_bytes(context, element, bytes));
        let elements = elements.ok_or_else(|| {
            stored.error(format_args!("expected {count} numbers, or one for all"))
        })?;
        Ok(AttrKind::Dense { ty, elements })
    }

    fn dense_strings(&mut self, input: &mut Cursor<'_>) -> Result<AttrKind, Diagnostic> {
        let start = *input;
        let ty = self.ty(input)?;
        let is_splat = input.number()? != 0;
        let StaticShape { count, .. } =
            static_shape(self.builder.context, ty).map_err(|mistake| start.error(mistake))?;
        let count = start.bounded(if is_splat { 1 } else { count }, input.rest().len())?;
        let mut strings = Vec::with_capacity(count);
        for _ in 0..count {
            strings.push(self.tables.string(input)?);
        }
        Ok(AttrKind::DenseStrings {
            ty,
            strings: strings.into(),
        })
    }
}

fn number_bits(input: &mut Cursor<'_>, width: u32) -> Result<IntBits, Diagnostic> {
    let word = |input: &mut Cursor<'_>| input.signed().map(|word| word as u64);
    Ok(match width {
        ..=8 => IntBits::from_words([input.byte()?.into()], width),
        9..=64 => IntBits::from_words([word(input)?], width),
        _ => IntBits::from_words(input.list(word)?, width),
    })
}
