//! A pointer that is only read through can give way to the value behind it.

use crate::Build;
use crate::ops::{Access, Load, LoadElement};
use koine_ir::transform::Rewriter;
use koine_ir::{OpId, Value};
use std::collections::VecDeque;

/// The ops that use `pointer` or one into it, each after the one it builds on, if none of them writes or passes it on.
pub fn readers(pointer: Value<'_>) -> Option<Vec<OpId>> {
    let mut found = Vec::new();
    let mut pending: VecDeque<_> = pointer.users().collect();
    while let Some(user) = pending.pop_front() {
        if user.is(Access::DEF) {
            pending.extend(user.result(0).users());
        } else if !user.is(Load::DEF) && !user.is(LoadElement::DEF) {
            return None;
        }
        found.push(user.id());
    }
    Some(found)
}

/// Rewrites one of the [`readers`], whose first operand has become a value.
pub fn read_value(function: &mut Rewriter<'_>, op: OpId) {
    let operands = function.operands(op);
    let value = function.before(op).access(operands[0], &operands[1..]);
    function.replace(op, [value]);
}
