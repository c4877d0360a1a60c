//! Moves out of a loop what is the same on every trip. The loop may have no trips, so only ops that
//! have no effects and are speculatable move.

use koine_ir::definition::{Effects, Traits};
use koine_ir::interfaces::LoopLike;
use koine_ir::limits::with_stack;
use koine_ir::transform::{Pass, Rewriter, for_each_body};
use koine_ir::{InsertPoint, Op, OpId, Region, RegionId};

/// `--loop-invariant-code-motion`
pub static LOOP_INVARIANT_CODE_MOTION: Pass = Pass::new(
    "loop-invariant-code-motion",
    "Moves out of loops the ops that are the same on every trip, and safe to run early.",
    |module, _| {
        for_each_body(module, |rewriter| {
            hoist_loop_invariants(rewriter);
            Ok(())
        })
    },
)
.group(crate::GROUP);

/// Does what [`LOOP_INVARIANT_CODE_MOTION`] does to one body. Says whether anything changed.
pub fn hoist_loop_invariants(rewriter: &mut Rewriter<'_>) -> bool {
    let mut walk = Walk {
        holders: Vec::new(),
        depths: vec![usize::MAX; rewriter.body().block_capacity()],
        has_moved: false,
    };
    for root in rewriter.body().roots().to_vec() {
        walk.region(rewriter, root, 0);
    }
    walk.has_moved
}

/// Each op is moved once, straight to where it ends up.
struct Walk {
    /// The ops around the current one, outermost first.
    holders: Vec<OpId>,
    /// By block: how many ops are around it.
    depths: Vec<usize>,
    has_moved: bool,
}

impl Walk {
    /// From the depth `floor` down to the region, all the holders are loops.
    fn region(&mut self, rewriter: &mut Rewriter<'_>, region: RegionId, floor: usize) {
        let depth = self.holders.len();
        let blocks: Vec<_> = rewriter.body().block_ids(region).collect();
        for block in &blocks {
            self.depths[block.index()] = depth;
        }
        for block in blocks {
            let mut next = rewriter.block(block).first_op().map(Op::id);
            while let Some(op) = next {
                next = rewriter.op(op).next().map(Op::id);
                self.inside(rewriter, op, floor);
                if floor < depth
                    && let Some(least) = self.least_depth(rewriter.op(op))
                    && least < depth
                {
                    let outermost = self.holders[least.max(floor)];
                    rewriter
                        .body_mut()
                        .insert(op, InsertPoint::Before(outermost));
                    self.has_moved = true;
                }
            }
        }
    }

    fn inside(&mut self, rewriter: &mut Rewriter<'_>, id: OpId, floor: usize) {
        let op = rewriter.op(id);
        if op.regions().len() == 0 || rewriter.body().inner(id).is_some() {
            return;
        }
        self.holders.push(id);
        let floor = if op.interface::<LoopLike>().is_some() {
            floor
        } else {
            self.holders.len()
        };
        for region in op.regions().map(Region::id).collect::<Vec<_>>() {
            with_stack(|| self.region(rewriter, region, floor));
        }
        self.holders.pop();
    }

    /// The least depth at which all that `op` uses is defined, if it can be moved.
    fn least_depth(&self, op: Op<'_>) -> Option<usize> {
        if op.next().is_none() || op.has(Traits::BLOCK_LOCAL) || op.symbol_name().is_some() {
            return None;
        }
        let mut least = 0;
        let mut pending = smallvec::SmallVec::<[_; 4]>::from_elem(op, 1);
        while let Some(current) = pending.pop() {
            let is_safe = current.is_speculatable() || current.has(Traits::TERMINATOR);
            if !is_safe
                || !Effects::NESTED.contains(current.effects())
                || current.has(Traits::ISOLATED)
            {
                return None;
            }
            for operand in current.operands() {
                let depth = self.depths[operand.block()?.id().index()];
                if depth <= self.holders.len() {
                    least = least.max(depth);
                }
            }
            pending.extend(current.children());
        }
        Some(least)
    }
}
