//! Replaces a block argument or a result by the value that it is always given.

use crate::analysis::Forwarding;
use crate::definition::Traits;
use crate::transform::Rewriter;
use crate::{Block, Op, OpId, Value, ValueId};
use std::collections::VecDeque;

impl Rewriter<'_> {
    /// Where every edge gives an argument or a result the same value, or leaves it as it is, uses that
    /// value instead. Then [erases what is dead](Self::erase_dead_values), and says whether anything changed.
    pub fn simplify_passed_values(&mut self) -> bool {
        let ops = self.ops();
        let forwarding = Forwarding::of(self.context(), self.body(), &ops);
        let has_replaced = replace_all(self, &ops, &forwarding);
        self.erase_dead_values_with(&ops, &forwarding) || has_replaced
    }
}

fn replace_all(rewriter: &mut Rewriter<'_>, ops: &[OpId], forwarding: &Forwarding) -> bool {
    let mut queue = VecDeque::new();
    for &id in ops {
        let op = rewriter.op(id);
        if op.previous().is_none()
            && let Some(block) = op.block()
        {
            queue.extend(block.arguments().ids());
        }
        if op.regions().len() > 0 {
            queue.extend(op.results().ids());
        }
    }
    let mut has_replaced = false;
    while let Some(old) = queue.pop_front() {
        let Some(new) = sole_source(rewriter.value(old), forwarding) else {
            continue;
        };
        for used in rewriter.body().uses(old) {
            forwarding.for_each_receiver(rewriter.op(used.op), used.index, |receiver| {
                queue.extend(receiver.map(Value::id));
            });
        }
        rewriter.replace_uses(old, new);
        has_replaced = true;
    }
    has_replaced
}

fn sole_source(value: Value<'_>, forwarding: &Forwarding) -> Option<ValueId> {
    if !value.is_used() {
        return None;
    }
    let mut sole = None;
    for source in forwarding.sources(value)? {
        let given = value
            .body()
            .op(value.context(), source.op)
            .operand(source.index);
        if given != value && *sole.get_or_insert(given) != given {
            return None;
        }
    }
    let sole = sole?;
    if sole.ty() != value.ty() || !is_visible_for(sole, value) {
        return None;
    }
    Some(sole.id())
}

/// Whether `source`, which is on every edge to `value`, can be used wherever that can.
fn is_visible_for(source: Value<'_>, value: Value<'_>) -> bool {
    let is_local = source
        .defining_op()
        .is_some_and(|op| op.has(Traits::BLOCK_LOCAL));
    // That comes about only in a loop which nothing enters.
    let is_circular = value.defining_op().is_none() && source.block() == value.block();
    if is_local || is_circular {
        return false;
    }
    let home = source.block().and_then(Block::region);
    let mut region = value.block().and_then(Block::region);
    while let Some(current) = region {
        if region == home {
            return true;
        }
        region = current.op().and_then(Op::block).and_then(Block::region);
    }
    false
}
