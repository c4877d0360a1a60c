//! What a rule of a conversion works with.

use super::{Conversion, casts};
use crate::transform::Rewriter;
use crate::{Attr, BlockId, InsertPoint, NamedAttr, OpId, Type, ValueId};
use std::ops::{Deref, DerefMut};

/// A [`Rewriter`] that knows the new types. New ops go before the op that is being converted.
pub struct Converter<'c, 'a> {
    pub(super) conversion: &'c Conversion<'c>,
    pub(super) rewriter: &'c mut Rewriter<'a>,
}

impl<'a> Deref for Converter<'_, 'a> {
    type Target = Rewriter<'a>;

    fn deref(&self) -> &Rewriter<'a> {
        self.rewriter
    }
}

impl<'a> DerefMut for Converter<'_, 'a> {
    fn deref_mut(&mut self) -> &mut Rewriter<'a> {
        self.rewriter
    }
}

impl Converter<'_, '_> {
    /// What `ty` becomes.
    pub fn new_type(&self, ty: Type) -> Type {
        self.conversion.convert_type(self.context(), ty)
    }

    /// `value` as a value of its new type.
    pub fn new_value(&mut self, value: ValueId) -> ValueId {
        let ty = self.new_type(self.value(value).ty());
        casts::cast(self, value, ty)
    }

    /// The operands of `op`, as values of their new types.
    pub fn new_operands(&mut self, op: OpId) -> Vec<ValueId> {
        self.operands(op)
            .into_iter()
            .map(|operand| self.new_value(operand))
            .collect()
    }

    /// The new types of the results of `op`.
    pub fn new_result_types(&self, op: OpId) -> Vec<Type> {
        self.op(op)
            .results()
            .types()
            .map(|ty| self.new_type(ty))
            .collect()
    }

    /// The attributes of `op`, with the new type in each that is a type.
    pub fn new_attrs(&self, op: OpId) -> Vec<NamedAttr> {
        let context = self.context();
        let mut attrs = self.op(op).attrs().to_vec();
        for entry in &mut attrs {
            if let Some(ty) = entry.value.as_type(context) {
                entry.value = Attr::of_type(context, self.new_type(ty));
            }
        }
        attrs
    }

    /// The same as [`Rewriter::replace`], but the values may have other types than the results.
    pub fn replace(&mut self, op: OpId, values: impl IntoIterator<Item = ValueId>) {
        let results = self.results(op);
        let mut values = Vec::from_iter(values);
        for (old, new) in results.into_iter().zip(&mut values) {
            self.pass_name(old, *new);
            let ty = self.value(old).ty();
            *new = casts::cast(self, *new, ty);
        }
        self.rewriter.replace(op, values);
    }

    /// Replaces `op` by the results of `new`, which may have other types.
    pub fn replace_with_op(&mut self, op: OpId, new: OpId) {
        self.replace(op, self.results(new));
    }

    /// Gives `op` the new types, in place.
    pub(super) fn retype_op(&mut self, op: OpId) {
        let operands = self.new_operands(op);
        if operands != self.operands(op) {
            self.set_operands(op, &operands);
        }
        self.retype_attrs(op);
        self.after(op);
        for result in self.results(op) {
            self.retype_value(result);
        }
    }

    fn retype_attrs(&mut self, op: OpId) {
        let context = self.context();
        let mut attrs = self.op(op).attrs().iter();
        if attrs.any(|entry| entry.value.as_type(context).is_some()) {
            let attributes = Attr::dictionary(context, self.new_attrs(op));
            self.body_mut().set_attributes(op, attributes);
        }
    }

    pub(super) fn retype_arguments(&mut self, block: BlockId) {
        self.at(InsertPoint::Start(block));
        for argument in self.block(block).arguments().ids().collect::<Vec<_>>() {
            let location = self.value(argument).location();
            self.set_location(location);
            self.retype_value(argument);
        }
    }

    /// Gives `value` its new type, while its uses go on seeing the old one.
    fn retype_value(&mut self, value: ValueId) {
        let old = self.value(value).ty();
        let new = self.new_type(old);
        if new == old {
            return;
        }
        self.body_mut().set_value_type(value, new);
        let uses: Vec<_> = self.body().uses(value).collect();
        if !uses.is_empty() {
            let as_before = casts::cast(self, value, old);
            for used in uses {
                self.set_operand(used.op, used.index, as_before);
            }
        }
    }
}
