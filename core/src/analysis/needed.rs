//! What the observable behaviour of a body depends on.
//!
//! Need spreads backward from the ops that must run, so a cycle that feeds only itself is not needed.

use super::{Forwarding, Memory, PrivateMemory};
use crate::definition::{Effects, Traits};
use crate::interfaces::Access;
use crate::{Block, Body, Context, Op, OpId, Region, Value, ValueId};
use rustc_hash::FxHashMap;

/// The ops and values of one body that something observable depends on.
#[derive(Debug)]
pub struct Needed {
    ops: Vec<bool>,
    values: Vec<bool>,
}

impl Needed {
    /// What is needed in `body`, whose ops are `ops`.
    ///
    /// An operand that `forwarding` knows to be passed on is needed only if what it becomes is, and
    /// a write to `memory` only if a read of it is. With their defaults, all are needed. So is
    /// each op that passes `keep`.
    pub fn of(
        context: &Context,
        body: &Body,
        ops: &[OpId],
        forwarding: &Forwarding,
        memory: &PrivateMemory,
        keep: &dyn Fn(Op<'_>) -> bool,
    ) -> Self {
        let mut search = Search {
            context,
            body,
            forwarding,
            memory,
            must_run: vec![false; body.op_capacity()],
            writers: FxHashMap::default(),
            needed: Self {
                ops: vec![false; body.op_capacity()],
                values: vec![false; body.value_capacity()],
            },
            pending_ops: Vec::new(),
            pending_values: Vec::new(),
        };
        search.find_must_run(ops, keep);
        for &root in body.roots() {
            search.enter(body.region(context, root));
        }
        search.spread();
        search.needed
    }

    /// Whether `op` is needed.
    pub fn has_op(&self, op: OpId) -> bool {
        self.ops[op.index()]
    }

    /// Whether `value` is needed.
    pub fn has_value(&self, value: ValueId) -> bool {
        self.values[value.index()]
    }
}

impl Op<'_> {
    /// Whether running the op matters even if its results do not. Its regions are not looked at.
    pub fn is_observable(self) -> bool {
        let effects = self.effects();
        // With no results to give, meeting the other invocations is what the op is for.
        let is_barrier = effects.contains(Effects::CONVERGENT) && self.results().is_empty();
        let hides_effects = effects.contains(Effects::NESTED) && self.has(Traits::ISOLATED);
        effects.contains(Effects::WRITE) || is_barrier || hides_effects
    }
}

/// Whether the op stays for as long as its block does.
pub(crate) fn is_structural(op: Op<'_>) -> bool {
    op.has(Traits::TERMINATOR) || op.successors().len() > 0 || op.symbol_name().is_some()
}

struct Search<'a> {
    context: &'a Context,
    body: &'a Body,
    forwarding: &'a Forwarding,
    memory: &'a PrivateMemory,
    /// By op: whether it, or something inside it, is observable.
    must_run: Vec<bool>,
    /// The ops that write to each allocation, until something needed reads it.
    writers: FxHashMap<OpId, Vec<OpId>>,
    needed: Needed,
    pending_ops: Vec<Op<'a>>,
    /// Needed values that are passed to their place.
    pending_values: Vec<Value<'a>>,
}

impl<'a> Search<'a> {
    fn find_must_run(&mut self, ops: &[OpId], keep: &dyn Fn(Op<'_>) -> bool) {
        for &id in ops.iter().rev() {
            let op = self.body.op(self.context, id);
            if op.is_observable() && !self.note_private_writes(op) || keep(op) {
                self.must_run[id.index()] = true;
            }
            if self.must_run[id.index()]
                && let Some(parent) = op.parent()
                && parent.effects().contains(Effects::NESTED)
            {
                self.must_run[parent.id().index()] = true;
            }
        }
    }

    /// Says whether `op` writes only to private memory.
    fn note_private_writes(&mut self, op: Op<'_>) -> bool {
        let Some(access) = Access::of(op) else {
            return false;
        };
        for pointer in access.written(op) {
            match self.memory.behind(pointer) {
                Memory::Private(allocation) => {
                    self.writers.entry(allocation).or_default().push(op.id())
                }
                Memory::Shared => return false,
            }
        }
        true
    }

    fn enter(&mut self, region: Region<'a>) {
        for op in region.blocks().flat_map(Block::ops) {
            if self.must_run[op.id().index()] || is_structural(op) {
                self.need_op(op);
            }
        }
    }

    fn need_op(&mut self, op: Op<'a>) {
        if !std::mem::replace(&mut self.needed.ops[op.id().index()], true) {
            self.pending_ops.push(op);
        }
    }

    fn need_value(&mut self, value: Value<'a>) {
        if std::mem::replace(&mut self.needed.values[value.id().index()], true) {
            return;
        }
        if let Some(op) = value.defining_op() {
            self.need_op(op);
        }
        if self.forwarding.is_removable(value) {
            self.pending_values.push(value);
        }
    }

    /// An operand that stays keeps all that it becomes.
    fn need_operand(&mut self, op: Op<'a>, index: usize) {
        self.need_value(op.operand(index));
        let forwarding = self.forwarding;
        forwarding.for_each_receiver(op, index, |receiver| {
            if let Some(receiver) = receiver {
                self.need_value(receiver);
            }
        });
    }

    fn spread(&mut self) {
        let forwarding = self.forwarding;
        loop {
            if let Some(op) = self.pending_ops.pop() {
                self.visit(op);
            } else if let Some(value) = self.pending_values.pop() {
                for source in forwarding.sources(value).into_iter().flatten() {
                    self.need_operand(self.body.op(self.context, source.op), source.index);
                }
            } else {
                return;
            }
        }
    }

    fn visit(&mut self, op: Op<'a>) {
        if op.next().is_none() || op.regions().len() > 0 {
            self.visit_control(op);
        } else {
            for operand in op.operands() {
                self.need_value(operand);
            }
        }
        if let Some(parent) = op.parent() {
            self.need_op(parent);
        }
        if !self.writers.is_empty()
            && let Some(access) = Access::of(op)
        {
            for pointer in access.read(op) {
                self.need_writers(self.memory.behind(pointer));
            }
        }
    }

    fn visit_control(&mut self, op: Op<'a>) {
        for index in 0..op.operands().len() {
            if !self.is_only_passed(op, index) {
                self.need_operand(op, index);
            }
        }
        if self.body.inner(op.id()).is_none() {
            for region in op.regions() {
                self.enter(region);
            }
        }
    }

    /// Whether the operand could go, if what it becomes did.
    fn is_only_passed(&self, op: Op<'a>, index: usize) -> bool {
        let mut is_passed = false;
        let mut are_removable = true;
        self.forwarding.for_each_receiver(op, index, |receiver| {
            is_passed = true;
            are_removable &= receiver.is_some_and(|value| self.forwarding.is_removable(value));
        });
        is_passed && are_removable
    }

    fn need_writers(&mut self, memory: Memory) {
        if let Memory::Private(allocation) = memory {
            for writer in self.writers.remove(&allocation).unwrap_or_default() {
                self.need_op(self.body.op(self.context, writer));
            }
        }
    }
}
