//! Values at run time.

use super::Address;
use crate::types::{Scalar, element_count, element_types};
use crate::{ConstantValue, Number};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Diagnostic, Location, Op, Type};
use std::sync::Arc;

/// A value at run time. It does not know its type beyond that of its scalars.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Datum {
    /// A scalar.
    Number(Number),
    /// The elements of a vector, a matrix, an array or a struct.
    Composite(Arc<[Datum]>),
    /// A pointer.
    Pointer(Address),
    /// What the op at this place gave where a [`Weakness`](super::Weakness) applies. No run returns one.
    Undefined(Location),
}

impl<T: Into<Number>> From<T> for Datum {
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

impl<T: Into<Datum>> FromIterator<T> for Datum {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self::Composite(elements.into_iter().map(Into::into).collect())
    }
}

impl Datum {
    /// The scalar, if it is one.
    pub fn as_number(&self) -> Option<Number> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The elements of a composite. Anything else has none.
    pub fn elements(&self) -> &[Datum] {
        match self {
            Self::Composite(elements) => elements,
            _ => &[],
        }
    }

    /// Every scalar in it, in order.
    pub fn numbers(&self) -> Vec<Number> {
        self.leaves().filter_map(Self::as_number).collect()
    }

    fn leaves(&self) -> impl Iterator<Item = &Self> {
        let mut pending = smallvec::SmallVec::<[&Self; 16]>::from_elem(self, 1);
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Composite(elements) => pending.extend(elements.iter().rev()),
                    leaf => return Some(leaf),
                }
            }
        })
    }

    /// Element `index`. What has no elements stands for each of them, so a scalar fills every lane.
    pub(super) fn lane(&self, index: usize) -> &Self {
        self.elements().get(index).unwrap_or(self)
    }

    /// Where the first undefined part of it came from.
    pub(super) fn undefined(&self) -> Option<Location> {
        for leaf in self.leaves() {
            if let Self::Undefined(origin) = *leaf {
                return Some(origin);
            }
        }
        None
    }

    /// An error at `user` if any of it is undefined.
    pub(super) fn defined(&self, user: Op<'_>) -> Result<&Self, Diagnostic> {
        match self.undefined() {
            Some(origin) => Err(user
                .error("uses a value that the target leaves undefined")
                .with_label(origin, "it comes from here")),
            None => Ok(self),
        }
    }

    /// The scalar that `user` needs it to be.
    pub(super) fn number(&self, user: Op<'_>) -> Result<Number, Diagnostic> {
        self.defined(user)?
            .as_number()
            .ok_or_else(|| user.error("needs a scalar"))
    }

    pub(super) fn fits(&self, context: &Context, ty: Type) -> bool {
        match self {
            Self::Number(number) => Scalar::of(context, ty) == Some(number.scalar()),
            Self::Composite(elements)
                if element_count(context, ty) == elements.len().try_into().ok() =>
            {
                with_stack(|| {
                    elements
                        .iter()
                        .zip(element_types(context, ty))
                        .all(|(element, ty)| element.fits(context, ty))
                })
            }
            _ => false,
        }
    }

    /// The value of a constant. `None` if it holds what is no number, such as a pointer.
    pub(super) fn of_constant(context: &Context, value: Attr, ty: Type) -> Option<Self> {
        let inner = |(value, ty)| with_stack(|| Self::of_constant(context, value, ty));
        match ConstantValue::of(context, value, ty)? {
            ConstantValue::Scalar(number) => Some(number.into()),
            ConstantValue::Vector(lanes) => Some(lanes.into_iter().collect()),
            ConstantValue::Composite(elements) => elements.into_iter().map(inner).collect(),
            ConstantValue::Zero => element_types(context, ty)
                .map(|ty| (ConstantValue::zero(context, ty), ty))
                .map(inner)
                .collect(),
        }
    }

    pub(super) fn to_constant(&self, context: &Context, ty: Type) -> Option<Attr> {
        let Self::Composite(elements) = self else {
            return Some(self.as_number()?.attr(context));
        };
        let mut attrs = Vec::new();
        for (element, ty) in elements.iter().zip(element_types(context, ty)) {
            attrs.push(with_stack(|| element.to_constant(context, ty))?);
        }
        Some(ConstantValue::composite(context, ty, &attrs))
    }
}
