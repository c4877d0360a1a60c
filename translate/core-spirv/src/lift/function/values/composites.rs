//! Building, taking apart and copying vectors, matrices, arrays and structs.

use super::matrices;
use super::paths::{self, End, Index};
use super::routes::{Form, Route};
use crate::lift::function::emit::blocks::{OpenBlock, exit_loop_if, insert_loop};
use crate::lift::function::emit::{Data, Emitter, lanes};
use crate::lift::layout::element_type;
use crate::lift::refusal::lacks;
use koine_core::builtins::{Binary, Compare};
use koine_core::ops::{Continue, Store};
use koine_core::types::{Shape, element_count};
use koine_core::{Build, ConstantValue};
use koine_ir::limits::with_stack;
use koine_ir::{Diagnostic, Type, ValueId};
use koine_spirv::types::{self as spirv, Struct};

/// The longest array that is copied without a loop.
const UNROLL_LIMIT: u32 = 8;

/// A value of the source's type `ty`, from its constituents.
pub(crate) fn compose(
    out: &mut Emitter,
    ty: Type,
    parts: &[ValueId],
) -> Result<ValueId, Diagnostic> {
    out.check_budget()?;
    let lifted = out.lift_type(ty)?;
    if Shape::of(out.context, lifted).is_some() {
        return lanes::join(out, parts);
    }
    let elements = match Struct::of(out.context, ty) {
        Some(_) => arrange_members(out, ty, parts)?,
        None => parts.to_vec(),
    };
    if elements.is_empty() {
        return Ok(out.builder.zero(lifted));
    }
    Ok(out.builder.construct(lifted, &elements))
}

/// The members of the struct `ty`, in the order and the form that core holds them in.
fn arrange_members(
    out: &mut Emitter,
    ty: Type,
    parts: &[ValueId],
) -> Result<Vec<ValueId>, Diagnostic> {
    let fields = out
        .types
        .fields(ty)
        .map_err(|why| out.source.error(why))?
        .to_vec();
    if fields.len() != parts.len() {
        return Err(out.invalid("it lacks a value for some member"));
    }
    let kept = fields
        .iter()
        .filter(|field| field.position.is_some())
        .count();
    let mut members = parts[..kept].to_vec();
    for (field, &part) in fields.iter().zip(parts) {
        let Some(position) = field.position else {
            continue;
        };
        members[position as usize] = match field.layout {
            Some(layout) => matrices::to_stored(out, part, field.ty, layout)?,
            None => part,
        };
    }
    Ok(members)
}

/// Constituent `index` of a value whose type in the source is `ty`.
pub(super) fn constituent(
    out: &mut Emitter,
    value: ValueId,
    ty: Type,
    index: u32,
) -> Result<ValueId, Diagnostic> {
    Route::follow(out, ty, &[Index::Fixed(index)])?.read(out, value)
}

/// The same for any data. That of a constant is a constant.
pub(crate) fn constituent_data(
    out: &mut Emitter,
    whole: Data,
    ty: Type,
    index: u32,
) -> Result<Data, Diagnostic> {
    let context = out.context;
    let route = Route::follow(out, ty, &[Index::Fixed(index)])?;
    if let Data::Constant(value, whole_type) = whole
        && let Form::Plain = route.form
        && let [Index::Fixed(position)] = *route.path
    {
        let part_type = out.lift_type(route.ty)?;
        if let Some(ConstantValue::Zero) = ConstantValue::of(context, value, whole_type) {
            return Ok(Data::Constant(
                ConstantValue::zero(context, part_type),
                part_type,
            ));
        }
        if let Some(parts) = value.as_array(context)
            && let Some(&part) = parts.get(position as usize)
        {
            return Ok(Data::Constant(part, part_type));
        }
    }
    let value = out.materialize(whole)?;
    Ok(Data::Value(route.read(out, value)?))
}

/// `value`, whose type in the source is `from`, as one of the type `to`, which differs only in its decorations.
pub(crate) fn copy_logical(
    out: &mut Emitter,
    value: ValueId,
    from: Type,
    to: Type,
) -> Result<ValueId, Diagnostic> {
    let context = out.context;
    let lifted = out.lift_type(to)?;
    if let Some(from_element) = element_type(context, from)
        && let Some(to_element) = element_type(context, to)
    {
        if from_element == to_element && lifted == out.type_of(value) {
            return Ok(value);
        }
        return map_array(out, value, lifted, &|out, element| {
            copy_logical(out, element, from_element, to_element)
        });
    }
    if from != to
        && let Some(target) = Struct::of(context, to)
    {
        let mut parts = Vec::new();
        for (member, index) in target.members().zip(0_u32..) {
            let own = spirv::constituent(context, from, index.into());
            let own = out.expect(own, "the two types do not match")?;
            let part = constituent(out, value, from, index)?;
            parts.push(with_stack(|| copy_logical(out, part, own, member.ty))?);
        }
        return compose(out, to, &parts);
    }
    Ok(value)
}

/// The array of the core type `ty` that has what `change` gives for each element of `array`.
pub(super) fn map_array(
    out: &mut Emitter,
    array: ValueId,
    ty: Type,
    change: &dyn Fn(&mut Emitter, ValueId) -> Result<ValueId, Diagnostic>,
) -> Result<ValueId, Diagnostic> {
    out.check_budget()?;
    let Some(count) = element_count(out.context, ty) else {
        return Err(out.error(lacks("runtime-sized arrays as values")));
    };
    if count <= UNROLL_LIMIT {
        let mut elements = Vec::new();
        for index in 0..count {
            let element = paths::read(out, array, &[Index::Fixed(index)], End::Whole)?;
            elements.push(with_stack(|| change(out, element))?);
        }
        return Ok(out.builder.construct(ty, &elements));
    }

    let source = out.temporary(out.type_of(array), Some(array));
    let target = out.temporary(ty, None);
    let zero = out.builder.constant(0_u32);
    let body = OpenBlock::open(out)?;
    let index = body.add_argument(out, Type::UI32);
    let is_done = out.apply_with(Compare::Ge, index, count.into())?;
    exit_loop_if(out, is_done, &[]);
    let from = out.builder.access(source, &[index]);
    let to = out.builder.access(target, &[index]);
    let element = out.load(from)?;
    let changed = with_stack(|| change(out, element))?;
    Store::build(&mut out.builder, to, changed);
    let next = out.apply_with(Binary::Add, index, 1)?;
    Continue::build(&mut out.builder, &[next]);
    let body = body.close(out);
    insert_loop(out, body, &[zero], &[]);
    out.load(target)
}
