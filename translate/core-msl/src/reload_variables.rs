//! What was a phi is a variable that is loaded once and used often, which would print as a copy of it.
//!
//! Where the variable still holds that value at every use, each use loads it itself.

use crate::sealed::next_stores;
use crate::step::step;
use koine_core::Build;
use koine_core::ops::{Load, Loop, Var};
use koine_ir::transform::{Rewriter, for_each_function};
use koine_ir::{Op, OpId};

step!(
    "reload-variables",
    "Loads a local variable again at each use of its value, if it cannot have changed.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(NONE),
    |module, _| for_each_function(module, |function| {
        reloadable(function)
            .into_iter()
            .for_each(|load| reload(function, load));
        Ok(())
    })
);

/// Whether `op` loads a whole variable into a value that has no name but would need one.
fn needs_copy(op: Op<'_>) -> bool {
    let is_far_or_second = |(index, user): (usize, Op<'_>)| index > 0 || user.block() != op.block();
    op.is(Load::DEF)
        && op.result(0).name().is_none()
        && op.result(0).users().enumerate().any(is_far_or_second)
        && Var::defining(op.operand(0)).is_some()
}

fn reloadable(function: &Rewriter<'_>) -> Vec<OpId> {
    let ops = function.ops();
    if !ops.iter().any(|&op| needs_copy(function.op(op))) {
        return Vec::new();
    }
    let stores = next_stores(function, &ops);
    let mut positions = vec![0; function.body().op_capacity()];
    for (position, op) in ops.iter().enumerate() {
        positions[op.index()] = position;
    }
    let mut found = Vec::new();
    let mut next_loop = ops.len();
    for (position, op) in ops.iter().map(|&op| function.op(op)).enumerate().rev() {
        next_loop = if op.is(Loop::DEF) {
            position
        } else {
            next_loop
        };
        let Some(store) = stores[position].filter(|_| needs_copy(op)) else {
            continue;
        };
        // A store in a later loop also comes before the uses in its next round.
        let is_beside = ops
            .get(store)
            .is_none_or(|&store| function.op(store).block() == op.block());
        let last = if is_beside {
            store
        } else {
            store.min(next_loop)
        };
        if op
            .result(0)
            .users()
            .all(|user| positions[user.id().index()] <= last)
        {
            found.push(op.id());
        }
    }
    found
}

fn reload(function: &mut Rewriter<'_>, load: OpId) {
    let variable = function.op(load).operand(0).id();
    let value = function.body().result(load, 0);
    for used in Vec::from_iter(function.body().uses(value)) {
        let again = function.before(used.op).load(variable);
        function.set_operand(used.op, used.index, again);
    }
    function.erase(load);
}
