//! Blocks and statements.

use super::Printer;
use crate::types::AddressSpace;
use koine_core::ops::{CoreOp, If, Loop, Switch, Var, is_declaration};
use koine_core::types::Pointer;
use koine_ir::limits::with_stack;
use koine_ir::{Block, Op, Value};

impl Printer<'_> {
    pub(super) fn block(&mut self, block: Block<'_>) -> &mut Self {
        self.braced(self.statements(block))
    }

    /// The ops of `block` that have a line of their own.
    pub(super) fn statements<'a>(
        &self,
        block: Block<'a>,
    ) -> impl Iterator<Item = Op<'a>> + use<'a> {
        let has_result = self.has_result;
        block.ops().filter(move |&op| is_statement(op, has_result))
    }

    pub(super) fn braced<'a>(&mut self, statements: impl Iterator<Item = Op<'a>>) -> &mut Self {
        self.text("{\n");
        self.depth += 1;
        let mut statements = statements.peekable();
        with_stack(|| {
            while let Some(op) = statements.next() {
                self.indent();
                if let Some(&next) = statements.peek()
                    && self.is_counter(op, next)
                    && let Some(counting) = Loop::of(next)
                {
                    statements.next();
                    self.repeat(counting, Some(op));
                } else {
                    self.statement(op);
                }
                self.text("\n");
            }
        });
        self.depth -= 1;
        self.indent().text("}")
    }

    fn statement(&mut self, op: Op<'_>) -> &mut Self {
        match CoreOp::of(op) {
            Some(CoreOp::If(found)) => self.branch(found),
            Some(CoreOp::Switch(found)) => self.switch(found),
            Some(CoreOp::Loop(found)) => self.repeat(found, None),
            _ => self.simple_statement(op).text(";"),
        }
    }

    /// A statement that has no block, without its semicolon.
    pub(super) fn simple_statement(&mut self, op: Op<'_>) -> &mut Self {
        match CoreOp::of(op) {
            Some(CoreOp::Var(var)) => self.variable(var),
            Some(CoreOp::Let(found)) => {
                self.ty(found.result().ty())
                    .text(" ")
                    .name(found.result().name());
                self.assign(found.value())
            }
            Some(CoreOp::Store(store)) => self.stored_place(store.pointer()).assign(store.value()),
            Some(CoreOp::VolatileStore(store)) => self
                .stored_volatile_place(store.pointer())
                .assign(store.value()),
            Some(CoreOp::StoreElement(store)) => self
                .stored_lane(store.pointer(), store.index())
                .assign(store.value()),
            Some(CoreOp::Return(found)) => match found.value() {
                Some(value) => self.text("return ").value(value),
                None => self.text("return"),
            },
            Some(CoreOp::ExitLoop(_) | CoreOp::ExitSwitch(_)) => self.text("break"),
            Some(CoreOp::Continue(_)) => self.text("continue"),
            Some(CoreOp::Unreachable(_)) => self.text("return {}"),
            _ if op.results().is_empty() => self.unused(op),
            _ => self.text("(void)").unused(op),
        }
    }

    fn assign(&mut self, value: Value<'_>) -> &mut Self {
        self.text(" = ").value(value)
    }

    fn variable(&mut self, var: Var<'_>) -> &mut Self {
        let Some(pointer) = Pointer::of(self.context, var.pointer().ty()) else {
            return self;
        };
        if AddressSpace::of(pointer.space) == Some(AddressSpace::Threadgroup) {
            self.text("threadgroup ");
        }
        self.ty(pointer.pointee).text(" ");
        self.name(var.pointer().name());
        match var.initial() {
            Some(initial) => self.assign(initial),
            None if var.uninitialized() => self,
            None => self.text(" = {}"),
        }
    }

    fn branch(&mut self, mut found: If<'_>) -> &mut Self {
        loop {
            self.text("if (")
                .value(found.condition())
                .text(") ")
                .block(found.then_block());
            let Some(otherwise) = found.otherwise().entry() else {
                return self;
            };
            let mut statements = self.statements(otherwise);
            found = match (statements.next(), statements.next()) {
                (None, _) => return self,
                (Some(only), None) if let Some(inner) = If::of(only) => inner,
                _ => return self.text(" else ").block(otherwise),
            };
            self.text(" else ");
        }
    }

    fn switch(&mut self, switch: Switch<'_>) -> &mut Self {
        self.text("switch (").value(switch.selector()).text(") {\n");
        self.depth += 1;
        for case in switch.cases() {
            self.indent();
            for value in case.values {
                self.text("case ").number(value).text(": ");
            }
            if case.is_default {
                self.text("default: ");
            }
            self.block(case.block).text("\n");
        }
        self.depth -= 1;
        self.indent().text("}")
    }
}

/// Whether `op` has a line of its own. An expression stands at its use, and a brace says as much as some terminators.
fn is_statement(op: Op<'_>, has_result: bool) -> bool {
    if op.next().is_some() {
        return op.results().all(|result| !result.is_used()) || is_declaration(op);
    }
    match CoreOp::of(op) {
        Some(CoreOp::ExitIf(_) | CoreOp::NextIteration(_)) => false,
        Some(CoreOp::Continue(_)) => !op.parent().is_some_and(|parent| parent.is(Loop::DEF)),
        Some(CoreOp::Return(found)) => found.value().is_some() || op.parent().is_some(),
        Some(CoreOp::Unreachable(_)) => has_result && op.parent().is_none(),
        _ => true,
    }
}
