//! What an op can be replaced by without building anything but a constant.

use super::{CONSTANT_VALUE, Traits};
use crate::{Attr, Op, Value, ValueId};

/// What the one result of an op is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded {
    /// A value of the same type that is visible where the op stands.
    Value(ValueId),
    /// A constant, which the op's dialect [builds](super::Dialect::constants).
    Constant(Attr),
}

impl From<Value<'_>> for Folded {
    fn from(value: Value<'_>) -> Self {
        Self::Value(value.id())
    }
}

impl From<Attr> for Folded {
    fn from(constant: Attr) -> Self {
        Self::Constant(constant)
    }
}

impl Op<'_> {
    /// What the op's one result is known to be, by its definition's [hook](super::OpDef::fold).
    pub fn folded(self) -> Option<Folded> {
        let fold = self.def()?.fold?;
        if self.results().len() != 1 {
            return None;
        }
        fold(self)
    }
}

impl Value<'_> {
    /// The `value` of the [constant](Traits::CONSTANT) op that defines it.
    pub fn constant(self) -> Option<Attr> {
        let op = self.defining_op()?;
        if !op.has(Traits::CONSTANT) {
            return None;
        }
        op.attr(CONSTANT_VALUE)
    }
}
