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
    let vector = ty.as_vector(context).map(|(_, element)| element);
    vector
        .or_else(|| CooperativeMatrix::of(context, ty).map(|matrix| matrix.element))
        .unwrap_or(ty)
}

/// The type of constituent `index` of a composite. The index is checked only in a struct.
pub fn constituent(context: &Context, ty: Type, index: u64) -> Option<Type> {
    (ty.as_vector(context).map(|(_, element)| element))
        .or_else(|| {
            Struct::of(context, ty)?
                .member(index.try_into().ok()?)
                .map(|member| member.ty)
        })
        .or_else(|| Array::of(context, ty).map(|array| array.element))
        .or_else(|| RuntimeArray::of(context, ty).map(|array| array.element))
        .or_else(|| Matrix::of(context, ty).map(|matrix| matrix.column))
        .or_else(|| CooperativeMatrix::of(context, ty).map(|matrix| matrix.element))
        .or_else(|| Tensor::of(context, ty).map(|tensor| tensor_slice(context, tensor)))
        .or_else(|| regular_element(context, ty))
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
    params
        .first()
        .filter(|_| has_elements)?
        .as_attr()?
        .as_type(context)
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
    (ty.as_vector(context).map(|(length, _)| length.into()))
        .or_else(|| Struct::of(context, ty).map(|structure| structure.members().len() as u64))
        .or_else(|| Array::of(context, ty)?.fixed_length(context))
        .or_else(|| Matrix::of(context, ty).map(|matrix| matrix.columns.into()))
        .or_else(|| {
            Tensor::of(context, ty)?
                .shape?
                .first()
                .map(|&extent| extent.into())
        })
}
