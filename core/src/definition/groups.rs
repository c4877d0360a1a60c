//! How the values of an op are shared among the operands or results of its definition.

use super::{Arity, ValueDef};
use crate::Op;
use std::ops::{Range, RangeInclusive};

/// How many values or parts these entries of a definition may stand for together.
pub(crate) fn allowed_counts(arities: impl Iterator<Item = Arity>) -> RangeInclusive<usize> {
    let mut least = 0;
    let mut most = 0_usize;
    for arity in arities {
        if arity == Arity::One {
            least += 1;
        }
        most = match arity {
            Arity::One | Arity::Optional => most.saturating_add(1),
            Arity::Variadic => usize::MAX,
        };
    }
    least..=most
}

/// Which of an op's `total` operands or results stand for `groups[index]`.
/// For an op that does not match its definition, the range is meaningless but harmless.
pub(crate) fn group_range(
    op: Op<'_>,
    groups: &[ValueDef],
    segments: &str,
    total: usize,
    index: usize,
) -> Range<usize> {
    let mut flexible = (0..groups.len()).filter(|&group| groups[group].arity != Arity::One);
    let Some(only) = flexible.next() else {
        return index..index + 1;
    };
    if flexible.next().is_none() {
        let size = (total + 1).saturating_sub(groups.len());
        let start = |group: usize| {
            if group <= only {
                group
            } else {
                group - 1 + size
            }
        };
        return start(index)..start(index + 1);
    }
    let mut range = 0..0;
    if let Some(sizes) = op.attr(segments)
        && let Some(sizes) = sizes.as_i32_array(op.context())
    {
        for size in sizes.take(index + 1) {
            range = range.end..range.end + size.max(0) as usize;
        }
    }
    range
}
