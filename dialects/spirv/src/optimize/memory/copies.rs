//! Erases a copy whose size has folded to 0, which SPIR-V allows only of a size that is no constant.

use crate::evaluate::uniform_bits;
use crate::folds::constant_of;
use crate::form::Form;
use crate::grammar::op;
use koine_ir::OpId;
use koine_ir::transform::Rewriter;

pub(in crate::optimize) fn erase_empty_copy(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let copy = rewriter.op(id);
    if Form::of(copy)?.opcode != op::CopyMemorySized {
        return None;
    }
    let size = constant_of(copy.operand(2))?;
    if uniform_bits(copy.context(), size)? != 0 {
        return None;
    }
    rewriter.erase(id);
    Some(())
}
