//! Reads the builtin types.

use super::cursor::{Cursor, Read};
use super::data::Decoder;
use crate::bytecode::format::{DYNAMIC, FLOATS, SIGNEDNESSES, TypeCode};
use koine_ir::{Dimension, Type, TypeKind};

impl Decoder<'_, '_> {
    pub(super) fn builtin_type(&mut self, input: &mut Cursor<'_>) -> Read<Type> {
        use TypeCode::*;
        let start = *input;
        let code = input.code()?;
        let has_attr = matches!(code, EncodedTensor | MemRefInSpace | UnrankedMemRefInSpace);
        let attr = has_attr.then(|| self.attr(input)).transpose()?;
        let kind = match code {
            Integer => {
                let packed = input.small_number()?;
                let signedness = SIGNEDNESSES.get(packed as usize & 3);
                let signedness = *signedness
                    .ok_or_else(|| start.error("this integer type has no known signedness"))?;
                TypeKind::Integer {
                    width: packed >> 2,
                    signedness,
                }
            }
            Index => TypeKind::Index,
            None => TypeKind::None,
            BF16 | F16 | F32 | F64 | F80 | F128 => {
                TypeKind::Float(FLOATS[code as usize - BF16 as usize].1)
            }
            Function => TypeKind::Function {
                inputs: self.type_list(input)?,
                results: self.type_list(input)?,
            },
            Complex => TypeKind::Complex(self.ty(input)?),
            Tuple => TypeKind::Tuple(self.type_list(input)?),
            Vector => TypeKind::Vector {
                shape: shape(input)?,
                element: self.ty(input)?,
            },
            ScalableVector => TypeKind::Vector {
                shape: scalable_shape(input)?,
                element: self.ty(input)?,
            },
            Tensor | EncodedTensor | UnrankedTensor => {
                let shape = (code != UnrankedTensor).then(|| shape(input)).transpose()?;
                TypeKind::Tensor {
                    shape,
                    element: self.ty(input)?,
                    encoding: attr,
                }
            }
            MemRef | MemRefInSpace | UnrankedMemRef | UnrankedMemRefInSpace => {
                let is_ranked = matches!(code, MemRef | MemRefInSpace);
                let shape = is_ranked.then(|| shape(input)).transpose()?;
                let element = self.ty(input)?;
                let layout = is_ranked.then(|| self.attr(input)).transpose()?;
                TypeKind::MemRef {
                    shape,
                    element,
                    layout,
                    memory_space: attr,
                }
            }
        };
        self.builder
            .ty(kind)
            .map_err(|mistake| start.error(mistake))
    }

    fn type_list(&mut self, input: &mut Cursor<'_>) -> Read<Box<[Type]>> {
        input.list(|input| self.ty(input)).map(Into::into)
    }
}

fn shape(input: &mut Cursor<'_>) -> Read<Box<[Dimension]>> {
    let dimension = |input: &mut Cursor<'_>| match (*input, input.signed()?) {
        (_, DYNAMIC) => Ok(Dimension::Dynamic),
        (start, size) => size
            .try_into()
            .map(Dimension::Fixed)
            .map_err(|_| start.error("a dimension cannot be negative")),
    };
    input.list(dimension).map(Into::into)
}

fn scalable_shape(input: &mut Cursor<'_>) -> Read<Box<[Dimension]>> {
    let flags = input.blob()?;
    let mut shape = shape(input)?;
    if flags.rest().len() != shape.len() {
        return Err(flags.error("a vector needs one flag for each dimension"));
    }
    for (dimension, &flag) in shape.iter_mut().zip(flags.rest()) {
        if let (Dimension::Fixed(size), 1..) = (*dimension, flag) {
            *dimension = Dimension::Scalable(size);
        }
    }
    Ok(shape)
}
