//! Frees values from the decorations and initializers that tie them to one op or block.

use super::memory;
use crate::attributes::{Decorations, decoration_key};
use crate::grammar::Decoration;
use crate::ops::{CopyObject, Decorate, FunctionCall, Load, Variable};
use koine_ir::definition::Effects;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, InsertPoint, Op, OpId, Type, ValueId};

/// Takes from `id` what would be lost or wrong once ops are replaced and functions inlined.
pub(super) fn prepare_op(function: &mut Rewriter<'_>, id: OpId) {
    let op = function.op(id);
    if let Some(note) = Decorate::of(op) {
        if note.target().is_some() {
            return;
        }
        // The block or the phi that it is about may go.
        if let Some(phi) = note.value().map(|phi| phi.id())
            && Decorations::of(op).has(Decoration::NonUniform)
        {
            keep_non_uniform(function, id, phi);
        }
        function.erase(id);
    } else if Variable::of(op).is_some() {
        memory::store_initializer(function, id);
    } else if !op.attrs().is_empty() && Decorations::of(op).has(Decoration::NonUniform) {
        let is_own_load = Load::of(op).is_some() && op.effects() == Effects::READ;
        if let Some(result) = op.results().next().map(|result| result.id())
            && op.result(0).ty() != Type::NONE
            && (is_own_load || FunctionCall::of(op).is_some())
        {
            keep_non_uniform(function, id, result);
            function.set_attr(id, decoration_key(Decoration::NonUniform), None);
        }
    }
}

/// Has the uses of `value` go through a copy after `op` that is `NonUniform`, and stays when the value is replaced.
fn keep_non_uniform(function: &mut Rewriter<'_>, op: OpId, value: ValueId) {
    let point = match function.value(value).block() {
        Some(block) if function.value(value).defining_op().is_none() => {
            InsertPoint::Start(block.id())
        }
        _ => InsertPoint::After(op),
    };
    let copy = CopyObject::build(function.before(op).at(point), value);
    let Some(copier) = function.value(copy).defining_op().map(Op::id) else {
        return;
    };
    function.set_attr(copier, decoration_key(Decoration::NonUniform), Attr::UNIT);
    function.replace_uses_if(value, copy, |user| user.id() != copier);
}
