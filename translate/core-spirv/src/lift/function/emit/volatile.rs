//! Volatile loads and stores. Core has them only for scalars, so anything else is taken apart.

use super::Emitter;
use koine_core::Build;
use koine_core::attributes::Capabilities;
use koine_core::ops::{Store, VolatileLoad, VolatileStore};
use koine_core::types::{Array, Pointer, element_count};
use koine_ir::limits::with_stack;
use koine_ir::{Builder, Diagnostic, Node, Type, ValueId};

pub(crate) fn load(out: &mut Emitter, pointer: ValueId) -> Result<ValueId, Diagnostic> {
    prepare(out, pointer)?;
    Ok(load_parts(&mut out.builder, pointer))
}

pub(crate) fn store(out: &mut Emitter, pointer: ValueId, value: ValueId) -> Result<(), Diagnostic> {
    if prepare(out, pointer)? != out.type_of(value) {
        return Err(out.invalid("it stores a value of another type"));
    }
    store_parts(&mut out.builder, pointer, value);
    Ok(())
}

/// Checks that what `pointer` points to can be taken apart, and returns its type.
fn prepare(out: &Emitter, pointer: ValueId) -> Result<Type, Diagnostic> {
    let ty = out
        .expect(out.pointer_type(pointer), "it has too many indices")?
        .pointee;
    if Node::from(ty).expanded_size(out.context) as usize > out.budget {
        return Err(out.error("is volatile, and has too many parts to access one by one"));
    }
    if element_count(out.context, ty).is_some() {
        out.surroundings
            .allow(Capabilities::VECTOR_ELEMENT_POINTERS);
    }
    Ok(ty)
}

fn pointee(builder: &Builder<'_>, pointer: ValueId) -> Type {
    Pointer::of(builder.context(), builder.type_of(pointer))
        .expect("it is a part of what a pointer points to")
        .pointee
}

fn load_parts(builder: &mut Builder<'_>, pointer: ValueId) -> ValueId {
    let ty = pointee(builder, pointer);
    let Some(count) = element_count(builder.context(), ty) else {
        return VolatileLoad::build(builder, pointer);
    };
    if Array::of(builder.context(), ty).is_some() {
        let copy = builder.var(ty, None);
        for_each_index(builder, count, |builder, index| {
            let source = builder.access(pointer, &[index]);
            let element = with_stack(|| load_parts(builder, source));
            let target = builder.access(copy, &[index]);
            Store::build(builder, target, element);
        });
        return builder.load(copy);
    }
    let mut parts = Vec::new();
    for index in 0..count {
        let part = builder.element(pointer, index);
        parts.push(with_stack(|| load_parts(builder, part)));
    }
    builder.construct(ty, &parts)
}

fn store_parts(builder: &mut Builder<'_>, pointer: ValueId, value: ValueId) {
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
            with_stack(|| store_parts(builder, target, element));
        });
    }
    for index in 0..count {
        let target = builder.element(pointer, index);
        let part = builder.element(value, index);
        with_stack(|| store_parts(builder, target, part));
    }
}

fn for_each_index<'b>(
    builder: &mut Builder<'b>,
    count: u32,
    body: impl FnOnce(&mut Builder<'b>, ValueId),
) {
    let start = builder.constant(0_u32);
    let end = builder.constant(count);
    let step = builder.constant(1_u32);
    builder.counted_loop(start, end, step, body);
}
