//! Which memory an op's effects are on.
//!
//! The result of an op whose only effect is [`ALLOCATE`](Effects::ALLOCATE) is memory of its own.

use crate::definition::Effects;
use crate::{Op, Value};

/// The op reads and writes only through these operands, and keeps no copy of them.
///
/// It counts only while the op's [effects](Op::effects) are no more than `READ` and `WRITE`, so a
/// volatile load is left alone.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// Sets of groups, with one bit for each.
    read: u32,
    written: u32,
    transfer: Transfer,
}

#[derive(Clone, Copy, Debug)]
enum Transfer {
    Other,
    Load,
    Store { value: usize },
}

impl Access {
    /// It reads through the groups in `read`, and writes or frees through those in `written`.
    pub const fn new(read: &[usize], written: &[usize]) -> Self {
        Self {
            read: as_bits(read),
            written: as_bits(written),
            transfer: Transfer::Other,
        }
    }

    /// Its result is what `pointer` holds, at the place that any other operands pick.
    pub const fn load(pointer: usize) -> Self {
        Self {
            transfer: Transfer::Load,
            ..Self::new(&[pointer], &[])
        }
    }

    /// It puts `value` in `pointer`, at the place that any other operands pick.
    pub const fn store(pointer: usize, value: usize) -> Self {
        Self {
            transfer: Transfer::Store { value },
            ..Self::new(&[], &[pointer])
        }
    }

    /// That of `op`, if it declares one and has no other effects.
    pub fn of(op: Op<'_>) -> Option<&Self> {
        let access = op.interface::<Self>()?;
        let mut allowed = Effects::PURE;
        allowed.set(Effects::READ, access.read != 0);
        allowed.set(Effects::WRITE, access.written != 0);
        if !allowed.contains(op.effects()) {
            return None;
        }
        Some(access)
    }

    /// The operands that `op` reads through.
    pub fn read<'a>(&self, op: Op<'a>) -> impl Iterator<Item = Value<'a>> + use<'a> {
        operands_in(op, self.read)
    }

    /// The operands that `op` writes through.
    pub fn written<'a>(&self, op: Op<'a>) -> impl Iterator<Item = Value<'a>> + use<'a> {
        operands_in(op, self.written)
    }

    /// Whether it is a [load](Self::load).
    pub fn is_load(&self) -> bool {
        matches!(self.transfer, Transfer::Load)
    }

    /// The value that `op` stores, if it is a [store](Self::store).
    pub fn stored<'a>(&self, op: Op<'a>) -> Option<Value<'a>> {
        match self.transfer {
            Transfer::Store { value } => op.operand_group(value).next(),
            _ => None,
        }
    }

    /// The position of the [stored](Self::stored) value among the operands of `op`.
    pub fn stored_position(&self, op: Op<'_>) -> Option<usize> {
        match self.transfer {
            Transfer::Store { value } => {
                Some((0..value).map(|group| op.operand_group(group).len()).sum())
            }
            _ => None,
        }
    }

    /// Whether `op` has `pointer` only among the operands that it reads or writes through.
    pub fn only_accesses(&self, op: Op<'_>, pointer: Value<'_>) -> bool {
        let accesses = operands_in(op, self.read | self.written);
        let is_pointer = |operand: &Value<'_>| operand.id() == pointer.id();
        accesses.filter(is_pointer).count() == op.operands().filter(is_pointer).count()
    }
}

const fn as_bits(groups: &[usize]) -> u32 {
    let mut bits = 0;
    let mut index = 0;
    while index < groups.len() {
        bits |= 1 << groups[index];
        index += 1;
    }
    bits
}

fn operands_in(op: Op<'_>, bits: u32) -> impl Iterator<Item = Value<'_>> {
    let end = (u32::BITS - bits.leading_zeros()) as usize;
    let groups = (0..end).filter(move |group| bits & (1 << group) != 0);
    groups.flat_map(move |group| op.operand_group(group))
}

/// The op's one result points into the same memory as one of its operands, as a view or a cast does.
#[derive(Clone, Copy, Debug)]
pub struct PointsInto {
    /// The group of that operand.
    pub base: usize,
}

impl<'a> Value<'a> {
    /// The pointer that this one is [derived from](PointsInto), by one step.
    pub fn base_pointer(self) -> Option<Value<'a>> {
        let op = self.defining_op()?;
        op.operand_group(op.interface::<PointsInto>()?.base).next()
    }
}
