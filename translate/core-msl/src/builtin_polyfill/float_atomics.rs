//! Metal has no atomics on floats in threadgroup memory, and no minimum or maximum of floats anywhere.
//!
//! These work on the float's bits. One that computes tries again until no other thread has come between.

use super::Metal;
use koine_core::Build;
use koine_core::builtins::Atomic;
use koine_core::ops::{Continue, ExitLoop, Loop};
use koine_core::types::{AddressSpace, Pointer, Scalar, atomic};
use koine_ir::{Builder, Diagnostic, Type, ValueId};
use koine_msl::Function;
use koine_msl::ops::{Name, PointerCast};

fn pointer(builder: &Builder<'_>, target: ValueId) -> Pointer {
    Pointer::of(builder.context(), builder.type_of(target)).expect("an atomic op takes a pointer")
}

/// Whether `target` points to a float on which Metal cannot do `kind`.
pub(super) fn is_missing(builder: &Builder<'_>, kind: Atomic, target: ValueId) -> bool {
    let Pointer { space, pointee, .. } = pointer(builder, target);
    let is_float = pointee == Type::F32 || pointee == atomic(builder.context(), Scalar::F32);
    is_float && (space == AddressSpace::Workgroup || matches!(kind, Atomic::Min | Atomic::Max))
}

/// The results of the atomic op.
pub(super) fn on_bits(
    builder: &mut Builder<'_>,
    kind: Atomic,
    operands: &[ValueId],
) -> Result<Vec<ValueId>, Diagnostic> {
    let context = builder.context();
    let word_pointer = pointer(builder, operands[0]).to(atomic(context, Scalar::U32));
    let word = PointerCast::build(builder, operands[0], word_pointer.ty(context));
    let order = Name::MemoryOrderRelaxed.insert(builder);
    let old = match kind {
        Atomic::Load => builder.call(Function::AtomicLoad, &[word, order])?,
        Atomic::Store => {
            let bits = builder.bits(operands[1]);
            return builder.act(Function::AtomicStore, &[word, bits, order]);
        }
        Atomic::Exchange => {
            let bits = builder.bits(operands[1]);
            builder.call(Function::AtomicExchange, &[word, bits, order])?
        }
        Atomic::Add => Update {
            word,
            order,
            combine: Function::Add,
            operand: operands[1],
        }
        .insert(builder)?,
        Atomic::Min => Update {
            word,
            order,
            combine: Function::Fmin,
            operand: operands[1],
        }
        .insert(builder)?,
        Atomic::Max => Update {
            word,
            order,
            combine: Function::Fmax,
            operand: operands[1],
        }
        .insert(builder)?,
        _ => unreachable!("core's other atomic ops take only integers"),
    };
    Ok(vec![builder.bitcast(old, Scalar::F32.lanes(1))])
}

/// Replaces the float in `word` by `combine(float, operand)`.
struct Update {
    word: ValueId,
    order: ValueId,
    combine: Function,
    operand: ValueId,
}

impl Update {
    /// Gives the bits that were replaced.
    fn insert(&self, builder: &mut Builder<'_>) -> Result<ValueId, Diagnostic> {
        let first = builder.call(Function::AtomicLoad, &[self.word, self.order])?;
        let seen = builder.var(Type::UI32, Some(first));
        let tries = Loop::build(builder, &[], &[]);
        let mut outcome = Ok(());
        builder.fill_region(tries, 0, &[], |builder, _| {
            outcome = self.attempt(builder, seen)
        });
        outcome?;
        Ok(builder.load(seen))
    }

    /// An exchange that fails leaves what it found in `seen`.
    fn attempt(&self, builder: &mut Builder<'_>, seen: ValueId) -> Result<(), Diagnostic> {
        let old_bits = builder.load(seen);
        let old = builder.bitcast(old_bits, Scalar::F32.lanes(1));
        let new = builder.call(self.combine, &[old, self.operand])?;
        let new_bits = builder.bits(new);
        let arguments = [self.word, seen, new_bits, self.order, self.order];
        let is_exchanged = builder.call(Function::AtomicCompareExchangeWeak, &arguments)?;
        builder.if_then(is_exchanged, |builder| {
            ExitLoop::build(builder, &[]);
        });
        Continue::build(builder, &[]);
        Ok(())
    }
}
