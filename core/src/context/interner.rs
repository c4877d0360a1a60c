//! A set that hands out dense indices and can grow from several threads at once.

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

const SHARDS: usize = 16;
const RECENT: usize = 1024;

/// An index into an [`Interner`]. It is stored plus one, so that an `Option` of it is no larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot(NonZeroU32);

impl Slot {
    #[inline]
    pub(crate) const fn new(index: usize) -> Self {
        // Indices are counted up, so the first that is too large gives 0.
        Self(NonZeroU32::new((index as u32).wrapping_add(1)).expect("more than 4 billion items"))
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Each shard has a cache line to itself, so that threads in different shards never meet.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<Entry>>);

/// With the hash kept, a table grows without looking at the items.
struct Entry {
    hash: u32,
    slot: Slot,
}

/// Reading takes no lock. Indices depend on thread timing, so nothing may be ordered by them.
pub(crate) struct Interner<T> {
    items: boxcar::Vec<T>,
    shards: [Shard; SHARDS],
    /// The last slot that was found again for each of some hashes, or 0. A hit here takes no lock and writes nothing.
    recent: Box<[AtomicU32; RECENT]>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            items: boxcar::Vec::new(),
            shards: Default::default(),
            recent: Box::new([const { AtomicU32::new(0) }; RECENT]),
        }
    }
}

impl<T> Interner<T> {
    /// Finds the item that `key` stands for, or adds the one that `make` builds from it.
    /// `make` runs under a lock, so it must not add to this interner.
    pub(crate) fn intern<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&T, &K) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> Slot {
        let hash = FxBuildHasher.hash_one(&key) as u32;
        let recent = &self.recent[hash as usize % RECENT];
        if let Some(slot) = NonZeroU32::new(recent.load(Ordering::Acquire)).map(Slot)
            && matches(self.get(slot), &key)
        {
            return slot;
        }
        let shard = &self.shards[(hash >> 20) as usize % SHARDS];
        let mut table = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_match = |entry: &Entry| entry.hash == hash && matches(self.get(entry.slot), &key);
        if let Some(entry) = table.find(widen(hash), is_match) {
            // Many names are asked for only once. They would push out the items that every thread needs.
            recent.store(entry.slot.0.get(), Ordering::Release);
            return entry.slot;
        }
        let slot = Slot::new(self.items.push(make(key)));
        table.insert_unique(widen(hash), Entry { hash, slot }, |entry| widen(entry.hash));
        slot
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> &T {
        &self.items[slot.index()]
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.items.iter().map(|(index, _)| Slot::new(index))
    }

    pub(crate) fn len(&self) -> usize {
        self.items.count()
    }
}

/// The table takes its buckets from the low bits of a hash and its tags from the high ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
