//! An initializer runs once, however often control passes its variable. So it is a store while
//! functions are inlined, and a lone store of a constant becomes one at the end.

use crate::families::slots::promotable_content;
use crate::folds::constant_of;
use crate::ops::{Store, Variable};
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
    let mut pending = vec![variable];
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            match Access::of(user).filter(|access| access.only_accesses(user, pointer)) {
                Some(access) if access.is_load() => {}
                Some(_) if write.is_none() => write = Some(user),
                Some(_) => return None,
                None => pending.push(
                    user.results()
                        .next()
                        .filter(|derived| derived.base_pointer() == Some(pointer))?,
                ),
            }
        }
    }
    write
}
