//! A map from the names of values, most of which are small numbers.

use crate::key::TextKey;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// Its keys start with `%`.
pub(super) struct NameMap<'c, V> {
    /// By their numbers, which need no hashing.
    numbered: Vec<Option<V>>,
    others: FxHashMap<TextKey<'c>, V>,
}

impl<V> Default for NameMap<'_, V> {
    fn default() -> Self {
        Self {
            numbered: Vec::new(),
            others: FxHashMap::default(),
        }
    }
}

impl<'c, V: Copy> NameMap<'c, V> {
    /// A map for about `count` names.
    pub(super) fn with_capacity(count: usize) -> Self {
        let mut map = Self::default();
        map.numbered.resize(count, None);
        map.others.reserve(count / 2);
        map
    }

    /// Where `name` belongs among the numbered ones. `%07` is another name than `%7`.
    #[inline(always)]
    fn position(&self, name: &str) -> Option<usize> {
        let digits = name.as_bytes().get(1..)?;
        if digits.len() > 7 || matches!(digits, [] | [b'0', _, ..]) {
            return None;
        }
        let mut number = 0;
        for &digit in digits {
            if !digit.is_ascii_digit() {
                return None;
            }
            number = number * 10 + usize::from(digit - b'0');
        }
        if number >= self.numbered.len() {
            return None;
        }
        Some(number)
    }

    #[inline(always)]
    pub(super) fn get(&self, name: &'c str) -> Option<&V> {
        match self.position(name) {
            Some(position) => self.numbered[position].as_ref(),
            None => self.others.get(&name.into()),
        }
    }

    /// Adds `value`, or else gives the one that `name` already has.
    #[inline]
    pub(super) fn insert_new(&mut self, name: &'c str, value: V) -> Option<&mut V> {
        match self.position(name) {
            Some(position) if self.numbered[position].is_some() => {
                return self.numbered[position].as_mut();
            }
            Some(position) => self.numbered[position] = Some(value),
            None => match self.others.entry(name.into()) {
                Entry::Occupied(entry) => return Some(entry.into_mut()),
                Entry::Vacant(entry) => {
                    entry.insert(value);
                }
            },
        }
        None
    }

    pub(super) fn remove(&mut self, name: &'c str) -> Option<V> {
        match self.position(name) {
            Some(position) => self.numbered[position].take(),
            None => self.others.remove(&name.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::NameMap;

    #[test]
    fn each_spelling_is_a_name_of_its_own() {
        let names = [
            "%0",
            "%7",
            "%07",
            "%00",
            "%8",
            "%70000000000000000000007",
            "%x7",
        ];
        let mut map = NameMap::with_capacity(8);
        for (value, name) in names.into_iter().enumerate() {
            assert_eq!(map.insert_new(name, value), None);
        }
        for (value, name) in names.into_iter().enumerate() {
            assert_eq!(map.insert_new(name, 99).copied(), Some(value));
            assert_eq!(map.remove(name), Some(value));
            assert_eq!(map.get(name), None);
        }
    }
}
