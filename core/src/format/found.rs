//! What has been read so far for the operands and results of one op.

use super::Group;
use crate::definition::{OpDef, Place};
use smallvec::{SmallVec, smallvec};

/// Operands or types in the order they were read, and the run of them that each place has.
pub(super) struct Found<T> {
    pub(super) items: SmallVec<[T; 8]>,
    /// The start and end for each operand of the definition, and then for each result.
    runs: SmallVec<[(u32, u32); 8]>,
    first_result: usize,
}

impl<T> Found<T> {
    #[inline]
    pub(super) fn new(def: &OpDef) -> Self {
        let first_result = def.operand_defs().len();
        let places = def.operand_defs().len() + def.result_defs().len();
        let runs = if places <= 8 {
            SmallVec::from_buf([(0, 0); 8])
        } else {
            smallvec![(0, 0); places]
        };
        Self {
            items: SmallVec::new(),
            runs,
            first_result,
        }
    }

    #[inline]
    fn position(&self, place: Place) -> Option<usize> {
        match place {
            Place::Operand(index) => Some(index),
            Place::Result(index) => Some(self.first_result + index),
            Place::Property(_) => None,
        }
    }

    #[inline]
    fn give(&mut self, place: Place, start: usize, end: usize) {
        if let Some(position) = self.position(place) {
            self.runs[position] = (start as u32, end as u32);
        }
    }

    /// Gives the items from `start` on to `group`, if that is one place.
    #[inline]
    pub(super) fn close(&mut self, group: Group, start: usize) {
        if let Group::One(place) = group {
            self.give(place, start, self.items.len());
        }
    }

    /// Shares the items from `start` on among all the operands or results.
    pub(super) fn share(
        &mut self,
        mut start: usize,
        place: fn(usize) -> Place,
        sizes: impl Iterator<Item = usize>,
    ) {
        for (index, size) in sizes.enumerate() {
            let end = (start + size).min(self.items.len());
            self.give(place(index), start, end);
            start = end;
        }
    }

    #[inline]
    pub(super) fn of(&self, place: Place) -> &[T] {
        let (start, end) = self
            .position(place)
            .map_or((0, 0), |position| self.runs[position]);
        &self.items[start as usize..end as usize]
    }
}
