//! Ops are equal if their names, operands, result types, attributes and regions are.

use crate::definition::Traits;
use crate::limits::with_stack;
use crate::{Block, Op, Region, ValueId, Values};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

pub(super) fn hash(op: Op<'_>) -> u64 {
    let mut hasher = FxHasher::default();
    op.op_name().hash(&mut hasher);
    op.attributes().hash(&mut hasher);
    op.result(0).ty().hash(&mut hasher);
    ordered_operands(op).hash(&mut hasher);
    // One level tells most regions apart, and keeps the time linear.
    for child in op.children() {
        child.op_name().hash(&mut hasher);
        child.attributes().hash(&mut hasher);
        for operand in child.operands() {
            if operand.block() != child.block() {
                operand.id().hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}

fn ordered_operands(op: Op<'_>) -> SmallVec<[ValueId; 4]> {
    let mut operands: SmallVec<_> = op.operands().ids().collect();
    if op.has(Traits::COMMUTATIVE) {
        operands.sort_unstable_by_key(|operand: &ValueId| operand.index());
    }
    operands
}

pub(super) fn are_equal_outside(first: Op<'_>, second: Op<'_>) -> bool {
    are_alike(first, second) && ordered_operands(first) == ordered_operands(second)
}

pub(super) fn have_equal_regions(first: Op<'_>, second: Op<'_>) -> bool {
    Pairing::default().regions(first, second)
}

fn are_alike(first: Op<'_>, second: Op<'_>) -> bool {
    first.op_name() == second.op_name()
        && first.attributes() == second.attributes()
        && first.opaque_properties() == second.opaque_properties()
        && first.regions().len() == second.regions().len()
        && first.results().types().eq(second.results().types())
}

/// For each value inside the first of two ops, the one in its place inside the second.
#[derive(Default)]
struct Pairing {
    values: FxHashMap<ValueId, ValueId>,
}

impl Pairing {
    fn regions(&mut self, first: Op<'_>, second: Op<'_>) -> bool {
        let mut pairs = first.regions().zip(second.regions());
        pairs.all(|(first, second)| with_stack(|| self.region(first, second)))
    }

    fn region(&mut self, first: Region<'_>, second: Region<'_>) -> bool {
        if first.has_many_blocks() || second.has_many_blocks() {
            return false;
        }
        match (first.entry(), second.entry()) {
            (Some(first), Some(second)) => self.block(first, second),
            (first, second) => first.is_none() && second.is_none(),
        }
    }

    fn block(&mut self, first: Block<'_>, second: Block<'_>) -> bool {
        if !first.arguments().types().eq(second.arguments().types()) {
            return false;
        }
        self.pair(first.arguments(), second.arguments());
        let mut others = second.ops();
        for op in first.ops() {
            match others.next() {
                Some(other) if self.op(op, other) => self.pair(op.results(), other.results()),
                _ => return false,
            }
        }
        others.next().is_none()
    }

    fn op(&mut self, first: Op<'_>, second: Op<'_>) -> bool {
        let counterpart = |value| self.values.get(&value).copied().unwrap_or(value);
        are_alike(first, second)
            && first.body().inner(first.id()).is_none()
            && first
                .operands()
                .ids()
                .map(counterpart)
                .eq(second.operands().ids())
            && self.regions(first, second)
    }

    fn pair(&mut self, first: Values<'_>, second: Values<'_>) {
        self.values.extend(first.ids().zip(second.ids()));
    }
}
