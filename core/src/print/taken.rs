//! The names that the values of one body have taken so far, and the text that they are spelled from.

use super::spelling::Spelling;
use crate::syntax::stem_before;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Room enough for the names of most bodies.
const TEXT_PER_VALUE: usize = 6;

/// The names in scope that are not numbers.
pub(super) struct TakenNames {
    text: String,
    table: HashTable<Taken>,
    /// The same names, in the order they were taken.
    in_order: Vec<Spelling>,
    /// The names that are a stem and a number, by ascending number. They are too many to hash, and cannot repeat.
    stems: Vec<Spelling>,
    /// No name here or around, other than `stems`, ends in `_` and this number or a greater one.
    free_numbers_from: u32,
}

struct Taken {
    spelling: Spelling,
    /// How many values have asked for it.
    count: u32,
}

/// How many names had been taken at the start of a region.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    names: usize,
    stems: usize,
}

impl TakenNames {
    /// For about this many `values`. The names around end in no number from `free_numbers_from` on.
    pub(super) fn new(values: usize, free_numbers_from: u32) -> Self {
        Self {
            text: String::with_capacity(values * TEXT_PER_VALUE),
            table: HashTable::with_capacity(values / 3),
            in_order: Vec::with_capacity(values / 3),
            stems: Vec::with_capacity(values / 2),
            free_numbers_from,
        }
    }

    /// What spellings are runs of.
    #[inline]
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn free_numbers_from(&self) -> u32 {
        self.free_numbers_from
    }

    /// How many values have asked for `name`.
    #[inline]
    pub(super) fn count(&self, name: &str) -> u32 {
        let is_same = |taken: &Taken| taken.spelling.of(&self.text) == name;
        if !self.table.is_empty()
            && let Some(taken) = self.table.find(hash(name), is_same)
        {
            return taken.count;
        }
        self.has_stem_name(name).into()
    }

    /// Takes `name`, which is new here. `count` values have then asked for it.
    pub(super) fn take(&mut self, name: &str, count: u32) -> Spelling {
        if let Some(number) = number_at_end(name) {
            self.free_numbers_from = self.free_numbers_from.max(number.saturating_add(1));
        }
        let spelling = self.spell(name, 1);
        self.in_order.push(spelling);
        let rehash = |taken: &Taken| hash(taken.spelling.of(&self.text));
        self.table
            .insert_unique(hash(name), Taken { spelling, count }, rehash);
        spelling
    }

    /// `name` with a suffix, if [`take`](Self::take) has had it.
    pub(super) fn take_again(&mut self, name: &str) -> Option<Spelling> {
        let is_same = |taken: &Taken| taken.spelling.of(&self.text) == name;
        let taken = self.table.find_mut(hash(name), is_same)?;
        taken.count += 1;
        let count = taken.count;
        Some(self.spell(name, count))
    }

    /// Takes `stem_number`. The number is greater than any before it.
    pub(super) fn take_stem(&mut self, stem: &str, number: u32) -> Spelling {
        let start = self.text.len();
        self.text.push_str(stem);
        self.text.push('_');
        let spelling = Spelling::new(start..self.text.len(), Some(number));
        self.stems.push(spelling);
        spelling
    }

    /// Whether [`take_stem`](Self::take_stem) has given `name`.
    #[inline]
    pub(super) fn has_stem_name(&self, name: &str) -> bool {
        !self.stems.is_empty() && self.is_among_stems(name)
    }

    fn is_among_stems(&self, name: &str) -> bool {
        let Some(number) = number_at_end(name) else {
            return false;
        };
        let by_number = |stem: &Spelling| stem.number();
        let Ok(found) = self.stems.binary_search_by_key(&Some(number), by_number) else {
            return false;
        };
        let digits = name.strip_prefix(self.stems[found].of(&self.text));
        digits == Some(itoa::Buffer::new().format(number))
    }

    /// `name`, with a suffix unless this is the first time that it is asked for. It is not taken.
    pub(super) fn spell(&mut self, name: &str, time: u32) -> Spelling {
        let start = self.text.len();
        self.text.push_str(name);
        if time == 1 {
            return Spelling::new(start..self.text.len(), None);
        }
        self.text.push('$');
        Spelling::new(start..self.text.len(), Some(time))
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            names: self.in_order.len(),
            stems: self.stems.len(),
        }
    }

    /// Frees the names that were taken after `mark`.
    pub(super) fn free_since(&mut self, mark: Mark) {
        self.stems.truncate(mark.stems);
        for spelling in self.in_order.drain(mark.names..) {
            let is_same = |taken: &Taken| taken.spelling == spelling;
            if let Ok(entry) = self
                .table
                .find_entry(hash(spelling.of(&self.text)), is_same)
            {
                entry.remove();
            }
        }
    }
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name.as_bytes())
}

/// The number after the last `_` of `name`, if that is how it ends.
fn number_at_end(name: &str) -> Option<u32> {
    let stem = stem_before(name, b'_')?;
    name[stem.len() + 1..].parse().ok()
}
