//! Which blocks of a region dominate which.

use super::{ControlFlow, immediate_dominators};
use crate::{BlockId, Region};
use petgraph::graph::NodeIndex;
use std::ops::Range;

/// The dominator tree of one region. Each question costs O(1).
#[derive(Clone, Debug)]
pub struct Dominance {
    flow: ControlFlow,
    /// By node: the positions in `preorder` of the block and all that it dominates. Empty if unreachable.
    subtrees: Vec<Range<u32>>,
    preorder: Vec<BlockId>,
}

impl Dominance {
    /// The tree of `region`.
    pub fn of(region: Region<'_>) -> Self {
        let flow = ControlFlow::of(region);
        let count = flow.graph.node_count();
        let mut subtrees = vec![0..0; count];
        let mut preorder = Vec::with_capacity(count);
        if count == 0 {
            return Self {
                flow,
                subtrees,
                preorder,
            };
        }
        let entry = NodeIndex::new(0);
        let edges = flow
            .graph
            .raw_edges()
            .iter()
            .map(|edge| (edge.source().index(), edge.target().index()));
        let parents = immediate_dominators(count, edges);
        let mut children = vec![Vec::new(); count];
        for node in flow.graph.node_indices().rev() {
            if let Some(parent) = parents[node.index()] {
                children[parent].push(node);
            }
        }
        preorder.push(flow.graph[entry]);
        let mut path = vec![entry];
        while let Some(&node) = path.last() {
            match children[node.index()].pop() {
                Some(child) => {
                    subtrees[child.index()].start = preorder.len() as u32;
                    preorder.push(flow.graph[child]);
                    path.push(child);
                }
                None => {
                    subtrees[node.index()].end = preorder.len() as u32;
                    path.pop();
                }
            }
        }
        Self {
            flow,
            subtrees,
            preorder,
        }
    }

    fn subtree(&self, block: BlockId) -> Range<u32> {
        self.flow
            .nodes
            .get(&block)
            .map_or(0..0, |node| self.subtrees[node.index()].clone())
    }

    /// Whether control can get from the entry to `block`.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        !self.subtree(block).is_empty()
    }

    /// Whether every path from the entry to `below` goes through `above`. It holds for a block and
    /// itself, and for every `below` that is unreachable.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let below = self.subtree(below);
        below.is_empty() || self.subtree(above).contains(&below.start)
    }

    /// The reachable blocks, each followed by all that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }
}
