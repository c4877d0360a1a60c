//! The collective functions of work-groups and sub-groups.

use super::Handler;
use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Val};
use koine_spirv::grammar::{GroupOperation, Opcode, Scope, op};

pub(super) fn find(name: &str) -> Option<Handler> {
    split(name).map(|_| lower as Handler)
}

fn split(name: &str) -> Option<(Scope, &str)> {
    let of_work_group = name
        .strip_prefix("work_group_")
        .map(|name| (Scope::Workgroup, name));
    of_work_group.or_else(|| Some((Scope::Subgroup, name.strip_prefix("sub_group_")?)))
}

fn lower(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let found = split(call.name)
        .and_then(|(scope, name)| Some((scope, plain(name).or_else(|| reduction(call, name))?)));
    let (scope, (opcode, operation)) = found.ok_or_else(|| call.unsupported())?;
    let mut operands: Vec<Val> = [scope.0]
        .into_iter()
        .chain(operation.map(|operation| operation.0))
        .map(|word| f.word(word).into())
        .collect();
    match (opcode, &call.arguments[..]) {
        (op::GroupBroadcast, &[value, first, ref rest @ ..])
            if rest.len() <= 2 && rest.iter().all(|next| next.ty == first.ty) =>
        {
            let position = call.arguments[1..]
                .iter()
                .map(|&index| f.as_int(index))
                .collect::<Lowered<Vec<_>>>()?;
            operands.extend([value, f.vector(&position).into()]);
        }
        (_, arguments) => operands.extend(arguments),
    }
    f.typed_instruction(opcode, call.result(), &operands)
}

fn plain(name: &str) -> Option<(Opcode, Option<GroupOperation>)> {
    let count = |operation| Some((op::GroupNonUniformBallotBitCount, Some(operation)));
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
        "ballot_bit_count" => return count(GroupOperation::Reduce),
        "ballot_inclusive_scan" => return count(GroupOperation::InclusiveScan),
        "ballot_exclusive_scan" => return count(GroupOperation::ExclusiveScan),
        "shuffle" => op::GroupNonUniformShuffle,
        "shuffle_xor" => op::GroupNonUniformShuffleXor,
        "shuffle_up" => op::GroupNonUniformShuffleUp,
        "shuffle_down" => op::GroupNonUniformShuffleDown,
        "rotate" | "clustered_rotate" => op::GroupNonUniformRotateKHR,
        _ => return None,
    };
    Some((opcode, None))
}

/// A name such as `reduce_add` or `non_uniform_scan_inclusive_logical_or`.
fn reduction(call: &Call<'_>, name: &str) -> Option<(Opcode, Option<GroupOperation>)> {
    const OPERATIONS: [(&str, GroupOperation); 4] = [
        ("reduce_", GroupOperation::Reduce),
        ("scan_inclusive_", GroupOperation::InclusiveScan),
        ("scan_exclusive_", GroupOperation::ExclusiveScan),
        ("clustered_reduce_", GroupOperation::ClusteredReduce),
    ];
    let stem = name.trim_start_matches("non_uniform_");
    let (combiner, operation) = OPERATIONS
        .into_iter()
        .find_map(|(prefix, operation)| Some((stem.strip_prefix(prefix)?, operation)))?;
    let combiner = match (combiner, call.result().shape()?.is_float()) {
        ("add", true) => "FAdd",
        ("mul", true) => "FMul",
        ("min", true) => "FMin",
        ("max", true) => "FMax",
        ("add", _) => "IAdd",
        ("mul", _) => "IMul",
        ("min", _) => call.sign.pick("SMin", "UMin"),
        ("max", _) => call.sign.pick("SMax", "UMax"),
        ("and", _) => "BitwiseAnd",
        ("or", _) => "BitwiseOr",
        ("xor", _) => "BitwiseXor",
        ("logical_and", _) => "LogicalAnd",
        ("logical_or", _) => "LogicalOr",
        ("logical_xor", _) => "LogicalXor",
        _ => return None,
    };
    let family = if stem != name || operation == GroupOperation::ClusteredReduce {
        "GroupNonUniform"
    } else {
        "Group"
    };
    let opcode = Opcode::named(&format!("{family}{combiner}"))
        .or_else(|| Opcode::named(&format!("{family}{combiner}KHR")));
    Some((opcode?, Some(operation)))
}
