//! Atomics. Those on memory are functions, and those on a texel are methods that work on four lanes.

use super::{Metal, float_atomics, textures};
use koine_core::Build;
use koine_core::builtins::{Atomic, TextureOp};
use koine_core::ops::Store;
use koine_core::types::{CoreType, Pointer, Scalar, atomic as atomic_type};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, OpId, Type, ValueId};
use koine_msl::Function;
use koine_msl::ops::{Name, PointerCast};

pub(super) fn rewrite(
    function: &mut Rewriter<'_>,
    op: OpId,
    kind: Atomic,
) -> Result<(), Diagnostic> {
    let operands = function.operands(op);
    let texel = match function.value(operands[0]).defining_op() {
        Some(source) if TextureOp::of(source) == Some(TextureOp::TexelPointer) => Some(source.id()),
        _ => None,
    };
    let results = match texel {
        Some(texel) => on_texel(function.before(op), texel, kind, &operands[1..])?,
        None => on_memory(function.before(op), op, kind, &operands)?,
    };
    function.replace(op, results);
    if let Some(texel) = texel
        && !function.value(operands[0]).is_used()
    {
        function.erase(texel);
    }
    Ok(())
}

fn memory_function(kind: Atomic) -> Function {
    match kind {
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
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => {
            Function::AtomicCompareExchangeWeak
        }
    }
}

fn texel_method(kind: Atomic) -> Function {
    match kind {
        Atomic::Load => Function::TexelLoad,
        Atomic::Store => Function::TexelStore,
        Atomic::Exchange => Function::TexelExchange,
        Atomic::Add => Function::TexelFetchAdd,
        Atomic::Sub => Function::TexelFetchSub,
        Atomic::Min => Function::TexelFetchMin,
        Atomic::Max => Function::TexelFetchMax,
        Atomic::And => Function::TexelFetchAnd,
        Atomic::Or => Function::TexelFetchOr,
        Atomic::Xor => Function::TexelFetchXor,
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => Function::TexelCompareExchangeWeak,
    }
}

fn on_memory(
    builder: &mut Builder<'_>,
    op: OpId,
    kind: Atomic,
    operands: &[ValueId],
) -> Result<Vec<ValueId>, Diagnostic> {
    if float_atomics::is_missing(builder, kind, operands[0]) {
        return float_atomics::on_bits(builder, kind, operands);
    }
    let (target, scalar) = atomic_pointer(builder, operands[0]);
    let function = memory_function(kind);
    let order = Name::MemoryOrderRelaxed.insert(builder);
    if let [_, expected, new] = *operands {
        let found = builder.var(builder.type_of(expected), Some(expected));
        let exchange = Exchange {
            function,
            arguments: &[target, found, new, order, order],
            found,
            expected,
        };
        return exchange.insert(builder, kind);
    }
    let arguments = [&[target], &operands[1..], &[order]].concat();
    let wide_function = match (scalar, kind) {
        (Scalar::U64, Atomic::Min) => Function::AtomicMin,
        (Scalar::U64, Atomic::Max) => Function::AtomicMax,
        _ => return builder.act(function, &arguments),
    };
    if builder.op(op).result(0).is_used() {
        return Err(Diagnostic::error(
            builder.location(),
            "Metal's 64-bit atomics do not give the old value",
        ));
    }
    builder.act(wide_function, &arguments)?;
    // Any value can stand for a result that nothing uses.
    Ok(vec![operands[1]])
}

fn on_texel(
    builder: &mut Builder<'_>,
    texel: OpId,
    kind: Atomic,
    values: &[ValueId],
) -> Result<Vec<ValueId>, Diagnostic> {
    let mut arguments = textures::texel_arguments(builder, texel);
    let function = texel_method(kind);
    let quads: Vec<_> = values
        .iter()
        .map(|&value| builder.broadcast(value, 4))
        .collect();
    if let [expected, new] = quads[..] {
        let found = builder.var(builder.type_of(expected), Some(expected));
        arguments.extend([found, new]);
        let exchange = Exchange {
            function,
            arguments: &arguments,
            found,
            expected: values[0],
        };
        return exchange.insert(builder, kind);
    }
    arguments.extend(quads);
    let mut results = builder.act(function, &arguments)?;
    for old in &mut results {
        *old = builder.element(*old, 0);
    }
    Ok(results)
}

/// Metal's atomic functions take only atomic types, and core's also plain numbers.
fn atomic_pointer(builder: &mut Builder<'_>, target: ValueId) -> (ValueId, Scalar) {
    let context = builder.context();
    let pointer =
        Pointer::of(context, builder.type_of(target)).expect("an atomic op takes a pointer");
    match CoreType::of(context, pointer.pointee) {
        Some(CoreType::Scalar(scalar)) => {
            let ty = pointer.to(atomic_type(context, scalar)).ty(context);
            (PointerCast::build(builder, target, ty), scalar)
        }
        Some(CoreType::Atomic(scalar)) => (target, scalar),
        _ => unreachable!("an atomic op takes a pointer to a number"),
    }
}

/// A call of a weak compare-exchange, which leaves the old value in the variable `found`.
struct Exchange<'a> {
    function: Function,
    arguments: &'a [ValueId],
    found: ValueId,
    expected: ValueId,
}

impl Exchange<'_> {
    /// A strong exchange tries until it succeeds or finds another value.
    fn insert(&self, builder: &mut Builder<'_>, kind: Atomic) -> Result<Vec<ValueId>, Diagnostic> {
        if kind == Atomic::CompareExchangeWeak {
            let is_exchanged = builder.call(self.function, self.arguments)?;
            return Ok(vec![self.old_value(builder), is_exchanged]);
        }
        let outcome = builder.var(Type::I1, None);
        builder.repeat_until(|builder| self.attempt(builder, outcome))?;
        Ok(vec![self.old_value(builder), builder.load(outcome)])
    }

    /// Gives whether it is done.
    fn attempt(&self, builder: &mut Builder<'_>, outcome: ValueId) -> Result<ValueId, Diagnostic> {
        let is_exchanged = builder.call(self.function, self.arguments)?;
        Store::build(builder, outcome, is_exchanged);
        let old = self.old_value(builder);
        let differs = builder.call(Function::Ne, &[old, self.expected])?;
        builder.call(Function::LogicalOr, &[is_exchanged, differs])
    }

    fn old_value(&self, builder: &mut Builder<'_>) -> ValueId {
        let old = builder.load(self.found);
        if builder.shape(old).lanes == 1 {
            old
        } else {
            builder.element(old, 0)
        }
    }
}
