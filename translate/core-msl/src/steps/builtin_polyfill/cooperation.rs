//! Derivatives, barriers and subgroup functions.

use super::{Metal, left_over};
use koine_core::Build;
use koine_core::builtins::{Barrier, Derivative, Subgroup};
use koine_core::types::Scalar;
use koine_ir::{Builder, Diagnostic, ValueId};
use koine_msl::Function;
use koine_msl::ops::Name;

pub(super) fn derivative(kind: Derivative) -> Function {
    match kind {
        Derivative::Dpdx | Derivative::DpdxCoarse | Derivative::DpdxFine => Function::Dfdx,
        Derivative::Dpdy | Derivative::DpdyCoarse | Derivative::DpdyFine => Function::Dfdy,
        Derivative::Fwidth | Derivative::FwidthCoarse | Derivative::FwidthFine => Function::Fwidth,
    }
}

pub(super) fn barrier(
    builder: &mut Builder<'_>,
    kind: Barrier,
) -> Result<Vec<ValueId>, Diagnostic> {
    let (memory, scope) = match kind {
        Barrier::Workgroup => (Name::MemThreadgroup, None),
        Barrier::Storage => (Name::MemDevice, None),
        Barrier::Texture => (Name::MemTexture, None),
        Barrier::WorkgroupFence => (Name::MemThreadgroup, Some(Name::ThreadScopeThreadgroup)),
        Barrier::StorageFence => (Name::MemDevice, Some(Name::ThreadScopeDevice)),
        Barrier::TextureFence => (Name::MemTexture, Some(Name::ThreadScopeDevice)),
        Barrier::Subgroup => {
            let device = Name::MemDevice.insert(builder);
            let shared = Name::MemThreadgroup.insert(builder);
            let textures = Name::MemTexture.insert(builder);
            let buffers = builder.call(Function::Or, &[device, shared])?;
            let all = builder.call(Function::Or, &[buffers, textures])?;
            return builder.act(Function::SimdgroupBarrier, &[all]);
        }
        Barrier::WorkgroupUniformLoad => return Err(left_over(builder, kind)),
    };
    let memory = memory.insert(builder);
    let Some(scope) = scope else {
        return builder.act(Function::ThreadgroupBarrier, &[memory]);
    };
    let order = Name::MemoryOrderSeqCst.insert(builder);
    let scope = scope.insert(builder);
    builder.act(Function::AtomicThreadFence, &[memory, order, scope])
}

pub(super) fn subgroup(
    builder: &mut Builder<'_>,
    kind: Subgroup,
    operands: &[ValueId],
) -> Result<ValueId, Diagnostic> {
    let function = match kind {
        Subgroup::QuadSwapX => return quad_swap(builder, operands[0], 1),
        Subgroup::QuadSwapY => return quad_swap(builder, operands[0], 2),
        Subgroup::QuadSwapDiagonal => return quad_swap(builder, operands[0], 3),
        Subgroup::Elect => Function::SimdIsFirst,
        Subgroup::All => Function::SimdAll,
        Subgroup::Any => Function::SimdAny,
        Subgroup::Broadcast => Function::SimdBroadcast,
        Subgroup::BroadcastFirst => Function::SimdBroadcastFirst,
        Subgroup::Shuffle => Function::SimdShuffle,
        Subgroup::ShuffleXor => Function::SimdShuffleXor,
        Subgroup::ShuffleUp => Function::SimdShuffleUp,
        Subgroup::ShuffleDown => Function::SimdShuffleDown,
        Subgroup::Add => Function::SimdSum,
        Subgroup::InclusiveAdd => Function::SimdPrefixInclusiveSum,
        Subgroup::ExclusiveAdd => Function::SimdPrefixExclusiveSum,
        Subgroup::Mul => Function::SimdProduct,
        Subgroup::InclusiveMul => Function::SimdPrefixInclusiveProduct,
        Subgroup::ExclusiveMul => Function::SimdPrefixExclusiveProduct,
        Subgroup::Min => Function::SimdMin,
        Subgroup::Max => Function::SimdMax,
        Subgroup::And => Function::SimdAnd,
        Subgroup::Or => Function::SimdOr,
        Subgroup::Xor => Function::SimdXor,
        Subgroup::QuadBroadcast => Function::QuadBroadcast,
        _ => return Err(left_over(builder, kind)),
    };
    let mut arguments = operands.to_vec();
    if let Some(lane) = arguments.get_mut(1) {
        *lane = builder.cast(*lane, Scalar::U16);
    }
    builder.call(function, &arguments)
}

fn quad_swap(builder: &mut Builder<'_>, value: ValueId, mask: u16) -> Result<ValueId, Diagnostic> {
    let mask = builder.constant(mask);
    builder.call(Function::QuadShuffleXor, &[value, mask])
}
