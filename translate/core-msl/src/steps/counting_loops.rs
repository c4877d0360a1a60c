//! A loop that tests a variable first, and changes it only by a constant last, is a `for`.
//!
//! Its step becomes its `continuing`. If the test shows that the step cannot overflow, it needs no wrapping either.

use crate::input::portable_module;
use koine_core::builtins::{Binary, Compare, Unary};
use koine_core::ops::{
    Constant, Continue, ExitLoop, If, Load, Loop, NextIteration, Store, Var, exit_target,
};
use koine_core::types::Scalar;
use koine_core::{Build, Number};
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Block, Diagnostic, InsertPoint, Module, Op, OpId, Value, ValueId};
use koine_msl::Function;
use rustc_hash::FxHashSet;
use std::ops::RangeInclusive;

pub(crate) static PASS: Pass = Pass::new("msl-counting-loops", "Makes the step of a loop's counter its `continuing`, and a plain operator if it cannot overflow.", run).hidden();

/// The one store to the counter of a loop.
struct Step {
    store: OpId,
    counter: ValueId,
    operator: Binary,
    amount: Number,
    is_in_body: bool,
    is_in_range: bool,
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    portable_module(module)?;
    for_each_function(module, |function| {
        rewrite(function);
        Ok(())
    })
}

fn rewrite(function: &mut Rewriter<'_>) {
    let mut loops = Vec::new();
    let mut continued_early = FxHashSet::default();
    for op in function.ops() {
        let op = function.op(op);
        if op.is(Loop::DEF) {
            loops.push(op.id());
        } else if op.is(Continue::DEF)
            && let Some(target) = exit_target(op)
            && op.parent() != Some(target)
        {
            continued_early.insert(target.id());
        }
    }
    for op in loops {
        let Some(step) = Loop::of(function.op(op)).and_then(find_step) else {
            continue;
        };
        // An early `continue` skips a step in the body, but would not skip one in `continuing`.
        if !(step.is_in_body && continued_early.contains(&op)) {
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
    let def = match step.operator {
        Binary::Add if step.is_in_range => Function::Add.def(),
        Binary::Sub if step.is_in_range => Function::Sub.def(),
        wrapping => wrapping.def(),
    };
    let ty = function.type_of(operands[0]);
    let next = function.emit(def, &operands, ty);
    Store::build(function, step.counter, next);
    function.erase(step.store);
}

fn find_step(repeat: Loop<'_>) -> Option<Step> {
    let body = repeat.body_block();
    let continuing = repeat.continuing().entry();
    let goes_round = continuing.is_some() || body.last_op()?.is(Continue::DEF);
    if !goes_round || !body.arguments().is_empty() {
        return None;
    }
    let test = test(body)?;
    let counter = loaded(test.operand(0), body)?;
    if Var::defining(counter)?.block() == Some(body) {
        return None;
    }
    let home = continuing.unwrap_or(body);
    let store = only_store(counter)?;
    if store.block() != Some(home) || !is_last_use(store) {
        return None;
    }

    let next = store.value().defining_op()?;
    let operator = Binary::of(next)?;
    let amount = Constant::number(next.operand(1))?;
    if loaded(next.operand(0), home)? != counter || !amount.scalar().is_integer() {
        return None;
    }
    let change = match operator {
        Binary::Add => amount.as_int(),
        Binary::Sub => -amount.as_int(),
        _ => return None,
    };
    let (least, greatest) = amount.scalar().range();
    let is_in_range = match passing(test, amount.scalar()) {
        Some(range) => least <= range.start() + change && range.end() + change <= greatest,
        None => false,
    };
    Some(Step {
        store: store.id(),
        counter: counter.id(),
        operator,
        amount,
        is_in_body: home == body,
        is_in_range,
    })
}

/// The store to `variable`, if all its other users are loads.
fn only_store(variable: Value<'_>) -> Option<Store<'_>> {
    let mut others = variable.users().filter(|user| !user.is(Load::DEF));
    match (others.next(), others.next()) {
        (Some(only), None) => Store::of(only),
        _ => None,
    }
}

/// Whether nothing after `store` in its block can use the variable.
fn is_last_use(store: Store<'_>) -> bool {
    let mut next = store.next();
    while let Some(op) = next {
        if op.regions().len() != 0 || op.operands().any(|operand| operand == store.pointer()) {
            return false;
        }
        next = op.next();
    }
    true
}

/// The comparison that must hold for the body to get past its first branch.
fn test(body: Block<'_>) -> Option<Op<'_>> {
    let branch = If::of(body.ops().find(|op| op.regions().len() != 0)?)?;
    let negation = branch.condition().defining_op()?;
    let leaves = branch.then_block().first_op()?.is(ExitLoop::DEF);
    if !leaves || Unary::of(negation) != Some(Unary::Not) {
        return None;
    }
    let comparison = negation.operand(0).defining_op()?;
    Compare::of(comparison)?;
    Some(comparison)
}

/// The first operands for which `test` may hold.
fn passing(test: Op<'_>, scalar: Scalar) -> Option<RangeInclusive<i128>> {
    let (least, greatest) = scalar.range();
    let bound = Constant::number(test.operand(1)).map(Number::as_int);
    match Compare::of(test)? {
        Compare::Lt => Some(least..=bound.unwrap_or(greatest) - 1),
        Compare::Le => Some(least..=bound?),
        Compare::Gt => Some(bound.unwrap_or(least) + 1..=greatest),
        Compare::Ge => Some(bound?..=greatest),
        Compare::Eq | Compare::Ne => None,
    }
}

/// The pointer that `value` is loaded from, in `block`.
fn loaded<'a>(value: Value<'a>, block: Block<'a>) -> Option<Value<'a>> {
    let load = Load::defining(value)?;
    if load.block() == Some(block) {
        Some(load.pointer())
    } else {
        None
    }
}
