//! Decides which selections and loops become regions.
//!
//! A construct is the blocks that its header dominates and its merge block does not, where a merge
//! instruction counts as an edge. It becomes a region if no edge leaves it but to the merge block,
//! none enters it but at the header, and, for a loop, the continue target itself branches back.

use super::block_tree::{BlockTree, FewBlocks, no_blocks};
use super::blocks::Blocks;
use crate::block_order::after_a_predecessor;
use crate::grammar::op;
use koine_ir::analysis::DominatorTree;
use koine_ir::limits::{REGION_DEPTH, with_stack};
use std::collections::VecDeque;
use std::ops::Range;

/// Leaves room for the modules and the function around the regions, and a spec constant inside.
const MAX_DEPTH: usize = REGION_DEPTH - 8;

/// A selection or loop that becomes a region.
#[derive(Clone, Debug)]
pub(crate) struct Construct {
    pub(crate) merge: usize,
    /// For a loop: the block that branches back to the header.
    pub(crate) back_edge: Option<usize>,
    /// The blocks that start a block of the region, between the header and the merge block.
    pub(crate) members: Vec<usize>,
    /// The ids defined inside and used outside.
    pub(crate) escapes: Vec<u32>,
    /// The positions of its blocks in the preorder.
    range: Range<usize>,
    /// For a loop: the one block that enters it, if that ends in a plain branch.
    entry: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Structure {
    /// By header.
    pub(crate) constructs: Vec<Option<Construct>>,
    /// The blocks that start a block of the function's own region.
    pub(crate) top: Vec<usize>,
    /// By block: the header of the construct around it. For a header that is not its own.
    pub(crate) outer: Vec<Option<usize>>,
    positions: Vec<usize>,
}

/// The least and greatest positions that some edges come from or go to.
#[derive(Clone, Copy)]
struct Reach {
    least: usize,
    greatest: usize,
}

impl Reach {
    const NONE: Self = Self {
        least: usize::MAX,
        greatest: 0,
    };

    fn with(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
        }
    }

    fn of(tree: &BlockTree, blocks: impl Iterator<Item = usize>) -> Self {
        let mut reach = Self::NONE;
        for block in blocks {
            reach.least = reach.least.min(tree.positions[block]);
            reach.greatest = reach.greatest.max(tree.positions[block]);
        }
        reach
    }

    fn is_within(self, first: usize, last: usize) -> bool {
        self.least >= first && self.greatest <= last
    }
}

impl Structure {
    /// No regions: every block is plain, and keeps its merge instruction.
    pub(crate) fn flat(blocks: &Blocks<'_>) -> Self {
        let count = blocks.all.len();
        let top = after_a_predecessor(count, |block| blocks.all[block].targets.iter().copied());
        Self {
            constructs: vec![None; count],
            top,
            outer: vec![None; count],
            positions: Vec::new(),
        }
    }

    pub(crate) fn new(blocks: &Blocks<'_>, is_like_mlir: bool) -> Self {
        let mut structure = Self::flat(blocks);
        if blocks.all.iter().all(|block| block.header.is_none()) {
            return structure;
        }
        let edges = blocks
            .all
            .iter()
            .enumerate()
            .flat_map(|(from, block)| block.mentions().map(move |to| (from, to)));
        let tree = BlockTree::new(blocks, &DominatorTree::new(blocks.all.len(), edges.clone()));
        let mut sources = no_blocks(blocks.all.len());
        for (from, to) in edges {
            sources[to].push(from);
        }
        structure.find_constructs(blocks, &tree, &sources, is_like_mlir);
        if !structure.nest(&tree) {
            return Self::flat(blocks);
        }
        structure.positions = tree.positions;
        structure.share_out_blocks(blocks, is_like_mlir);
        structure
    }

