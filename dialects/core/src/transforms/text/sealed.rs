//! A local variable is sealed if it is only loaded and stored, so that no call can change it.

use crate::ops::{Access, Expression, Load, LoadElement, Store, StoreElement, Var};
use crate::types::{AddressSpace, Pointer};
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Value, ValueId};

pub(super) fn space_of(pointer: Value<'_>) -> Option<AddressSpace> {
    Pointer::of(pointer.context(), pointer.ty()).map(|pointer| pointer.space)
}

fn selects(op: Op<'_>) -> bool {
    op.is(Access::DEF) || Expression::of(op) == Some(Expression::Member)
}

fn stores(op: Op<'_>) -> bool {
    op.is(Store::DEF) || op.is(StoreElement::DEF)
}

/// Whether `op` loads or stores through its first operand.
pub(super) fn transfers(op: Op<'_>) -> bool {
    op.is(Load::DEF) || op.is(LoadElement::DEF) || stores(op)
}

/// For each of `ops`, which are all those of the function in order: if it loads or stores a sealed variable, the
/// position of the next store to that variable. That is the number of ops if there is none.
pub(super) fn next_stores(function: &Rewriter<'_>, ops: &[OpId]) -> Vec<Option<usize>> {
    let variables = sealed_variables(function, ops);
    let mut next_store = vec![ops.len(); variables.len()];
    let mut found = vec![None; ops.len()];
    for (position, &op) in ops.iter().enumerate().rev() {
        let op = function.op(op);
        if transfers(op)
            && let Some(variable) = variables[op.operand(0).id().index()]
        {
            found[position] = Some(next_store[variable.index()]);
            if stores(op) {
                next_store[variable.index()] = position;
            }
        }
    }
    found
}

/// For each value of the function, by its index, the sealed variable that it points into.
fn sealed_variables(function: &Rewriter<'_>, ops: &[OpId]) -> Vec<Option<ValueId>> {
    let count = function.body().value_capacity();
    let mut variables: Vec<Option<ValueId>> = vec![None; count];
    let mut escapes = vec![false; count];
    for &op in ops {
        let op = function.op(op);
        let harmless_operands = usize::from(transfers(op) || selects(op));
        for operand in op.operands().skip(harmless_operands) {
            if let Some(variable) = variables[operand.id().index()] {
                escapes[variable.index()] = true;
            }
        }
        if selects(op) {
            variables[op.result(0).id().index()] = variables[op.operand(0).id().index()];
        } else if op.is(Var::DEF) && space_of(op.result(0)) != Some(AddressSpace::Workgroup) {
            let variable = op.result(0).id();
            variables[variable.index()] = Some(variable);
        }
    }
    for slot in &mut variables {
        if slot.is_some_and(|variable| escapes[variable.index()]) {
            *slot = None;
        }
    }
    variables
}
