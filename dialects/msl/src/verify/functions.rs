//! The ops of a function: each is a statement, or an expression that stands where it is used.

use super::{Names, bad_name, unconverted};
use crate::Function;
use crate::ops::{Aggregate, Cast, Enumerant, MemberOf, PointerCast, Subscript, TableValue};
use crate::types::{AddressSpace, ResourceArray};
use koine_core::attributes::Stage;
use koine_core::ops::{Access, CoreOp, Extract, Func, Let, NextIteration, OverrideValue, Var};
use koine_core::types::{CoreType, Pointer, Shape, Struct};
use koine_ir::definition::Traits;
use koine_ir::{Block, Context, Diagnostic, Op, Type, Value};

/// Whether `op` only names something, so that it can be written out again at each use.
pub fn is_repeatable(op: Op<'_>) -> bool {
    let Some(ty) = op.results().types().next() else {
        return false;
    };
    let context = op.context();
    if op.has(Traits::CONSTANT) {
        return Shape::of(context, ty).is_some();
    }
    let selects = [Access::DEF, Extract::DEF, Subscript::DEF]
        .into_iter()
        .any(|def| op.is(def));
    [
        Enumerant::DEF,
        MemberOf::DEF,
        OverrideValue::DEF,
        TableValue::DEF,
    ]
    .into_iter()
    .any(|def| op.is(def))
        || selects && is_resource(context, ty)
}

/// Whether `ty` is a pointer, a texture or a sampler, an array of those, or a texture with its sampler.
fn is_resource(context: &Context, ty: Type) -> bool {
    let ty = Struct::of(context, ty)
        .and_then(|pair| pair.member(0))
        .map_or(ty, |first| first.ty);
    CoreType::of(context, ty).map_or_else(
        || ResourceArray::of(context, ty).is_some(),
        CoreType::is_opaque,
    )
}

/// Whether the `continuing` of a loop is a list of expressions, so that it can be the step of a `for`.
pub fn is_step(continuing: Block<'_>) -> bool {
    let is_expression =
        |op: Op<'_>| op.regions().len() == 0 && !op.is(Let::DEF) && !op.is(Var::DEF);
    continuing
        .last_op()
        .is_some_and(|last| last.is(NextIteration::DEF))
        && continuing.ops().all(is_expression)
}

pub(super) fn verify(function: Func<'_>, globals: &Names) -> Result<(), Diagnostic> {
    let mut locals = Names::default();
    let mut declare = |op: Op<'_>, value: Value<'_>| match value.name() {
        Some(name) if globals.0.contains(&name) => Err(bad_name(op, Some(name))),
        name => locals.declare(op, name),
    };
    for parameter in function.block().arguments() {
        declare(*function, parameter)?;
    }
    let mut outcome = Ok(());
    for op in function.children() {
        op.walk(&mut |op| {
            if outcome.is_ok() {
                outcome = verify_op(function, op, &mut declare);
            }
        });
    }
    outcome
}

fn verify_op<'a>(
    function: Func<'a>,
    op: Op<'a>,
    declare: &mut impl FnMut(Op<'a>, Value<'a>) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    use CoreOp::*;
    if let Some(called) = Function::of(op) {
        let is_constant = || {
            op.operand(0)
                .defining_op()
                .is_some_and(|source| source.is(self::OverrideValue::DEF))
        };
        op.require(
            called != Function::IsFunctionConstantDefined || is_constant(),
            "needs a function constant",
        )?;
        return verify_expression(op);
    }
    let carries_values = || {
        let has_arguments = op
            .regions()
            .filter_map(|region| region.entry())
            .any(|block| !block.arguments().is_empty());
        has_arguments || !op.results().is_empty()
    };
    match CoreOp::of(op) {
        Some(Let(_)) => declare(op, op.result(0)),
        Some(Var(var)) => {
            let space = Pointer::of(op.context(), var.pointer().ty())
                .and_then(|pointer| AddressSpace::of(pointer.space));
            let may_share = function.stage() == Some(Stage::Compute)
                && op.block() == Some(function.block())
                && var.uninitialized();
            let rule =
                "is `threadgroup`, so it must be `uninitialized` and stand directly in a kernel";
            op.require(space != Some(AddressSpace::Threadgroup) || may_share, rule)?;
            declare(op, var.pointer())
        }
        Some(Loop(found)) if !found.continuing().entry().is_none_or(is_step) => {
            Err(unconverted(op))
        }
        Some(If(_) | Switch(_) | Loop(_)) if carries_values() => Err(unconverted(op)),
        Some(If(_) | Switch(_) | Loop(_) | Store(_) | StoreElement(_) | VolatileStore(_)) => Ok(()),
        Some(
            Return(_) | Unreachable(_) | ExitIf(_) | ExitSwitch(_) | ExitLoop(_) | Continue(_)
            | NextIteration(_),
        ) => Ok(()),
        Some(
            Constant(_) | Bitcast(_) | Load(_) | LoadElement(_) | Construct(_) | Extract(_)
            | Swizzle(_) | Call(_) | OverrideValue(_) | Access(_) | PointerAt(_) | VolatileLoad(_),
        ) => verify_expression(op),
        None if [
            Cast::DEF,
            PointerCast::DEF,
            Aggregate::DEF,
            MemberOf::DEF,
            Subscript::DEF,
            Enumerant::DEF,
            TableValue::DEF,
        ]
        .into_iter()
        .any(|def| op.is(def)) =>
        {
            verify_expression(op)
        }
        _ => Err(unconverted(op)),
    }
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
