//! Rewrites of loops and choices, beyond those that follow from their interfaces.

use super::{Condition, For, If, While};
use crate::arith;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Op, OpId, Region, Type, Value, ValueId};

/// A loop of one trip is its body.
pub(super) fn inline_single_trip(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = For::of(rewriter.op(id))?;
    let distance = op.number(op.upper().constant())? - op.number(op.lower().constant())?;
    if distance <= 0 || distance > op.number(op.step().constant())? {
        return None;
    }
    let body = op.body().entry()?.id();
    let mut arguments = vec![op.lower().id()];
    arguments.extend(op.initial().ids());
    let results = rewriter.inline_yielding(body, &arguments);
    rewriter.replace(id, results);
    Some(())
}

/// A loop whose condition is always false is its first region.
pub(super) fn inline_failed_test(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = While::of(rewriter.op(id))?;
    let before = op.before().entry()?;
    if Condition::of(before.last_op()?)?.condition().constant()? != Attr::FALSE {
        return None;
    }
    let before = before.id();
    let arguments = rewriter.operands(id);
    let mut results = rewriter.inline_yielding(before, &arguments);
    results.remove(0);
    rewriter.replace(id, results);
    Some(())
}

/// A result that both regions take from outside is an `arith.select`.
pub(super) fn select_outer_values(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = If::of(rewriter.op(id))?;
    let if_true = op.then_region().entry()?.last_op()?;
    let if_false = op.else_region().entry()?.last_op()?;
    let is_outer = |exit: Op<'_>, position| exit.operand(position).block() != exit.block();
    let is_choice = |result: &Value<'_>| {
        result.is_used()
            && is_outer(if_true, result.position())
            && is_outer(if_false, result.position())
    };
    let result = op.results().find(is_choice)?;
    let condition = op.condition().id();
    let choices = [if_true, if_false].map(|exit| exit.operand(result.position()).id());
    let result = result.id();
    let selected = arith::Select::build(rewriter, condition, choices[0], choices[1]);
    rewriter.replace_uses(result, selected);
    Some(())
}

/// Directly inside each region, the condition is known.
pub(super) fn use_known_condition(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = If::of(rewriter.op(id))?;
    if op.condition().constant().is_some() {
        return None;
    }
    let condition = op.condition().id();
    let users = [op.else_region(), op.then_region()].map(|region| users_in(region, op.condition()));
    if users.iter().all(Vec::is_empty) {
        return None;
    }
    for (truth, users) in (0..).zip(users) {
        let known = arith::integer_constant(rewriter, Type::I1, truth);
        for user in users {
            replace_operand(rewriter, user, condition, known);
        }
    }
    Some(())
}

fn users_in(region: Region<'_>, value: Value<'_>) -> Vec<OpId> {
    let mut users = Vec::new();
    for op in region.blocks().flat_map(|block| block.ops()) {
        if op.operands().any(|operand| operand.id() == value.id()) {
            users.push(op.id());
        }
    }
    users
}

fn replace_operand(rewriter: &mut Rewriter<'_>, op: OpId, old: ValueId, new: ValueId) {
    for (position, operand) in rewriter.operands(op).into_iter().enumerate() {
        if operand == old {
            rewriter.set_operand(op, position, new);
        }
    }
}
