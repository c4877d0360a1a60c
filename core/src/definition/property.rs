//! The properties of a definition: the attributes that belong to an op's meaning.

use super::{AttrConstraint, Bare};
use crate::{Attr, Context};

/// A property of a definition.
#[derive(Clone, Copy, Debug)]
pub struct PropertyDef<'d> {
    pub(crate) name: &'d str,
    pub(crate) constraint: AttrConstraint<'d>,
    pub(crate) is_optional: bool,
    pub(crate) default: Option<fn(&Context) -> Attr>,
}

impl<'d> PropertyDef<'d> {
    /// A property that every op of the definition has, unless it is a [flag](AttrConstraint::UNIT).
    pub const fn new(name: &'d str, constraint: AttrConstraint<'d>) -> Self {
        Self {
            name,
            constraint,
            is_optional: matches!(constraint.bare, Bare::Everything),
            default: None,
        }
    }

    /// Lets the property be left out.
    pub const fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }

    /// Replaces the constraint.
    pub const fn constrained(self, constraint: AttrConstraint<'d>) -> Self {
        Self { constraint, ..self }
    }

    /// Gives the value that an op gets if it is built or written without one. It is not printed.
    pub const fn default(self, value: fn(&Context) -> Attr) -> Self {
        Self {
            default: Some(value),
            ..self
        }
    }

    /// The name.
    pub const fn name(&self) -> &'d str {
        self.name
    }

    /// The attributes that it may be.
    pub const fn constraint(&self) -> &AttrConstraint<'d> {
        &self.constraint
    }

    /// Whether an op may lack it.
    pub const fn is_optional(&self) -> bool {
        self.is_optional
    }

    /// Whether it has a default.
    pub const fn has_default(&self) -> bool {
        self.default.is_some()
    }
}
