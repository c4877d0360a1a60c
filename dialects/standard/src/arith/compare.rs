//! Comparisons.

use super::reassociate::uniform_integer;
use super::{FastMath, FloatPredicate, IntPredicate, XOrI};
use crate::common::constraints::{BOOL_OF_SHAPE, FLOAT_LIKE, INTEGER_LIKE};
use crate::scalar::Elementwise::{Chosen, FloatTest, IntTest};
use crate::scalar::{constant_attr, fold_elementwise};
use koine_ir::definition::Folded;
use koine_ir::transform::Rewriter;
use koine_ir::{OpId, ops};

ops! {
    /// Compares integers.
    pub CmpI = "arith.cmpi"(lhs: INTEGER_LIKE, rhs = lhs) -> (result = lhs via BOOL_OF_SHAPE) {
        properties(predicate: IntPredicate),
        traits(SPECULATABLE),
        effects(PURE),
        format("$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"),
        implements(Chosen(|op| Some(IntTest(CmpI::PREDICATE_KEY.read(op)?.test())))),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
        fold(compare_with_itself),
        rewrite(move_constant_right),
    }

    /// Compares floats.
    pub CmpF = "arith.cmpf"(lhs: FLOAT_LIKE, rhs = lhs) -> (result = lhs via BOOL_OF_SHAPE) {
        properties(predicate: FloatPredicate, fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)"),
        implements(Chosen(|op| Some(FloatTest(CmpF::PREDICATE_KEY.read(op)?.test())))),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

fn compare_with_itself(op: CmpI<'_>) -> Option<Folded> {
    if op.lhs() != op.rhs() {
        return None;
    }
    let truth = op.predicate().is_reflexive().into();
    Some(constant_attr(op.context(), op.result().ty(), &[truth])?.into())
}

fn move_constant_right(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = CmpI::of(rewriter.op(id))?;
    if op.lhs().constant().is_none() || op.rhs().constant().is_some() {
        return None;
    }
    let swapped = [op.rhs().id(), op.lhs().id()];
    let predicate = op.predicate().swapped();
    rewriter.set_operands(id, &swapped);
    CmpI::PREDICATE_KEY.set(rewriter, id, predicate);
    Some(())
}

/// `(a < b) ^ true` is `a >= b`.
pub(super) fn absorb_negation(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = XOrI::of(rewriter.op(id))?;
    let comparison = CmpI::defining(op.lhs())?;
    if uniform_integer(op.rhs())?.unsigned() != 1 {
        return None;
    }
    let left = comparison.lhs().id();
    let right = comparison.rhs().id();
    let predicate = comparison.predicate().negated();
    let negated = CmpI::build(rewriter, left, right, predicate);
    rewriter.replace(id, [negated]);
    Some(())
}
