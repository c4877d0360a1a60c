//! Volatile loads and stores. Core has them only for scalars, so anything else is taken apart.

use super::Lifter;
use super::routes::Index;
use crate::lift::Lifted;
use koine_core::Build;
use koine_core::attributes::Capabilities;
use koine_core::ops::{Store, VolatileLoad, VolatileStore};
use koine_core::types::{Array, Pointer, element_count};
use koine_ir::limits::with_stack;
use koine_ir::{Builder, Node, Type, ValueId};

impl Lifter<'_, '_> {
    /// Only there can a shader tell a volatile access from a plain one.
    pub(super) fn points_to_shared_memory(&self, base: ValueId) -> bool {
        Pointer::of(self.context, self.type_of(base))
            .is_some_and(|pointer| pointer.space.is_shared_for_writing())
    }

    /// Like [`fetch`](Self::fetch), from a pointer.
    pub(super) fn volatile_fetch(
        &mut self,
        base: ValueId,
        path: &[Index],
        ends_in_lane: bool,
    ) -> Lifted<ValueId> {
        let pointer = self.volatile_pointer(base, path, ends_in_lane)?;
        Ok(load(&mut self.builder, pointer))
    }

    /// Stores `value` at `path` from the pointer `base`, and gives that back.
    pub(super) fn volatile_put(
        &mut self,
        base: ValueId,
        path: &[Index],
        ends_in_lane: bool,
        value: ValueId,
    ) -> Lifted<ValueId> {
        let pointer = self.volatile_pointer(base, path, ends_in_lane)?;
        let is_of_its_type = pointee(&self.builder, pointer) == self.type_of(value);
        self.expect(
            is_of_its_type.then_some(()),
            "it stores a value of another type",
        )?;
        store(&mut self.builder, pointer, value);
        Ok(base)
    }

    fn volatile_pointer(
        &mut self,
        base: ValueId,
        path: &[Index],
        ends_in_lane: bool,
    ) -> Lifted<ValueId> {
        let pointer = self.access(base, path)?;
        let ty = self
            .expect(
                Pointer::of(self.context, self.type_of(pointer)),
                "it has too many indices",
            )?
            .pointee;
        let parts = Node::from(ty).expanded_size(self.context) as usize;
        self.current.op.require(
            parts <= self.budget,
            "is volatile, and has too many parts to access one by one",
        )?;
        if ends_in_lane || element_count(self.context, ty).is_some() {
            self.surroundings
                .allow(Capabilities::VECTOR_ELEMENT_POINTERS);
        }
        Ok(pointer)
    }
}

fn pointee(builder: &Builder<'_>, pointer: ValueId) -> Type {
    Pointer::of(builder.context(), builder.type_of(pointer))
        .expect("it is a part of what a pointer points to")
        .pointee
}

fn load(builder: &mut Builder<'_>, pointer: ValueId) -> ValueId {
    let ty = pointee(builder, pointer);
    let Some(count) = element_count(builder.context(), ty) else {
        return VolatileLoad::build(builder, pointer);
    };
    if Array::of(builder.context(), ty).is_some() {
        let copy = builder.var(ty, None);
        for_each_index(builder, count, |builder, index| {
            let source = builder.access(pointer, &[index]);
            let element = with_stack(|| load(builder, source));
            let target = builder.access(copy, &[index]);
            Store::build(builder, target, element);
        });
        return builder.load(copy);
    }
    let mut parts = Vec::new();
    for index in 0..count {
        let part = builder.element(pointer, index);
        parts.push(with_stack(|| load(builder, part)));
    }
    builder.construct(ty, &parts)
}

fn store(builder: &mut Builder<'_>, pointer: ValueId, value: ValueId) {
    let ty = pointee(builder, pointer);
    let Some(count) = element_count(builder.context(), ty) else {
        VolatileStore::build(builder, pointer, value);
        return;
    };
    if Array::of(builder.context(), ty).is_some() {
        let copy = builder.var(ty, Some(value));
        return for_each_index(builder, count, |builder, index| {
            let source = builder.access(copy, &[index]);
            let element = builder.load(source);
            let target = builder.access(pointer, &[index]);
            with_stack(|| store(builder, target, element));
        });
    }
    for index in 0..count {
        let target = builder.element(pointer, index);
        let part = builder.element(value, index);
        with_stack(|| store(builder, target, part));
    }
}

fn for_each_index<'b>(
    builder: &mut Builder<'b>,
    count: u32,
    body: impl FnOnce(&mut Builder<'b>, ValueId),
) {
    let [start, end, step] = [0, count, 1].map(|number| builder.constant(number));
    builder.counted_loop(start, end, step, body);
}
