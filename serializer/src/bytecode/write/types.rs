//! Encodes types.

use super::buffer::Buffer;
use super::entries::Stored;
use super::tables::{BUILTIN_DIALECT, Tables};
use crate::bytecode::format::{BUILTIN, DYNAMIC, FLOATS, SIGNEDNESSES, TypeCode, identity_map};
use koine_ir::{Attr, AttrKind, Dimension, Type, TypeKind};

impl Tables<'_> {
    pub(super) fn encode_type(&mut self, ty: Type, out: &mut Buffer) -> Stored {
        let context = self.context;
        match *ty.kind(context) {
            TypeKind::Integer { width, signedness } => {
                let signedness = SIGNEDNESSES
                    .iter()
                    .take_while(|&&other| other != signedness)
                    .count();
                out.code(TypeCode::Integer)
                    .index((width as usize) << 2 | signedness)
            }
            TypeKind::Index => out.code(TypeCode::Index),
            TypeKind::None => out.code(TypeCode::None),
            TypeKind::Float(kind) => match FLOATS.iter().find(|&&(_, other)| other == kind) {
                Some(&(code, _)) => out.code(code),
                None => return self.encode_text(BUILTIN, kind.name(), out),
            },
            TypeKind::Function {
                ref inputs,
                ref results,
            } => {
                self.type_list(inputs, out.code(TypeCode::Function));
                self.type_list(results, out)
            }
            TypeKind::Complex(element) => out.code(TypeCode::Complex).index(self.ty(element)),
            TypeKind::Tuple(ref elements) => self.type_list(elements, out.code(TypeCode::Tuple)),
            TypeKind::Vector { ref shape, element } => {
                let scalable: Vec<u8> = shape
                    .iter()
                    .map(|extent| matches!(extent, Dimension::Scalable(_)).into())
                    .collect();
                if scalable.contains(&1) {
                    out.code(TypeCode::ScalableVector).blob(&scalable);
                } else {
                    out.code(TypeCode::Vector);
                }
                self.shape(shape, element, out)
            }
            TypeKind::Tensor {
                shape: None,
                element,
                ..
            } => out.code(TypeCode::UnrankedTensor).index(self.ty(element)),
            TypeKind::Tensor {
                shape: Some(ref shape),
                element,
                encoding,
            } => {
                self.code_with(TypeCode::Tensor, TypeCode::EncodedTensor, encoding, out);
                self.shape(shape, element, out)
            }
            TypeKind::MemRef {
                shape: None,
                element,
                memory_space,
                ..
            } => {
                self.code_with(
                    TypeCode::UnrankedMemRef,
                    TypeCode::UnrankedMemRefInSpace,
                    memory_space,
                    out,
                );
                out.index(self.ty(element))
            }
            TypeKind::MemRef {
                shape: Some(ref shape),
                element,
                layout,
                memory_space,
            } => {
                let identity = || {
                    Attr::new(
                        context,
                        AttrKind::AffineMap(Box::new(identity_map(shape.len()))),
                    )
                };
                self.code_with(TypeCode::MemRef, TypeCode::MemRefInSpace, memory_space, out);
                self.shape(shape, element, out)
                    .index(self.attr(layout.unwrap_or_else(identity)))
            }
            TypeKind::Opaque { dialect, .. } => {
                return self.encode_text(dialect.as_str(context), &ty.display(context), out);
            }
            _ => return self.encode_dialect_type(ty, out),
        };
        Stored::Encoded(BUILTIN_DIALECT)
    }

    fn type_list<'b>(&mut self, types: &[Type], out: &'b mut Buffer) -> &'b mut Buffer {
        out.index(types.len());
        for &ty in types {
            out.index(self.ty(ty));
        }
        out
    }

    /// One code without `attr`, or another and then `attr`.
    fn code_with(
        &mut self,
        without: TypeCode,
        with: TypeCode,
        attr: Option<Attr>,
        out: &mut Buffer,
    ) {
        match attr {
            Some(attr) => out.code(with).index(self.attr(attr)),
            None => out.code(without),
        };
    }

    fn shape<'b>(
        &mut self,
        shape: &[Dimension],
        element: Type,
        out: &'b mut Buffer,
    ) -> &'b mut Buffer {
        out.index(shape.len());
        for dimension in shape {
            out.signed(match *dimension {
                Dimension::Fixed(size) | Dimension::Scalable(size) => size as i64,
                Dimension::Dynamic => DYNAMIC,
            });
        }
        out.index(self.ty(element))
    }
}
