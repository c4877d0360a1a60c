//! Which construct each block of a flat function is in.

use super::branches::end_of;
use crate::ops::{Merges, Switch};
use koine_ir::transform::Rewriter;
use koine_ir::{Block, BlockId};
use smallvec::SmallVec;

/// What is known of one block.
#[derive(Clone, Default)]
pub(in crate::optimize) struct Standing {
    pub(super) is_reachable: bool,
    /// The reachable blocks that branch to it, once for each edge.
    pub(super) predecessors: SmallVec<[BlockId; 2]>,
    /// The header of the innermost construct that it is in, other than one that it starts.
    pub(super) header: Option<BlockId>,
    /// The same, among loops and switches: what a break leaves.
    pub(super) breakable: Option<BlockId>,
    pub(in crate::optimize) is_in_continue: bool,
    /// The header that names it as its merge block.
    pub(super) merge_of: Option<BlockId>,
    /// The header that names it as its continue target.
    pub(super) continue_of: Option<BlockId>,
    /// Each header that names it. Only in an invalid module can there be more than the two above.
    pub(super) named_by: SmallVec<[BlockId; 2]>,
    /// Its place in the order.
    pub(super) position: Option<usize>,
    is_placed: bool,
}

impl Standing {
    /// Whether a merge instruction names the block.
    pub(super) fn is_named(&self) -> bool {
        self.merge_of.is_some() || self.continue_of.is_some()
    }
}

pub(in crate::optimize) struct Structure {
    blocks: Vec<Standing>,
    order: Vec<BlockId>,
}

impl std::ops::Index<BlockId> for Structure {
    type Output = Standing;

    fn index(&self, block: BlockId) -> &Standing {
        &self.blocks[block.index()]
    }
}

enum Visit {
    Enter(BlockId),
    Leave(BlockId),
}

impl Structure {
    /// That of `function`. `None` if it has a branch of another dialect, or a loop whose continue
    /// target can be reached while its back edge cannot.
    pub(in crate::optimize) fn of(function: &Rewriter<'_>) -> Option<Self> {
        let entry = function.entry()?;
        let mut structure = Self {
            blocks: vec![Standing::default(); function.body().block_capacity()],
            order: Vec::new(),
        };
        structure.find_reachable(function.block(entry))?;
        structure.place_blocks(function, entry);
        for &block in &structure.order {
            if let Some(header) = structure[block].continue_of
                && structure[block].is_reachable
                && !structure[header]
                    .predecessors
                    .iter()
                    .any(|&from| structure.is_back_edge(from, header))
            {
                return None;
            }
        }
        Some(structure)
    }

    /// The blocks that are reachable or named. Each construct's blocks are together, its continue
    /// construct last, and its merge block follows.
    pub(in crate::optimize) fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// The place of `block` in the order. One that was made later has none.
    pub(super) fn position_of(&self, block: BlockId) -> Option<usize> {
        self.blocks.get(block.index())?.position
    }

    pub(super) fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self[to].position <= self[from].position
    }

    fn find_reachable(&mut self, entry: Block<'_>) -> Option<()> {
        self.blocks[entry.id().index()].is_reachable = true;
        let mut pending = vec![entry];
        while let Some(block) = pending.pop() {
            let end = block.last_op()?;
            if end.op_name().dialect(end.context()) != "spirv" {
                return None;
            }
            for target in targets(block) {
                let standing = &mut self.blocks[target.id().index()];
                standing.predecessors.push(block.id());
                if !std::mem::replace(&mut standing.is_reachable, true) {
                    pending.push(target);
                }
            }
        }
        Some(())
    }

    /// A depth-first walk that goes to a header's merge block first, and so puts it last.
    fn place_blocks(&mut self, function: &Rewriter<'_>, entry: BlockId) {
        let mut is_visited = vec![false; self.blocks.len()];
        self.blocks[entry.index()].is_placed = true;
        let mut pending = vec![Visit::Enter(entry)];
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Leave(block) => self.order.push(block),
                Visit::Enter(block) if !std::mem::replace(&mut is_visited[block.index()], true) => {
                    pending.push(Visit::Leave(block));
                    if self[block].is_reachable {
                        self.place_successors(function, block, &mut pending);
                    }
                }
                Visit::Enter(_) => {}
            }
        }
        self.order.reverse();
        for (position, block) in self.order.iter().enumerate() {
            self.blocks[block.index()].position = Some(position);
        }
    }

    fn place_successors(
        &mut self,
        function: &Rewriter<'_>,
        block: BlockId,
        pending: &mut Vec<Visit>,
    ) {
        let end = end_of(function, block);
        let merges = Merges::of(end);
        let outside = Nesting {
            header: self[block].header,
            breakable: self[block].breakable,
            is_in_continue: self[block].is_in_continue,
        };
        let mut inside = outside;
        let mut named = SmallVec::<[BlockId; 2]>::new();
        if let Some(merges) = merges {
            inside.header = Some(block);
            if matches!(merges, Merges::Loop { .. }) || end.is(Switch::DEF) {
                inside.breakable = Some(block);
            }
            self.place(merges.merge_block(), outside).merge_of = Some(block);
            named.push(merges.merge_block());
        }
        if let Some(Merges::Loop {
            continue_target, ..
        }) = merges
        {
            let continuing = Nesting {
                is_in_continue: true,
                ..inside
            };
            let standing = self.place(continue_target, continuing);
            standing.continue_of = Some(block);
            standing.is_in_continue = true;
            named.push(continue_target);
        }
        for target in &named {
            self.blocks[target.index()].named_by.push(block);
        }
        for target in targets(function.block(block)) {
            self.place(target.id(), inside);
            pending.push(Visit::Enter(target.id()));
        }
        pending.extend(named.into_iter().rev().map(Visit::Enter));
    }

    /// The first to come to a block says where it is: a merge block is named before any break gets there.
    fn place(&mut self, block: BlockId, nesting: Nesting) -> &mut Standing {
        let standing = &mut self.blocks[block.index()];
        if !std::mem::replace(&mut standing.is_placed, true) {
            standing.header = nesting.header;
            standing.breakable = nesting.breakable;
            standing.is_in_continue = nesting.is_in_continue;
        }
        standing
    }
}

#[derive(Clone, Copy)]
struct Nesting {
    header: Option<BlockId>,
    breakable: Option<BlockId>,
    is_in_continue: bool,
}

/// The blocks that `block` may go to, without those that its merge instruction only names.
fn targets(block: Block<'_>) -> impl Iterator<Item = Block<'_>> {
    let named = match block.last_op().and_then(Merges::of) {
        Some(Merges::Selection { .. }) => 1,
        Some(Merges::Loop { .. }) => 2,
        None => 0,
    };
    block.successors().take(block.successors().count() - named)
}
