//! Rust types for the parameters of a type or attribute.

use super::Property;
use crate::data_format::DYNAMIC_SIZE;
use crate::definition::{ParamDef, ParamKind};
use crate::{Attr, Context, Dimension, Param, Text, Type};

/// A type that a parameter can be declared with in [`types!`](crate::types) and [`attrs!`](crate::attrs).
///
/// What [`enums!`](crate::enums) and [`flags!`](crate::flags) declare is one too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the type of a parameter",
    note = "use a number, `bool`, `Dimension`, `Text`, `Type`, `Attr`, a declared enumeration, or an `Option` or `Vec` of one"
)]
pub trait Parameter: Sized {
    /// How it is stored.
    const KIND: ParamKind;

    /// Whether it may be absent.
    const IS_OPTIONAL: bool = false;

    /// The type of the number, if it is stored as a number attribute.
    const NUMBER: Option<Type> = None;

    /// The value that `param` holds, unless that is out of this type's range.
    fn read(context: &Context, param: &Param) -> Option<Self>;

    /// The parameter that holds this value.
    fn write(&self, context: &Context) -> Param;
}

impl<'d> ParamDef<'d> {
    /// A parameter that holds a `T`.
    pub const fn typed<T: Parameter>(name: &'d str) -> Self {
        let param = Self::new(name, T::KIND);
        let param = if let Some(ty) = T::NUMBER {
            param.number(ty)
        } else {
            param
        };
        if T::IS_OPTIONAL {
            param.optional()
        } else {
            param
        }
    }
}

impl<T: Parameter> Parameter for Option<T> {
    const KIND: ParamKind = T::KIND;
    const IS_OPTIONAL: bool = true;
    const NUMBER: Option<Type> = T::NUMBER;

    fn read(context: &Context, param: &Param) -> Option<Self> {
        if *param == Param::Absent {
            Some(None)
        } else {
            T::read(context, param).map(Some)
        }
    }

    fn write(&self, context: &Context) -> Param {
        self.as_ref()
            .map_or(Param::Absent, |value| value.write(context))
    }
}

impl<T: Parameter> Parameter for Vec<T> {
    const KIND: ParamKind = ParamKind::List(&T::KIND);
    const NUMBER: Option<Type> = T::NUMBER;

    fn read(context: &Context, param: &Param) -> Option<Self> {
        param
            .items()
            .iter()
            .map(|item| T::read(context, item))
            .collect()
    }

    fn write(&self, context: &Context) -> Param {
        self.iter().map(|item| item.write(context)).collect()
    }
}

/// A size of a shape. A format writes a list of them with `dimensions`.
impl Parameter for Dimension {
    const KIND: ParamKind = ParamKind::Int;

    fn read(_: &Context, param: &Param) -> Option<Self> {
        match param.as_int()? {
            DYNAMIC_SIZE => Some(Self::Dynamic),
            size => Some(Self::Fixed(size.try_into().ok()?)),
        }
    }

    fn write(&self, _: &Context) -> Param {
        Param::Int(self.count().map_or(DYNAMIC_SIZE, u64::cast_signed))
    }
}

/// Parameters that are stored as number attributes.
macro_rules! numbers {
    ($($ty:ty: $number:ident, $write:expr;)*) => {$(
        impl Parameter for $ty {
            const KIND: ParamKind = ParamKind::Attr;
            const NUMBER: Option<Type> = Some(Type::$number);

            fn read(context: &Context, param: &Param) -> Option<Self> {
                <Self as Property>::read(context, param.as_attr())
            }

            fn write(&self, context: &Context) -> Param {
                let write: fn(&Context, Self) -> Attr = $write;
                Param::Attr(write(context, *self))
            }
        }
    )*};
}

numbers! {
    f32: F32, Attr::f32;
    f64: F64, Attr::f64;
    u64: UI64, |context, value| Attr::integer(context, Type::UI64, value.into());
    bool: I1, |_, value| Attr::bool(value);
}

macro_rules! parameters {
    ($($ty:ty: $kind:ident, $read:expr;)*) => {$(
        impl Parameter for $ty {
            const KIND: ParamKind = ParamKind::$kind;

            fn read(_: &Context, param: &Param) -> Option<Self> {
                let read: fn(&Param) -> Option<Self> = $read;
                read(param)
            }

            fn write(&self, _: &Context) -> Param {
                Param::$kind((*self).into())
            }
        }
    )*};
}

parameters! {
    i64: Int, Param::as_int;
    i32: Int, |param| param.as_int()?.try_into().ok();
    u32: Int, |param| param.as_int()?.try_into().ok();
    Text: Text, Param::as_text;
    Type: Type, Param::as_type;
    Attr: Attr, Param::as_attr;
}
