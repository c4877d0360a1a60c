//! Keeps an `affine.apply` valid when a fold shows that one of its symbols follows from a loop's counter.
//!
//! It may take such a value only as a dimension. Where that would not be affine, as in a product of two, arith computes it.

use super::Apply;
use super::compose::{compose, must_be_dimension};
use super::expand::expand_map;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId};

fn has_counter_as_symbol(op: Op<'_>) -> bool {
    let Some(apply) = Apply::of(op) else {
        return false;
    };
    let mut symbols = op.operands().skip(apply.map().dimensions as usize);
    symbols.any(|value| must_be_dimension(value, op))
}

/// Mends `op`, if it needs that.
pub(super) fn mend_symbols(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    if !has_counter_as_symbol(rewriter.op(op)) {
        return None;
    }
    if compose(rewriter, op, Apply::MAP_KEY, 0).is_none() {
        let map = Apply::MAP_KEY.read(rewriter.op(op))?;
        let inputs = rewriter.operands(op);
        rewriter.before(op);
        let results = expand_map(rewriter, &map, &inputs);
        rewriter.replace(op, results);
    }
    Some(())
}

/// A result of `op` follows from a counter once its operands do, and that change brings the driver only to `op`.
pub(super) fn mend_symbols_of_users(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let user = rewriter
        .op(op)
        .results()
        .flat_map(|result| result.users())
        .find(|&user| has_counter_as_symbol(user))?
        .id();
    mend_symbols(rewriter, user)
}
