//! Constants as attributes.
//!
//! A scalar is a number, a vector is a `dense`, and a matrix, an array or a struct is an array of
//! its elements or `#core.zero`. Only the first two know their type.

use crate::Number;
use crate::types::{CoreType, Scalar, Shape, element_count, element_types};
use koine_ir::definition::DataDef;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, Elements, Type};
use rustc_hash::FxHashSet;

pub(crate) static ZERO: DataDef = DataDef::new(
    "core.zero",
    "a matrix, array or struct that is zero throughout",
);

/// One level of a constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConstantValue {
    /// A scalar.
    Scalar(Number),
    /// The lanes of a vector.
    Vector(Vec<Number>),
    /// The elements of a matrix, an array or a struct, with their types.
    Composite(Vec<(Attr, Type)>),
    /// A matrix, an array or a struct that is zero throughout.
    Zero,
}

impl ConstantValue {
    /// What `attr` is as a constant of the type `ty`. The elements of a composite are not checked.
    pub fn of(context: &Context, attr: Attr, ty: Type) -> Option<Self> {
        if let Some(shape) = Shape::of(context, ty) {
            return Self::of_lanes(context, attr, ty, shape);
        }
        let count = element_count(context, ty)?;
        if attr.params_of(context, &ZERO).is_some() {
            return Some(Self::Zero);
        }
        let items = attr.as_array(context)?;
        if items.len() != count as usize {
            return None;
        }
        let elements = items.iter().copied().zip(element_types(context, ty));
        Some(Self::Composite(elements.collect()))
    }

    fn of_lanes(context: &Context, attr: Attr, ty: Type, shape: Shape) -> Option<Self> {
        if shape.lanes == 1 {
            let number = Number::of(context, attr)?;
            if number.scalar() != shape.scalar {
                return None;
            }
            return Some(Self::Scalar(number));
        }
        match attr.kind(context) {
            AttrKind::Dense { ty: own, elements } if *own == ty => {
                // A splat stores one number for all its lanes.
                let stored = elements
                    .numbers()
                    .map(|bits| Number::from_bits(shape.scalar, bits.low_word()));
                Some(Self::Vector(
                    stored.cycle().take(shape.lanes as usize).collect(),
                ))
            }
            _ => None,
        }
    }

    /// Whether `attr` is a constant of the type `ty`, all the way down.
    pub fn fits(context: &Context, attr: Attr, ty: Type) -> bool {
        Self::fits_unless_seen(context, attr, ty, &mut FxHashSet::default())
    }

    /// Aliases let a short text repeat a composite millions of times, so each is looked into once.
    fn fits_unless_seen(
        context: &Context,
        attr: Attr,
        ty: Type,
        seen: &mut FxHashSet<(Attr, Type)>,
    ) -> bool {
        let items = match Self::of(context, attr, ty) {
            Some(Self::Composite(items)) => items,
            Some(_) => return true,
            None => return false,
        };
        for (item, ty) in items {
            let is_seen = item.as_array(context).is_some() && !seen.insert((item, ty));
            if !is_seen && !with_stack(|| Self::fits_unless_seen(context, item, ty, seen)) {
                return false;
            }
        }
        true
    }

    /// The zero of `ty`.
    pub fn zero(context: &Context, ty: Type) -> Attr {
        match Shape::of(context, ty) {
            Some(shape) => Self::splat(context, Number::from_bits(shape.scalar, 0), shape.lanes),
            None => Attr::dialect(context, &ZERO, []),
        }
    }

    /// A vector with `number` in each lane, or `number` itself for one lane.
    pub fn splat(context: &Context, number: Number, lanes: u32) -> Attr {
        Self::lanes(context, &[number; 4][..lanes.min(4) as usize])
    }

    /// A vector of these numbers, which have one type, or a scalar if there is only one.
    pub fn lanes(context: &Context, lanes: &[Number]) -> Attr {
        let scalar = match lanes {
            [only] => return only.attr(context),
            [first, ..] => first.scalar(),
            [] => Scalar::Bool,
        };
        let elements = Elements::new(
            context,
            scalar.ty(context),
            lanes.iter().map(|lane| lane.int_bits()),
        );
        let ty = scalar.lanes(lanes.len() as u32).ty(context);
        Attr::dense(
            context,
            ty,
            elements.expect("every scalar is a number type"),
        )
    }

    /// The vector, matrix, array or struct of the type `ty` that has these elements.
    pub fn composite(context: &Context, ty: Type, elements: &[Attr]) -> Attr {
        if let Some(CoreType::Vector(_)) = CoreType::of(context, ty) {
            let lanes: Vec<_> = elements
                .iter()
                .filter_map(|&element| Number::of(context, element))
                .collect();
            return Self::lanes(context, &lanes);
        }
        Attr::array(context, elements.iter().copied())
    }
}
