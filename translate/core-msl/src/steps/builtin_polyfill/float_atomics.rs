//! Metal has no atomics on floats in threadgroup memory, and no minimum or maximum of floats anywhere.
//!
//! These work on the float's bits. One that computes tries again until no other thread has come between.

use super::Metal;
use koine_core::Build;
use koine_core::builtins::Atomic;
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
        Atomic::Add => update(builder, word, order, Function::Add, operands[1])?,
        Atomic::Min => update(builder, word, order, Function::Fmin, operands[1])?,
        Atomic::Max => update(builder, word, order, Function::Fmax, operands[1])?,
        _ => unreachable!("core's other atomic ops take only integers"),
    };
    Ok(vec![builder.bitcast(old, Scalar::F32.lanes(1))])
}

/// Replaces the float in `word` by `combine(float, operand)`, and gives the bits that were replaced.
fn update(
    builder: &mut Builder<'_>,
    word: ValueId,
    order: ValueId,
    combine: Function,
    operand: ValueId,
) -> Result<ValueId, Diagnostic> {
    let first = builder.call(Function::AtomicLoad, &[word, order])?;
    let seen = builder.var(Type::UI32, Some(first));
    builder.repeat_until(|builder| {
        let old_bits = builder.load(seen);
        let old = builder.bitcast(old_bits, Scalar::F32.lanes(1));
        let new = builder.call(combine, &[old, operand])?;
        let new_bits = builder.bits(new);
        // An exchange that fails leaves what it found in `seen`.
        let arguments = [word, seen, new_bits, order, order];
        builder.call(Function::AtomicCompareExchangeWeak, &arguments)
    })?;
    Ok(builder.load(seen))
}
