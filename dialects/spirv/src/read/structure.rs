//! Decides which selections and loops become regions.
//!
//! A construct is the blocks that its header dominates and its merge block does not, where a merge
//! instruction counts as an edge. It becomes a region if no edge leaves it but to the merge block,
//! none enters it but at the header, and, for a loop, the continue target itself branches back.

use super::blocks::Blocks;
use crate::block_order::after_a_predecessor;
use crate::grammar::op;
use koine_ir::analysis::immediate_dominators;
use koine_ir::limits::{REGION_DEPTH, with_stack};
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::ops::Range;

/// The position, in the dominator tree's preorder, of a block that is not in the tree.
const OUTSIDE: usize = usize::MAX;
/// Leaves room for the modules and the function around the regions, and a spec constant inside.
const MAX_DEPTH: usize = REGION_DEPTH - 8;

type FewBlocks = SmallVec<[usize; 3]>;

fn no_blocks(count: usize) -> Vec<FewBlocks> {
    std::iter::repeat_with(FewBlocks::new).take(count).collect()
}

/// A selection or loop that becomes a region.
#[derive(Clone, Debug)]
pub(super) struct Construct {
    pub(super) merge: usize,
    /// For a loop: the block that branches back to the header.
    pub(super) back_edge: Option<usize>,
    /// The blocks that start a block of the region, between the header and the merge block.
    pub(super) members: Vec<usize>,
    /// The ids defined inside and used outside.
    pub(super) escapes: Vec<u32>,
    /// The positions of its blocks in the preorder.
    range: Range<usize>,
    /// For a loop: the one block that enters it, if that ends in a plain branch.
    entry: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Structure {
    /// By header.
    pub(super) constructs: Vec<Option<Construct>>,
    /// The blocks that start a block of the function's own region.
    pub(super) top: Vec<usize>,
    /// By block: the header of the construct around it. For a header that is not its own.
    pub(super) outer: Vec<Option<usize>>,
    positions: Vec<usize>,
}

/// The least and greatest positions that some edges come from or go to.
#[derive(Clone, Copy)]
struct Reach(usize, usize);

impl Reach {
    const NONE: Self = Self(usize::MAX, 0);

    fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn of(positions: impl Iterator<Item = usize>) -> Self {
        positions.fold(Self::NONE, |reach, position| {
            reach.with(Self(position, position))
        })
    }

    fn is_within(self, first: usize, last: usize) -> bool {
        self.0 >= first && self.1 <= last
    }
}

/// The dominator tree, where a header's merge block is its last child.
pub(super) struct Tree {
    children: Vec<FewBlocks>,
    preorder: Vec<usize>,
    positions: Vec<usize>,
    sizes: Vec<usize>,
}

impl Tree {
    pub(super) fn new(blocks: &Blocks<'_>, edges: impl Iterator<Item = (usize, usize)>) -> Self {
        let count = blocks.all.len();
        let parents = immediate_dominators(count, edges);
        let mut children = no_blocks(count);
        for (block, parent) in parents
            .iter()
            .enumerate()
            .filter_map(|(block, parent)| Some((block, (*parent)?)))
        {
            children[parent].push(block);
        }
        let mut preorder = Vec::with_capacity(count);
        let mut positions = vec![OUTSIDE; count];
        let mut pending = Vec::with_capacity(count);
        pending.push(0);
        while let Some(block) = pending.pop() {
            positions[block] = preorder.len();
            preorder.push(block);
            children[block].sort_by_key(|&child| {
                blocks.all[block]
                    .header
                    .is_some_and(|header| header.merge == child)
            });
            pending.extend(children[block].iter().rev());
        }
        let mut sizes = vec![1; count];
        for (block, parent) in preorder
            .iter()
            .rev()
            .filter_map(|&block| Some((block, parents[block]?)))
        {
            sizes[parent] += sizes[block];
        }
        Self {
            children,
            preorder,
            positions,
            sizes,
        }
    }

    pub(super) fn has(&self, block: usize) -> bool {
        self.positions[block] != OUTSIDE
    }

    pub(super) fn dominates(&self, above: usize, below: usize) -> bool {
        self.has(above)
            && (self.positions[above]..self.positions[above] + self.sizes[above])
                .contains(&self.positions[below])
    }
}

impl Structure {
    /// No regions: every block is plain, and keeps its merge instruction.
    pub(super) fn flat(blocks: &Blocks<'_>) -> Self {
        let count = blocks.all.len();
        let top = after_a_predecessor(count, |block| blocks.all[block].targets.iter().copied());
        Self {
            constructs: vec![None; count],
            top,
            outer: vec![None; count],
            positions: Vec::new(),
        }
    }

