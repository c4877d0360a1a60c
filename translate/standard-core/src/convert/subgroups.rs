//! What threads do together, where that does not depend on which thread each is.

use super::Rule::Custom;
use super::integers::on_numbers;
use super::{Table, result_shape};
use crate::{VERIFIED, refusal};
use koine_core::Build;
use koine_core::builtins::{Barrier, Subgroup};
use koine_ir::transform::Converter;
use koine_ir::{Diagnostic, OpId, ValueId};
use koine_standard::gpu::{self, ReduceKind};

pub(super) const RULES: Table = &[
    (
        gpu::Barrier::DEF,
        Custom(|converter, _| {
            converter.builtin_op(Barrier::Workgroup, &[]);
            converter.builtin_op(Barrier::Storage, &[]);
            Ok(Vec::new())
        }),
    ),
    (
        gpu::SubgroupBroadcast::DEF,
        Custom(|converter, op| {
            let operands = converter.new_operands(op);
            let shape = result_shape(converter.op(op));
            // Vulkan's own broadcast takes only a constant lane.
            let builtin = if operands.len() == 1 {
                Subgroup::BroadcastFirst
            } else {
                Subgroup::Shuffle
            };
            Ok(vec![on_numbers(
                converter,
                false,
                &operands,
                shape,
                |builder, numbers| builder.builtin(builtin, numbers),
            )])
        }),
    ),
    (gpu::SubgroupReduce::DEF, Custom(reduce)),
];

fn reduce(converter: &mut Converter<'_, '_>, id: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let op = gpu::SubgroupReduce::of(converter.op(id)).expect(VERIFIED);
    let [whole, clustered] = match op.kind() {
        _ if op.cluster_stride() != 1 => {
            return Err(refusal(
                *op,
                "use clusters of lanes that are next to each other",
            ));
        }
        ReduceKind::MinimumF | ReduceKind::MaximumF => {
            return Err(refusal(
                *op,
                "a GPU passes over a NaN here: use `minnumf` or `maxnumf`",
            ));
        }
        ReduceKind::Add => [Subgroup::Add, Subgroup::ClusteredAdd],
        ReduceKind::Mul => [Subgroup::Mul, Subgroup::ClusteredMul],
        ReduceKind::MinUI | ReduceKind::MinSI | ReduceKind::MinNumF => {
            [Subgroup::Min, Subgroup::ClusteredMin]
        }
        ReduceKind::MaxUI | ReduceKind::MaxSI | ReduceKind::MaxNumF => {
            [Subgroup::Max, Subgroup::ClusteredMax]
        }
        ReduceKind::And => [Subgroup::And, Subgroup::ClusteredAnd],
        ReduceKind::Or => [Subgroup::Or, Subgroup::ClusteredOr],
        ReduceKind::Xor => [Subgroup::Xor, Subgroup::ClusteredXor],
    };
    let is_signed = matches!(op.kind(), ReduceKind::MinSI | ReduceKind::MaxSI);
    let cluster_size = op.cluster_size();
    let shape = result_shape(*op);
    let operands = converter.new_operands(id);
    Ok(vec![on_numbers(
        converter,
        is_signed,
        &operands,
        shape,
        |builder, numbers| match cluster_size {
            Some(size) => {
                let size = builder.constant(size.unsigned_abs());
                builder.apply(clustered, numbers[0], size)
            }
            None => builder.builtin(whole, numbers),
        },
    )])
}
