//! Which blocks of a region lie on every way out from which.

use super::{ControlFlow, DominatorTree};
use crate::{BlockId, Region};
use petgraph::graph::NodeIndex;

/// The post-dominator tree of one region. Control leaves at each block that has no successor.
/// Each question costs O(1).
#[derive(Clone, Debug)]
pub struct PostDominance {
    flow: ControlFlow,
    /// Node 0 stands for having left, and the blocks follow.
    tree: DominatorTree,
}

impl PostDominance {
    /// The tree of `region`.
    pub fn of(region: Region<'_>) -> Self {
        let flow = ControlFlow::of(region);
        let mut reversed = Vec::new();
        for exit in flow.graph.externals(petgraph::Direction::Outgoing) {
            reversed.push((0, exit.index() + 1));
        }
        for edge in flow.graph.raw_edges() {
            reversed.push((edge.target().index() + 1, edge.source().index() + 1));
        }
        let tree = DominatorTree::new(flow.graph.node_count() + 1, reversed);
        Self { flow, tree }
    }

    fn node(&self, block: BlockId) -> Option<usize> {
        Some(self.flow.nodes.get(&block)?.index() + 1)
    }

    /// Whether every way out of the region from `earlier` goes through `later`. It holds for a
    /// block and itself, and for every `earlier` that has no way out.
    pub fn post_dominates(&self, later: BlockId, earlier: BlockId) -> bool {
        match (self.node(later), self.node(earlier)) {
            (Some(later), Some(earlier)) => self.tree.dominates(later, earlier),
            _ => false,
        }
    }

    /// The nearest other block that every way out from `block` goes through.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        let index = self.tree.parent(self.node(block)?)?.checked_sub(1)?;
        Some(self.flow.graph[NodeIndex::new(index)])
    }
}
