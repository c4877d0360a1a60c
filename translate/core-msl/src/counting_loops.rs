//! A loop that tests a variable first, and changes it only by a constant last, is a `for`.
//!
//! Its step becomes its `continuing`. If the test shows that the step cannot overflow, it needs no wrapping either.

use crate::step::step;
use koine_core::builtins::{Binary, Compare, Unary};
use koine_core::ops::{
    Constant, Continue, ExitLoop, If, Load, Loop, NextIteration, Store, Var, exit_target,
};
use koine_core::types::Scalar;
use koine_core::{Build, Number};
use koine_ir::transform::{Rewriter, for_each_function};
use koine_ir::{Block, InsertPoint, Op, OpId, Value, ValueId};
use koine_msl::Function;
use rustc_hash::FxHashSet;

step!(
    "msl-counting-loops",
    "Makes the step of a loop's counter its `continuing`, and a plain operator if it cannot overflow.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(NONE),
    |module, _| for_each_function(module, |function| {
        run(function);
        Ok(())
    })
);

/// The one store to the counter of a loop.
struct Step {
    store: OpId,
    counter: ValueId,
    operator: Binary,
    amount: Number,
    is_in_body: bool,
    is_in_range: bool,
}

fn run(function: &mut Rewriter<'_>) {
    let mut loops = Vec::new();
    let mut continued_early = FxHashSet::default();
    for op in function.ops().into_iter().map(|op| function.op(op)) {
        if op.is(Loop::DEF) {
            loops.push(op.id());
        } else if op.is(Continue::DEF) {
            continued_early.extend(
                exit_target(op)
                    .filter(|&target| op.parent() != Some(target))
                    .map(Op::id),
            );
        }
    }
    for op in loops {
        let step = Loop::of(function.op(op)).and_then(find_step);
        if let Some(step) = step.filter(|step| !(step.is_in_body && continued_early.contains(&op)))
        {
            rebuild(function, op, &step);
        }
    }
}

/// The ops of the old step are left for `--value-to-let` to erase.
fn rebuild(function: &mut Rewriter<'_>, repeat: OpId, step: &Step) {
    function.before(step.store);
    if step.is_in_body {
        let region = function.op(repeat).region(1).id();
        let block = function.add_block(region, &[]);
        let end = NextIteration::build(function.at(InsertPoint::End(block)), &[]);
        function.at(InsertPoint::Before(end));
    }
    let operands = [function.load(step.counter), function.constant(step.amount)];
    let plain = if step.operator == Binary::Add {
        Function::Add
    } else {
        Function::Sub
    };
    let def = if step.is_in_range {
        plain.def()
    } else {
        step.operator.def()
    };
    let ty = function.type_of(operands[0]);
    let next = function.emit(def, &operands, ty);
    Store::build(function, step.counter, next);
    function.erase(step.store);
}

fn find_step(repeat: Loop<'_>) -> Option<Step> {
    let body = repeat.body_block();
    let continuing = repeat.continuing().entry();
    let test = test(body).filter(|_| body.arguments().is_empty())?;
    let home = continuing.unwrap_or(body);
    let counter = loaded(test.operand(0), body)?;
    Var::defining(counter).filter(|var| var.block() != Some(body))?;
    let mut writers = counter.users().filter(|user| !user.is(Load::DEF));
    let store = Store::of(writers.next()?)
        .filter(|store| store.block() == Some(home) && writers.next().is_none())?;
    let mut rest = std::iter::successors(store.next(), |op| op.next());
    let is_last =
        rest.all(|op| op.regions().len() == 0 && op.operands().all(|operand| operand != counter));
    (is_last && (continuing.is_some() || body.last_op()?.is(Continue::DEF))).then_some(())?;

    let next = store.value().defining_op()?;
    let operator =
        Binary::of(next).filter(|operator| matches!(operator, Binary::Add | Binary::Sub))?;
    loaded(next.operand(0), home).filter(|&source| source == counter)?;
    let amount = Constant::number(next.operand(1)).filter(|amount| amount.scalar().is_integer())?;
    let change = if operator == Binary::Add {
        amount.as_int()
    } else {
        -amount.as_int()
    };
    let (least, greatest) = amount.scalar().range();
    let passing = passing(test, amount.scalar());
    let is_in_range =
        passing.is_some_and(|(low, high)| least <= low + change && high + change <= greatest);
    Some(Step {
        store: store.id(),
        counter: counter.id(),
        operator,
        amount,
        is_in_body: home == body,
        is_in_range,
    })
}

/// The comparison that must hold for the body to get past its first branch.
fn test(body: Block<'_>) -> Option<Op<'_>> {
    let branch = If::of(body.ops().find(|op| op.regions().len() != 0)?)?;
    branch
        .then_block()
        .first_op()
        .filter(|first| first.is(ExitLoop::DEF))?;
    let negation = branch
        .condition()
        .defining_op()
        .filter(|&op| Unary::of(op) == Some(Unary::Not))?;
    negation
        .operand(0)
        .defining_op()
        .filter(|&op| Compare::of(op).is_some())
}

/// The least and the greatest first operand for which `test` may hold.
fn passing(test: Op<'_>, scalar: Scalar) -> Option<(i128, i128)> {
    let (least, greatest) = scalar.range();
    let bound = Constant::number(test.operand(1)).map(Number::as_int);
    Some(match Compare::of(test)? {
        Compare::Lt => (least, bound.unwrap_or(greatest) - 1),
        Compare::Le => (least, bound?),
        Compare::Gt => (bound.unwrap_or(least) + 1, greatest),
        Compare::Ge => (bound?, greatest),
        Compare::Eq | Compare::Ne => return None,
    })
}

/// The pointer that `value` is loaded from, in `block`.
fn loaded<'a>(value: Value<'a>, block: Block<'a>) -> Option<Value<'a>> {
    Load::defining(value)
        .filter(|load| load.block() == Some(block))
        .map(Load::pointer)
}
