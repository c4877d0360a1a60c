//! The ops of a function: each is a statement, or an expression that stands where it is used.

use super::{declare, unconverted};
use crate::Function;
use crate::attributes::Modes;
use crate::ops::{
    Aggregate, Cast, Enumerant, MayOverlap, MemberOf, PointerCast, Subscript, TableValue,
};
use crate::types::AddressSpace;
use koine_core::attributes::Stage;
use koine_core::ops::{CoreOp, Func, OverrideValue, Var, is_repeatable, is_step};
use koine_core::types::Pointer;
use koine_ir::{Diagnostic, Namer, Op, Value};

pub(super) fn verify(
    function: Func<'_>,
    modes: Modes,
    globals: &Namer<'_>,
) -> Result<(), Diagnostic> {
    let mut locals = Namer::inside(globals);
    for parameter in function.block().arguments() {
        declare(&mut locals, *function, parameter.name())?;
    }
    let mut outcome = Ok(());
    for op in function.children() {
        op.walk(&mut |op| {
            if outcome.is_ok() {
                outcome = verify_op(function, op, modes, &mut locals);
            }
        });
    }
    outcome
}

fn verify_op(
    function: Func<'_>,
    op: Op<'_>,
    modes: Modes,
    locals: &mut Namer<'_>,
) -> Result<(), Diagnostic> {
    if let Some(called) = Function::of(op) {
        if called == Function::IsFunctionConstantDefined {
            let is_constant = OverrideValue::defining(op.operand(0)).is_some();
            op.require(is_constant, "needs a function constant")?;
        }
        return verify_expression(op);
    }
    if op.is(MayOverlap::DEF) {
        op.require(
            modes.contains(Modes::OVERLAPS),
            "needs its module to have the mode `overlaps`",
        )?;
    }
    let Some(core) = CoreOp::of(op) else {
        return if is_own_expression(op) {
            verify_expression(op)
        } else {
            Err(unconverted(op))
        };
    };
    match core {
        CoreOp::Let(found) => declare(locals, op, found.result().name()),
        CoreOp::Var(var) => {
            verify_sharing(function, var)?;
            declare(locals, op, var.pointer().name())
        }
        CoreOp::Loop(found) if !found.continuing().entry().is_none_or(is_step) => {
            Err(unconverted(op))
        }
        CoreOp::If(_) | CoreOp::Switch(_) | CoreOp::Loop(_) if carries_values(op) => {
            Err(unconverted(op))
        }
        CoreOp::If(_)
        | CoreOp::Switch(_)
        | CoreOp::Loop(_)
        | CoreOp::Store(_)
        | CoreOp::StoreElement(_)
        | CoreOp::VolatileStore(_)
        | CoreOp::Return(_)
        | CoreOp::Unreachable(_)
        | CoreOp::ExitIf(_)
        | CoreOp::ExitSwitch(_)
        | CoreOp::ExitLoop(_)
        | CoreOp::Continue(_)
        | CoreOp::NextIteration(_) => Ok(()),
        CoreOp::Constant(_)
        | CoreOp::Bitcast(_)
        | CoreOp::Load(_)
        | CoreOp::LoadElement(_)
        | CoreOp::Construct(_)
        | CoreOp::Extract(_)
        | CoreOp::Swizzle(_)
        | CoreOp::Call(_)
        | CoreOp::OverrideValue(_)
        | CoreOp::Access(_)
        | CoreOp::PointerAt(_)
        | CoreOp::VolatileLoad(_) => verify_expression(op),
        _ => Err(unconverted(op)),
    }
}

fn is_own_expression(op: Op<'_>) -> bool {
    let own = [
        Cast::DEF,
        PointerCast::DEF,
        MayOverlap::DEF,
        Aggregate::DEF,
        MemberOf::DEF,
        Subscript::DEF,
        Enumerant::DEF,
        TableValue::DEF,
    ];
    own.into_iter().any(|def| op.is(def))
}

fn carries_values(construct: Op<'_>) -> bool {
    let mut blocks = construct.regions().filter_map(|region| region.entry());
    !construct.results().is_empty() || blocks.any(|block| !block.arguments().is_empty())
}

fn verify_sharing(function: Func<'_>, var: Var<'_>) -> Result<(), Diagnostic> {
    let pointer = Pointer::of(var.context(), var.pointer().ty());
    if pointer.and_then(|pointer| AddressSpace::of(pointer.space))
        != Some(AddressSpace::Threadgroup)
    {
        return Ok(());
    }
    let is_in_kernel =
        function.stage() == Some(Stage::Compute) && var.block() == Some(function.block());
    var.require(
        is_in_kernel && var.uninitialized(),
        "is `threadgroup`, so it must be `uninitialized` and stand directly in a kernel",
    )
}

fn verify_expression(op: Op<'_>) -> Result<(), Diagnostic> {
    let mut users = op.results().flat_map(Value::users);
    match (users.next(), users.next()) {
        (None, _) => Ok(()),
        (Some(only), None) if only.block() == op.block() => Ok(()),
        _ if is_repeatable(op) => Ok(()),
        _ => Err(op
            .error("is used twice or in another block")
            .with_help("`--value-to-let` gives such a value a `core.let`")),
    }
}
