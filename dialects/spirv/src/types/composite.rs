//! What composite types are made of.

use super::aggregate::{Array, RuntimeArray};
use super::regular::{is_regular, regular_opcode};
use super::shaped::{CooperativeMatrix, Matrix, Tensor};
use super::structure::Struct;
use crate::grammar::op;
use koine_ir::{Context, Type};

/// The element type of a vector or cooperative matrix, and any other type itself.
#[inline]
pub fn component(context: &Context, ty: Type) -> Type {
    if let Some((_, element)) = ty.as_vector(context) {
        element
    } else if let Some(matrix) = CooperativeMatrix::of(context, ty) {
        matrix.element
    } else {
        ty
    }
}

/// The type of constituent `index` of a composite. The index is checked only in a struct.
pub fn constituent(context: &Context, ty: Type, index: u64) -> Option<Type> {
    if let Some((_, element)) = ty.as_vector(context) {
        Some(element)
    } else if let Some(structure) = Struct::of(context, ty) {
        Some(structure.member(index.try_into().ok()?)?.ty)
    } else if let Some(array) = Array::of(context, ty) {
        Some(array.element)
    } else if let Some(array) = RuntimeArray::of(context, ty) {
        Some(array.element)
    } else if let Some(matrix) = Matrix::of(context, ty) {
        Some(matrix.column)
    } else if let Some(matrix) = CooperativeMatrix::of(context, ty) {
        Some(matrix.element)
    } else if let Some(tensor) = Tensor::of(context, ty) {
        Some(tensor_slice(context, tensor))
    } else {
        regular_element(context, ty)
    }
}

fn tensor_slice(context: &Context, tensor: Tensor) -> Type {
    match tensor.rank {
        0 | 1 => tensor.element,
        rank => Tensor {
            rank: rank - 1,
            shape: tensor.shape.map(|shape| shape[1..].to_vec()),
            ..tensor
        }
        .to_type(context),
    }
}

fn regular_element(context: &Context, ty: Type) -> Option<Type> {
    let (def, params) = ty.as_dialect(context)?;
    let has_elements = matches!(
        regular_opcode(def)?,
        op::TypeVector
            | op::TypeCooperativeMatrixKHR
            | op::TypeCooperativeMatrixNV
            | op::TypeVectorIdEXT
            | op::TypeNodePayloadArrayAMDX
    );
    if !has_elements {
        return None;
    }
    params.first()?.as_attr()?.as_type(context)
}

/// Whether the constituents of `ty` may have other types than [`constituent`] gives.
///
/// The slices of a tensor are tensors, whose rank and shape any constants of the right value may give.
pub(crate) fn has_open_constituents(context: &Context, ty: Type) -> bool {
    let opcode = ty
        .as_dialect(context)
        .and_then(|(def, _)| regular_opcode(def));
    opcode == Some(op::TypeTensorARM)
        || Tensor::of(context, ty).is_some_and(|tensor| tensor.rank > 1)
}

/// Whether a constant of type `ty` may have no constituents, as far as [`constituent_count`] cannot say.
pub(crate) fn may_be_empty(context: &Context, ty: Type) -> bool {
    is_regular(context, ty) || Array::of(context, ty).is_some()
}

/// How many constituents a composite has, if that is fixed. For a cooperative matrix it is not.
pub(crate) fn constituent_count(context: &Context, ty: Type) -> Option<u64> {
    if let Some((length, _)) = ty.as_vector(context) {
        Some(length.into())
    } else if let Some(structure) = Struct::of(context, ty) {
        Some(structure.members().len() as u64)
    } else if let Some(array) = Array::of(context, ty) {
        array.fixed_length(context)
    } else if let Some(matrix) = Matrix::of(context, ty) {
        Some(matrix.columns.into())
    } else {
        let shape = Tensor::of(context, ty)?.shape?;
        Some(u64::from(*shape.first()?))
    }
}
