//! Encodes attributes and locations.

use super::buffer::Buffer;
use super::entries::Stored;
use super::tables::{BUILTIN_DIALECT, Distinct, Tables};
use crate::bytecode::format::AttrCode;
use koine_ir::{Attr, AttrKind, Context, Elements, IntBits, Location, LocationKind, Text, Type};

impl Tables<'_> {
    pub(super) fn encode_attr(&mut self, attr: Attr, out: &mut Buffer) -> Stored {
        let context = self.context;
        match *attr.kind(context) {
            AttrKind::Unit => out.code(AttrCode::Unit),
            AttrKind::Integer { ty, ref bits } => {
                self.number(ty, bits, out.code(AttrCode::Integer))
            }
            AttrKind::Float { ty, ref bits } => self.number(ty, bits, out.code(AttrCode::Float)),
            AttrKind::String { text, ty: None } => {
                out.code(AttrCode::String).index(self.text(text))
            }
            AttrKind::String { text, ty: Some(ty) } => out
                .code(AttrCode::TypedString)
                .index(self.text(text))
                .index(self.ty(ty)),
            AttrKind::Type(ty) => out.code(AttrCode::Type).index(self.ty(ty)),
            AttrKind::Array(ref items) => {
                self.attr_list(items.iter().copied(), out.code(AttrCode::Array))
            }
            AttrKind::Dictionary(ref entries) => {
                out.code(AttrCode::Dictionary).index(entries.len());
                for entry in entries {
                    out.index(self.text_attr(entry.name));
                    out.index(self.attr(entry.value));
                }
                out
            }
            AttrKind::SymbolRef { root, ref nested } if nested.is_empty() => {
                out.code(AttrCode::Symbol).index(self.text_attr(root))
            }
            AttrKind::SymbolRef { root, ref nested } => {
                out.code(AttrCode::NestedSymbol).index(self.text_attr(root));
                self.attr_list(nested.iter().map(|&name| Attr::symbol(context, name)), out)
            }
            AttrKind::DenseArray(ref elements) => {
                out.code(AttrCode::DenseArray)
                    .index(self.ty(elements.element_type()));
                out.index(elements.count(context)).blob(elements.bytes())
            }
            AttrKind::Dense { ty, ref elements } => dense_elements(
                context,
                elements,
                out.code(AttrCode::Dense).index(self.ty(ty)),
            ),
            AttrKind::DenseStrings { ty, ref strings } => {
                out.code(AttrCode::DenseStrings)
                    .index(self.ty(ty))
                    .number((strings.len() == 1).into());
                for &string in strings {
                    out.index(self.text(string));
                }
                out
            }
            AttrKind::DenseResource { ty, key } => out
                .code(AttrCode::DenseResource)
                .index(self.ty(ty))
                .index(self.resource_keys.insert_full(key).0),
            AttrKind::Sparse {
                ty,
                indices,
                values,
            } => out
                .code(AttrCode::Sparse)
                .index(self.ty(ty))
                .index(self.attr(indices))
                .index(self.attr(values)),
            AttrKind::Distinct { id, value } => {
                let attr = self.attr_entries.count();
                self.distinct.push(Distinct { attr, id });
                out.code(AttrCode::Distinct).index(self.attr(value))
            }
            AttrKind::Location(ref kind) => self.location_kind(kind, out),
            _ => return self.encode_spelled_attr(attr, out),
        };
        Stored::Encoded(BUILTIN_DIALECT)
    }

    fn text_attr(&mut self, text: Text) -> usize {
        self.attr(Attr::text(self.context, text))
    }

    fn location(&mut self, location: Location) -> usize {
        self.attr(location.to_attr(self.context))
    }

    fn attr_list<'b>(
        &mut self,
        attrs: impl ExactSizeIterator<Item = Attr>,
        out: &'b mut Buffer,
    ) -> &'b mut Buffer {
        out.index(attrs.len());
        for attr in attrs {
            out.index(self.attr(attr));
        }
        out
    }

    fn number<'b>(&mut self, ty: Type, bits: &IntBits, out: &'b mut Buffer) -> &'b mut Buffer {
        out.index(self.ty(ty));
        match ty.bit_width(self.context).unwrap_or(64) {
            ..=8 => out.byte(bits.low_word() as u8),
            9..=64 => out.signed(bits.low_word() as i64),
            _ => {
                let words = if bits.words().is_empty() {
                    &[0]
                } else {
                    bits.words()
                };
                out.index(words.len());
                for &word in words {
                    out.signed(word as i64);
                }
                out
            }
        }
    }

    fn location_kind<'b>(&mut self, kind: &LocationKind, out: &'b mut Buffer) -> &'b mut Buffer {
        let context = self.context;
        match *kind {
            LocationKind::File {
                file,
                line,
                column,
                end_line,
                end_column,
            } => {
                let file = self.text_attr(file);
                let numbers: &[u32] = match (line == end_line, column == end_column) {
                    (true, true) => return file_point(file, line, column, out),
                    (true, false) => &[line, column, end_column],
                    (false, _) => &[line, column, end_line, end_column],
                };
                out.code(AttrCode::FileRange)
                    .index(file)
                    .index(numbers.len());
                for &number in numbers {
                    out.number(number.into());
                }
                out
            }
            LocationKind::Name { name, child } => out
                .code(AttrCode::NamedLocation)
                .index(self.text_attr(name))
                .index(self.location(child)),
            LocationKind::CallSite { callee, caller } => out
                .code(AttrCode::CallSite)
                .index(self.location(callee))
                .index(self.location(caller)),
            LocationKind::Fused {
                metadata,
                ref locations,
            } => {
                out.code(if metadata.is_some() {
                    AttrCode::FusedWithMetadata
                } else {
                    AttrCode::Fused
                });
                self.attr_list(
                    locations.iter().map(|location| location.to_attr(context)),
                    out,
                );
                if let Some(metadata) = metadata {
                    out.index(self.attr(metadata));
                }
                out
            }
            _ => out.code(AttrCode::UnknownLocation),
        }
    }
}

/// `file` is the index of a string attribute.
#[inline]
pub(super) fn file_point(file: usize, line: u32, column: u32, out: &mut Buffer) -> &mut Buffer {
    out.code(AttrCode::FilePoint)
        .index(file)
        .number(line.into())
        .number(column.into())
}

/// Numbers are stored as in memory, except that one of a single bit or of none takes just that.
fn dense_elements<'b>(
    context: &Context,
    elements: &Elements,
    out: &'b mut Buffer,
) -> &'b mut Buffer {
    match (elements.element_type().bit_width(context), elements.bytes()) {
        (Some(0), _) => out.blob(&[]),
        (Some(1), [splat]) => out.blob(&[if *splat == 0 { 0 } else { 0xff }]),
        (Some(1), bits) => {
            let mut packed = vec![0; bits.len().div_ceil(8)];
            for (index, bit) in bits.iter().enumerate() {
                packed[index / 8] |= bit << (index % 8);
            }
            out.blob(&packed)
        }
        (_, bytes) => out.blob(bytes),
    }
}
