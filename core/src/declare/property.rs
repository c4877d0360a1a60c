//! Rust types for the properties of an op.

use crate::affine::{AffineMap, IntegerSet};
use crate::definition::{AttrConstraint, PropertyDef};
use crate::{Attr, Context, Text, Type};

/// A type that a property can be declared with in [`ops!`](crate::ops).
///
/// What [`attrs!`](crate::attrs), [`enums!`](crate::enums) and [`flags!`](crate::flags) declare is one too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the type of a property",
    note = "use a number, `bool`, `Text`, `Type`, `Attr`, `Symbol`, `Flag`, a declared enumeration or attribute, or an `Option` or `Vec` of one"
)]
pub trait Property {
    /// What the accessor returns and `build` takes.
    type Value;

    /// The attributes that stand for a value.
    const CONSTRAINT: AttrConstraint<'static>;

    /// Whether an op may lack the property.
    const IS_OPTIONAL: bool = false;

    /// The value for what an op has. It is there for every attribute that the constraint allows.
    fn read(context: &Context, attr: Option<Attr>) -> Option<Self::Value>;

    /// What an op has for `value`.
    fn write(context: &Context, value: Self::Value) -> Option<Attr>;
}

impl<'d> PropertyDef<'d> {
    /// A property that holds a `T`.
    pub const fn typed<T: Property>(name: &'d str) -> Self {
        let property = Self::new(name, T::CONSTRAINT);
        if T::IS_OPTIONAL {
            property.optional()
        } else {
            property
        }
    }
}

/// A property that is set by being there. Its value is a `bool`.
#[derive(Debug)]
pub enum Flag {}

/// A property that refers to a symbol. Its value is the symbol's name.
#[derive(Debug)]
pub enum Symbol {}

/// A property that is a number of the type `index`. Its value is an `i64`.
#[derive(Debug)]
pub enum Index {}

impl Property for Flag {
    type Value = bool;
    const CONSTRAINT: AttrConstraint<'static> = AttrConstraint::UNIT;

    fn read(_: &Context, attr: Option<Attr>) -> Option<bool> {
        Some(attr.is_some())
    }

    fn write(_: &Context, is_set: bool) -> Option<Attr> {
        if is_set { Some(Attr::UNIT) } else { None }
    }
}

impl<T: Property> Property for Option<T> {
    type Value = Option<T::Value>;
    const CONSTRAINT: AttrConstraint<'static> = T::CONSTRAINT;
    const IS_OPTIONAL: bool = true;

    fn read(context: &Context, attr: Option<Attr>) -> Option<Self::Value> {
        if attr.is_some() {
            T::read(context, attr).map(Some)
        } else {
            Some(None)
        }
    }

    fn write(context: &Context, value: Self::Value) -> Option<Attr> {
        T::write(context, value?)
    }
}

/// An array attribute.
impl<T: Property> Property for Vec<T> {
    type Value = Vec<T::Value>;
    const CONSTRAINT: AttrConstraint<'static> =
        AttrConstraint::new("an array of the right kind", |context, attr| {
            T::CONSTRAINT.allows_each(context, attr)
        });

    fn read(context: &Context, attr: Option<Attr>) -> Option<Self::Value> {
        attr?
            .as_array(context)?
            .iter()
            .map(|&item| T::read(context, Some(item)))
            .collect()
    }

    fn write(context: &Context, items: Self::Value) -> Option<Attr> {
        Some(Attr::array(
            context,
            items.into_iter().filter_map(|item| T::write(context, item)),
        ))
    }
}

macro_rules! properties {
    ($($ty:ty => $value:ty, $constraint:ident, $read:expr, $write:expr;)*) => {$(
        impl Property for $ty {
            type Value = $value;
            const CONSTRAINT: AttrConstraint<'static> = AttrConstraint::$constraint;

            fn read(context: &Context, attr: Option<Attr>) -> Option<$value> {
                let read: fn(Attr, &Context) -> Option<$value> = $read;
                read(attr?, context)
            }

            fn write(context: &Context, value: $value) -> Option<Attr> {
                let write: fn(&Context, $value) -> Attr = $write;
                Some(write(context, value))
            }
        }
    )*};
}

fn low_word(attr: Attr, context: &Context) -> Option<u64> {
    attr.as_bits(context).map(|bits| bits.low_word())
}

properties! {
    Attr => Attr, ANY, |attr, _| Some(attr), |_, attr| attr;
    Type => Type, TYPE, Attr::as_type, Attr::of_type;
    Text => Text, STRING, Attr::as_text, Attr::text;
    Symbol => Text, SYMBOL, Attr::as_symbol, Attr::symbol;
    bool => bool, BOOL, |attr, _| attr.as_bool(), |_, value| Attr::bool(value);
    i32 => i32, I32, |attr, cx| Some(low_word(attr, cx)? as i32), |cx, value| Attr::integer(cx, Type::I32, value.into());
    u32 => u32, I32, |attr, cx| Some(low_word(attr, cx)? as u32), |cx, value| Attr::integer(cx, Type::I32, value.into());
    i64 => i64, I64, |attr, cx| Some(low_word(attr, cx)? as i64), |cx, value| Attr::integer(cx, Type::I64, value.into());
    f32 => f32, F32, |attr, cx| Some(f32::from_bits(low_word(attr, cx)? as u32)), Attr::f32;
    u64 => u64, I64, low_word, |cx, value| Attr::integer(cx, Type::I64, value.into());
    f64 => f64, F64, |attr, cx| Some(f64::from_bits(low_word(attr, cx)?)), Attr::f64;
    Index => i64, INDEX, |attr, cx| Some(low_word(attr, cx)? as i64), |cx, value| Attr::integer(cx, Type::INDEX, value.into());
    AffineMap => AffineMap, AFFINE_MAP, |attr, cx| attr.as_affine_map(cx).cloned(), Attr::affine_map;
    IntegerSet => IntegerSet, INTEGER_SET, |attr, cx| attr.as_integer_set(cx).cloned(), Attr::integer_set;
}
