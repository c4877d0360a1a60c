//! Keeps the source line of an op that is replaced.

use super::keys::LINE;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, ValueId};

/// Gives the instruction that defines `new` the [line](LINE) of `old`.
pub(crate) fn copy_line(rewriter: &mut Rewriter<'_>, old: OpId, new: ValueId) {
    let new = rewriter.value(new).defining_op();
    // An op without operands is a constant, which stands outside functions in a binary.
    if let Some(line) = rewriter.op(old).attr(LINE)
        && let Some(new) = new.filter(|new| !new.operands().is_empty()).map(Op::id)
    {
        rewriter.set_attr(new, LINE, line);
    }
}
