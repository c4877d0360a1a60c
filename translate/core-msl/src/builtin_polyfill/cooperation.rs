//! Derivatives, atomics, barriers and subgroup functions.

use super::{Built, Metal, left_over};
use koine_core::Build;
use koine_core::builtins::{Atomic, Barrier, Derivative, Subgroup};
use koine_core::ops::{Continue, ExitLoop, Loop, Store};
use koine_core::transforms::support::Shorthand;
use koine_core::types::{CoreType, Pointer, Scalar, atomic as atomic_type};
use koine_ir::{Builder, Diagnostic, OpId, Type, ValueId};
use koine_msl::Function;
use koine_msl::ops::{Cast, Name, PointerCast};

pub(super) fn derivative(kind: Derivative) -> Function {
    use Derivative::*;
    match kind {
        Dpdx | DpdxCoarse | DpdxFine => Function::Dfdx,
        Dpdy | DpdyCoarse | DpdyFine => Function::Dfdy,
        Fwidth | FwidthCoarse | FwidthFine => Function::Fwidth,
    }
}

pub(super) fn atomic(builder: &mut Builder<'_>, op: OpId, kind: Atomic, operands: &[ValueId]) -> Built<Vec<ValueId>> {
    let (target, scalar) = atomic_pointer(builder, operands[0]);
    let order = Name::MemoryOrderRelaxed.insert(builder);
    let arguments: Vec<_> = [target].into_iter().chain(operands[1..].iter().copied()).chain([order]).collect();
    let function = match kind {
        Atomic::Min | Atomic::Max if scalar == Scalar::U64 => {
            if builder.op(op).result(0).is_used() {
                return Err(Diagnostic::error(builder.location(), "Metal's 64-bit atomics do not give the old value"));
            }
            builder.act(if kind == Atomic::Min { Function::AtomicMin } else { Function::AtomicMax }, &arguments)?;
            return Ok(vec![operands[1]]);
        }
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => {
            return compare_exchange(
                builder,
                [target, operands[1], operands[2], order],
                kind == Atomic::CompareExchange,
            );
        }
        Atomic::Load => Function::AtomicLoad,
        Atomic::Store => Function::AtomicStore,
        Atomic::Exchange => Function::AtomicExchange,
        Atomic::Add => Function::AtomicFetchAdd,
        Atomic::Sub => Function::AtomicFetchSub,
        Atomic::Min => Function::AtomicFetchMin,
        Atomic::Max => Function::AtomicFetchMax,
        Atomic::And => Function::AtomicFetchAnd,
        Atomic::Or => Function::AtomicFetchOr,
        Atomic::Xor => Function::AtomicFetchXor,
    };
    builder.act(function, &arguments)
}

/// Metal's atomic functions take only atomic types, and core's also plain numbers.
fn atomic_pointer(builder: &mut Builder<'_>, target: ValueId) -> (ValueId, Scalar) {
    let context = builder.context();
    let pointer = Pointer::of(context, builder.type_of(target)).expect("an atomic op takes a pointer");
    match CoreType::of(context, pointer.pointee) {
        Some(CoreType::Scalar(scalar)) => {
            (PointerCast::build(builder, target, pointer.to(atomic_type(context, scalar)).ty(context)), scalar)
        }
        Some(CoreType::Atomic(scalar)) => (target, scalar),
        _ => unreachable!("an atomic op takes a pointer to a number"),
    }
}

/// Metal's exchange is weak, so a strong one tries until it succeeds or finds another value.
fn compare_exchange(
    builder: &mut Builder<'_>,
    [target, expected, new, order]: [ValueId; 4],
    is_strong: bool,
) -> Built<Vec<ValueId>> {
    let found = builder.var(builder.type_of(expected), Some(expected));
    let arguments = [target, found, new, order, order];
    if !is_strong {
        let is_exchanged = builder.call(Function::AtomicCompareExchangeWeak, &arguments)?;
        return Ok(vec![builder.load(found), is_exchanged]);
    }
    let (outcome, tries, mut built) = (builder.var(Type::I1, None), Loop::build(builder, &[], &[]), Ok(()));
    builder.fill_region(tries, 0, &[], |builder, _| {
        built = builder.call(Function::AtomicCompareExchangeWeak, &arguments).and_then(|is_exchanged| {
            Store::build(builder, outcome, is_exchanged);
            let old = builder.load(found);
            let differs = builder.call(Function::Ne, &[old, expected])?;
            let is_done = builder.call(Function::LogicalOr, &[is_exchanged, differs])?;
            builder.if_then(is_done, |builder| _ = ExitLoop::build(builder, &[]));
            Continue::build(builder, &[]);
            Ok(())
        });
    });
    built.map(|()| vec![builder.load(found), builder.load(outcome)])
}

pub(super) fn barrier(builder: &mut Builder<'_>, kind: Barrier) -> Built<Vec<ValueId>> {
    let (memory, scope) = match kind {
        Barrier::Workgroup => (Name::MemThreadgroup, None),
        Barrier::Storage => (Name::MemDevice, None),
        Barrier::Texture => (Name::MemTexture, None),
        Barrier::WorkgroupFence => (Name::MemThreadgroup, Some(Name::ThreadScopeThreadgroup)),
        Barrier::StorageFence => (Name::MemDevice, Some(Name::ThreadScopeDevice)),
        Barrier::TextureFence => (Name::MemTexture, Some(Name::ThreadScopeDevice)),
        Barrier::Subgroup => {
            let [device, shared, textures] =
                [Name::MemDevice, Name::MemThreadgroup, Name::MemTexture].map(|name| name.insert(builder));
            let buffers = builder.call(Function::Or, &[device, shared])?;
            let all = builder.call(Function::Or, &[buffers, textures])?;
            return builder.act(Function::SimdgroupBarrier, &[all]);
        }
        Barrier::WorkgroupUniformLoad => return Err(left_over(builder, kind)),
    };
    let memory = memory.insert(builder);
    let Some(scope) = scope else { return builder.act(Function::ThreadgroupBarrier, &[memory]) };
    let [order, scope] = [Name::MemoryOrderSeqCst, scope].map(|name| name.insert(builder));
    builder.act(Function::AtomicThreadFence, &[memory, order, scope])
}

pub(super) fn subgroup(builder: &mut Builder<'_>, kind: Subgroup, operands: &[ValueId]) -> Built {
    let mut swap = |mask: u16| {
        let mask = builder.splat_int(Scalar::U16.lanes(1), mask.into());
        builder.call(Function::QuadShuffleXor, &[operands[0], mask])
    };
    let function = match kind {
        Subgroup::QuadSwapX => return swap(1),
        Subgroup::QuadSwapY => return swap(2),
        Subgroup::QuadSwapDiagonal => return swap(3),
        Subgroup::Ballot => return ballot(builder, operands[0]),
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
    };
    let mut arguments = operands.to_vec();
    if let Some(lane) = arguments.get_mut(1) {
        *lane = builder.cast(*lane, Scalar::U16);
    }
    builder.call(function, &arguments)
}

fn ballot(builder: &mut Builder<'_>, condition: ValueId) -> Built {
    let (context, pair) = (builder.context(), Scalar::U32.lanes(2));
    let vote = builder.call(Function::SimdBallot, &[condition])?;
    let bits = Cast::build(builder, vote, Scalar::U64.ty(context));
    let halves = [builder.bitcast(bits, pair), builder.splat_int(pair, 0)];
    Ok(builder.construct(Scalar::U32.lanes(4).ty(context), &halves))
}
