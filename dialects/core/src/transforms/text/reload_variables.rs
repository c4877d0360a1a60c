//! What was a phi is a variable that is loaded once and used often, which would print as a copy of it.
//!
//! Where the variable still holds that value at every use, each use loads it itself.

use super::sealed::next_stores;
use crate::Build;
use crate::ops::{Load, Loop, Var};
use crate::transforms::support::sole_module;
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Diagnostic, Module, Op, OpId};

/// `--reload-variables`
pub static RELOAD_VARIABLES: Pass = Pass::new(
    "reload-variables",
    "Loads a local variable again at each use of its value, if it cannot have changed.",
    run,
)
.hidden();

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    sole_module(module)?;
    for_each_function(module, |function| {
        for load in reloadable(function) {
            reload(function, load);
        }
        Ok(())
    })
}

/// Whether `op` loads a whole variable into a value that has no name but would need one.
fn needs_copy(op: Op<'_>) -> bool {
    let Some(load) = Load::of(op) else {
        return false;
    };
    if load.value().has_name() || Var::defining(load.pointer()).is_none() {
        return false;
    }
    let mut users = load.value().users();
    match (users.next(), users.next()) {
        (None, _) => false,
        (Some(only), None) => only.block() != op.block(),
        (Some(_), Some(_)) => true,
    }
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
    for (position, &op) in ops.iter().enumerate().rev() {
        let op = function.op(op);
        if op.is(Loop::DEF) {
            next_loop = position;
        }
        let Some(store) = stores[position] else {
            continue;
        };
        if !needs_copy(op) {
            continue;
        }
        // A store in a later loop also comes before the uses in its next round.
        let is_beside = ops
            .get(store)
            .is_none_or(|&store| function.op(store).block() == op.block());
        let last = if is_beside {
            store
        } else {
            store.min(next_loop)
        };
        let mut users = op.result(0).users();
        if users.all(|user| positions[user.id().index()] <= last) {
            found.push(op.id());
        }
    }
    found
}

fn reload(function: &mut Rewriter<'_>, load: OpId) {
    let variable = function.op(load).operand(0).id();
    let value = function.body().result(load, 0);
    let uses: Vec<_> = function.body().uses(value).collect();
    for used in uses {
        let again = function.before(used.op).load(variable);
        function.set_operand(used.op, used.index, again);
    }
    function.erase(load);
}
