//! Makes one access chain of two in a row.

use super::can_rewrite;
use crate::ops::{AccessChain, InBoundsAccessChain};
use koine_ir::OpId;
use koine_ir::transform::Rewriter;

/// Longer chains are left, so that a long row of them does not grow with the square of its length.
const MOST_INDICES: usize = 16;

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
