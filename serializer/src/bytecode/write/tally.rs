//! Counts the uses of items, so that the most used get the shortest numbers.

use crate::Numbered;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::hash::Hash;

/// The uses of each item in one batch.
pub(super) struct Tally<T>(FxHashMap<T, Count>);

struct Count {
    /// How many other items were seen before this one.
    position: u32,
    uses: u32,
}

/// The uses of an item in all batches, and where the first is.
struct Total {
    uses: u64,
    batch: usize,
    position: u32,
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy + Eq + Hash> Tally<T> {
    #[inline]
    pub(super) fn add(&mut self, item: T, uses: u32) {
        match self.0.get_mut(&item) {
            Some(count) => count.uses += uses,
            None => {
                let position = self.0.len() as u32;
                self.0.insert(item, Count { position, uses });
            }
        }
    }

    /// How many different items there are.
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The items of all the tallies: the most used first, and otherwise in the order of their first uses.
    pub(super) fn ranked<'t>(tallies: impl Iterator<Item = &'t Self>) -> Numbered<T>
    where
        T: 't,
    {
        let mut totals = FxHashMap::default();
        for (batch, tally) in tallies.enumerate() {
            for (&item, count) in &tally.0 {
                let total = totals.entry(item).or_insert(Total {
                    uses: 0,
                    batch,
                    position: count.position,
                });
                total.uses += u64::from(count.uses);
            }
        }
        let mut items: Vec<_> = totals.into_iter().collect();
        items.sort_unstable_by_key(|(_, total)| (Reverse(total.uses), total.batch, total.position));
        items.into_iter().map(|(item, _)| item).collect()
    }
}
