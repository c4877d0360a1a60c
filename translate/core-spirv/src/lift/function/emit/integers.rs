//! Functions of two integers whose results are saturated or exact, which core spells out.

use super::Emitter;
use koine_core::Build;
use koine_core::builtins::{Binary, Compare, Flag, Math};
use koine_ir::{Diagnostic, ValueId};

pub(crate) fn saturating_add(
    out: &mut Emitter,
    a: ValueId,
    b: ValueId,
) -> Result<ValueId, Diagnostic> {
    let overflow = if out.shape(a)?.scalar.is_signed() {
        Flag::AddOverflow
    } else {
        Flag::AddCarry
    };
    let bound = bound_on_the_side_of(out, a)?;
    let sum = out.apply(Binary::Add, &[a, b]);
    let wraps = out.apply(overflow, &[a, b]);
    Ok(out.apply(Math::Select, &[wraps, bound, sum]))
}

pub(crate) fn saturating_sub(
    out: &mut Emitter,
    a: ValueId,
    b: ValueId,
) -> Result<ValueId, Diagnostic> {
    if !out.shape(a)?.scalar.is_signed() {
        let at_least_b = out.apply(Math::Max, &[a, b]);
        return Ok(out.apply(Binary::Sub, &[at_least_b, b]));
    }
    let bound = bound_on_the_side_of(out, a)?;
    let difference = out.apply(Binary::Sub, &[a, b]);
    let wraps = out.apply(Flag::SubOverflow, &[a, b]);
    Ok(out.apply(Math::Select, &[wraps, bound, difference]))
}

/// The least integer where `a` is negative, and else the greatest.
fn bound_on_the_side_of(out: &mut Emitter, a: ValueId) -> Result<ValueId, Diagnostic> {
    let shape = out.shape(a)?;
    let (least, greatest) = shape.scalar.range();
    let least = out.builder.splat_int(shape, least);
    let greatest = out.builder.splat_int(shape, greatest);
    let is_negative = out.apply_with(Compare::Lt, a, 0)?;
    Ok(out.apply(Math::Select, &[is_negative, least, greatest]))
}

pub(crate) fn absolute_difference(
    out: &mut Emitter,
    a: ValueId,
    b: ValueId,
) -> Result<ValueId, Diagnostic> {
    let greater = out.apply(Math::Max, &[a, b]);
    let lesser = out.apply(Math::Min, &[a, b]);
    Ok(out.apply(Binary::Sub, &[greater, lesser]))
}

/// A bit that both have counts fully, and one that only one has counts half, so nothing overflows.
pub(crate) fn average_down(
    out: &mut Emitter,
    a: ValueId,
    b: ValueId,
) -> Result<ValueId, Diagnostic> {
    let both = out.apply(Binary::And, &[a, b]);
    let half = half_of_lone_bits(out, a, b)?;
    Ok(out.apply(Binary::Add, &[both, half]))
}

pub(crate) fn average_up(out: &mut Emitter, a: ValueId, b: ValueId) -> Result<ValueId, Diagnostic> {
    let either = out.apply(Binary::Or, &[a, b]);
    let half = half_of_lone_bits(out, a, b)?;
    Ok(out.apply(Binary::Sub, &[either, half]))
}

fn half_of_lone_bits(out: &mut Emitter, a: ValueId, b: ValueId) -> Result<ValueId, Diagnostic> {
    let lone = out.apply(Binary::Xor, &[a, b]);
    out.apply_with(Binary::Shr, lone, 1)
}

pub(crate) fn times_low_half(
    out: &mut Emitter,
    a: ValueId,
    b: ValueId,
) -> Result<ValueId, Diagnostic> {
    let high = out.apply_with(Binary::Shl, b, 16)?;
    let low = out.apply_with(Binary::Shr, high, 16)?;
    Ok(out.apply(Binary::Mul, &[a, low]))
}

/// The remainder that has the sign of the divisor.
pub(crate) fn signed_modulo(
    out: &mut Emitter,
    x: ValueId,
    y: ValueId,
) -> Result<ValueId, Diagnostic> {
    let remainder = out.apply(Binary::Rem, &[x, y]);
    let signs = out.apply(Binary::Xor, &[remainder, y]);
    let signs_differ = out.apply_with(Compare::Lt, signs, 0)?;
    let is_inexact = out.apply_with(Compare::Ne, remainder, 0)?;
    let has_wrong_sign = out.apply(Binary::And, &[signs_differ, is_inexact]);
    let moved = out.apply(Binary::Add, &[remainder, y]);
    Ok(out.apply(Math::Select, &[has_wrong_sign, moved, remainder]))
}
