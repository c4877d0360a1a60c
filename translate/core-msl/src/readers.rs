//! A pointer that is only read through can give way to the value behind it.

use koine_core::Build;
use koine_core::ops::{Access, Load, LoadElement};
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Value};

/// The ops that use `pointer` or one into it, each after the one it builds on, if none of them writes or passes it on.
pub(crate) fn readers(pointer: Value<'_>) -> Option<Vec<OpId>> {
    let (mut found, mut next): (Vec<_>, _) = (pointer.users().collect(), 0);
    while let Some(&user) = found.get(next) {
        if user.is(Access::DEF) {
            found.extend(user.result(0).users());
        } else if !user.is(Load::DEF) && !user.is(LoadElement::DEF) {
            return None;
        }
        next += 1;
    }
    Some(found.into_iter().map(Op::id).collect())
}

/// Rewrites one of the [`readers`], whose first operand has become a value.
pub(crate) fn read_value(function: &mut Rewriter<'_>, op: OpId) {
    let operands = function.operands(op);
    let value = function.before(op).access(operands[0], &operands[1..]);
    function.replace(op, [value]);
}