    /// Inner constructs are decided first, with how far the edges of each subtree reach.
    fn find_constructs(
        &mut self,
        blocks: &Blocks<'_>,
        tree: &BlockTree,
        sources: &[FewBlocks],
        is_like_mlir: bool,
    ) {
        // By block: where the edges into its subtree come from, and where those out of it go.
        let mut subtree_from = vec![Reach::NONE; blocks.all.len()];
        let mut subtree_to = subtree_from.clone();
        let sources_of = |block: usize| Reach::of(tree, sources[block].iter().copied());
        let merge_of = |block: usize| blocks.all[block].header.map(|header| header.merge);
        for &block in tree.preorder.iter().rev() {
            let mut from = Reach::NONE;
            let mut to = Reach::of(tree, blocks.all[block].mentions());
            for &child in &tree.children[block] {
                if let Some(header) = blocks.all[block].header
                    && header.merge == child
                {
                    let range = tree.positions[block]..tree.positions[child];
                    let entered = from.with(sources_of(child));
                    let first_target = range.start + usize::from(header.continue_target.is_none());
                    let merges_once = sources[child]
                        .iter()
                        .all(|&source| source == block || merge_of(source) != Some(child));
                    if entered.is_within(range.start, range.end - 1)
                        && to.is_within(first_target, range.end)
                        && merges_once
                    {
                        self.constructs[block] = self.construct(
                            blocks,
                            tree,
                            block,
                            &sources[block],
                            range,
                            is_like_mlir,
                        );
                    }
                }
                from = from.with(subtree_from[child]);
                to = to.with(subtree_to[child]);
            }
            subtree_from[block] = from.with(sources_of(block));
            subtree_to[block] = to;
        }
    }

    fn construct(
        &self,
        blocks: &Blocks<'_>,
        tree: &BlockTree,
        block: usize,
        sources: &[usize],
        range: Range<usize>,
        is_like_mlir: bool,
    ) -> Option<Construct> {
        let header = blocks.all[block].header?;
        let mut construct = Construct {
            merge: header.merge,
            back_edge: None,
            members: Vec::new(),
            escapes: Vec::new(),
            range,
            entry: None,
        };
        let Some(continue_target) = header.continue_target else {
            if blocks.all[block].terminator.opcode == op::Branch {
                return None;
            }
            return Some(construct);
        };
        let (inside, outside): (FewBlocks, FewBlocks) = sources
            .iter()
            .copied()
            .partition(|&source| construct.range.contains(&tree.positions[source]));
        // The writer would have to split a header that ends in a switch.
        let ends_in_switch = blocks.all[block].terminator.opcode == op::Switch;
        if continue_target == block || continue_target == header.merge || ends_in_switch {
            return None;
        }
        let end = self.end_of(blocks, continue_target);
        let is_only_back_edge = !inside.is_empty() && inside.iter().all(|&source| source == end);
        if !is_only_back_edge || blocks.all[end].header.is_some() || !tree.children[end].is_empty()
        {
            return None;
        }
        construct.back_edge = Some(end);
        if let [only] = *outside
            && blocks.all[only].terminator.opcode == op::Branch
            && !is_like_mlir
        {
            construct.entry = Some(only);
        }
        Some(construct)
    }

    /// The loop that `block` ends by entering, if that loop's op can stand at the end of `block`.
    pub(crate) fn loop_entered_by(&self, blocks: &Blocks<'_>, block: usize) -> Option<usize> {
        let [target] = *blocks.all[block].targets else {
            return None;
        };
        let keeps_merge = blocks.all[block].header.is_some() && self.constructs[block].is_none();
        let entry = self.constructs[target].as_ref()?.entry;
        if entry == Some(block) && !keeps_merge {
            Some(target)
        } else {
            None
        }
    }

    /// Whether `block` is the header of a loop that becomes a region.
    pub(crate) fn is_loop(&self, block: usize) -> bool {
        self.constructs[block]
            .as_ref()
            .is_some_and(|construct| construct.back_edge.is_some())
    }

    /// The last of the blocks that share one block of a region with `block`, which starts it.
    fn end_of(&self, blocks: &Blocks<'_>, mut block: usize) -> usize {
        loop {
            if let Some(construct) = &self.constructs[block] {
                block = construct.merge;
            } else if let Some(header) = self.loop_entered_by(blocks, block) {
                block = header;
            } else {
                return block;
            }
        }
    }

