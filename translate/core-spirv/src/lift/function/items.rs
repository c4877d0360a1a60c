//! What the values of the source stand for, and the operands of the current instruction.

use super::Lifter;
use super::locals::LocalId;
use super::memory::PlaceId;
use crate::lift::refusal::{VARIABLE_POINTERS, invalid, lacks};
use crate::lift::types::shape_of;
use crate::lift::{Lifted, Unplaced};
use koine_core::Number;
use koine_core::ops::{Constant, OverrideValue};
use koine_core::types::Shape;
use koine_ir::{Attr, Diagnostic, OpId, Text, Type, Value, ValueId};
use koine_spirv::instruction::Operand;

/// What a value of the source stands for. All but the first kind are built again at each use, so they
/// need not be in scope there. That matters, since core cannot carry a pointer or a handle out of a construct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Item {
    Value(ValueId),
    Constant(Attr, Type),
    Override(Text, Type),
    /// A phi: what its variable holds.
    Phi(LocalId),
    /// A pointer, or an image or a sampler that was loaded through it.
    Place(PlaceId),
    /// An image and a sampler.
    Sampled(PlaceId, PlaceId),
    /// The pointer that this `OpImageTexelPointer` of the source gives.
    Texel(OpId),
    /// It has not been reached, or has no meaning in core.
    Missing,
}

impl<'a> Lifter<'a, '_> {
    pub(super) fn error(&self, why: impl std::fmt::Display) -> Diagnostic {
        self.current.op.error(why)
    }

    pub(super) fn placed<T>(&self, outcome: Unplaced<T>) -> Lifted<T> {
        outcome.map_err(|why| self.error(why))
    }

    /// What was `found`, which in valid SPIR-V is something.
    pub(super) fn expect<T>(&self, found: Option<T>, mistake: &str) -> Lifted<T> {
        found.ok_or_else(|| self.error(invalid(mistake)))
    }

    pub(super) fn lift_type(&mut self, ty: Type) -> Lifted<Type> {
        let lifted = self.bench.types.lift(ty);
        self.placed(lifted)
    }

    pub(super) fn result_type(&mut self) -> Lifted<Type> {
        self.lift_type(self.current.ty)
    }

    pub(super) fn result_shape(&mut self) -> Lifted<Shape> {
        self.result_type()?;
        self.expect(
            shape_of(self.context, self.current.ty),
            "its result is no scalar or vector",
        )
    }

    pub(super) fn item_of(&self, source: Value<'_>) -> Item {
        self.items[source.id().index()]
    }

    pub(super) fn define(&mut self, source: Value<'_>, item: Item) {
        self.items[source.id().index()] = item;
        if let (Item::Value(value), Some(name)) = (item, source.name())
            && self.builder.value(value).name().is_none()
        {
            self.builder.body_mut().set_value_name(value, Some(name));
        }
    }

    /// A value for `item` that can be used where ops are being inserted.
    pub(super) fn materialize(&mut self, item: Item) -> Lifted<ValueId> {
        match item {
            Item::Value(value) => self.in_scope(value),
            Item::Constant(value, ty) => Ok(Constant::build(&mut self.builder, ty, value)),
            Item::Override(name, ty) => Ok(OverrideValue::build(&mut self.builder, ty, name)),
            Item::Phi(local) => {
                let variable = self.variable_of(local);
                self.load(variable)
            }
            Item::Place(id) => self.address(&self.place_of(id)),
            Item::Sampled(..) | Item::Texel(_) => Err(self.error(lacks(VARIABLE_POINTERS))),
            Item::Missing => Err(self.error(invalid(
                "it uses what is no value, or is not defined before it",
            ))),
        }
    }

    pub(super) fn number(&self, item: Item) -> Option<Number> {
        if let Item::Constant(value, _) = item {
            Number::of(self.context, value)
        } else {
            None
        }
    }

    pub(super) fn operand_count(&self) -> usize {
        self.current.operands.len()
    }

    /// Operand `index` of the current instruction, with its type in the source.
    pub(super) fn typed(&mut self, index: usize) -> Lifted<(Item, Type)> {
        match self.current.operands.get(index) {
            Some(&Operand::Value(id)) => Ok((
                self.items[id.index()],
                self.current.op.body().value_type(id),
            )),
            Some(&Operand::Reference(reference)) => self.reference(reference),
            _ => Err(self.error(invalid("it lacks an operand"))),
        }
    }

    pub(super) fn item(&mut self, index: usize) -> Lifted<Item> {
        self.typed(index).map(|(item, _)| item)
    }

    pub(super) fn value(&mut self, index: usize) -> Lifted<ValueId> {
        let item = self.item(index)?;
        self.materialize(item)
    }

    /// The first `N` operands.
    pub(super) fn values<const N: usize>(&mut self) -> Lifted<[ValueId; N]> {
        let mut values = [self.value(0)?; N];
        for (index, value) in values.iter_mut().enumerate().skip(1) {
            *value = self.value(index)?;
        }
        Ok(values)
    }

    /// The shape of operand `index`.
    pub(super) fn operand_shape(&mut self, index: usize) -> Lifted<Shape> {
        let (_, ty) = self.typed(index)?;
        self.lift_type(ty)?;
        self.expect(
            shape_of(self.context, ty),
            "an operand is no scalar or vector",
        )
    }

    pub(super) fn literal(&self, index: usize) -> Option<u32> {
        if let Operand::Literal(word) = *self.current.operands.get(index)? {
            Some(word)
        } else {
            None
        }
    }

    /// The literals from operand `first` on.
    pub(super) fn literals(&self, first: usize) -> impl Iterator<Item = u32> + Clone {
        (first..).map_while(|index| self.literal(index))
    }

    /// An operand that must be a constant, such as a scope.
    pub(super) fn word(&mut self, index: usize) -> Lifted<u32> {
        let item = self.item(index)?;
        self.expect(self.number(item), "an operand must be a constant")
            .map(|number| number.bits() as u32)
    }
}
