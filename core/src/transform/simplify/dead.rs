//! Erases what nothing observable depends on.

use crate::analysis::{Forwarding, Needed, PrivateMemory, is_structural};
use crate::interfaces::Target;
use crate::transform::Rewriter;
use crate::{Op, OpId, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Whether the op is dead, as far as can be told without looking into regions.
pub(in crate::transform) fn is_unused(op: Op<'_>) -> bool {
    op.results().all(|result| !result.is_used())
        && op.regions().len() == 0
        && !is_structural(op)
        && !op.is_observable()
}

fn erase_unneeded(rewriter: &mut Rewriter<'_>, ops: &[OpId], needed: &Needed) -> bool {
    let mut has_erased = false;
    for &op in ops {
        if !needed.has_op(op) && !rewriter.is_erased(op) {
            rewriter.erase(op);
            has_erased = true;
        }
    }
    has_erased
}

impl Rewriter<'_> {
    /// Does what [`DCE`](crate::transform::DCE) does to this body, but keeps the ops that pass `keep`
    /// and what they need. Says whether it has erased any.
    pub fn erase_dead_ops_except(&mut self, keep: impl Fn(Op<'_>) -> bool) -> bool {
        let ops = self.ops();
        let needed = Needed::of(
            self.context(),
            self.body(),
            &ops,
            &Forwarding::default(),
            &PrivateMemory::default(),
            &keep,
        );
        erase_unneeded(self, &ops, &needed)
    }

    /// Erases all that is not [needed](Needed): ops, writes to memory that nothing reads, and the
    /// block arguments and results that edges pass. Says whether there was any.
    pub fn erase_dead_values(&mut self) -> bool {
        let ops = self.ops();
        let forwarding = Forwarding::of(self.context(), self.body(), &ops);
        self.erase_dead_values_with(&ops, &forwarding)
    }

    pub(in crate::transform) fn erase_dead_values_with(
        &mut self,
        ops: &[OpId],
        forwarding: &Forwarding,
    ) -> bool {
        let memory = PrivateMemory::of(self.context(), self.body(), ops);
        let needed = Needed::of(
            self.context(),
            self.body(),
            ops,
            forwarding,
            &memory,
            &|_| false,
        );
        let has_erased = erase_unneeded(self, ops, &needed);
        let shrinking = find_shrinking(self, ops, forwarding, &needed);
        for &op in ops {
            let edges = forwarding.edges(op).unwrap_or_default();
            if !self.is_erased(op)
                && edges
                    .iter()
                    .any(|edge| shrinking.contains_key(&edge.target))
            {
                self.edit_passed(op, |_, edge, passed| {
                    if let Some(is_kept) = shrinking.get(&edge.target) {
                        let mut is_kept = is_kept[is_kept.len() - passed.len()..].iter();
                        passed.retain(|_| is_kept.next() == Some(&true));
                    }
                });
            }
        }
        for (&target, is_kept) in &shrinking {
            match target {
                Target::Block(block) => self.retain_arguments(block, |index| is_kept[index]),
                Target::After(op) => self.retain_results(op, |index| is_kept[index]),
                Target::Caller => {}
            }
        }
        has_erased || !shrinking.is_empty()
    }
}

/// The targets that lose values, with whether each of their values stays.
fn find_shrinking(
    rewriter: &Rewriter<'_>,
    ops: &[OpId],
    forwarding: &Forwarding,
    needed: &Needed,
) -> IndexMap<Target, Vec<bool>, FxBuildHasher> {
    let is_kept =
        |value: Value<'_>| needed.has_value(value.id()) || !forwarding.is_removable(value);
    let mut shrinking = IndexMap::default();
    for &id in ops {
        let op = rewriter.op(id);
        let Some(block) = op.block() else { continue };
        if op.previous().is_none() && !block.arguments().all(is_kept) {
            shrinking.insert(
                Target::Block(block.id()),
                block.arguments().map(is_kept).collect(),
            );
        }
        if op.regions().len() > 0 && !op.results().all(is_kept) {
            shrinking.insert(Target::After(id), op.results().map(is_kept).collect());
        }
    }
    shrinking
}
