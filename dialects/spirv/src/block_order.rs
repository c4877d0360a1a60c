//! An order of blocks that a binary allows.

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
            for target in targets(block)
                .into_iter()
                .filter(|&target| target != 0 && is_reachable[block])
            {
                let is_waiting = !std::mem::replace(&mut is_ready[target], true) && target < next;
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
    (0..count).all(|block| {
        let may_come = block == 0 || is_ready[block];
        for target in targets(block) {
            is_ready[target] = true;
        }
        may_come
    })
}

/// By block: whether control can get to it from block 0.
pub(crate) fn reachable<I: IntoIterator<Item = usize>>(
    count: usize,
    targets: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut is_reachable = vec![false; count];
    let mut pending = Vec::from_iter((count != 0).then_some(0));
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reachable[block], true) {
            pending.extend(targets(block));
        }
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
