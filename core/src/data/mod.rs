//! Types, attributes and locations: immutable data, interned in a [`Context`].

pub mod affine;
mod affine_algebra;
mod attribute;
mod bulk;
mod check;
mod decimal;
mod dictionary;
mod elements;
mod extent;
mod float;
mod integer;
mod location;
mod param;
mod simplify;
mod types;
mod walk;

pub use attribute::{Attr, AttrKind};
pub use dictionary::NamedAttr;
pub use elements::Elements;
pub(crate) use extent::Measured;
pub use extent::TooLarge;
pub use float::FloatKind;
pub use integer::{IntBits, Signedness};
pub use location::{Location, LocationKind};
pub use param::{IdentifiedType, Param};
pub use types::{Dimension, Type, TypeKind};
pub use walk::Node;

use crate::Context;

impl Context {
    /// Every type, in an order that depends on thread timing.
    pub(crate) fn types(&self) -> impl Iterator<Item = Type> {
        self.tables.types.slots().map(Type)
    }

    /// Every attribute, in an order that depends on thread timing.
    pub(crate) fn attrs(&self) -> impl Iterator<Item = Attr> {
        self.tables.attrs.slots().map(Attr)
    }
}

/// Gives the types and attributes that have named constants the indices that those constants hold.
pub(crate) fn intern_constants(context: &Context) {
    types::intern_constants(context);
    attribute::intern_constants(context);
}
