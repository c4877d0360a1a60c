//! Blocks and statements.

use super::Printer;
use crate::library::Precedence::Loose;
use crate::types::AddressSpace;
use koine_core::ops::{CoreOp, If, Loop, Switch, Var};
use koine_core::types::Pointer;
use koine_ir::limits::with_stack;
use koine_ir::{Block, Op, Value};

impl Printer<'_> {
    pub(super) fn block(&mut self, block: Block<'_>) -> &mut Self {
        self.text("{\n").depth += 1;
        let has_result = self.has_result;
        with_stack(|| block.ops().filter(|&op| is_statement(op, has_result)).for_each(|op| self.statement(op)));
        self.depth -= 1;
        self.indent().text("}")
    }

    fn statement(&mut self, op: Op<'_>) {
        self.indent();
        match CoreOp::of(op) {
            Some(CoreOp::If(found)) => self.branch(found),
            Some(CoreOp::Switch(found)) => self.switch(found),
            Some(CoreOp::Loop(found)) => self.text("while (true) ").block(found.body_block()),
            Some(CoreOp::Var(var)) => self.variable(var).text(";"),
            Some(CoreOp::Let(found)) => {
                self.ty(found.result().ty()).text(" ").name(found.result().name());
                self.assign(found.value())
            }
            Some(CoreOp::Store(store)) => self.place(store.pointer(), Loose).assign(store.value()),
            Some(CoreOp::StoreElement(store)) => self.lane(store.pointer(), store.index()).assign(store.value()),
            Some(CoreOp::Return(found)) => match found.value() {
                Some(value) => self.text("return ").value(value).text(";"),
                None => self.text("return;"),
            },
            Some(CoreOp::ExitLoop(_) | CoreOp::ExitSwitch(_)) => self.text("break;"),
            Some(CoreOp::Continue(_)) => self.text("continue;"),
            Some(CoreOp::Unreachable(_)) => self.text("return {};"),
            _ => self.text(if op.results().is_empty() { "" } else { "(void)" }).unused(op).text(";"),
        };
        self.text("\n");
    }

    fn assign(&mut self, value: Value<'_>) -> &mut Self {
        self.text(" = ").value(value).text(";")
    }

    fn variable(&mut self, var: Var<'_>) -> &mut Self {
        let Some(pointer) = Pointer::of(self.context, var.pointer().ty()) else { return self };
        let is_shared = AddressSpace::of(pointer.space) == Some(AddressSpace::Threadgroup);
        self.text(if is_shared { "threadgroup " } else { "" }).ty(pointer.pointee).text(" ").name(var.pointer().name());
        match var.initial() {
            Some(initial) => self.text(" = ").value(initial),
            None => self.text(if var.uninitialized() { "" } else { " = {}" }),
        }
    }

    fn branch(&mut self, found: If<'_>) -> &mut Self {
        self.text("if (").value(found.condition()).text(") ").block(found.then_block());
        match found.otherwise().entry().filter(|block| block.ops().any(|op| is_statement(op, self.has_result))) {
            Some(otherwise) => self.text(" else ").block(otherwise),
            None => self,
        }
    }

    fn switch(&mut self, switch: Switch<'_>) -> &mut Self {
        self.text("switch (").value(switch.selector()).text(") {\n").depth += 1;
        for case in switch.cases() {
            self.indent();
            case.values.into_iter().for_each(|value| _ = self.text("case ").number(value).text(": "));
            self.text(if case.is_default { "default: " } else { "" }).block(case.block).text("\n");
        }
        self.depth -= 1;
        self.indent().text("}")
    }
}

/// Whether `op` has a line of its own. An expression stands at its use, and a brace says as much as some terminators.
fn is_statement(op: Op<'_>, has_result: bool) -> bool {
    if op.next().is_some() {
        return op.results().all(|result| !result.is_used()) || super::expressions::is_declared(op);
    }
    match CoreOp::of(op) {
        Some(CoreOp::ExitIf(_)) => false,
        Some(CoreOp::Continue(_)) => !op.parent().is_some_and(|parent| parent.is(Loop::DEF)),
        Some(CoreOp::Return(found)) => found.value().is_some() || op.parent().is_some(),
        Some(CoreOp::Unreachable(_)) => has_result && op.parent().is_none(),
        _ => true,
    }
}
