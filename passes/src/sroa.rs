//! Scalar replacement of aggregates: makes a variable of each part of one whose parts are only
//! picked by constants. `--mem2reg` can then promote them one by one.

use koine_ir::interfaces::{Parts, SplitSlot, SplitUse};
use koine_ir::transform::{Pass, Rewriter, for_each_body};
use koine_ir::{Op, OpId, ValueId};
use std::collections::BTreeMap;

/// `--sroa`
pub static SROA: Pass = Pass::new(
    "sroa",
    "Splits each variable whose parts are only picked by constants.",
    |module, _| {
        for_each_body(module, |rewriter| {
            split_slots(rewriter);
            Ok(())
        })
    },
)
.group(crate::GROUP);

/// A use of the whole becomes one of each part, so a variable with more parts than this must have none.
const MOST_PARTS_AT_ONCE: usize = 64;

/// Parts that have parts multiply, so a body gets at most this many new variables for each op that it had.
const VARIABLES_PER_OP: usize = 64;

/// Does what [`SROA`] does to one body. Says whether anything changed.
pub fn split_slots(rewriter: &mut Rewriter<'_>) -> bool {
    let mut pending = rewriter.ops();
    let mut allowance = pending.len() * VARIABLES_PER_OP;
    pending.retain(|&op| rewriter.op(op).interface::<SplitSlot>().is_some());
    let mut has_changed = false;
    while let Some(slot) = pending.pop() {
        let Some(plan) = Plan::of(rewriter.op(slot)) else {
            continue;
        };
        let Some(rest) = allowance.checked_sub(plan.cost()) else {
            continue;
        };
        allowance = rest;
        for part in plan.carry_out(rewriter, slot) {
            pending.extend(rewriter.value(part).defining_op().map(Op::id));
        }
        has_changed = true;
    }
    has_changed
}

struct Plan {
    split: SplitSlot,
    count: usize,
    users: Vec<User>,
}

struct User {
    op: OpId,
    hooks: SplitUse,
    parts: Parts,
}

impl Plan {
    fn of(slot: Op<'_>) -> Option<Self> {
        let split = *slot.interface::<SplitSlot>()?;
        let count = (split.count)(slot)?;
        let pointer = slot.result(0);
        let mut users = Vec::new();
        for used in slot.body().uses(pointer.id()) {
            let op = slot.body().op(slot.context(), used.op);
            let hooks = *op.interface::<SplitUse>()?;
            let parts = (hooks.parts)(op, used.index)?;
            let fits = match parts {
                Parts::One(part) => part < count,
                Parts::All => count <= MOST_PARTS_AT_ONCE,
            };
            if !fits || op.operands().filter(|&operand| operand == pointer).count() > 1 {
                return None;
            }
            users.push(User {
                op: used.op,
                hooks,
                parts,
            });
        }
        if users.iter().all(|user| user.parts == Parts::All) {
            return None;
        }
        Some(Self {
            split,
            count,
            users,
        })
    }

    fn cost(&self) -> usize {
        let wholes = self.users.iter().filter(|user| user.parts == Parts::All);
        wholes.count() * self.count
    }

    /// Returns the new variables.
    fn carry_out(self, rewriter: &mut Rewriter<'_>, slot: OpId) -> Vec<ValueId> {
        let mut wanted: Vec<usize> = Vec::new();
        for user in &self.users {
            match user.parts {
                Parts::One(part) => wanted.push(part),
                Parts::All => wanted.extend(0..self.count),
            }
        }
        wanted.sort_unstable();
        wanted.dedup();

        let name = rewriter.op(slot).result(0).name();
        let mut variables = BTreeMap::new();
        for part in wanted {
            let variable = (self.split.build_part)(rewriter.before(slot), slot, part);
            if let Some(name) = name {
                let name = format!("{}.{part}", name.as_str(rewriter.context()));
                rewriter.set_name(variable, &name);
            }
            variables.insert(part, variable);
        }
        let all: Vec<ValueId> = variables.values().copied().collect();
        for User { op, hooks, parts } in self.users {
            rewriter.before(op);
            match parts {
                Parts::One(part) => (hooks.redirect)(rewriter, op, &[variables[&part]]),
                Parts::All => (hooks.redirect)(rewriter, op, &all),
            }
        }
        rewriter.erase(slot);
        all
    }
}
