//! Dominators of any graph, by the Semi-NCA variant of Lengauer and Tarjan's algorithm.
//!
//! petgraph's iterative algorithm takes quadratic time on a long run of blocks that can each leave
//! for one exit, which is what a loop with many `break`s is.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;
use std::ops::Range;

/// The dominator tree of a graph whose nodes are numbered from 0, the entry. Each question costs O(1).
#[derive(Clone, Debug)]
pub struct DominatorTree {
    parents: Vec<Option<usize>>,
    /// By node: the positions in `preorder` of the node and all that it dominates. Empty if unreachable.
    subtrees: Vec<Range<usize>>,
    preorder: Vec<usize>,
}

impl DominatorTree {
    /// The tree of the graph that has these edges, each from one node to another.
    pub fn new(node_count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let parents = immediate_dominators(node_count, edges);
        // Each node's children form a list, in the order of their numbers.
        let mut first_child = vec![None; node_count];
        let mut next_sibling = vec![None; node_count];
        for node in (0..node_count).rev() {
            if let Some(parent) = parents[node] {
                next_sibling[node] = first_child[parent].replace(node);
            }
        }
        let mut subtrees = vec![0..0; node_count];
        let mut preorder = Vec::with_capacity(node_count);
        let mut path = Vec::new();
        if node_count > 0 {
            preorder.push(0);
            path.push(0);
        }
        while let Some(&node) = path.last() {
            if let Some(child) = first_child[node] {
                first_child[node] = next_sibling[child];
                subtrees[child].start = preorder.len();
                preorder.push(child);
                path.push(child);
            } else {
                subtrees[node].end = preorder.len();
                path.pop();
            }
        }
        Self {
            parents,
            subtrees,
            preorder,
        }
    }

    /// The nearest other node that every path to `node` goes through. The entry and unreachable nodes have none.
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    /// Whether there is a path from the entry to `node`.
    pub fn is_reachable(&self, node: usize) -> bool {
        !self.subtrees[node].is_empty()
    }

    /// Whether every path from the entry to `below` goes through `above`. It holds for a node and
    /// itself, and for every `below` that is unreachable.
    pub fn dominates(&self, above: usize, below: usize) -> bool {
        !self.is_reachable(below) || self.subtrees[above].contains(&self.subtrees[below].start)
    }

    /// The reachable nodes, each followed by all that it dominates.
    pub fn preorder(&self) -> &[usize] {
        &self.preorder
    }

    /// By node: its frontier, the nodes that it leads to through those that it dominates, and does not
    /// strictly dominate. `edges` must be those that the tree was made from.
    pub fn frontiers(
        &self,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Vec<SmallVec<[usize; 2]>> {
        let mut edges = Vec::from_iter(edges);
        edges.sort_by_key(|&(_, to)| to);
        let mut frontiers = vec![SmallVec::new(); self.parents.len()];
        for (from, to) in edges {
            if !self.is_reachable(from) {
                continue;
            }
            let mut next = Some(from);
            // Another edge to the same node may have covered the rest of the way up.
            while let Some(node) = next
                && next != self.parents[to]
                && frontiers[node].last() != Some(&to)
            {
                frontiers[node].push(to);
                next = self.parents[node];
            }
        }
        frontiers
    }
}

/// For each node of a graph that is entered at node 0, the nearest other node that every path to
/// it goes through. The entry and the unreachable nodes have none.
fn immediate_dominators(
    node_count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Option<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(node_count, node_count * 2);
    for _ in 0..node_count {
        graph.add_node(());
    }
    for (from, to) in edges {
        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
    }

    // From here on a node goes by its position in a depth-first walk.
    let mut positions = vec![None; node_count];
    let mut nodes = Vec::with_capacity(node_count);
    let mut parents = Vec::with_capacity(node_count);
    let mut pending =
        SmallVec::<[_; 16]>::from_iter(graph.node_indices().next().map(|entry| (entry, 0)));
    while let Some((node, parent)) = pending.pop() {
        if positions[node.index()].is_none() {
            positions[node.index()] = Some(nodes.len());
            for next in graph.neighbors(node) {
                pending.push((next, nodes.len()));
            }
            nodes.push(node);
            parents.push(parent);
        }
    }

    let mut semidominators: Vec<usize> = (0..nodes.len()).collect();
    let mut forest = Forest {
        ancestors: parents.clone(),
        least: semidominators.clone(),
        path: SmallVec::new(),
    };
    for position in (1..nodes.len()).rev() {
        let sources = graph
            .neighbors_directed(nodes[position], Direction::Incoming)
            .filter_map(|source| positions[source.index()]);
        let least = sources
            .map(|source| forest.least_above(source, position))
            .min()
            .unwrap_or(0);
        semidominators[position] = least;
        forest.least[position] = least;
    }

    let mut dominators = parents;
    let mut result = vec![None; node_count];
    for position in 1..nodes.len() {
        while dominators[position] > semidominators[position] {
            dominators[position] = dominators[dominators[position]];
        }
        result[nodes[position].index()] = Some(nodes[dominators[position]].index());
    }
    result
}

/// The walk's tree, with paths compressed among the nodes whose semidominator is known.
struct Forest {
    ancestors: Vec<usize>,
    /// The least semidominator from a node up to, but without, its entry in `ancestors`.
    least: Vec<usize>,
    path: SmallVec<[usize; 16]>,
}

impl Forest {
    /// The least semidominator among `node` and its ancestors that come after `current`.
    fn least_above(&mut self, node: usize, current: usize) -> usize {
        let mut top = node;
        while top > current && self.ancestors[top] > current {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            self.least[below] = self.least[below].min(self.least[top]);
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.least[node]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_petgraph_on_every_small_graph_tried() {
        let mut state = 1_u64;
        let mut below = |bound: usize| {
            state = state
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        for _ in 0..2000 {
            let count = 1 + below(12);
            let edges: Vec<_> = (0..below(3 * count))
                .map(|_| (below(count), below(count)))
                .collect();
            let mut graph = DiGraph::<(), (), usize>::from_edges(&edges);
            for _ in graph.node_count()..count {
                graph.add_node(());
            }
            let tree = petgraph::algo::dominators::simple_fast(&graph, NodeIndex::new(0));
            let wanted: Vec<_> = graph
                .node_indices()
                .map(|node| tree.immediate_dominator(node).map(NodeIndex::index))
                .collect();
            assert_eq!(
                immediate_dominators(count, edges.iter().copied()),
                wanted,
                "{edges:?}"
            );
        }
    }
}
