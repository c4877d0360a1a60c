//! Between attributes and numbers.

use super::{Complex, Float, Scalar, ScalarType};
use crate::common::{Container, Shaped, element_type};
use crate::ub;
use koine_ir::{Attr, AttrKind, Context, Elements, IntBits, Type, TypeKind};
use smallvec::{SmallVec, smallvec};

/// The elements of a constant, in order. A number has one, and so have poison and a `dense<...>` whose
/// elements are all the same.
pub fn constant_lanes(context: &Context, constant: Attr) -> Option<SmallVec<[Scalar; 1]>> {
    match constant.kind(context) {
        AttrKind::Integer { ty, bits } | AttrKind::Float { ty, bits } => Some(smallvec![
            ScalarType::of(context, *ty)?.with_bits(bits.low_word().into())
        ]),
        AttrKind::Dense { elements, .. } => unpacked(context, elements),
        AttrKind::Array(parts) => {
            let [real, imaginary] = **parts else {
                return None;
            };
            let complex = Complex::of_parts(float(context, real)?, float(context, imaginary)?);
            Some(smallvec![Scalar::Complex(complex)])
        }
        _ if ub::is_poison(context, constant) => Some(smallvec![Scalar::Poison]),
        _ => None,
    }
}

/// The element of a constant at `position`, which need not be known if all are the same.
pub fn constant_lane(context: &Context, constant: Attr, position: Option<usize>) -> Option<Scalar> {
    let AttrKind::Dense { elements, .. } = constant.kind(context) else {
        return constant_lanes(context, constant)?.first().copied();
    };
    let count = elements.count(context);
    let size = elements.bytes().len().checked_div(count)?;
    let position = if count == 1 { 0 } else { position? };
    let bytes = elements.bytes().chunks(size).nth(position)?;
    let element = Elements::from_bytes(context, elements.element_type(), bytes.to_vec())?;
    unpacked(context, &element)?.first().copied()
}

fn float(context: &Context, attr: Attr) -> Option<Float> {
    let ScalarType::Float(kind) = ScalarType::of(context, attr.ty(context)?)? else {
        return None;
    };
    Some(Float::from_bits(attr.as_bits(context)?.low_word(), kind))
}

fn unpacked(context: &Context, elements: &Elements) -> Option<SmallVec<[Scalar; 1]>> {
    let ty = ScalarType::of(context, elements.element_type())?;
    let mut lanes = SmallVec::new();
    let mut numbers = elements.numbers();
    while let Some(number) = numbers.next() {
        let mut bits = u128::from(number.low_word());
        if let ScalarType::Complex(kind) = ty {
            bits |= u128::from(numbers.next()?.low_word()) << kind.width();
        }
        lanes.push(ty.with_bits(bits));
    }
    Some(lanes)
}

/// The constant of type `ty` with these elements, or with one element in every place.
/// `None` if some but not all of them are poison, or the shape of `ty` is not known.
pub fn constant_attr(context: &Context, ty: Type, lanes: &[Scalar]) -> Option<Attr> {
    if !lanes.is_empty() && lanes.iter().all(|&lane| lane == Scalar::Poison) {
        return Some(ub::poison_attr(context));
    }
    let element = element_type(context, ty);
    let part = match *element.kind(context) {
        TypeKind::Complex(part) => part,
        _ => element,
    };
    let width = part.bit_width(context)?;
    let mut numbers = SmallVec::<[IntBits; 2]>::new();
    for &lane in lanes {
        if let Scalar::Complex(complex) = lane {
            numbers.push(IntBits::from_words([complex.real().bits()], width));
            numbers.push(IntBits::from_words([complex.imaginary().bits()], width));
        } else {
            numbers.push(IntBits::from_words([lane.bits()?], width));
        }
    }
    if let Some(shaped) = Shaped::of(context, ty) {
        if !shaped.is_static() || shaped.container == Container::MemRef {
            return None;
        }
        return Some(Attr::dense(
            context,
            ty,
            Elements::new(context, element, numbers)?,
        ));
    }
    let mut parts = numbers
        .into_iter()
        .map(|bits| Attr::number(context, part, bits));
    if part == element {
        parts.next()
    } else {
        Some(Attr::array(context, parts))
    }
}
