//! The order in which blocks are lowered.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

/// The blocks that control can reach from block 0, each after all that dominate it.
pub(super) fn reverse_postorder(targets: &[Vec<usize>]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(targets.len(), 2 * targets.len());
    for _ in targets {
        graph.add_node(());
    }
    for (block, targets) in targets.iter().enumerate() {
        // The walk takes the edges in this order, so that in the reversed result a first target comes first.
        for &target in targets.iter().rev() {
            graph.add_edge(NodeIndex::new(block), NodeIndex::new(target), ());
        }
    }
    let walk = DfsPostOrder::new(&graph, NodeIndex::new(0));
    let mut order: Vec<_> = walk.iter(&graph).map(NodeIndex::index).collect();
    order.reverse();
    order
}

/// For each block of `order`: whether it may run more than once in a call.
///
/// A cycle through a block has an edge from there or later back to there or earlier.
pub(super) fn may_repeat(order: &[usize], targets: &[Vec<usize>]) -> Vec<bool> {
    let mut positions = vec![0; targets.len()];
    for (position, &block) in order.iter().enumerate() {
        positions[block] = position;
    }
    let mut earliest = usize::MAX;
    let mut repeats = vec![false; order.len()];
    for (position, &block) in order.iter().enumerate().rev() {
        for &target in &targets[block] {
            earliest = earliest.min(positions[target]);
        }
        repeats[position] = earliest <= position;
    }
    repeats
}
