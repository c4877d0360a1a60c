//! Splitting, moving and inlining blocks and regions.

use super::Rewriter;
use crate::definition::Traits;
use crate::{BlockId, Body, OpId, RegionId, ValueId};

impl Rewriter<'_> {
    /// Moves `first` and the ops after it to a new block, which follows the one they were in.
    ///
    /// # Panics
    /// If `first` is in no region.
    pub fn split_block(&mut self, first: OpId) -> BlockId {
        let block = self.op(first).block().expect("the op is in a block");
        let region = block.region().expect("the block is in a region").id();
        let next = block.next().map(|next| next.id());
        let tail = self.body_mut().create_block();
        self.body_mut().insert_block(tail, region, next);
        self.body_mut().move_tail(first, tail);
        tail
    }

    /// Moves the ops of `block` to where new ops go, with `arguments` in place of its own, and erases it.
    ///
    /// # Panics
    /// If there is not one value for each argument.
    pub fn inline_block(&mut self, block: BlockId, arguments: &[ValueId]) {
        let parameters: Vec<_> = self.block(block).arguments().ids().collect();
        assert_eq!(
            parameters.len(),
            arguments.len(),
            "inlining a block needs one value for each of its arguments"
        );
        for (old, &new) in parameters.into_iter().zip(arguments) {
            self.replace_uses(old, new);
        }
        while let Some(op) = self.block(block).first_op().map(|op| op.id()) {
            self.move_here(op);
            self.touch(op);
        }
        self.body_mut().detach_block(block);
    }

    /// The same as [`inline_block`](Self::inline_block), but the terminator is erased and its operands are returned.
    pub fn inline_yielding(&mut self, block: BlockId, arguments: &[ValueId]) -> Vec<ValueId> {
        let terminator = match self.block(block).last_op() {
            Some(last) if last.has(Traits::TERMINATOR) => Some(last.id()),
            _ => None,
        };
        self.inline_block(block, arguments);
        let Some(terminator) = terminator else {
            return Vec::new();
        };
        let yielded = self.operands(terminator);
        self.erase(terminator);
        yielded
    }

    /// Moves the blocks of `source` into `target`, before `next` or else last.
    pub fn inline_region(&mut self, source: RegionId, target: RegionId, next: Option<BlockId>) {
        let blocks: Vec<_> = self.body().block_ids(source).collect();
        for block in blocks {
            self.body_mut().insert_block(block, target, next);
        }
    }

    /// Gives the regions of `source` to `target`, in place of its own. Both are isolated, or neither is.
    pub fn move_regions(&mut self, source: OpId, target: OpId) {
        match self.body_mut().inner_mut(source) {
            Some(inner) => {
                let inner = std::mem::replace(inner, Body::with_roots(inner.roots().len()));
                self.body_mut().replace_inner(target, inner);
            }
            None => {
                let replaced = self.body().ops_inside(target);
                for op in replaced.into_iter().rev() {
                    self.erase(op);
                }
                self.body_mut().take_regions(target);
                for region in self.body_mut().take_regions(source) {
                    self.body_mut().give_region(target, region);
                }
            }
        }
    }
}
