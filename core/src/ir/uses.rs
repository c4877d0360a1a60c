//! Values, operands, and the use lists that tie them together.

use super::arena::{Span, UseId};
use super::body::{Body, StoredOrigin, UseData, ValueData};
use super::{OpId, ValueId};
use crate::Type;

/// One operand of one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The op that has the operand.
    pub op: OpId,
    /// The position among its operands.
    pub index: usize,
}

impl Body {
    /// A value that stands in for one not yet defined. [Replace](Self::replace_uses) it before verifying.
    pub fn create_placeholder(&mut self, ty: Type) -> ValueId {
        self.create_value(ty, StoredOrigin::UNDEFINED)
    }

    #[inline]
    pub(super) fn create_value(&mut self, ty: Type, origin: StoredOrigin) -> ValueId {
        self.values.push(ValueData {
            ty,
            name: None,
            origin,
            uses: Default::default(),
        })
    }

    /// The type of `value`.
    #[inline]
    pub fn value_type(&self, value: ValueId) -> Type {
        self.values[value].ty
    }

    /// Changes the type of `value`.
    pub fn set_value_type(&mut self, value: ValueId, ty: Type) {
        self.values[value].ty = ty;
    }

    /// The type of each value that this body has ever had. It is much faster than a walk.
    pub fn value_types(&self) -> impl Iterator<Item = Type> {
        self.values.items.iter().map(|value| value.ty)
    }

    /// The operands that use `value`, oldest first.
    pub fn uses(&self, value: ValueId) -> impl Iterator<Item = Use> + Clone {
        std::iter::successors(self.values[value].uses.first, |&used| {
            self.uses[used].links.next
        })
        .map(|used| {
            let op = self.uses[used].op;
            Use {
                op,
                index: used.index() - self.ops[op].operands.start as usize,
            }
        })
    }

    /// Makes operand `index` of `op` use `value`.
    ///
    /// # Panics
    /// If the op has no such operand.
    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        let position = self.ops[op]
            .operands
            .range()
            .nth(index)
            .expect("the op has no operand at this index");
        self.redirect(self.uses.id(position), value);
    }

    /// Replaces all the operands of `op`. Its `operandSegmentSizes`, if it has any, are left alone.
    #[inline]
    pub fn set_operands(&mut self, op: OpId, values: &[ValueId]) {
        for position in self.ops[op].operands.range() {
            self.unlink(self.uses.id(position));
        }
        self.ops[op].operands = self.add_uses(op, values);
    }

    #[inline(always)]
    pub(super) fn add_uses(&mut self, op: OpId, values: &[ValueId]) -> Span {
        let start = self.uses.len();
        for &value in values {
            let used = self.uses.push(UseData {
                value,
                op,
                links: Default::default(),
            });
            self.values[value].uses.insert(&mut self.uses, used, None);
        }
        Span::new(start..self.uses.len())
    }

    /// Makes every use of `old` a use of `new`, at O(1) for each use.
    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) {
        if old == new {
            return;
        }
        while let Some(used) = self.values[old].uses.first {
            self.redirect(used, new);
        }
    }

    fn redirect(&mut self, used: UseId, value: ValueId) {
        self.unlink(used);
        self.uses[used].value = value;
        self.values[value].uses.insert(&mut self.uses, used, None);
    }

    fn unlink(&mut self, used: UseId) {
        let value = self.uses[used].value;
        self.values[value].uses.remove(&mut self.uses, used);
    }
}
