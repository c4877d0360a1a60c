//! A local variable is sealed if it is only loaded and stored, so that no call can change it.

use koine_core::ops::{Access, Load, LoadElement, Store, StoreElement, Var};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Value};
use koine_msl::ops::MemberOf;

pub(crate) fn space_of(pointer: Value<'_>) -> Option<AddressSpace> {
    Pointer::of(pointer.context(), pointer.ty()).map(|pointer| pointer.space)
}

fn selects(op: Op<'_>) -> bool {
    op.is(Access::DEF) || op.is(MemberOf::DEF)
}

fn stores(op: Op<'_>) -> bool {
    op.is(Store::DEF) || op.is(StoreElement::DEF)
}

/// Whether `op` loads or stores through its first operand.
pub(crate) fn transfers(op: Op<'_>) -> bool {
    op.is(Load::DEF) || op.is(LoadElement::DEF) || stores(op)
}

/// For each of `ops`, which are all those of the function in order: if it loads or stores a sealed variable, the
/// position of the next store to that variable. That is the number of ops if there is none.
pub(crate) fn next_stores(function: &Rewriter<'_>, ops: &[OpId]) -> Vec<Option<usize>> {
    let count = function.body().value_capacity();
    let views = ops.iter().map(|&op| function.op(op));
    let mut roots = vec![None; count];
    let mut escapes = vec![false; count];
    for op in views.clone() {
        let root_of = |roots: &[Option<usize>], value: Value<'_>| roots[value.id().index()];
        for operand in op.operands().skip((transfers(op) || selects(op)).into()) {
            if let Some(root) = root_of(&roots, operand) {
                escapes[root] = true;
            }
        }
        if selects(op) {
            roots[op.result(0).id().index()] = root_of(&roots, op.operand(0));
        } else if op.is(Var::DEF) && space_of(op.result(0)) != Some(AddressSpace::Workgroup) {
            let index = op.result(0).id().index();
            roots[index] = Some(index);
        }
    }
    let mut next = vec![ops.len(); count];
    let mut found = vec![None; ops.len()];
    for (position, op) in views.enumerate().rev().filter(|&(_, op)| transfers(op)) {
        let Some(root) = roots[op.operand(0).id().index()].filter(|&root| !escapes[root]) else {
            continue;
        };
        found[position] = Some(next[root]);
        if stores(op) {
            next[root] = position;
        }
    }
    found
}
