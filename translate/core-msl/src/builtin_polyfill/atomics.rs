//! Atomics. Those on memory are functions, and those on a texel are methods that work on four lanes.

use super::{Metal, float_atomics, textures};
use koine_core::Build;
use koine_core::builtins::{Atomic, TextureOp};
use koine_core::ops::{Continue, ExitLoop, Loop, Store};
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
    let source = function.value(operands[0]).defining_op();
    let texel = source
        .filter(|&source| TextureOp::of(source) == Some(TextureOp::TexelPointer))
        .map(|found| found.id());
    let results = match texel {
        Some(texel) => on_texel(function.before(op), texel, kind, &operands[1..])?,
        None => on_memory(function.before(op), op, kind, &operands)?,
    };
    function.replace(op, results);
    if let Some(texel) = texel.filter(|_| !function.value(operands[0]).is_used()) {
        function.erase(texel);
    }
    Ok(())
}

/// The function and the method.
fn counterparts(kind: Atomic) -> (Function, Function) {
    use Function::*;
    match kind {
        Atomic::Load => (AtomicLoad, TexelLoad),
        Atomic::Store => (AtomicStore, TexelStore),
        Atomic::Exchange => (AtomicExchange, TexelExchange),
        Atomic::Add => (AtomicFetchAdd, TexelFetchAdd),
        Atomic::Sub => (AtomicFetchSub, TexelFetchSub),
        Atomic::Min => (AtomicFetchMin, TexelFetchMin),
        Atomic::Max => (AtomicFetchMax, TexelFetchMax),
        Atomic::And => (AtomicFetchAnd, TexelFetchAnd),
        Atomic::Or => (AtomicFetchOr, TexelFetchOr),
        Atomic::Xor => (AtomicFetchXor, TexelFetchXor),
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => {
            (AtomicCompareExchangeWeak, TexelCompareExchangeWeak)
        }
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
    let (function, _) = counterparts(kind);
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
    if scalar != Scalar::U64 || !matches!(kind, Atomic::Min | Atomic::Max) {
        return builder.act(function, &arguments);
    }
    if builder.op(op).result(0).is_used() {
        return Err(Diagnostic::error(
            builder.location(),
            "Metal's 64-bit atomics do not give the old value",
        ));
    }
    builder.act(
        if kind == Atomic::Min {
            Function::AtomicMin
        } else {
            Function::AtomicMax
        },
        &arguments,
    )?;
    Ok(vec![operands[1]])
}

fn on_texel(
    builder: &mut Builder<'_>,
    texel: OpId,
    kind: Atomic,
    values: &[ValueId],
) -> Result<Vec<ValueId>, Diagnostic> {
    let mut arguments = textures::texel_arguments(builder, texel);
    let (_, function) = counterparts(kind);
    let quads: Vec<_> = values
        .iter()
        .map(|&value| builder.broadcast(value, 4))
        .collect();
    if let [expected, new] = quads[..] {
        let found = builder.var(builder.type_of(expected), Some(expected));
        arguments.extend([found, new]);
        return Exchange {
            function,
            arguments: &arguments,
            found,
            expected: values[0],
        }
        .insert(builder, kind);
    }
    arguments.extend(quads);
    Ok(builder
        .act(function, &arguments)?
        .into_iter()
        .map(|old| builder.element(old, 0))
        .collect())
}

/// Metal's atomic functions take only atomic types, and core's also plain numbers.
fn atomic_pointer(builder: &mut Builder<'_>, target: ValueId) -> (ValueId, Scalar) {
    let context = builder.context();
    let pointer =
        Pointer::of(context, builder.type_of(target)).expect("an atomic op takes a pointer");
    match CoreType::of(context, pointer.pointee) {
        Some(CoreType::Scalar(scalar)) => (
            PointerCast::build(
                builder,
                target,
                pointer.to(atomic_type(context, scalar)).ty(context),
            ),
            scalar,
        ),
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
        let tries = Loop::build(builder, &[], &[]);
        let mut built = Ok(());
        builder.fill_region(tries, 0, &[], |builder, _| {
            built = self.attempt(builder, outcome)
        });
        built.map(|()| vec![self.old_value(builder), builder.load(outcome)])
    }

    fn attempt(&self, builder: &mut Builder<'_>, outcome: ValueId) -> Result<(), Diagnostic> {
        let is_exchanged = builder.call(self.function, self.arguments)?;
        Store::build(builder, outcome, is_exchanged);
        let old = self.old_value(builder);
        let differs = builder.call(Function::Ne, &[old, self.expected])?;
        let is_done = builder.call(Function::LogicalOr, &[is_exchanged, differs])?;
        builder.if_then(is_done, |builder| {
            ExitLoop::build(builder, &[]);
        });
        Continue::build(builder, &[]);
        Ok(())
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
