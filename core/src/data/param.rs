//! The parameters of a dialect's types and attributes.

use super::extent::Extent;
use super::{Attr, Type, TypeKind};
use crate::definition::DataDef;
use crate::{Context, Text};
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

/// One parameter of a dialect's type or attribute. Its [`DataDef`] says which kind stands where.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Param {
    /// An optional parameter that is left out.
    Absent,
    /// A number.
    Int(i64),
    /// A value of the enumeration that the definition names.
    Enum(u32),
    /// A string.
    Text(Text),
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attr),
    /// Any number of parameters of one kind.
    List(Box<[Param]>),
}

macro_rules! accessors {
    ($($name:ident: $variant:ident($ty:ty) $what:literal;)*) => {
        impl Param {$(
            #[doc = concat!("The ", $what, ", if the parameter is one.")]
            #[inline]
            pub fn $name(&self) -> Option<$ty> {
                match *self {
                    Self::$variant(value) => Some(value),
                    _ => None,
                }
            }
        )*}
    };
}

accessors! {
    as_int: Int(i64) "number";
    as_enum: Enum(u32) "enumerant";
    as_text: Text(Text) "string";
    as_type: Type(Type) "type";
    as_attr: Attr(Attr) "attribute";
}

impl Param {
    /// The items of a list. Any other parameter has none.
    #[inline]
    pub fn items(&self) -> &[Param] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }
}

impl FromIterator<Param> for Param {
    fn from_iter<I: IntoIterator<Item = Param>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

/// A type whose identity is its definition and name. Its parameters are set once, afterwards.
#[derive(Clone, Debug)]
pub struct IdentifiedType {
    def: Box<DataDef>,
    name: Text,
    body: OnceLock<IdentifiedBody>,
}

#[derive(Clone, Debug)]
struct IdentifiedBody {
    params: Box<[Param]>,
    extent: Extent,
}

impl IdentifiedType {
    /// The definition.
    pub fn def(&self) -> &DataDef {
        &self.def
    }

    /// The name that tells it from others of the same definition.
    pub fn name(&self) -> Text {
        self.name
    }

    /// The parameters, once [`Type::complete`] has set them.
    pub fn params(&self) -> Option<&[Param]> {
        self.body.get().map(|body| &*body.params)
    }

    pub(super) fn extent(&self) -> Option<Extent> {
        self.body.get().map(|body| body.extent)
    }
}

impl PartialEq for IdentifiedType {
    fn eq(&self, other: &Self) -> bool {
        self.def == other.def && self.name == other.name
    }
}

impl Eq for IdentifiedType {}

impl Hash for IdentifiedType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.def, self.name).hash(state);
    }
}

impl Type {
    /// The identified type of this definition and name, whether or not it is complete yet.
    pub fn identified(context: &Context, def: &DataDef, name: Text) -> Self {
        Self::new(
            context,
            TypeKind::Identified(IdentifiedType {
                def: Box::new(def.clone()),
                name,
                body: OnceLock::new(),
            }),
        )
    }

    /// The name, if this is an identified type.
    pub fn identity(self, context: &Context) -> Option<Text> {
        match self.kind(context) {
            TypeKind::Identified(identified) => Some(identified.name),
            _ => None,
        }
    }

    /// Gives an identified type its parameters. Returns false if it already has different ones,
    /// or is not an identified type.
    #[must_use]
    pub fn complete(self, context: &Context, params: &[Param]) -> bool {
        let TypeKind::Identified(identified) = self.kind(context) else {
            return false;
        };
        let extent = Extent::of_params(context, params);
        let body = identified.body.get_or_init(|| IdentifiedBody {
            params: params.into(),
            extent,
        });
        *body.params == *params
    }
}
