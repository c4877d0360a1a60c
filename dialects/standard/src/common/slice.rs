//! The offsets, sizes and strides that pick a part of a tensor or memref.

use super::mixed::{self, Mixed};
use super::{Shaped, Size};
use koine_ir::declare::{DenseArray, Key};
use koine_ir::{Diagnostic, Op, Values};

const OFFSETS: Key<DenseArray<i64>> = Key::new("static_offsets");
const SIZES: Key<DenseArray<i64>> = Key::new("static_sizes");
const STRIDES: Key<DenseArray<i64>> = Key::new("static_strides");

/// One of the three lists of a [`Slice`].
#[derive(Clone)]
pub struct SliceList<'a> {
    array: Vec<i64>,
    values: Values<'a>,
}

impl<'a> SliceList<'a> {
    /// The entries.
    pub fn entries(&self) -> Vec<Mixed<'a>> {
        Mixed::list(&self.array, self.values.clone())
    }

    /// The entries that are numbers.
    pub fn known(&self) -> Vec<Size> {
        mixed::sizes(&self.array)
    }

    fn are_all(&self, number: i64) -> bool {
        self.entries()
            .into_iter()
            .all(|entry| entry.constant() == Some(number))
    }
}

/// Where a slice starts, how large it is, and how far it steps, in each dimension.
#[derive(Clone)]
pub struct Slice<'a> {
    /// Where it starts.
    pub offsets: SliceList<'a>,
    /// How many elements it has.
    pub sizes: SliceList<'a>,
    /// How far apart those are.
    pub strides: SliceList<'a>,
}

impl<'a> Slice<'a> {
    /// That of an op whose last three operands are these lists, as those of `memref.subview` are.
    pub fn of(op: Op<'a>) -> Self {
        let count = op.def().map_or(3, |def| def.operand_defs().len());
        let list = |key: Key<DenseArray<i64>>, group| SliceList {
            array: key.get(op),
            values: op.operand_group(group),
        };
        Self {
            offsets: list(OFFSETS, count - 3),
            sizes: list(SIZES, count - 2),
            strides: list(STRIDES, count - 1),
        }
    }

    /// Whether it is sure to be all of `whole`.
    pub(crate) fn covers(&self, whole: &Shaped<'_>) -> bool {
        let sizes = self.sizes.entries().into_iter().map(Mixed::constant);
        whole.is_static()
            && self.offsets.are_all(0)
            && self.strides.are_all(1)
            && sizes.eq(whole.sizes())
    }

    /// Whether the two are sure to pick the same elements.
    pub(crate) fn is_same_as(&self, other: &Slice<'a>) -> bool {
        self.offsets.entries() == other.offsets.entries()
            && self.sizes.entries() == other.sizes.entries()
            && self.strides.entries() == other.strides.entries()
    }

    /// Checks the lengths of the lists, and that no offset or size is negative.
    pub(crate) fn check_lists(
        &self,
        op: Op<'_>,
        offset_count: usize,
        rank: usize,
    ) -> Result<(), Diagnostic> {
        mixed::check(
            op,
            "offsets",
            &self.offsets.array,
            &self.offsets.values,
            offset_count,
        )?;
        mixed::check(op, "sizes", &self.sizes.array, &self.sizes.values, rank)?;
        mixed::check(
            op,
            "strides",
            &self.strides.array,
            &self.strides.values,
            rank,
        )?;
        let mut numbers = self
            .offsets
            .known()
            .into_iter()
            .chain(self.sizes.known())
            .flatten();
        op.require(
            numbers.all(|number| number >= 0),
            "cannot have a negative offset or size",
        )
    }

    /// Checks the lists, and that the slice is inside `whole` as far as that is known.
    pub(crate) fn check_inside(&self, op: Op<'_>, whole: &Shaped<'_>) -> Result<(), Diagnostic> {
        self.check_lists(op, whole.rank(), whole.rank())?;
        let sizes = self.sizes.known();
        let strides = self.strides.known();
        for (dimension, offset) in self.offsets.known().into_iter().enumerate() {
            let Some(limit) = whole.size(dimension) else {
                continue;
            };
            let Some(offset) = offset else { continue };
            let mut farthest = i128::from(offset);
            if let Some(size) = sizes[dimension]
                && let Some(stride) = strides[dimension]
            {
                farthest = farthest.max(farthest + i128::from(size - 1) * i128::from(stride));
            }
            op.require(
                farthest < limit.into(),
                format_args!(
                    "reaches position {farthest} of dimension {dimension}, whose size is {limit}"
                ),
            )?;
        }
        Ok(())
    }
}

/// The positions in `full` that are left in `reduced`, if that lacks only items which `may_drop`.
pub fn kept_positions<T: PartialEq>(
    full: &[T],
    reduced: &[T],
    may_drop: impl Fn(&T) -> bool,
) -> Option<Vec<usize>> {
    let mut kept = Vec::new();
    for (position, item) in full.iter().enumerate() {
        if reduced.get(kept.len()) == Some(item) {
            kept.push(position);
        } else if !may_drop(item) {
            return None;
        }
    }
    if kept.len() == reduced.len() {
        Some(kept)
    } else {
        None
    }
}
