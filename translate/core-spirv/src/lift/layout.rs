//! What SPIR-V says about bytes in another way than core does.

use crate::lift::notes::Notes;
use koine_core::types::{Array, Length, Matrix};
use koine_ir::{Context, Type};
use koine_spirv::grammar::Decoration;
use koine_spirv::types as spirv;

/// How the matrices in one member of a struct lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MatrixLayout {
    pub(super) is_row_major: bool,
    stride: u32,
    /// Whether what follows may stand in the padding of the last vector, which core allows only of an array.
    pub(super) is_tight: bool,
}

impl MatrixLayout {
    pub(super) fn of(member: Notes<'_>) -> Option<Self> {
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

/// The parts of either kind of array.
pub(super) fn element_and_stride(context: &Context, ty: Type) -> Option<(Type, Option<u32>)> {
    let sized = spirv::Array::of(context, ty).map(|array| (array.element, array.stride(context)));
    sized.or_else(|| {
        spirv::RuntimeArray::of(context, ty).map(|array| (array.element, array.stride(context)))
    })
}