    /// Finds the construct around each block. Returns false if they nest too deeply.
    fn nest(&mut self, tree: &BlockTree) -> bool {
        let mut depths = vec![0; self.outer.len()];
        for &block in &tree.preorder {
            for &child in &tree.children[block] {
                let is_inside = self.constructs[block]
                    .as_ref()
                    .is_some_and(|construct| construct.merge != child);
                self.outer[child] = if is_inside {
                    Some(block)
                } else {
                    self.outer[block]
                };
                depths[child] = depths[block] + usize::from(is_inside);
            }
        }
        depths.into_iter().all(|depth| depth < MAX_DEPTH)
    }

    fn share_out_blocks(&mut self, blocks: &Blocks<'_>, is_like_mlir: bool) {
        let mut is_start = vec![true; blocks.all.len()];
        for block in 0..blocks.all.len() {
            if let Some(construct) = &self.constructs[block] {
                is_start[construct.merge] = false;
            }
            if let Some(header) = self.loop_entered_by(blocks, block) {
                is_start[header] = false;
            }
        }
        for block in std::mem::take(&mut self.top) {
            if !is_start[block] {
                continue;
            }
            if let Some(header) = self.outer[block]
                && let Some(construct) = &mut self.constructs[header]
            {
                construct.members.push(block);
            } else {
                self.top.push(block);
            }
        }
        let mut ranks = vec![usize::MAX; blocks.all.len()];
        for header in 0..blocks.all.len() {
            if is_like_mlir && self.constructs[header].is_some() {
                self.rank_by_branches(blocks, header, &mut ranks);
            }
            let continue_target = blocks.all[header]
                .header
                .and_then(|header| header.continue_target);
            if let Some(construct) = &mut self.constructs[header] {
                construct
                    .members
                    .sort_by_key(|&block| (Some(block) == continue_target, ranks[block]));
            }
        }
    }

    /// Numbers the members of a construct breadth first.
    fn rank_by_branches(&self, blocks: &Blocks<'_>, header: usize, ranks: &mut [usize]) {
        let mut pending = VecDeque::from([header]);
        let mut count = 0;
        while let Some(end) = pending.pop_front() {
            for &target in &blocks.all[end].targets {
                if self.outer[target] == Some(header) && ranks[target] == usize::MAX {
                    ranks[target] = count;
                    count += 1;
                    pending.push_back(self.end_of(blocks, target));
                }
            }
        }
    }

    /// The header of the innermost construct whose region holds the instructions of `block`.
    pub(crate) fn home(&self, block: usize) -> Option<usize> {
        if self.is_loop(block) {
            Some(block)
        } else {
            self.outer[block]
        }
    }

    /// Whether the region of `header` holds the instructions of `block`, at any depth.
    pub(crate) fn holds(&self, header: usize, block: usize) -> bool {
        self.constructs[header].as_ref().is_some_and(|construct| {
            construct.range.contains(&self.positions[block])
                && (block != header || construct.back_edge.is_some())
        })
    }

    /// Every block, in the order of the text.
    pub(crate) fn in_order(&self, blocks: &Blocks<'_>) -> Vec<usize> {
        let mut order = Vec::with_capacity(blocks.all.len());
        for &start in self.top.iter() {
            self.push_in_order(blocks, start, &mut order);
        }
        order
    }

    fn push_in_order(&self, blocks: &Blocks<'_>, start: usize, order: &mut Vec<usize>) {
        let mut next = Some(start);
        while let Some(block) = next {
            order.push(block);
            next = self.loop_entered_by(blocks, block);
            if let Some(construct) = &self.constructs[block] {
                with_stack(|| {
                    for &member in next.iter().chain(&construct.members) {
                        self.push_in_order(blocks, member, order);
                    }
                });
                next = Some(construct.merge);
            }
        }
    }
}
