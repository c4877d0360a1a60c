//! Subgroup functions.

use super::emit::{Emitter, known_number, origin, shape_of};
use super::{composites, conversions};
use crate::lower::opcodes::{group_operation, subgroup_opcode};
use koine_core::builtins::Subgroup;
use koine_core::ops::OverrideValue;
use koine_core::types::Scalar;
use koine_ir::{Diagnostic, Op, ValueId};
use koine_spirv::grammar::{Scope, op};
use koine_spirv::instruction::Operand;

pub(super) fn lower(out: &mut Emitter, function: Subgroup) -> Result<ValueId, Diagnostic> {
    let source = out.source;
    if function.reduction().is_some() {
        check_cluster_size(source)?;
    }
    let ty = out.result_type()?;
    let mut opcode = subgroup_opcode(function, shape_of(source.result(0)).scalar);
    let mut operands = vec![out.unsigned(Scope::Subgroup.0)];
    if let Some(operation) = group_operation(function) {
        operands.push(Operand::Literal(operation.0));
    }
    if let Some(value) = source.operands().next() {
        operands.push(out.value(value)?.into());
    }
    if let Some(last) = constant_last_operand(source, function) {
        operands.push(out.unsigned(last));
    } else if let Some(last) = source.operands().get(1) {
        let last = conversions::convert(out, last, Scalar::U32)?;
        // Before SPIR-V 1.5, a broadcast is from a constant invocation.
        if function == Subgroup::QuadBroadcast {
            return Ok(composites::pick_of_four(out, last, |out, invocation| {
                let mut operands = operands.clone();
                operands.push(invocation);
                out.emit(opcode, ty, &operands)
            }));
        }
        if function == Subgroup::Broadcast {
            opcode = op::GroupNonUniformShuffle;
        }
        operands.push(last.into());
    }
    Ok(out.emit(opcode, ty, &operands))
}

/// The direction of a swap, or else the second operand if that is a constant.
fn constant_last_operand(source: Op<'_>, function: Subgroup) -> Option<u32> {
    match function {
        Subgroup::QuadSwapX => Some(0),
        Subgroup::QuadSwapY => Some(1),
        Subgroup::QuadSwapDiagonal => Some(2),
        _ => Some(known_number(source.operands().get(1)?)?.as_int() as u32),
    }
}

fn check_cluster_size(source: Op<'_>) -> Result<(), Diagnostic> {
    let size = source.operand(1);
    match known_number(size) {
        Some(number) => source.require(
            (number.as_int() as u32).is_power_of_two(),
            "needs a power of two as the size of its clusters",
        ),
        None => source.require(
            OverrideValue::defining(origin(size)).is_some(),
            "needs a constant or an override as the size of its clusters in SPIR-V",
        ),
    }
}
