//! Subgroup instructions.

use super::{Instruction, scans};
use crate::lift::function::emit::{Emitter, ballots};
use crate::lift::interface::SubgroupMask;
use crate::lift::opcodes::{self, Equivalent};
use crate::lift::refusal::{lacks, lacks_named};
use crate::lift::survey::is_subgroup_instruction;
use koine_core::builtins::{Binary, Compare, Geometry, Subgroup, Unary};
use koine_core::types::Scalar;
use koine_ir::{Diagnostic, ValueId};
use koine_spirv::grammar::{GroupOperation, Scope, op};

/// Gives nothing if `inst` is of another kind.
pub(super) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<Option<ValueId>, Diagnostic> {
    if !is_subgroup_instruction(inst.opcode) {
        return Ok(None);
    }
    // Its values may come after a scope and a group operation.
    let mut first = 0;
    let mut operation = None;
    if inst
        .opcode
        .operands()
        .first()
        .is_some_and(|row| row.name == "execution")
    {
        if Scope(inst.word(out, 0)?) != Scope::Subgroup {
            return Err(out.error(lacks("a group other than the subgroup")));
        }
        operation = inst.literal(1).map(GroupOperation);
        first = if operation.is_some() { 2 } else { 1 };
    }
    let value = match inst.opcode {
        op::GroupNonUniformAllEqual | op::SubgroupAllEqualKHR => all_equal(out, inst, first)?,
        op::GroupNonUniformInverseBallot => {
            let own = ballots::invocation(out)?;
            let ballot = inst.value_as(out, 1, Scalar::U32)?;
            ballots::bit(out, ballot, own)?
        }
        op::GroupNonUniformBallotBitExtract => {
            let position = inst.value_as(out, 2, Scalar::U32)?;
            let ballot = inst.value_as(out, 1, Scalar::U32)?;
            ballots::bit(out, ballot, position)?
        }
        op::GroupNonUniformBallotBitCount => {
            let ballot = masked_ballot(out, inst, 2, operation)?;
            ballots::count(out, ballot)?
        }
        op::GroupNonUniformBallotFindLSB => {
            let ballot = masked_ballot(out, inst, 1, None)?;
            ballots::lowest(out, ballot)?
        }
        op::GroupNonUniformBallotFindMSB => {
            let ballot = masked_ballot(out, inst, 1, None)?;
            ballots::highest(out, ballot)?
        }
        op::GroupNonUniformRotateKHR => rotate(out, inst)?,
        op::GroupNonUniformQuadSwap => quad_swap(out, inst)?,
        opcode => match (opcodes::subgroup(opcode, operation), operation) {
            (Some(equivalent), _) => builtin(out, inst, equivalent, first)?,
            (
                None,
                Some(scan @ (GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan)),
            ) => scans::lift(out, inst, scan, first)?,
            (None, Some(other)) => return Err(out.error(lacks_named("group operation", other))),
            (None, None) => return Ok(None),
        },
    };
    Ok(Some(inst.as_result(out, value)?))
}

/// An instruction that core has, whose values start at operand `first`.
fn builtin(
    out: &mut Emitter,
    inst: &mut Instruction,
    equivalent: Equivalent<Subgroup>,
    first: usize,
) -> Result<ValueId, Diagnostic> {
    if equivalent.function == Subgroup::Elect {
        return Ok(out.apply(Subgroup::Elect, &[]));
    }
    let is_signed = inst.reads_as_signed(out, equivalent.reading, first)?;
    let value = inst.value_read_as(out, first, is_signed)?;
    let mut other = None;
    if inst.operand_count() > first + 1 {
        other = Some(inst.value_as(out, first + 1, Scalar::U32)?);
    }
    exchange(out, equivalent.function, value, other)
}

/// Core's invocations exchange only numbers, so a bool goes as one.
fn exchange(
    out: &mut Emitter,
    function: Subgroup,
    mut value: ValueId,
    other: Option<ValueId>,
) -> Result<ValueId, Diagnostic> {
    let is_vote = matches!(function, Subgroup::Ballot | Subgroup::All | Subgroup::Any);
    if out.shape(value)?.scalar.is_bool() && !is_vote {
        value = out.convert(value, Scalar::U32);
    }
    let mut operands = vec![value];
    operands.extend(other);
    Ok(out.apply(function, &operands))
}

fn all_equal(
    out: &mut Emitter,
    inst: &mut Instruction,
    index: usize,
) -> Result<ValueId, Diagnostic> {
    let value = inst.value(out, index)?;
    let first = exchange(out, Subgroup::BroadcastFirst, value, None)?;
    let first = out.adapt(first, out.type_of(value));
    let lanes = out.apply(Compare::Eq, &[value, first]);
    let is_equal = out.apply(Geometry::All, &[lanes]);
    Ok(out.apply(Subgroup::All, &[is_equal]))
}

fn quad_swap(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let swap = match inst.word(out, 2)? {
        0 => Subgroup::QuadSwapX,
        1 => Subgroup::QuadSwapY,
        2 => Subgroup::QuadSwapDiagonal,
        _ => return Err(out.invalid("it has no direction")),
    };
    let value = inst.value(out, 1)?;
    exchange(out, swap, value, None)
}

fn rotate(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let value = inst.value(out, 1)?;
    let delta = inst.value_as(out, 2, Scalar::U32)?;
    let own = ballots::invocation(out)?;
    let cluster_size = if inst.operand_count() > 3 {
        inst.value_as(out, 3, Scalar::U32)?
    } else {
        ballots::subgroup_size(out)?
    };
    let moved = out.apply(Binary::Add, &[own, delta]);
    let low_bits = out.apply_with(Binary::Sub, cluster_size, 1)?;
    let high_bits = out.apply(Unary::Complement, &[low_bits]);
    let in_cluster = out.apply(Binary::And, &[moved, low_bits]);
    let cluster_start = out.apply(Binary::And, &[own, high_bits]);
    let source = out.apply(Binary::Or, &[in_cluster, cluster_start]);
    exchange(out, Subgroup::Shuffle, value, Some(source))
}

/// Operand `index`, with only the bits of the invocations that `operation` takes in.
fn masked_ballot(
    out: &mut Emitter,
    inst: &mut Instruction,
    index: usize,
    operation: Option<GroupOperation>,
) -> Result<ValueId, Diagnostic> {
    let mask = match operation {
        Some(GroupOperation::InclusiveScan) => ballots::mask(out, SubgroupMask::LessOrEqual)?,
        Some(GroupOperation::ExclusiveScan) => ballots::mask(out, SubgroupMask::Less)?,
        _ => ballots::everyone(out)?,
    };
    let ballot = inst.value_as(out, index, Scalar::U32)?;
    Ok(out.apply(Binary::And, &[ballot, mask]))
}
