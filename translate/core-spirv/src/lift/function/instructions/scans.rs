//! Core scans only sums and products. Any other scan is a loop that asks each invocation for its value.

use super::Instruction;
use crate::lift::function::emit::blocks::{OpenBlock, exit_loop_if, insert_loop};
use crate::lift::function::emit::{Emitter, ballots};
use crate::lift::opcodes;
use crate::lift::refusal::lacks_named;
use koine_core::Build;
use koine_core::builtins::{Binary, Builtin, Compare, Math, Subgroup};
use koine_core::ops::Continue;
use koine_core::types::{Scalar, Shape};
use koine_ir::{Diagnostic, Type, ValueId};
use koine_spirv::grammar::GroupOperation;

/// The scan of operand `index`.
pub(super) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
    operation: GroupOperation,
    index: usize,
) -> Result<ValueId, Diagnostic> {
    let Some(reduction) = opcodes::subgroup(inst.opcode, Some(GroupOperation::Reduce)) else {
        return Err(out.error(lacks_named("group operation", operation)));
    };
    let is_signed = inst.reads_as_signed(out, reduction.reading, index)?;
    let mut value = inst.value_read_as(out, index, is_signed)?;
    if out.shape(value)?.scalar.is_bool() {
        value = out.convert(value, Scalar::U32);
    }
    let combine = out.expect(combiner(reduction.function), "it is no scan")?;
    let identity = identity(out, reduction.function, out.shape(value)?);
    let comes_first = if operation == GroupOperation::InclusiveScan {
        Compare::Le
    } else {
        Compare::Lt
    };
    let yes = out.builder.constant(true);
    let active = out.apply(Subgroup::Ballot, &[yes]);
    let own = ballots::invocation(out)?;
    let size = ballots::subgroup_size(out)?;
    let ty = out.type_of(value);

    // Every invocation goes all the way round, since one that had left could not be asked.
    let body = OpenBlock::open(out)?;
    let lane = body.add_argument(out, Type::UI32);
    let so_far = body.add_argument(out, ty);
    let is_done = out.apply(Compare::Ge, &[lane, size]);
    exit_loop_if(out, is_done, &[so_far]);
    let other = out.apply(Subgroup::Shuffle, &[value, lane]);
    let bit = ballots::bit(out, active, lane)?;
    let is_active = out.apply_with(Compare::Ne, bit, 0)?;
    let is_before = out.apply(comes_first, &[lane, own]);
    let counts = out.apply(Binary::And, &[is_active, is_before]);
    let combined = out.apply(combine, &[so_far, other]);
    let so_far = out.apply(Math::Select, &[counts, combined, so_far]);
    let next = out.apply_with(Binary::Add, lane, 1)?;
    Continue::build(&mut out.builder, &[next, so_far]);
    let body = body.close(out);

    let first = out.builder.constant(0_u32);
    let op = insert_loop(out, body, &[first, identity], &[ty]);
    Ok(out.builder.body().result(op, 0))
}

/// The op that `reduction` combines two values with.
fn combiner(reduction: Subgroup) -> Option<Builtin> {
    match reduction {
        Subgroup::Min => Some(Math::Min.into()),
        Subgroup::Max => Some(Math::Max.into()),
        Subgroup::And => Some(Binary::And.into()),
        Subgroup::Or => Some(Binary::Or.into()),
        Subgroup::Xor => Some(Binary::Xor.into()),
        _ => None,
    }
}

/// The value that `reduction` starts from.
fn identity(out: &mut Emitter, reduction: Subgroup, shape: Shape) -> ValueId {
    let is_float = shape.scalar.is_float();
    let (least, greatest) = shape.scalar.range();
    match reduction {
        Subgroup::Min if is_float => out.builder.splat_float(shape, f64::INFINITY),
        Subgroup::Max if is_float => out.builder.splat_float(shape, f64::NEG_INFINITY),
        Subgroup::Min => out.builder.splat_int(shape, greatest),
        Subgroup::Max => out.builder.splat_int(shape, least),
        Subgroup::And => out.builder.splat_int(shape, -1),
        _ => out.builder.splat_int(shape, 0),
    }
}
