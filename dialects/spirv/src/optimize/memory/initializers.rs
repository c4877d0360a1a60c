//! An initializer runs once, however often control passes its variable. So it is a store while
//! functions are inlined, and a lone store of a constant becomes one at the end.

use crate::families::slots::promotable_content;
use crate::folds::constant_of;
use crate::ops::{Store, Variable};
use koine_ir::analysis::accessed_pointers;
use koine_ir::interfaces::Access;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Value};

pub(in crate::optimize) fn store_initializer(function: &mut Rewriter<'_>, variable: OpId) {
    let op = function.op(variable);
    let is_in_entry = op.block().is_some_and(|block| block.is_entry());
    let Some(initializer) = op.operands().ids().next() else {
        return;
    };
    if !is_in_entry || promotable_content(op).is_none() {
        return;
    }
    let pointer = op.result(0).id();
    function.set_operands(variable, &[]);
    function.after(variable);
    Store::build(function, pointer, initializer, None, None);
}

pub(in crate::optimize) fn use_initializers(function: &mut Rewriter<'_>) {
    for id in function.ops() {
        if let Some(variable) = Variable::of(function.op(id))
            && variable.initializer().is_none()
            && let Some(store) = only_write(variable.result()).and_then(Store::of)
            && store.pointer() == variable.result()
            && constant_of(store.value()).is_some()
        {
            let value = store.value().id();
            function.erase(store.id());
            function.set_operands(id, &[value]);
        }
    }
}

/// The one op that can write to `variable`, if there is just one.
fn only_write(variable: Value<'_>) -> Option<Op<'_>> {
    let mut write = None;
    for pointer in accessed_pointers(variable)? {
        for user in pointer.users() {
            let is_write = Access::of(user).is_some_and(|access| !access.is_load());
            if is_write && write.replace(user).is_some() {
                return None;
            }
        }
    }
    write
}
