//! Structural equality of two modules, which may be in different contexts.
//!
//! Two modules are equal if they have the same ops in the same order, with the same types,
//! attributes and resources, and if operands and successors refer to the same places. The numbers
//! of `distinct` attributes, the order of resources and the aliases do not count. The time is
//! linear in the size of the modules, however their types are shared.

mod data;
mod kinds;
mod ops;
mod resources;

use crate::{Location, Module};
use std::fmt;

/// What counts besides the meaning of the IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    has_names: bool,
    has_locations: bool,
}

impl Options {
    /// Neither names nor locations count.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compares the names of values and blocks.
    pub fn names(self, has_names: bool) -> Self {
        Self { has_names, ..self }
    }

    /// Compares the locations of ops and block arguments.
    pub fn locations(self, has_locations: bool) -> Self {
        Self {
            has_locations,
            ..self
        }
    }
}

/// A place where two modules differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    description: String,
    left: Location,
    right: Location,
}

impl Difference {
    /// What the left module has there, and what the right one has instead.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The place in the left module, in that module's context.
    pub fn left(&self) -> Location {
        self.left
    }

    /// The place in the right module, in that module's context.
    pub fn right(&self) -> Location {
        self.right
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)
    }
}

impl std::error::Error for Difference {}

/// The first place where `left` and `right` differ, in the order of their ops.
///
/// ```
/// # use koine_ir::{*, compare::*, definition::Registry};
/// let empty = || Module::build(&Context::new(&Registry::new()), Location::Unknown, |_, _| {});
/// assert_eq!(first_difference(&empty(), &empty(), Options::new().names(true)), None);
/// ```
pub fn first_difference(left: &Module, right: &Module, options: Options) -> Option<Difference> {
    if let Err(difference) = ops::compare(left.top(), right.top(), options) {
        return Some(difference);
    }
    let description = resources::difference(left.resources(), right.resources())?;
    Some(Difference {
        description,
        left: left.top().location(),
        right: right.top().location(),
    })
}

/// The end of a description that has named what differs.
fn versus(left: impl fmt::Display, right: impl fmt::Display) -> String {
    format!("{left} on the left and {right} on the right")
}
