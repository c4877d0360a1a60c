//! What SPIR-V says about bytes in another way than core does.

use koine_core::types::{Array, Length, Matrix};
use koine_ir::{Context, Type};
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::Decoration;
use koine_spirv::types as spirv;

/// How the matrices in one member of a struct lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MatrixLayout {
    pub(super) is_row_major: bool,
    stride: u32,
    /// Whether what follows may stand in the padding of the last vector, which core allows only of an array.
    pub(super) is_tight: bool,
}

impl MatrixLayout {
    pub(super) fn of(member: Decorations<'_>) -> Option<Self> {
        let stride = member.number(Decoration::MatrixStride)?;
        Some(Self {
            is_row_major: member.has(Decoration::RowMajor),
            stride,
            is_tight: false,
        })
    }

    /// The matrix whose columns are the vectors that lie in memory.
    pub(super) fn oriented(self, matrix: Matrix) -> Matrix {
        if self.is_row_major {
            Matrix {
                columns: matrix.rows,
                rows: matrix.columns,
                ..matrix
            }
        } else {
            matrix
        }
    }

    /// The type that has the bytes of `matrix`: itself, its transpose, or an array of the vectors of either.
    pub(super) fn stored(self, context: &Context, matrix: Matrix) -> Type {
        let stored = self.oriented(matrix);
        if stored.column_stride() == self.stride && !self.is_tight {
            return stored.ty(context);
        }
        let element = stored.column().ty(context);
        let length = Length::Fixed(stored.columns);
        Array {
            element,
            length,
            stride: self.stride,
        }
        .ty(context)
    }
}

/// What either kind of array holds.
#[derive(Clone, Copy)]
pub(crate) struct Elements {
    pub(super) ty: Type,
    pub(super) stride: Option<u32>,
}

impl Elements {
    pub(super) fn of(context: &Context, ty: Type) -> Option<Self> {
        if let Some(array) = spirv::Array::of(context, ty) {
            return Some(Self {
                ty: array.element,
                stride: array.stride(context),
            });
        }
        let array = spirv::RuntimeArray::of(context, ty)?;
        Some(Self {
            ty: array.element,
            stride: array.stride(context),
        })
    }
}

pub(super) fn element_type(context: &Context, ty: Type) -> Option<Type> {
    Some(Elements::of(context, ty)?.ty)
}

/// Whether `ty` is a matrix, or arrays of them.
pub(super) fn holds_matrices(context: &Context, mut ty: Type) -> bool {
    while let Some(element) = element_type(context, ty) {
        ty = element;
    }
    spirv::Matrix::of(context, ty).is_some()
}
