//! Derivatives, barriers and subgroup functions.

use super::{Metal, left_over};
use koine_core::Build;
use koine_core::builtins::{Barrier, Derivative, Subgroup};
use koine_core::types::Scalar;
use koine_ir::{Builder, Diagnostic, ValueId};
use koine_msl::Function;
use koine_msl::ops::Name;

pub(super) fn derivative(kind: Derivative) -> Function {
    use Derivative::*;
    match kind {
        Dpdx | DpdxCoarse | DpdxFine => Function::Dfdx,
        Dpdy | DpdyCoarse | DpdyFine => Function::Dfdy,
        Fwidth | FwidthCoarse | FwidthFine => Function::Fwidth,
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
            let [device, shared, textures] =
                [Name::MemDevice, Name::MemThreadgroup, Name::MemTexture]
                    .map(|name| name.insert(builder));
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
    let [order, scope] = [Name::MemoryOrderSeqCst, scope].map(|name| name.insert(builder));
    builder.act(Function::AtomicThreadFence, &[memory, order, scope])
}

pub(super) fn subgroup(
    builder: &mut Builder<'_>,
    kind: Subgroup,
    operands: &[ValueId],
) -> Result<ValueId, Diagnostic> {
    let mut swap = |mask: u16| {
        let mask = builder.splat_int(Scalar::U16.lanes(1), mask.into());
        builder.call(Function::QuadShuffleXor, &[operands[0], mask])
    };
    let function = match kind {
        Subgroup::QuadSwapX => return swap(1),
        Subgroup::QuadSwapY => return swap(2),
        Subgroup::QuadSwapDiagonal => return swap(3),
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
