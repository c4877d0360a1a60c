//! Orders a function's dominator tree so that the blocks of each construct are a range.

use super::blocks::Blocks;
use koine_ir::analysis::DominatorTree;
use smallvec::SmallVec;

/// The position of a block that control cannot reach.
const OUTSIDE: usize = usize::MAX;

pub(crate) type FewBlocks = SmallVec<[usize; 3]>;

pub(crate) fn no_blocks(count: usize) -> Vec<FewBlocks> {
    std::iter::repeat_with(FewBlocks::new).take(count).collect()
}

/// The dominator tree, where a header's merge block is its last child.
pub(crate) struct BlockTree {
    pub(crate) children: Vec<FewBlocks>,
    pub(crate) preorder: Vec<usize>,
    /// By block: where it is in the preorder.
    pub(crate) positions: Vec<usize>,
}

impl BlockTree {
    pub(crate) fn new(blocks: &Blocks<'_>, dominators: &DominatorTree) -> Self {
        let count = blocks.all.len();
        let mut children = no_blocks(count);
        for block in 0..count {
            if let Some(parent) = dominators.parent(block) {
                children[parent].push(block);
            }
        }
        let mut preorder = Vec::with_capacity(count);
        let mut positions = vec![OUTSIDE; count];
        let mut pending = Vec::with_capacity(count);
        pending.push(0);
        while let Some(block) = pending.pop() {
            positions[block] = preorder.len();
            preorder.push(block);
            if let Some(header) = blocks.all[block].header {
                children[block].sort_by_key(|&child| child == header.merge);
            }
            pending.extend(children[block].iter().rev());
        }
        Self {
            children,
            preorder,
            positions,
        }
    }
}
