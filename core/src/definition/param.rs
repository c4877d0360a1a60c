//! The parameters in the definition of a type or an attribute.

use super::EnumDef;
use crate::{Attr, Param, Type};

/// The kind of [`Param`] that stands in one place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ParamKind {
    /// [`Param::Int`]
    Int,
    /// [`Param::Enum`], of this enumeration.
    Enum(&'static EnumDef),
    /// [`Param::Text`]
    Text,
    /// [`Param::Type`]
    Type,
    /// [`Param::Attr`]
    Attr,
    /// [`Param::List`], of this kind.
    List(&'static ParamKind),
}

impl ParamKind {
    pub(super) fn allows(&self, param: &Param, is_allowed: &dyn Fn(Attr) -> bool) -> bool {
        match (self, param) {
            (Self::Int, Param::Int(_))
            | (Self::Text, Param::Text(_))
            | (Self::Type, Param::Type(_)) => true,
            (Self::Attr, Param::Attr(attr)) => is_allowed(*attr),
            (Self::Enum(def), Param::Enum(value)) => def.holds(*value),
            (Self::List(kind), Param::List(items)) => {
                items.iter().all(|item| kind.allows(item, is_allowed))
            }
            _ => false,
        }
    }
}

/// One parameter of a [`DataDef`](super::DataDef).
#[derive(Clone, Copy, Debug)]
pub struct ParamDef<'d> {
    name: &'d str,
    kind: ParamKind,
    is_optional: bool,
    pub(crate) number: Option<Type>,
}

impl<'d> ParamDef<'d> {
    /// A parameter that is always there.
    pub const fn new(name: &'d str, kind: ParamKind) -> Self {
        Self {
            name,
            kind,
            is_optional: false,
            number: None,
        }
    }

    /// Lets the parameter be [`Param::Absent`].
    pub const fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }

    /// Narrows an attribute, or a list of them, to numbers of `ty`, which are written without it.
    pub const fn number(self, ty: Type) -> Self {
        Self {
            number: Some(ty),
            ..self
        }
    }

    /// The name.
    pub const fn name(&self) -> &'d str {
        self.name
    }

    /// The kind.
    pub const fn kind(&self) -> ParamKind {
        self.kind
    }

    /// Whether it may be absent.
    pub const fn is_optional(&self) -> bool {
        self.is_optional
    }
}
