//! Reads and writes at a path of core's indices, through a pointer or in a composite value.

use crate::lift::function::emit::{Data, Emitter, lanes};
use koine_core::Build;
use koine_core::ops::{Construct, Extract, Insert, LoadElement, Store, StoreElement};
use koine_ir::{Context, Diagnostic, ValueId};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(crate) enum Index {
    Fixed(u32),
    Computed(Data),
}

pub(crate) type Path = SmallVec<[Index; 4]>;

impl Index {
    pub(crate) fn of(context: &Context, data: Data) -> Self {
        if let Some(number) = data.number(context)
            && number.scalar().is_integer()
            && let Ok(index) = u32::try_from(number.as_int())
        {
            return Self::Fixed(index);
        }
        Self::Computed(data)
    }

    pub(super) fn materialize(self, out: &mut Emitter) -> Result<ValueId, Diagnostic> {
        match self {
            Self::Fixed(index) => Ok(out.builder.constant(index)),
            Self::Computed(data) => out.materialize(data),
        }
    }
}

/// What the last index of a path picks. Core has no pointers to the lanes of a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Lane,
    Whole,
}

/// The numbers of `path`, if all its indices are fixed.
fn fixed(path: &[Index]) -> Option<Vec<u32>> {
    let mut numbers = Vec::with_capacity(path.len());
    for &index in path {
        let Index::Fixed(number) = index else {
            return None;
        };
        numbers.push(number);
    }
    Some(numbers)
}

pub(crate) fn access(
    out: &mut Emitter,
    base: ValueId,
    path: &[Index],
) -> Result<ValueId, Diagnostic> {
    let mut indices = SmallVec::<[ValueId; 4]>::new();
    for index in path {
        indices.push(index.materialize(out)?);
    }
    Ok(out.builder.access(base, &indices))
}

/// What `path` leads to from `base`, which is a pointer or a composite.
pub(crate) fn read(
    out: &mut Emitter,
    base: ValueId,
    path: &[Index],
    end: End,
) -> Result<ValueId, Diagnostic> {
    if out.pointer_type(base).is_some() {
        load(out, base, path, end)
    } else {
        extract(out, base, path)
    }
}

fn load(out: &mut Emitter, base: ValueId, path: &[Index], end: End) -> Result<ValueId, Diagnostic> {
    if let (End::Lane, [to_vector @ .., lane]) = (end, path) {
        let vector = access(out, base, to_vector)?;
        let lane = lane.materialize(out)?;
        let ty = out
            .pointer_type(vector)
            .and_then(|to| to.pointee.as_vector(out.context));
        let (_, ty) = out.expect(ty, "it has too many indices")?;
        return Ok(out.builder.emit(LoadElement::DEF, &[vector, lane], ty));
    }
    let pointer = access(out, base, path)?;
    out.load(pointer)
}

fn extract(
    out: &mut Emitter,
    mut base: ValueId,
    mut path: &[Index],
) -> Result<ValueId, Diagnostic> {
    while let [Index::Fixed(index), rest @ ..] = path
        && out.builder.shape_of(base).is_none()
        && let Some(element) = constructed_from(out, base, *index)
    {
        base = element;
        path = rest;
    }
    if let [Index::Fixed(lane)] = *path
        && let Some(shape) = out.builder.shape_of(base)
        && lane < shape.lanes
    {
        return lanes::lane(out, base, lane);
    }
    if !path.is_empty()
        && let Some(indices) = fixed(path)
        && let Some(ty) = Extract::result_type(out.context, out.type_of(base), &indices)
    {
        return Ok(Extract::build(&mut out.builder, base, ty, indices));
    }
    access(out, base, path)
}

/// Element `index` of a matrix, an array or a struct, if it has just been built from its elements.
fn constructed_from(out: &Emitter, composite: ValueId, index: u32) -> Option<ValueId> {
    let construct = Construct::defining(out.builder.value(composite))?;
    Some(construct.elements().get(index as usize)?.id())
}

/// Stores `value` through the pointer `base` and gives that back, or gives a copy of the composite `base` that has it.
pub(super) fn write(
    out: &mut Emitter,
    base: ValueId,
    path: &[Index],
    end: End,
    value: ValueId,
) -> Result<ValueId, Diagnostic> {
    if out.pointer_type(base).is_none() {
        let indices = out.expect(fixed(path), "an operand is no pointer")?;
        return match *indices {
            [] => Ok(value),
            [lane] if end == End::Lane => lanes::replace(out, base, lane, value),
            _ => Ok(Insert::build(&mut out.builder, base, value, indices)),
        };
    }
    if let (End::Lane, [to_vector @ .., lane]) = (end, path) {
        let vector = access(out, base, to_vector)?;
        let lane = lane.materialize(out)?;
        StoreElement::build(&mut out.builder, vector, lane, value);
    } else {
        let pointer = access(out, base, path)?;
        Store::build(&mut out.builder, pointer, value);
    }
    Ok(base)
}
