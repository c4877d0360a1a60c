//! The regions and successors of a definition.

use super::Arity;

/// A region or successor of a definition.
#[derive(Clone, Copy, Debug)]
pub struct PartDef<'d> {
    pub(crate) name: &'d str,
    pub(crate) arity: Arity,
}

impl<'d> PartDef<'d> {
    /// Exactly one.
    pub const fn new(name: &'d str) -> Self {
        Self {
            name,
            arity: Arity::One,
        }
    }

    /// Any number. Only the last region or successor can be variadic.
    pub const fn variadic(self) -> Self {
        Self {
            arity: Arity::Variadic,
            ..self
        }
    }

    /// The name.
    pub const fn name(&self) -> &'d str {
        self.name
    }

    /// How many it stands for.
    pub const fn arity(&self) -> Arity {
        self.arity
    }
}
