//! The order in which blocks are lowered.

/// The blocks that control can reach from block 0, each after all that dominate it.
pub(super) fn reverse_postorder(targets: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; targets.len()];
    let mut path = vec![(0, targets[0].iter().rev())];
    is_seen[0] = true;
    while let Some((block, rest)) = path.last_mut() {
        match rest.find(|&&target| !is_seen[target]) {
            Some(&target) => {
                is_seen[target] = true;
                path.push((target, targets[target].iter().rev()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// For each block of `order`: whether it may run more than once in a call.
///
/// A cycle through a block has an edge from there or later back to there or earlier.
pub(super) fn may_repeat(order: &[usize], targets: &[Vec<usize>]) -> Vec<bool> {
    let mut positions = vec![0; targets.len()];
    let mut earliest = usize::MAX;
    for (position, &block) in order.iter().enumerate() {
        positions[block] = position;
    }
    let mut repeats = vec![false; order.len()];
    for (position, &block) in order.iter().enumerate().rev() {
        earliest = targets[block]
            .iter()
            .map(|&target| positions[target])
            .fold(earliest, usize::min);
        repeats[position] = earliest <= position;
    }
    repeats
}
