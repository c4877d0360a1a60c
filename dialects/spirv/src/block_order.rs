//! An order of blocks that a binary allows.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;
use smallvec::SmallVec;

/// The blocks `0..count` in their own order, except that a reachable one waits until one that
/// branches to it has come. Every block then comes after its dominators, and ordering the result
/// again changes nothing.
pub(crate) fn after_a_predecessor<I: IntoIterator<Item = usize>>(
    count: usize,
    targets: impl Fn(usize) -> I,
) -> Vec<usize> {
    if is_in_order(count, &targets) {
        return (0..count).collect();
    }
    let is_reachable = reachable(count, &targets);
    let mut order = Vec::with_capacity(count);
    let mut is_ready = vec![false; count];
    let mut released = Vec::new();
    for next in 0..count {
        if next == 0 || is_ready[next] || !is_reachable[next] {
            released.push(next);
        }
        while let Some(block) = released.pop() {
            order.push(block);
            if !is_reachable[block] {
                continue;
            }
            for target in targets(block) {
                let is_waiting = target != 0 && target < next && !is_ready[target];
                is_ready[target] = true;
                if is_waiting {
                    released.push(target);
                }
            }
        }
    }
    order
}

/// Whether each block but the first is the target of one before it, as it is in nearly every function.
pub(crate) fn is_in_order<I: IntoIterator<Item = usize>>(
    count: usize,
    targets: impl Fn(usize) -> I,
) -> bool {
    let mut is_ready = SmallVec::<[bool; 32]>::from_elem(false, count);
    for block in 0..count {
        if block != 0 && !is_ready[block] {
            return false;
        }
        for target in targets(block) {
            is_ready[target] = true;
        }
    }
    true
}

/// By block: whether control can get to it from block 0.
pub(crate) fn reachable<I: IntoIterator<Item = usize>>(
    count: usize,
    targets: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut is_reachable = vec![false; count];
    if count == 0 {
        return is_reachable;
    }
    let mut graph = DiGraph::<(), ()>::with_capacity(count, count);
    for _ in 0..count {
        graph.add_node(());
    }
    for block in 0..count {
        for target in targets(block) {
            graph.add_edge(NodeIndex::new(block), NodeIndex::new(target), ());
        }
    }
    let mut walk = Dfs::new(&graph, NodeIndex::new(0));
    while let Some(block) = walk.next(&graph) {
        is_reachable[block.index()] = true;
    }
    is_reachable
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_block_waits_for_its_first_predecessor_and_an_unreachable_one_stays() {
        let targets: [&[usize]; 5] = [&[3], &[4], &[1], &[1], &[]];
        assert_eq!(
            super::after_a_predecessor(5, |block| targets[block].iter().copied()),
            [0, 2, 3, 1, 4]
        );
    }
}