    pub(super) fn new(blocks: &Blocks<'_>, is_like_mlir: bool) -> Self {
        let mut structure = Self::flat(blocks);
        if blocks.all.iter().all(|block| block.header.is_none()) {
            return structure;
        }
        let edges = blocks
            .all
            .iter()
            .enumerate()
            .flat_map(|(from, block)| block.mentions().map(move |to| (from, to)));
        let tree = Tree::new(blocks, edges.clone());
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
        tree: &Tree,
        sources: &[FewBlocks],
        is_like_mlir: bool,
    ) {
        let position = |block: usize| tree.positions[block];
        let mut reaches = vec![(Reach::NONE, Reach::NONE); blocks.all.len()];
        for &block in tree.preorder.iter().rev() {
            let header = blocks.all[block].header;
            let mut from = Reach::NONE;
            let mut to = Reach::of(blocks.all[block].mentions().map(position));
            for &child in &tree.children[block] {
                if let Some(header) = header.filter(|header| header.merge == child) {
                    let range = position(block)..position(child);
                    let entered =
                        from.with(Reach::of(sources[child].iter().copied().map(position)));
                    let first_target = range.start + usize::from(header.continue_target.is_none());
                    let merges_once = sources[child]
                        .iter()
                        .filter(|&&source| {
                            blocks.all[source]
                                .header
                                .is_some_and(|other| other.merge == child)
                        })
                        .all(|&source| source == block);
                    if entered.is_within(range.start, range.end - 1)
                        && to.is_within(first_target, range.end)
                        && merges_once
                    {
                        self.constructs[block] = self.construct(
                            blocks,
                            tree,
                            (block, &sources[block]),
                            range,
                            is_like_mlir,
                        );
                    }
                }
                from = from.with(reaches[child].0);
                to = to.with(reaches[child].1);
            }
            reaches[block] = (
                from.with(Reach::of(sources[block].iter().copied().map(position))),
                to,
            );
        }
    }

    fn construct(
        &self,
        blocks: &Blocks<'_>,
        tree: &Tree,
        (block, sources): (usize, &[usize]),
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
            return (blocks.all[block].terminator.opcode != op::Branch).then_some(construct);
        };
        let (inside, outside): (FewBlocks, FewBlocks) = sources
            .iter()
            .copied()
            .partition(|&source| construct.range.contains(&tree.positions[source]));
        let end = (continue_target != block && continue_target != header.merge)
            .then(|| self.end_of(blocks, continue_target))?;
        let is_own = |source: &usize| *source == end && blocks.all[end].header.is_none();
        construct.back_edge = Some(end)
            .filter(|&end| tree.sizes[end] == 1 && !inside.is_empty() && inside.iter().all(is_own));
        let is_plain =
            |entry: &usize| blocks.all[*entry].terminator.opcode == op::Branch && !is_like_mlir;
        construct.entry = if let [only] = *outside {
            Some(only).filter(is_plain)
        } else {
            None
        };
        // The writer would have to split a header that ends in a switch.
        (construct.back_edge.is_some() && blocks.all[block].terminator.opcode != op::Switch)
            .then_some(construct)
    }

    /// The loop that `block` ends by entering, if that loop's op can stand at the end of `block`.
    pub(super) fn loop_entered_by(&self, blocks: &Blocks<'_>, block: usize) -> Option<usize> {
        let [target] = *blocks.all[block].targets else {
            return None;
        };
        let keeps_merge = blocks.all[block].header.is_some() && self.constructs[block].is_none();
        Some(target).filter(|&target| {
            !keeps_merge
                && self.constructs[target]
                    .as_ref()
                    .is_some_and(|construct| construct.entry == Some(block))
        })
    }

    /// The last of the blocks that share one block of a region with `block`, which starts it.
    fn end_of(&self, blocks: &Blocks<'_>, mut block: usize) -> usize {
        while let Some(next) = self.constructs[block]
            .as_ref()
            .map(|construct| construct.merge)
            .or_else(|| self.loop_entered_by(blocks, block))
        {
            block = next;
        }
        block
    }

    /// Finds the construct around each block. Returns false if they nest too deeply.
    fn nest(&mut self, tree: &Tree) -> bool {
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
            for next in self.constructs[block]
                .iter()
                .map(|construct| construct.merge)
                .chain(self.loop_entered_by(blocks, block))
            {
                is_start[next] = false;
            }
        }
        for block in std::mem::take(&mut self.top)
            .into_iter()
            .filter(|&block| is_start[block])
        {
            self.outer[block]
                .and_then(|header| self.constructs[header].as_mut())
                .map_or(&mut self.top, |construct| &mut construct.members)
                .push(block);
        }
        let mut ranks = vec![usize::MAX; blocks.all.len()];
        for header in 0..blocks.all.len() {
            if is_like_mlir && self.constructs[header].is_some() {
                self.rank_by_branches(blocks, header, &mut ranks);
            }
            let continue_target = blocks.all[header]
                .header
                .and_then(|header| header.continue_target);
            for construct in self.constructs[header].iter_mut() {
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
            for &target in blocks.all[end]
                .targets
                .iter()
                .filter(|&&target| self.outer[target] == Some(header))
            {
                if ranks[target] == usize::MAX {
                    ranks[target] = count;
                    count += 1;
                    pending.push_back(self.end_of(blocks, target));
                }
            }
        }
    }

    /// The header of the innermost construct whose region holds the instructions of `block`.
    pub(super) fn home(&self, block: usize) -> Option<usize> {
        if self.constructs[block]
            .as_ref()
            .is_some_and(|construct| construct.back_edge.is_some())
        {
            Some(block)
        } else {
            self.outer[block]
        }
    }

    /// Whether the region of `header` holds the instructions of `block`, at any depth.
    pub(super) fn holds(&self, header: usize, block: usize) -> bool {
        self.constructs[header].as_ref().is_some_and(|construct| {
            construct.range.contains(&self.positions[block])
                && (block != header || construct.back_edge.is_some())
        })
    }

    /// Every block, in the order of the text.
    pub(super) fn in_order(&self, blocks: &Blocks<'_>) -> Vec<usize> {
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
