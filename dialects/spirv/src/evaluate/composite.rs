//! Builds composite constants and takes them apart.

use crate::attributes::{ConstantValue, TypedConstant};
use crate::types::{self, CooperativeMatrix, Tensor};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, Elements, Type};

/// One instruction holds no more.
const MOST_CONSTITUENTS: u64 = u16::MAX as u64;

/// The value of a constant of type `ty` whose constituents have the values `parts`.
pub(crate) fn compose(context: &Context, ty: Type, parts: Vec<Attr>) -> Attr {
    dense(context, ty, &parts).unwrap_or_else(|| Attr::array(context, parts))
}

/// The value of each constituent.
pub(crate) fn constituents(context: &Context, constant: TypedConstant) -> Option<Vec<Attr>> {
    let count = || {
        let count = types::constituent_count(context, constant.ty)?;
        if count <= MOST_CONSTITUENTS {
            Some(count as usize)
        } else {
            None
        }
    };
    match ConstantValue::of(context, constant.value)? {
        ConstantValue::Composite(parts) => Some(parts.to_vec()),
        ConstantValue::Replicated(part) => Some(vec![part; count()?]),
        ConstantValue::Null | ConstantValue::Undef => Some(vec![constant.value; count()?]),
        ConstantValue::Typed(inner) => constituents(context, inner),
        ConstantValue::Dense => {
            let (length, lane) = constant.ty.as_vector(context)?;
            let AttrKind::Dense { elements, .. } = constant.value.kind(context) else {
                return None;
            };
            let numbers = elements.numbers().cycle().take(length as usize);
            Some(
                numbers
                    .map(|bits| Attr::number(context, lane, bits))
                    .collect(),
            )
        }
        ConstantValue::Scalar | ConstantValue::Symbol => None,
    }
}

pub(super) fn extract(
    context: &Context,
    mut constant: TypedConstant,
    indices: &[u32],
) -> Option<TypedConstant> {
    for &index in indices {
        let value = *constituents(context, constant)?.get(index as usize)?;
        let ty = types::constituent(context, constant.ty, index.into())?;
        constant = TypedConstant {
            value,
            ty,
            names: None,
        };
    }
    Some(constant)
}

pub(super) fn insert(
    context: &Context,
    whole: TypedConstant,
    indices: &[u32],
    value: Attr,
) -> Option<Attr> {
    let Some((&index, rest)) = indices.split_first() else {
        return Some(value);
    };
    let old = extract(context, whole, &[index])?;
    let mut parts = constituents(context, whole)?;
    parts[index as usize] = with_stack(|| insert(context, old, rest, value))?;
    Some(compose(context, whole.ty, parts))
}

pub(super) fn shuffle(
    context: &Context,
    ty: Type,
    first: TypedConstant,
    second: TypedConstant,
    picks: &[u32],
) -> Option<Attr> {
    let mut joined = constituents(context, first)?;
    joined.extend(constituents(context, second)?);
    let mut lanes = Vec::new();
    for &pick in picks {
        lanes.push(if pick == u32::MAX {
            ConstantValue::undef(context)
        } else {
            *joined.get(pick as usize)?
        });
    }
    Some(compose(context, ty, lanes))
}

/// The `dense<...>` of a vector, cooperative matrix or tensor whose constituents are all plain.
fn dense(context: &Context, ty: Type, parts: &[Attr]) -> Option<Attr> {
    let is_whole = types::constituent_count(context, ty).unwrap_or(1) == parts.len() as u64;
    let is_dense = ty.as_vector(context).is_some()
        || CooperativeMatrix::of(context, ty).is_some()
        || Tensor::of(context, ty).is_some();
    if !is_whole || !is_dense {
        return None;
    }
    let (_, element) = ty.as_shaped(context)?;
    let per_part = Tensor::of(context, ty)
        .and_then(|tensor| tensor.shape)
        .map_or(1, |shape| {
            shape[1..].iter().map(|&extent| extent as usize).product()
        });
    let mut numbers = Vec::new();
    for part in parts {
        match part.kind(context) {
            AttrKind::Dense { elements, .. } => {
                numbers.extend(elements.numbers().cycle().take(per_part))
            }
            _ => numbers.push(part.as_bits(context)?.clone()),
        }
    }
    Some(Attr::dense(
        context,
        ty,
        Elements::new(context, element, numbers)?,
    ))
}
