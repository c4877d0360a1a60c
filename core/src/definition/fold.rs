//! What an op can be replaced by without building anything but a constant.

use super::{CONSTANT_VALUE, Traits};
use crate::{Attr, Op, Value, ValueId};
use smallvec::SmallVec;

/// What a result of an op is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded {
    /// A value of the same type that is visible where the op stands.
    Value(ValueId),
    /// A constant, which the op's dialect [builds](super::Dialect::constants).
    Constant(Attr),
}

/// What each result of an op is known to be.
pub type Folds = SmallVec<[Folded; 1]>;

impl From<Folded> for Folds {
    fn from(only: Folded) -> Self {
        Self::from_buf([only])
    }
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
    /// What the op's one result is known to be, by its definition's hooks.
    pub fn folded(self) -> Option<Folded> {
        if !self.def()?.has_fold() {
            return None;
        }
        let constants: SmallVec<[_; 4]> = self.operands().map(Value::constant).collect();
        match *self.fold_given(&constants)? {
            [only] => Some(only),
            _ => None,
        }
    }

    /// What each result would be if the operands were these `constants`, where `None` is one that is not known.
    pub fn fold_given(self, constants: &[Option<Attr>]) -> Option<Folds> {
        let def = self.def()?;
        if let Some(fold) = def.fold_with
            && constants.len() == self.operands().len()
            && let Some(folds) = fold(self, constants)
            && folds.len() == self.results().len()
        {
            return Some(folds);
        }
        if self.results().len() != 1 {
            return None;
        }
        Some(def.fold?(self)?.into())
    }
}

impl Value<'_> {
    /// The `value` of the [constant](Traits::CONSTANT) op that defines it.
    pub fn constant(self) -> Option<Attr> {
        let op = self.defining_op()?;
        if !op.has(Traits::CONSTANT) {
            return None;
        }
        match op.attrs() {
            [only] => Some(only.value),
            _ => op.attr(CONSTANT_VALUE),
        }
    }
}
