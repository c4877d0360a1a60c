//! The collective functions of work-groups and sub-groups.

use super::{Handler, typed};
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Val, lanes};
use crate::lower::refusal::Refusal;
use crate::tree::Sign;
use koine_spirv::grammar::{GroupOperation, Opcode, Scope, op};

/// The instruction for one of them.
struct Collective {
    opcode: Opcode,
    operation: Option<GroupOperation>,
}

pub(super) fn find(name: &str) -> Option<Handler> {
    split_scope(name)?;
    Some(lower)
}

/// The group that `name` starts with, and the rest.
fn split_scope(name: &str) -> Option<(Scope, &str)> {
    match name.strip_prefix("work_group_") {
        Some(rest) => Some((Scope::Workgroup, rest)),
        None => Some((Scope::Subgroup, name.strip_prefix("sub_group_")?)),
    }
}

fn lower(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let (scope, name) = split_scope(call.name).ok_or_else(|| call.unsupported())?;
    let collective = collective(call, name).ok_or_else(|| call.unsupported())?;
    let mut operands = vec![Val::from(out.word(scope.0))];
    if let Some(operation) = collective.operation {
        operands.push(out.word(operation.0).into());
    }
    if collective.opcode == op::GroupBroadcast
        && let [value, coordinates @ ..] = &call.arguments[..]
        && (1..=3).contains(&coordinates.len())
        && coordinates
            .iter()
            .all(|coordinate| coordinate.ty == coordinates[0].ty)
    {
        let mut position = Vec::new();
        for &coordinate in coordinates {
            position.push(out.as_int(coordinate)?);
        }
        operands.push(*value);
        operands.push(lanes::vector(out, &position).into());
    } else {
        operands.extend(&call.arguments);
    }
    typed::instruction(out, collective.opcode, call.result_type, &operands)
}

fn collective(call: &Call<'_>, name: &str) -> Option<Collective> {
    let opcode = match name {
        "all" => op::GroupAll,
        "any" => op::GroupAny,
        "broadcast" => op::GroupBroadcast,
        "elect" => op::GroupNonUniformElect,
        "non_uniform_all" => op::GroupNonUniformAll,
        "non_uniform_any" => op::GroupNonUniformAny,
        "non_uniform_all_equal" => op::GroupNonUniformAllEqual,
        "non_uniform_broadcast" => op::GroupNonUniformBroadcast,
        "broadcast_first" => op::GroupNonUniformBroadcastFirst,
        "ballot" => op::GroupNonUniformBallot,
        "inverse_ballot" => op::GroupNonUniformInverseBallot,
        "ballot_bit_extract" => op::GroupNonUniformBallotBitExtract,
        "ballot_find_lsb" => op::GroupNonUniformBallotFindLSB,
        "ballot_find_msb" => op::GroupNonUniformBallotFindMSB,
        "ballot_bit_count" => return Some(bit_count(GroupOperation::Reduce)),
        "ballot_inclusive_scan" => return Some(bit_count(GroupOperation::InclusiveScan)),
        "ballot_exclusive_scan" => return Some(bit_count(GroupOperation::ExclusiveScan)),
        "shuffle" => op::GroupNonUniformShuffle,
        "shuffle_xor" => op::GroupNonUniformShuffleXor,
        "shuffle_up" => op::GroupNonUniformShuffleUp,
        "shuffle_down" => op::GroupNonUniformShuffleDown,
        "rotate" | "clustered_rotate" => op::GroupNonUniformRotateKHR,
        _ => return reduction(call, name),
    };
    Some(Collective {
        opcode,
        operation: None,
    })
}

fn bit_count(operation: GroupOperation) -> Collective {
    Collective {
        opcode: op::GroupNonUniformBallotBitCount,
        operation: Some(operation),
    }
}

/// A name such as `reduce_add` or `non_uniform_scan_inclusive_logical_or`.
fn reduction(call: &Call<'_>, name: &str) -> Option<Collective> {
    const OPERATIONS: [(&str, GroupOperation); 4] = [
        ("reduce_", GroupOperation::Reduce),
        ("scan_inclusive_", GroupOperation::InclusiveScan),
        ("scan_exclusive_", GroupOperation::ExclusiveScan),
        ("clustered_reduce_", GroupOperation::ClusteredReduce),
    ];
    let stem = name.trim_start_matches("non_uniform_");
    let (prefix, operation) = OPERATIONS
        .into_iter()
        .find(|(prefix, _)| stem.starts_with(prefix))?;
    let has_floats = call.result_type.shape()?.is_float();
    let is_signed = call.sign == Sign::Signed;
    let [uniform, non_uniform] = match &stem[prefix.len()..] {
        "add" if has_floats => [op::GroupFAdd, op::GroupNonUniformFAdd],
        "add" => [op::GroupIAdd, op::GroupNonUniformIAdd],
        "mul" if has_floats => [op::GroupFMulKHR, op::GroupNonUniformFMul],
        "mul" => [op::GroupIMulKHR, op::GroupNonUniformIMul],
        "min" if has_floats => [op::GroupFMin, op::GroupNonUniformFMin],
        "min" if is_signed => [op::GroupSMin, op::GroupNonUniformSMin],
        "min" => [op::GroupUMin, op::GroupNonUniformUMin],
        "max" if has_floats => [op::GroupFMax, op::GroupNonUniformFMax],
        "max" if is_signed => [op::GroupSMax, op::GroupNonUniformSMax],
        "max" => [op::GroupUMax, op::GroupNonUniformUMax],
        "and" => [op::GroupBitwiseAndKHR, op::GroupNonUniformBitwiseAnd],
        "or" => [op::GroupBitwiseOrKHR, op::GroupNonUniformBitwiseOr],
        "xor" => [op::GroupBitwiseXorKHR, op::GroupNonUniformBitwiseXor],
        "logical_and" => [op::GroupLogicalAndKHR, op::GroupNonUniformLogicalAnd],
        "logical_or" => [op::GroupLogicalOrKHR, op::GroupNonUniformLogicalOr],
        "logical_xor" => [op::GroupLogicalXorKHR, op::GroupNonUniformLogicalXor],
        _ => return None,
    };
    let is_uniform = stem == name && operation != GroupOperation::ClusteredReduce;
    Some(Collective {
        opcode: if is_uniform { uniform } else { non_uniform },
        operation: Some(operation),
    })
}
