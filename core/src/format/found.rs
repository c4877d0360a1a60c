//! What has been read so far for the operands and results of one op.

use super::Group;
use crate::definition::{OpDef, TypedPart};
use smallvec::{SmallVec, smallvec};

/// Operands or types in the order they were read, and the run of them that each part has.
pub(super) struct Found<T> {
    pub(super) items: SmallVec<[T; 8]>,
    /// One for each operand of the definition, and then for each result.
    runs: SmallVec<[Run; 8]>,
    first_result: usize,
}

#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    end: u32,
}

impl<T> Found<T> {
    #[inline]
    pub(super) fn new(def: &OpDef) -> Self {
        let first_result = def.operand_defs().len();
        let parts = def.operand_defs().len() + def.result_defs().len();
        let runs = if parts <= 8 {
            SmallVec::from_buf([Run::default(); 8])
        } else {
            smallvec![Run::default(); parts]
        };
        Self {
            items: SmallVec::new(),
            runs,
            first_result,
        }
    }

    #[inline]
    fn position(&self, part: TypedPart) -> Option<usize> {
        match part {
            TypedPart::Operand(index) => Some(index),
            TypedPart::Result(index) => Some(self.first_result + index),
            TypedPart::Property(_) => None,
        }
    }

    #[inline]
    fn give(&mut self, part: TypedPart, start: usize, end: usize) {
        if let Some(position) = self.position(part) {
            self.runs[position] = Run {
                start: start as u32,
                end: end as u32,
            };
        }
    }

    /// Gives the items from `start` on to `group`, if that is one part.
    #[inline]
    pub(super) fn close(&mut self, group: Group, start: usize) {
        if let Group::One(part) = group {
            self.give(part, start, self.items.len());
        }
    }

    /// Shares the items from `start` on among all the operands or results.
    pub(super) fn share(
        &mut self,
        mut start: usize,
        part: fn(usize) -> TypedPart,
        sizes: impl Iterator<Item = usize>,
    ) {
        for (index, size) in sizes.enumerate() {
            let end = (start + size).min(self.items.len());
            self.give(part(index), start, end);
            start = end;
        }
    }

    #[inline]
    pub(super) fn of(&self, part: TypedPart) -> &[T] {
        let Some(position) = self.position(part) else {
            return &[];
        };
        let run = self.runs[position];
        &self.items[run.start as usize..run.end as usize]
    }
}
