//! Building, taking apart and copying vectors, matrices, arrays and structs.

use super::Lifter;
use super::items::Item;
use super::routes::{Form, Index, Path};
use crate::lift::Lifted;
use crate::lift::handles::is_handle;
use crate::lift::layout::element_and_stride;
use crate::lift::refusal::lacks;
use koine_core::builtins::{Binary, Compare, Math};
use koine_core::ops::{Continue, ExitIf, ExitLoop, If, Loop, Store, StoreElement};
use koine_core::types::{Shape, element_count};
use koine_core::{Build, ConstantValue};
use koine_ir::limits::with_stack;
use koine_ir::{Type, ValueId};
use koine_spirv::attributes::ConstantValue as Source;
use koine_spirv::types::{Struct, constituent};

/// The longest array that is copied without a loop.
const UNROLL_LIMIT: u32 = 8;

impl Lifter<'_, '_> {
    /// A value of the source's type `ty`, from its constituents.
    pub(super) fn compose(&mut self, ty: Type, parts: &[ValueId]) -> Lifted<ValueId> {
        self.check_budget()?;
        let lifted = self.lift_type(ty)?;
        let mut elements = parts.to_vec();
        if Struct::of(self.context, ty).is_some() {
            let fields = self.bench.types.fields(ty).map(<[_]>::to_vec);
            let fields = self.placed(fields)?;
            self.expect(
                (fields.len() == parts.len()).then_some(()),
                "it lacks a value for some member",
            )?;
            elements.truncate(
                fields
                    .iter()
                    .filter(|field| field.position.is_some())
                    .count(),
            );
            for (field, &part) in fields.iter().zip(parts) {
                let Some(position) = field.position else {
                    continue;
                };
                let stored = field
                    .layout
                    .map_or(Ok(part), |layout| self.store_as(part, field.ty, layout))?;
                elements[position as usize] = stored;
            }
        }
        match Shape::of(self.context, lifted) {
            Some(_) => self.join(parts),
            None if elements.is_empty() => Ok(self.builder.zero(lifted)),
            None => Ok(self.builder.construct(lifted, &elements)),
        }
    }

    pub(super) fn construct(&mut self) -> Lifted<ValueId> {
        let parts = (0..self.operand_count())
            .map(|index| self.value(index))
            .collect::<Lifted<Vec<_>>>()?;
        self.compose(self.current.ty, &parts)
    }

    pub(super) fn replicate(&mut self) -> Lifted<ValueId> {
        let ty = self.current.ty;
        let value = self.value(0)?;
        let places = Source::replicated(self.context, koine_ir::Attr::UNIT);
        let count = crate::lift::constants::parts(&mut self.bench.types, places, ty)
            .map(|parts| parts.len());
        self.compose(ty, &vec![value; self.placed(count)?])
    }

    /// Constituent `index` of a value whose type in the source is `ty`.
    pub(super) fn constituent(&mut self, value: ValueId, ty: Type, index: u32) -> Lifted<ValueId> {
        let route = self.route(ty, &[Index::Fixed(index)])?;
        self.read(value, &route)
    }

    /// The same for an item. That of a constant is a constant.
    pub(super) fn constituent_item(&mut self, item: Item, ty: Type, index: u32) -> Lifted<Item> {
        let context = self.context;
        let route = self.route(ty, &[Index::Fixed(index)])?;
        if let (Item::Constant(value, own), Form::Plain, &[Index::Fixed(position)]) =
            (item, route.form, &*route.path)
        {
            let lifted = self.lift_type(route.ty)?;
            let part = match ConstantValue::of(context, value, own) {
                Some(ConstantValue::Zero) => Some(ConstantValue::zero(context, lifted)),
                _ => value
                    .as_array(context)
                    .and_then(|parts| parts.get(position as usize).copied()),
            };
            if let Some(part) = part {
                return Ok(Item::Constant(part, lifted));
            }
        }
        self.materialize(item)
            .and_then(|value| self.read(value, &route))
            .map(Item::Value)
    }

    pub(super) fn extract(&mut self) -> Lifted<Item> {
        let indices = self.literals(1).map(Index::Fixed).collect::<Path>();
        let (item, ty) = self.typed(0)?;
        if is_handle(self.context, ty) {
            return self.deeper(indices);
        }
        let composite = self.materialize(item)?;
        let route = self.route(ty, &indices)?;
        self.read(composite, &route).map(Item::Value)
    }

