//! Loops. A test that opens the body goes in the head, and so do the step and the counter.

use super::Printer;
use crate::Function;
use crate::library::Precedence::Postfix;
use koine_core::attributes::Unroll;
use koine_core::ops::{ExitLoop, If, Loop, Var};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::{Op, Value};

impl Printer<'_> {
    pub(super) fn repeat(&mut self, repeat: Loop<'_>, counter: Option<Op<'_>>) -> &mut Self {
        if let Some(hint) = Unroll::of(*repeat) {
            self.unroll(hint).text("\n").indent();
        }
        let mut body = self.statements(repeat.body_block()).peekable();
        let steps = self.steps(repeat);
        let exit = body.peek().copied().and_then(exit_condition);
        if exit.is_some() {
            body.next();
        }
        if steps.is_empty() {
            self.text("while (").unless(exit);
        } else {
            self.text("for (")
                .list(counter, Self::simple_statement)
                .text("; ")
                .unless(exit);
            self.text("; ").list(steps, Self::simple_statement);
        }
        self.text(") ").braced(body)
    }

    fn unroll(&mut self, hint: Unroll) -> &mut Self {
        self.text("#pragma clang loop ");
        match hint {
            Unroll::Fully => self.text("unroll(full)"),
            Unroll::Never => self.text("unroll(disable)"),
            // The count is an `int`.
            Unroll::By(count) => self
                .text("unroll_count(")
                .integer(i32::try_from(count).unwrap_or(i32::MAX))
                .text(")"),
        }
    }

    fn steps<'a>(&self, repeat: Loop<'a>) -> Vec<Op<'a>> {
        match repeat.continuing().entry() {
            Some(block) => self.statements(block).collect(),
            None => Vec::new(),
        }
    }

    /// The opposite of `exit`, or `true` without one.
    fn unless(&mut self, exit: Option<Value<'_>>) -> &mut Self {
        let Some(exit) = exit else {
            return self.text("true");
        };
        match exit.defining_op() {
            Some(op) if Function::of(op) == Some(Function::Not) => self.value(op.operand(0)),
            _ => self.text("!").operand(exit, Postfix),
        }
    }

    /// Whether `op` is a local variable that the step of the loop `next` sets, and that nothing outside that loop uses.
    pub(super) fn is_counter(&self, op: Op<'_>, next: Op<'_>) -> bool {
        let (Some(var), Some(repeat)) = (Var::of(op), Loop::of(next)) else {
            return false;
        };
        let is_local = Pointer::of(self.context, var.pointer().ty())
            .is_some_and(|to| to.space == AddressSpace::Function);
        let is_in_loop = |user| is_inside(user, next);
        let is_set = |step: &Op<'_>| step.operands().next() == Some(var.pointer());
        is_local && self.steps(repeat).iter().any(is_set) && var.pointer().users().all(is_in_loop)
    }
}

/// The condition of `op`, if all that it does is leave the loop.
fn exit_condition(op: Op<'_>) -> Option<Value<'_>> {
    let branch = If::of(op)?;
    let only_leaves =
        branch.otherwise().entry().is_none() && branch.then_block().first_op()?.is(ExitLoop::DEF);
    if only_leaves {
        Some(branch.condition())
    } else {
        None
    }
}

fn is_inside(mut op: Op<'_>, construct: Op<'_>) -> bool {
    while let Some(parent) = op.parent() {
        if parent == construct {
            return true;
        }
        op = parent;
    }
    false
}
