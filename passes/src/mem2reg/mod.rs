//! Replaces variables that are only loaded and stored by values, which branches and regions pass along.
//!
//! Where stores meet, a *join* stands for what the variable holds: a new block argument, or a result
//! of an op with regions. Joins are placed at dominance frontiers and connected in one walk, all on
//! paper. Only those that a load depends on are then built.

mod apply;
mod graph;
mod joins;

use graph::Graph;
use joins::Joins;
use koine_ir::analysis::Forwarding;
use koine_ir::definition::Traits;
use koine_ir::interfaces::{Access, Slot};
use koine_ir::transform::{Pass, Rewriter, for_each_body};
use koine_ir::{Op, OpId, Type, Value};

/// `--mem2reg`
pub static MEM2REG: Pass = Pass::new(
    "mem2reg",
    "Replaces the variables that are only loaded and stored by values.",
    |module, _| {
        for_each_body(module, |rewriter| {
            promote_slots(rewriter);
            Ok(())
        })
    },
)
.group(crate::GROUP);

/// How many variables deep the address of one may be stored, for it still to be promoted.
const MOST_ROUNDS: usize = 4;

/// Does what [`MEM2REG`] does to one body. Says whether anything changed.
pub fn promote_slots(rewriter: &mut Rewriter<'_>) -> bool {
    let mut has_changed = false;
    for _ in 0..MOST_ROUNDS {
        let ops = rewriter.ops();
        let variables: Vec<_> = ops
            .iter()
            .filter_map(|&op| Variable::of(rewriter.op(op)))
            .collect();
        if variables.is_empty() {
            break;
        }
        let holds_addresses = variables.iter().any(|variable| variable.holds_address);
        let forwarding = Forwarding::of(rewriter.context(), rewriter.body(), &ops);
        let graph = Graph::of(rewriter, &ops, &forwarding, &variables);
        let joins = Joins::of(rewriter, &graph, &forwarding, variables.len());
        has_changed |= apply::apply(rewriter, &variables, &graph, &joins);
        if !holds_addresses {
            break;
        }
    }
    has_changed
}

/// A slot whose only users are loads and stores of all that it holds.
struct Variable {
    op: OpId,
    hooks: Slot,
    content: Type,
    /// Whether the address of another slot is stored in it.
    holds_address: bool,
}

impl Variable {
    fn of(op: Op<'_>) -> Option<Self> {
        let hooks = *op.interface::<Slot>()?;
        let mut variable = Self {
            op: op.id(),
            hooks,
            content: (hooks.content)(op)?,
            holds_address: false,
        };
        let pointer = op.result(0);
        for user in pointer.users() {
            let access = Access::of(user)?;
            let stored = access.stored(user);
            let moved = if access.is_load() {
                user.results().next()
            } else {
                stored
            };
            if moved?.ty() != variable.content || !access.only_accesses(user, pointer) {
                return None;
            }
            if let Some(source) = stored.and_then(Value::defining_op) {
                variable.holds_address |= source.interface::<Slot>().is_some();
                if source.has(Traits::BLOCK_LOCAL) {
                    return None;
                }
            }
        }
        Some(variable)
    }
}
