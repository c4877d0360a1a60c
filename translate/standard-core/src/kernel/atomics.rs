//! Lowers `memref.atomic_rmw`.

use super::view::{Element, Views};
use crate::{VERIFIED, refusal};
use koine_core::Build;
use koine_core::builtins::{Atomic, Builtin};
use koine_core::ops::{Continue, ExitLoop, Loop};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::definition::OpDef;
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, OpId, Type, ValueId};
use koine_standard::arith::{self, AtomicKind};
use koine_standard::memref;

enum Update {
    /// A GPU has an instruction for it.
    Native(Atomic),
    /// This op computes the new value, in a loop around a compare-exchange.
    Retried(&'static OpDef),
}

pub(super) fn atomic(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    views: &Views,
) -> Result<Vec<ValueId>, Diagnostic> {
    let op = memref::AtomicRmw::of(rewriter.op(id)).expect(VERIFIED);
    let Element { view, subscripts } = Element::of(*op, 1, views)?;
    let is_shared = Pointer::of(op.context(), rewriter.value(view.root).ty())
        .is_some_and(|root| root.space != AddressSpace::Function);
    if !is_shared || !matches!(view.element.bit_width(op.context()), Some(32 | 64)) {
        return Err(refusal(
            *op,
            "an atomic update takes a number of 32 or 64 bits, in a buffer or in workgroup memory",
        ));
    }
    let update = match op.kind() {
        AtomicKind::AddF | AtomicKind::AddI => Update::Native(Atomic::Add),
        AtomicKind::MaxU | AtomicKind::MaxNumF => Update::Native(Atomic::Max),
        AtomicKind::MinU | AtomicKind::MinNumF => Update::Native(Atomic::Min),
        AtomicKind::AndI => Update::Native(Atomic::And),
        AtomicKind::OrI => Update::Native(Atomic::Or),
        AtomicKind::XOrI => Update::Native(Atomic::Xor),
        AtomicKind::Assign => Update::Native(Atomic::Exchange),
        AtomicKind::MaxS => Update::Retried(arith::MaxSI::DEF),
        AtomicKind::MinS => Update::Retried(arith::MinSI::DEF),
        AtomicKind::MulI => Update::Retried(arith::MulI::DEF),
        AtomicKind::MulF | AtomicKind::MaximumF | AtomicKind::MinimumF => {
            return Err(refusal(
                *op,
                "a GPU updates a float atomically only by `addf`, `maxnumf`, `minnumf` or `assign`",
            ));
        }
    };
    let value = op.value().id();
    let pointer = view.pointer(rewriter, &subscripts);
    Ok(vec![match update {
        Update::Native(native) => {
            rewriter.emit(Builtin::from(native).def(), &[pointer, value], view.element)
        }
        Update::Retried(combine) => exchange_until_done(rewriter, pointer, value, combine),
    }])
}

/// Combines `value` into what `pointer` holds, trying until no other thread gets between. Gives what it held.
fn exchange_until_done(
    builder: &mut Builder<'_>,
    pointer: ValueId,
    value: ValueId,
    combine: &OpDef,
) -> ValueId {
    let ty = builder.value(value).ty();
    let first = builder.emit(Builtin::from(Atomic::Load).def(), &[pointer], ty);
    let attempts = Loop::build(builder, &[first], &[ty]);
    builder.fill_region(attempts, 0, &[ty], |builder, expected| {
        let new = builder.emit(combine, &[expected[0], value], ty);
        let mut exchange = builder.start(Builtin::from(Atomic::CompareExchange).def());
        let exchange = builder.insert(
            exchange
                .operands([pointer, expected[0], new])
                .results([ty, Type::I1]),
        );
        let [found, is_done] = [0, 1].map(|result| builder.body().result(exchange, result));
        builder.if_then(is_done, |builder| {
            ExitLoop::build(builder, &[found]);
        });
        Continue::build(builder, &[found]);
    });
    builder.body().result(attempts, 0)
}
