//! Building and taking apart vectors, matrices, arrays and structs.

use super::emit::{Emitter, shape_of};
use koine_core::ops::{Insert, Swizzle};
use koine_ir::{Diagnostic, Type, Value, ValueId};
use koine_spirv::grammar::op;
use koine_spirv::instruction::Operand;

pub(super) fn construct(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    let ty = out.result_type()?;
    let elements = out.operands()?;
    if let Some((lanes, _)) = ty.as_vector(out.context)
        && let [only] = *elements
    {
        return Ok(broadcast(out, only, lanes));
    }
    Ok(out.apply(op::CompositeConstruct, ty, &elements))
}

pub(super) fn extract(
    out: &mut Emitter,
    composite: Value<'_>,
    path: &[u32],
) -> Result<ValueId, Diagnostic> {
    let ty = out.result_type()?;
    let composite = out.value(composite)?;
    Ok(out.apply_with_literals(op::CompositeExtract, ty, &[composite], path))
}

pub(super) fn insert(out: &mut Emitter, source: Insert<'_>) -> Result<ValueId, Diagnostic> {
    let ty = out.result_type()?;
    let part = out.value(source.value())?;
    let composite = out.value(source.composite())?;
    Ok(out.apply_with_literals(
        op::CompositeInsert,
        ty,
        &[part, composite],
        &source.indices(),
    ))
}

pub(super) fn swizzle(out: &mut Emitter, source: Swizzle<'_>) -> Result<ValueId, Diagnostic> {
    let ty = out.result_type()?;
    let vector = out.value(source.vector())?;
    Ok(out.apply_with_literals(op::VectorShuffle, ty, &[vector, vector], &source.lanes()))
}

/// A vector with `value` in each lane, or `value` itself if it has that many lanes.
pub(super) fn broadcast(out: &mut Emitter, value: ValueId, lanes: u32) -> ValueId {
    let ty = out.type_of(value);
    if lanes == 1 || ty.as_vector(out.context).is_some() {
        return value;
    }
    let vector = Type::vector(out.context, lanes, ty);
    out.apply(
        op::CompositeConstruct,
        vector,
        &[value; 4][..lanes as usize],
    )
}

/// For an instruction that needs a constant from 0 to 3: builds it with each, and picks a result by `index`.
pub(super) fn pick_of_four(
    out: &mut Emitter,
    index: ValueId,
    build: impl Fn(&mut Emitter, Operand) -> ValueId,
) -> ValueId {
    let mut results = Vec::new();
    for choice in 0..4 {
        results.push(build(out, out.unsigned(choice)));
    }
    let lanes = shape_of(out.source.result(0)).lanes;
    let mut picked = results[0];
    for choice in 1..4 {
        let is_wanted = out.emit(op::IEqual, Type::I1, &[index.into(), out.unsigned(choice)]);
        let is_wanted = broadcast(out, is_wanted, lanes);
        picked = out.apply(
            op::Select,
            out.type_of(picked),
            &[is_wanted, results[choice as usize], picked],
        );
    }
    picked
}
