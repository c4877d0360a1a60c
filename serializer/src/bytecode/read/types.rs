//! Reads the builtin types.

use super::cursor::Cursor;
use super::decoder::Decoder;
use crate::bytecode::format::{DYNAMIC, FLOATS, SIGNEDNESSES, TypeCode};
use koine_ir::{Diagnostic, Dimension, Type, TypeKind};

impl Decoder<'_, '_> {
    pub(super) fn builtin_type(&mut self, input: &mut Cursor<'_>) -> Result<Type, Diagnostic> {
        use TypeCode::{
            BF16, Complex, EncodedTensor, F16, F32, F64, F80, F128, Function, Index, Integer,
            MemRef, MemRefInSpace, ScalableVector, Tensor, Tuple, UnrankedMemRef,
            UnrankedMemRefInSpace, UnrankedTensor, Vector,
        };
        let start = *input;
        let code = input.code()?;
        let has_attr = matches!(code, EncodedTensor | MemRefInSpace | UnrankedMemRefInSpace);
        let attr = if has_attr {
            Some(self.attr(input)?)
        } else {
            None
        };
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
            TypeCode::None => TypeKind::None,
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
            Tensor | EncodedTensor => TypeKind::Tensor {
                shape: Some(shape(input)?),
                element: self.ty(input)?,
                encoding: attr,
            },
            UnrankedTensor => TypeKind::Tensor {
                shape: None,
                element: self.ty(input)?,
                encoding: None,
            },
            MemRef | MemRefInSpace => TypeKind::MemRef {
                shape: Some(shape(input)?),
                element: self.ty(input)?,
                layout: Some(self.attr(input)?),
                memory_space: attr,
            },
            UnrankedMemRef | UnrankedMemRefInSpace => TypeKind::MemRef {
                shape: None,
                element: self.ty(input)?,
                layout: None,
                memory_space: attr,
            },
        };
        self.builder
            .ty(kind)
            .map_err(|mistake| start.error(mistake))
    }

    fn type_list(&mut self, input: &mut Cursor<'_>) -> Result<Box<[Type]>, Diagnostic> {
        input.list(|input| self.ty(input)).map(Into::into)
    }
}

fn shape(input: &mut Cursor<'_>) -> Result<Box<[Dimension]>, Diagnostic> {
    Ok(input.list(dimension)?.into())
}

fn dimension(input: &mut Cursor<'_>) -> Result<Dimension, Diagnostic> {
    let start = *input;
    match input.signed()? {
        DYNAMIC => Ok(Dimension::Dynamic),
        size @ 0.. => Ok(Dimension::Fixed(size as u64)),
        _ => Err(start.error("a dimension cannot be negative")),
    }
}

fn scalable_shape(input: &mut Cursor<'_>) -> Result<Box<[Dimension]>, Diagnostic> {
    let flags = input.blob()?;
    let mut shape = shape(input)?;
    if flags.rest().len() != shape.len() {
        return Err(flags.error("a vector needs one flag for each dimension"));
    }
    for (dimension, &flag) in shape.iter_mut().zip(flags.rest()) {
        if let Dimension::Fixed(size) = *dimension
            && flag != 0
        {
            *dimension = Dimension::Scalable(size);
        }
    }
    Ok(shape)
}
