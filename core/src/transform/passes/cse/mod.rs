//! Replaces an op by an equal one that dominates it.
//!
//! One that reads memory is reused only if nothing between the two can write to that memory. One
//! that is convergent is reused only in its own block: elsewhere other invocations may run it.

mod equality;
mod writes;

use crate::analysis::Dominance;
use crate::definition::{Effects, Traits};
use crate::interfaces::RegionFlow;
use crate::limits::with_stack;
use crate::transform::{Pass, Rewriter, for_each_body};
use crate::{BlockId, Op, OpId, Region, RegionId};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use std::ops::Range;
use writes::Writes;

/// `--cse`
pub static CSE: Pass = Pass::new(
    "cse",
    "Reuses the results of an earlier op that computes the same.",
    |module, _| {
        for_each_body(module, |rewriter| {
            rewriter.merge_equal_ops();
            Ok(())
        })
    },
)
.group(super::GROUP);

impl Rewriter<'_> {
    /// Does what [`CSE`] does, to this body. Says whether it has merged any ops.
    pub fn merge_equal_ops(&mut self) -> bool {
        let mut search = Search {
            writes: Writes::of(self),
            available: HashTable::new(),
            is_above: vec![false; self.body().block_capacity()],
            cycles: Vec::new(),
            straight_from: 0,
            has_merged: false,
        };
        for root in self.body().roots().to_vec() {
            search.region(self, root);
        }
        search.has_merged
    }
}

/// An op that a later one may be replaced by.
struct Available {
    op: OpId,
    hash: u64,
    site: Site,
}

/// A block, with the [positions](Writes::span) of its ops and of those of its region.
#[derive(Clone)]
struct Site {
    block: BlockId,
    in_block: Range<u32>,
    in_region: Range<u32>,
}

struct Search {
    writes: Writes,
    /// Those whose blocks are no longer above are overwritten as they are met.
    available: HashTable<Available>,
    /// By block: whether it dominates the op being looked at.
    is_above: Vec<bool>,
    /// The positions of each op or region around that op which may run its ops again, outermost first.
    cycles: Vec<Range<u32>>,
    /// The position at which the current run of ops began, with no region among them.
    straight_from: u32,
    has_merged: bool,
}

impl Search {
    /// Returns the effects of the ops that are left in the region.
    fn region(&mut self, rewriter: &mut Rewriter<'_>, id: RegionId) -> Effects {
        let region = rewriter.region(id);
        let Some(entry) = region.entry().map(|entry| entry.id()) else {
            return Effects::PURE;
        };
        let in_region = self.writes.region_span(region);
        if !region.has_many_blocks() {
            let effects = self.block(rewriter, entry, &in_region);
            self.is_above[entry.index()] = false;
            return effects;
        }
        let dominance = Dominance::of(region);
        self.cycles.push(in_region.clone());
        let mut path: Vec<BlockId> = Vec::new();
        for &block in dominance.preorder() {
            while let Some(left) = path.pop_if(|last| !dominance.dominates(*last, block)) {
                self.is_above[left.index()] = false;
            }
            self.block(rewriter, block, &in_region);
            path.push(block);
        }
        for block in path {
            self.is_above[block.index()] = false;
        }
        self.cycles.pop();
        Effects::UNKNOWN
    }

    fn block(
        &mut self,
        rewriter: &mut Rewriter<'_>,
        block: BlockId,
        in_region: &Range<u32>,
    ) -> Effects {
        let site = Site {
            block,
            in_block: self.writes.block_span(rewriter.block(block)),
            in_region: in_region.clone(),
        };
        self.is_above[block.index()] = true;
        self.straight_from = site.in_block.start;
        let mut all_effects = Effects::PURE;
        let mut next = rewriter.block(block).first_op().map(Op::id);
        while let Some(id) = next {
            let op = rewriter.op(id);
            next = op.next().map(Op::id);
            let mut effects = op.effects();
            if op.regions().len() > 0 {
                let inside = self.inside(rewriter, id);
                if effects.contains(Effects::NESTED) {
                    effects = effects.difference(Effects::NESTED) | inside;
                }
                self.straight_from = self.writes.span(id).end;
            }
            all_effects |= effects;
            if can_be_replaced(rewriter.op(id), effects) {
                self.merge(rewriter, id, effects, &site);
            }
        }
        all_effects
    }

