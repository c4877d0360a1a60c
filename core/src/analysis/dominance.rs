//! Which blocks of a region dominate which.

use super::{ControlFlow, DominatorTree};
use crate::{BlockId, Region};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

/// The dominator tree of one region. Each question costs O(1).
#[derive(Clone, Debug)]
pub struct Dominance {
    flow: ControlFlow,
    tree: DominatorTree,
    preorder: Vec<BlockId>,
}

impl Dominance {
    /// The tree of `region`.
    pub fn of(region: Region<'_>) -> Self {
        let flow = ControlFlow::of(region);
        let tree = DominatorTree::new(flow.graph.node_count(), flow.edges());
        let preorder = tree
            .preorder()
            .iter()
            .map(|&node| flow.graph[NodeIndex::new(node)])
            .collect();
        Self {
            flow,
            tree,
            preorder,
        }
    }

    fn node(&self, block: BlockId) -> Option<usize> {
        self.flow.nodes.get(&block).map(|node| node.index())
    }

    /// Whether control can get from the entry to `block`.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.node(block)
            .is_some_and(|node| self.tree.is_reachable(node))
    }

    /// Whether every path from the entry to `below` goes through `above`. It holds for a block and
    /// itself, and for every `below` that is unreachable.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        match (self.node(above), self.node(below)) {
            (Some(above), Some(below)) => self.tree.dominates(above, below),
            _ => !self.is_reachable(below),
        }
    }

    /// The reachable blocks, each followed by all that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// The nearest other block that dominates `block`. The entry and unreachable blocks have none.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        let parent = self.tree.parent(self.node(block)?)?;
        Some(self.flow.graph[NodeIndex::new(parent)])
    }

    /// The frontier of each block: where its dominance ends, and what it defines meets other definitions.
    pub fn frontiers(&self) -> FxHashMap<BlockId, Vec<BlockId>> {
        let block = |node| self.flow.graph[NodeIndex::new(node)];
        let mut frontiers = FxHashMap::default();
        for (node, frontier) in self
            .tree
            .frontiers(self.flow.edges())
            .into_iter()
            .enumerate()
        {
            frontiers.insert(block(node), frontier.into_iter().map(block).collect());
        }
        frontiers
    }
}
