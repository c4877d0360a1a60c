//! Replaces an op by an equal one that dominates it.
//!
//! Ops are equal if their names, operands, result types and all their attributes are. One that reads
//! memory or is convergent is reused only in its own block, and only while nothing has been written:
//! elsewhere the memory, or the set of invocations that run it, may differ.

use crate::analysis::Dominance;
use crate::definition::{Effects, Traits};
use crate::limits::with_stack;
use crate::transform::{Pass, Rewriter, for_each_body};
use crate::{Attr, BlockId, Op, OpId, OpName, Region, RegionId, Type, ValueId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// `--cse`
pub static CSE: Pass = Pass::new(
    "cse",
    "Reuses the results of an earlier op that computes the same.",
    |module, _| {
        for_each_body(module, |rewriter| {
            let roots = rewriter.body().roots().to_vec();
            for root in roots {
                Search::default().region(rewriter, root);
            }
            Ok(())
        })
    },
)
.group(super::GROUP);

/// Where the results of an op may stand in for those of another.
#[derive(PartialEq, Eq, Hash)]
enum Reach {
    Dominated,
    /// One run of ops in a block, with no region among them.
    Straight(usize),
    /// One run of ops in a block, with no write among them.
    Stretch(usize),
}

#[derive(PartialEq, Eq, Hash)]
struct Computation {
    name: OpName,
    attributes: Attr,
    operands: SmallVec<[ValueId; 3]>,
    results: SmallVec<[Type; 1]>,
    reach: Reach,
}

/// A block that dominates the one being searched.
struct Dominator {
    block: BlockId,
    /// How many computations were available at its end.
    available: usize,
}

#[derive(Default)]
struct Search {
    /// In the order they were met, so that leaving a scope cuts off the end.
    available: IndexMap<Computation, OpId, FxBuildHasher>,
    stretch: usize,
    straight: usize,
}

impl Search {
    fn region(&mut self, rewriter: &mut Rewriter<'_>, id: RegionId) {
        let region = rewriter.region(id);
        let outer = self.available.len();
        if !region.has_many_blocks() {
            if let Some(block) = region.entry() {
                self.block(rewriter, block.id());
            }
            self.forget_after(outer);
            return;
        }
        let dominance = Dominance::of(region);
        let mut dominators: Vec<Dominator> = Vec::new();
        for &block in dominance.preorder() {
            while let Some(last) = dominators.last()
                && !dominance.dominates(last.block, block)
            {
                dominators.pop();
            }
            self.forget_after(dominators.last().map_or(outer, |last| last.available));
            self.block(rewriter, block);
            dominators.push(Dominator {
                block,
                available: self.available.len(),
            });
        }
        self.forget_after(outer);
    }

    fn forget_after(&mut self, count: usize) {
        while self.available.len() > count {
            self.available.pop();
        }
    }

    fn block(&mut self, rewriter: &mut Rewriter<'_>, block: BlockId) {
        self.stretch += 1;
        self.straight += 1;
        for id in rewriter.body().op_ids(block).collect::<Vec<_>>() {
            let op = rewriter.op(id);
            if let Some(computation) = self.computation(op) {
                let first = *self.available.entry(computation).or_insert(id);
                if first != id {
                    rewriter.replace_with_op(id, first);
                }
            } else if op.regions().len() > 0 {
                self.inside(rewriter, id);
                self.stretch += 1;
                self.straight += 1;
            } else if op
                .effects()
                .intersects(Effects::WRITE | Effects::CONVERGENT)
            {
                self.stretch += 1;
            }
        }
    }

    fn inside(&mut self, rewriter: &mut Rewriter<'_>, id: OpId) {
        if rewriter.body().inner(id).is_some() {
            return;
        }
        // An op that is not registered may be isolated, for all that is known.
        let mut apart = Self::default();
        let search = if rewriter.op(id).def().is_some() {
            self
        } else {
            &mut apart
        };
        let regions: Vec<_> = rewriter.op(id).regions().map(Region::id).collect();
        with_stack(|| {
            for region in regions {
                search.region(rewriter, region);
            }
        });
    }

    /// What `op` computes, if another op can stand in for it.
    fn computation(&self, op: Op<'_>) -> Option<Computation> {
        let effects = op.effects();
        let is_special =
            op.regions().len() > 0 || op.has(Traits::TERMINATOR) || op.symbol_name().is_some();
        if is_special
            || op.results().is_empty()
            || effects.intersects(Effects::WRITE | Effects::ALLOCATE)
        {
            return None;
        }
        let reach = if effects.intersects(Effects::READ | Effects::CONVERGENT) {
            Reach::Stretch(self.stretch)
        } else if op.has(Traits::BLOCK_LOCAL) {
            Reach::Straight(self.straight)
        } else {
            Reach::Dominated
        };
        let mut operands: SmallVec<_> = op.operands().ids().collect();
        if op.has(Traits::COMMUTATIVE) {
            operands.sort_unstable_by_key(|operand: &ValueId| operand.index());
        }
        let results = op.results().types().collect();
        Some(Computation {
            name: op.op_name(),
            attributes: op.attributes(),
            operands,
            results,
            reach,
        })
    }
}