    pub(super) fn insert(&mut self) -> Lifted<ValueId> {
        let indices = self.literals(2).map(Index::Fixed).collect::<Path>();
        let [value, composite] = self.values()?;
        let route = self.route(self.current.ty, &indices)?;
        self.write(composite, &route, value)
    }

    pub(super) fn extract_dynamic(&mut self) -> Lifted<ValueId> {
        let vector = self.value(0)?;
        let lane = self.item(1)?;
        self.fetch(vector, &[self.index(lane)], true)
    }

    pub(super) fn insert_dynamic(&mut self) -> Lifted<ValueId> {
        let [vector, value, lane] = self.values()?;
        let copy = self.new_variable(self.type_of(vector), Some(vector), None);
        StoreElement::build(&mut self.builder, copy, lane, value);
        self.load(copy)
    }

    pub(super) fn select(&mut self) -> Lifted<ValueId> {
        let ty = self.result_type()?;
        let [condition, yes, no] = self.values()?;
        if Shape::of(self.context, ty).is_some() {
            return Ok(self.apply(Math::Select, &[condition, yes, no]));
        }
        let op = If::build(&mut self.builder, condition, &[ty]);
        for (region, value) in [yes, no].into_iter().enumerate() {
            self.builder.fill_region(op, region, &[], |builder, _| {
                ExitIf::build(builder, &[value]);
            });
        }
        Ok(self.builder.body().result(op, 0))
    }

    /// `value`, whose type in the source is `from`, as one of the type `to`, which differs only in its decorations.
    pub(super) fn copy_logical(&mut self, value: ValueId, from: Type, to: Type) -> Lifted<ValueId> {
        let context = self.context;
        let lifted = self.lift_type(to)?;
        let copy =
            |this: &mut Self, part, from, to| with_stack(|| this.copy_logical(part, from, to));
        match (
            element_and_stride(context, from).zip(element_and_stride(context, to)),
            Struct::of(context, to),
        ) {
            (Some(((from, _), (to, _))), _) if from != to || lifted != self.type_of(value) => self
                .map_array(value, lifted, &|this, element| {
                    copy(this, element, from, to)
                }),
            (None, Some(target)) if from != to => {
                let mut parts = Vec::new();
                for (member, index) in target.members().zip(0..) {
                    let own = self.expect(
                        constituent(context, from, index.into()),
                        "the two types do not match",
                    )?;
                    let part = self.constituent(value, from, index)?;
                    parts.push(copy(self, part, own, member.ty)?);
                }
                self.compose(to, &parts)
            }
            _ => Ok(value),
        }
    }

    /// The array of the core type `ty` that has what `change` gives for each element of `array`.
    pub(super) fn map_array(
        &mut self,
        array: ValueId,
        ty: Type,
        change: &dyn Fn(&mut Self, ValueId) -> Lifted<ValueId>,
    ) -> Lifted<ValueId> {
        self.check_budget()?;
        let count = element_count(self.context, ty)
            .ok_or_else(|| self.error(lacks("runtime-sized arrays as values")))?;
        if count <= UNROLL_LIMIT {
            let changed = |index| {
                self.fetch(array, &[Index::Fixed(index)], false)
                    .and_then(|part| change(self, part))
            };
            let elements = (0..count).map(changed).collect::<Lifted<Vec<_>>>()?;
            return Ok(self.builder.construct(ty, &elements));
        }
        let source = self.new_variable(self.type_of(array), Some(array), None);
        let target = self.new_variable(ty, None, None);
        let zero = self.builder.constant(0_u32);
        let (block, ()) = self.nested(|this, block| {
            let index =
                this.builder
                    .body_mut()
                    .add_argument(block, Type::UI32, this.current.op.location());
            let is_done = this.apply_with(Compare::Ge, index, count.into())?;
            this.builder.if_then(is_done, |builder| {
                ExitLoop::build(builder, &[]);
            });
            let [from, to] = [source, target].map(|whole| this.builder.access(whole, &[index]));
            let element = this.load(from).and_then(|element| change(this, element))?;
            Store::build(&mut this.builder, to, element);
            let next = this.apply_with(Binary::Add, index, 1)?;
            Continue::build(&mut this.builder, &[next]);
            Ok(())
        })?;
        let op = Loop::build(&mut self.builder, &[zero], &[]);
        self.attach(op, 0, block);
        self.load(target)
    }
}