    fn inside(&mut self, rewriter: &mut Rewriter<'_>, id: OpId) -> Effects {
        let op = rewriter.op(id);
        let is_sealed = op.has(Traits::FIXED_BLOCKS) && op.interface::<RegionFlow>().is_none();
        if is_sealed || rewriter.body().inner(id).is_some() {
            return Effects::UNKNOWN;
        }
        // An op that is not registered may be isolated, for all that is known.
        let mut outer = None;
        if op.def().is_none() {
            outer = Some(std::mem::take(&mut self.available));
        }
        let outer_cycles = self.cycles.len();
        if !op
            .interface::<RegionFlow>()
            .is_some_and(RegionFlow::is_choice)
        {
            self.cycles.push(self.writes.span(id));
        }
        let regions: Vec<_> = op.regions().map(Region::id).collect();
        let mut effects = Effects::PURE;
        for region in regions {
            effects |= with_stack(|| self.region(rewriter, region));
        }
        self.cycles.truncate(outer_cycles);
        if let Some(outer) = outer {
            self.available = outer;
        }
        effects
    }

    fn merge(&mut self, rewriter: &mut Rewriter<'_>, id: OpId, effects: Effects, site: &Site) {
        let op = rewriter.op(id);
        let hash = equality::hash(op);
        let current = Available {
            op: id,
            hash,
            site: site.clone(),
        };
        // Of those that differ only deep inside, one is kept, so that an op is compared with no more.
        let is_alike = |other: &Available| {
            other.hash == hash
                && !rewriter.is_erased(other.op)
                && equality::are_equal_outside(rewriter.op(other.op), op)
        };
        let is_equal = |other: &Available| equality::have_equal_regions(rewriter.op(other.op), op);
        let mut available = std::mem::take(&mut self.available);
        match available.entry(hash, is_alike, |other| other.hash) {
            Entry::Occupied(earlier)
                if self.still_holds(earlier.get(), op, effects) && is_equal(earlier.get()) =>
            {
                let earlier = earlier.get().op;
                rewriter.replace_with_op(id, earlier);
                self.has_merged = true;
            }
            entry => {
                entry.insert(current);
            }
        }
        self.available = available;
    }

    /// Whether the results of `earlier` can be used at `op`, and are what that would give.
    fn still_holds(&self, earlier: &Available, op: Op<'_>, effects: Effects) -> bool {
        let start = self.writes.span(earlier.op).start;
        let here = self.writes.span(op.id()).start;
        let is_straight = (self.straight_from..here).contains(&start);
        let must_be_straight = op.has(Traits::BLOCK_LOCAL) || effects.contains(Effects::CONVERGENT);
        if !self.is_above[earlier.site.block.index()] || must_be_straight && !is_straight {
            return false;
        }
        if effects == Effects::PURE {
            return true;
        }
        let mut between = start..here;
        if !earlier.site.in_block.contains(&here) {
            between = earlier.site.in_region.clone();
        } else if let Some(cycle) = self
            .cycles
            .get(self.cycles.partition_point(|cycle| cycle.start <= start))
        {
            between.end = cycle.end;
        }
        !self.writes.may_change(op, between)
    }
}

fn can_be_replaced(op: Op<'_>, effects: Effects) -> bool {
    if op.results().is_empty() || effects.intersects(Effects::WRITE | Effects::ALLOCATE) {
        return false;
    }
    let has_plain_regions =
        op.regions().len() == 0 || effects == Effects::PURE && op.body().inner(op.id()).is_none();
    has_plain_regions && !op.has(Traits::TERMINATOR) && op.symbol_name().is_none()
}
