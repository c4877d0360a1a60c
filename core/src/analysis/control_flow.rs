//! The control-flow graph of a region.

use crate::{BlockId, Region};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

/// The blocks of one region and the branches between them.
#[derive(Clone, Debug)]
pub struct ControlFlow {
    /// Nodes are in the order of the blocks, so the entry is the first.
    pub(crate) graph: DiGraph<BlockId, ()>,
    pub(crate) nodes: FxHashMap<BlockId, NodeIndex>,
}

impl ControlFlow {
    /// The graph of `region`. A branch out of the region, which the verifier refuses, is left out.
    pub fn of(region: Region<'_>) -> Self {
        let count = region.blocks().count();
        let mut graph = DiGraph::with_capacity(count, 2 * count);
        let mut nodes = FxHashMap::default();
        nodes.reserve(count);
        for block in region.blocks() {
            nodes.insert(block.id(), graph.add_node(block.id()));
        }
        for (index, block) in region.blocks().enumerate() {
            let Some(terminator) = block.last_op() else {
                continue;
            };
            // petgraph lists the edge added last first.
            for successor in terminator.branch_targets().rev() {
                if let Some(&target) = nodes.get(&successor.id()) {
                    graph.add_edge(NodeIndex::new(index), target, ());
                }
            }
        }
        Self { graph, nodes }
    }

    /// Each branch, from one node to another.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let edges = self.graph.raw_edges().iter();
        edges.map(|edge| (edge.source().index(), edge.target().index()))
    }

    /// The blocks that branch to `block`, once for each edge, last block first.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let sources = self
            .nodes
            .get(&block)
            .map(|&node| self.graph.neighbors_directed(node, Direction::Incoming));
        sources.into_iter().flatten().map(|node| self.graph[node])
    }
}
