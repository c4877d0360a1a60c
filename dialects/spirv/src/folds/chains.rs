//! The rewrites of access chains.

use super::{build_constant, can_rewrite};
use crate::ops::{AccessChain, InBoundsAccessChain};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, OpId, Signedness, Type, Value};

/// Longer chains are left, so that a long row of them does not grow with the square of its length.
const MOST_INDICES: usize = 16;

/// Makes one chain of two in a row.
pub(super) fn join_chains(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let outer = rewriter.op(id);
    let inner = outer.operand(0).defining_op()?;
    let is_as_strict = InBoundsAccessChain::of(inner).is_some()
        || AccessChain::of(inner).is_some() && AccessChain::of(outer).is_some();
    if !is_as_strict
        || inner == outer
        || !can_rewrite(inner)
        || inner.operands().len() + outer.operands().len() > MOST_INDICES
    {
        return None;
    }
    let operands: Vec<_> = inner
        .operands()
        .chain(outer.operands().skip(1))
        .map(|value| value.id())
        .collect();
    rewriter.set_operands(id, &operands);
    Some(())
}

/// A constant index of a signed type may not be negative, even where control never gets. Folding can
/// make one so, and it then gets the same bits in a type without a sign.
pub(super) fn drop_index_sign(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let context = rewriter.context();
    let position = rewriter.op(id).operands().position(is_negative_constant)?;
    let index = rewriter.op(id).operand(position);
    let bits = index.constant()?.as_bits(context)?.clone();
    let width = index.ty().bit_width(context)?;
    let ty = Type::integer(context, width, Signedness::Signless);
    let unsigned = build_constant(rewriter, Attr::number(context, ty, bits), ty)?;
    rewriter.set_operand(id, position, unsigned);
    Some(())
}

fn is_negative_constant(value: Value<'_>) -> bool {
    let context = value.context();
    let Some((width, Signedness::Signed)) = value.ty().as_integer(context) else {
        return false;
    };
    let bits = value
        .constant()
        .and_then(|constant| constant.as_bits(context));
    bits.and_then(|bits| bits.signed(width))
        .is_some_and(|number| number < 0)
}
