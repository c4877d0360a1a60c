//! Short lists of integers that are held as `dense<...>`.

use super::Shaped;
use crate::scalar::{Scalar, constant_lane};
use koine_ir::{Attr, Context, Elements, IntBits, Type};

/// One number can stand for any length, so that needs a bound.
const LONGEST: i64 = 1 << 16;

/// The numbers of a constant of `element` with one dimension.
pub(crate) fn integers(context: &Context, attr: Attr, element: Type) -> Option<Vec<i64>> {
    let list = Shaped::of(context, attr.ty(context)?)?;
    let count = list.element_count().filter(|&count| count <= LONGEST)?;
    if list.rank() != 1 || list.element != element {
        return None;
    }
    let mut numbers = Vec::new();
    for position in 0..count as usize {
        let Scalar::Int(number) = constant_lane(context, attr, Some(position))? else {
            return None;
        };
        numbers.push(number.signed());
    }
    Some(numbers)
}

/// `dense<numbers> : tensor<n x element>`
pub(crate) fn from_integers(context: &Context, element: Type, numbers: &[i64]) -> Option<Attr> {
    let width = element.bit_width(context)?;
    let bits = numbers
        .iter()
        .map(|&number| IntBits::wrapping(number.into(), width));
    let ty = super::tensor_type(context, &[Some(numbers.len() as i64)], element);
    Some(Attr::dense(
        context,
        ty,
        Elements::new(context, element, bits)?,
    ))
}
