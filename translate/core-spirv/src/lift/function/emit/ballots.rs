//! What SPIR-V does with a ballot, core does with its four words as plain integers.

use super::{Emitter, lanes};
use crate::lift::interface::SubgroupMask;
use koine_core::builtins::{Binary, Bits, Builtin, Compare, Math, Unary};
use koine_core::ops::Constant;
use koine_core::types::Scalar;
use koine_core::{Build, ConstantValue, Number};
use koine_ir::{Diagnostic, ValueId};

/// The number of this invocation in its subgroup.
pub(crate) fn invocation(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    out.load_global(out.implicit()?.subgroup_invocation)
}

pub(crate) fn subgroup_size(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    out.load_global(out.implicit()?.subgroup_size)
}

/// The ballot of the whole subgroup.
pub(crate) fn everyone(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    let size = subgroup_size(out)?;
    below(out, size)
}

pub(crate) fn mask(out: &mut Emitter, mask: SubgroupMask) -> Result<ValueId, Diagnostic> {
    let own = invocation(out)?;
    match mask {
        SubgroupMask::Less => below(out, own),
        SubgroupMask::LessOrEqual => {
            let next = out.apply_with(Binary::Add, own, 1)?;
            below(out, next)
        }
        SubgroupMask::Equal => {
            let next = out.apply_with(Binary::Add, own, 1)?;
            between(out, own, next)
        }
        SubgroupMask::GreaterOrEqual => {
            let size = subgroup_size(out)?;
            between(out, own, size)
        }
        SubgroupMask::Greater => {
            let next = out.apply_with(Binary::Add, own, 1)?;
            let size = subgroup_size(out)?;
            between(out, next, size)
        }
    }
}

/// Bit `position` of `ballot`, as 0 or 1.
pub(crate) fn bit(
    out: &mut Emitter,
    ballot: ValueId,
    position: ValueId,
) -> Result<ValueId, Diagnostic> {
    let index = out.apply_with(Binary::Shr, position, 5)?;
    let word = out.builder.access(ballot, &[index]);
    let in_word = out.apply_with(Binary::And, position, 31)?;
    let shifted = out.apply(Binary::Shr, &[word, in_word]);
    out.apply_with(Binary::And, shifted, 1)
}

pub(crate) fn count(out: &mut Emitter, ballot: ValueId) -> Result<ValueId, Diagnostic> {
    let counts = out.apply(Bits::CountOneBits, &[ballot]);
    combine_words(out, Binary::Add.into(), counts)
}

/// A word with no bit gives all ones, which as unsigned is above any position.
pub(crate) fn lowest(out: &mut Emitter, ballot: ValueId) -> Result<ValueId, Diagnostic> {
    let positions = find_in_each_word(out, Bits::FirstTrailingBit, ballot, Scalar::U32);
    combine_words(out, Math::Min.into(), positions)
}

/// A word with no bit gives all ones, which as signed is below any position.
pub(crate) fn highest(out: &mut Emitter, ballot: ValueId) -> Result<ValueId, Diagnostic> {
    let positions = find_in_each_word(out, Bits::FirstLeadingBit, ballot, Scalar::I32);
    combine_words(out, Math::Max.into(), positions)
}

fn find_in_each_word(out: &mut Emitter, find: Bits, ballot: ValueId, scalar: Scalar) -> ValueId {
    let in_word = out.apply(find, &[ballot]);
    let starts = word_starts(out);
    let in_word = out.convert(in_word, scalar);
    let starts = out.convert(starts, scalar);
    out.apply(Binary::Or, &[in_word, starts])
}

fn combine_words(
    out: &mut Emitter,
    combine: Builtin,
    words: ValueId,
) -> Result<ValueId, Diagnostic> {
    let mut combined = lanes::lane(out, words, 0)?;
    for index in 1..4 {
        let word = lanes::lane(out, words, index)?;
        combined = out.apply(combine, &[combined, word]);
    }
    Ok(combined)
}

/// The position of the first bit of each word.
fn word_starts(out: &mut Emitter) -> ValueId {
    let value = ConstantValue::lanes(out.context, &[0_i32, 32, 64, 96].map(Number::from));
    Constant::build(
        &mut out.builder,
        Scalar::I32.lanes(4).ty(out.context),
        value,
    )
}

/// The ballot of the first `count` invocations.
fn below(out: &mut Emitter, count: ValueId) -> Result<ValueId, Diagnostic> {
    let count = out.convert(count, Scalar::I32);
    let counts = out.builder.broadcast(count, 4);
    let starts = word_starts(out);
    let left = out.apply(Binary::Sub, &[counts, starts]);
    let at_least_none = out.apply_with(Math::Max, left, 0)?;
    let in_word = out.apply_with(Math::Min, at_least_none, 31)?;
    let full = out.builder.splat_int(Scalar::U32.lanes(4), -1);
    let above = out.apply(Binary::Shl, &[full, in_word]);
    let partial = out.apply(Unary::Complement, &[above]);
    let is_full = out.apply_with(Compare::Gt, left, 31)?;
    Ok(out.apply(Math::Select, &[is_full, full, partial]))
}

/// The ballot of the invocations in `start..end`.
fn between(out: &mut Emitter, start: ValueId, end: ValueId) -> Result<ValueId, Diagnostic> {
    let below_end = below(out, end)?;
    let below_start = below(out, start)?;
    Ok(out.apply(Binary::Xor, &[below_end, below_start]))
}
