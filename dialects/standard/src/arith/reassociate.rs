//! Simplifies two integer operations in a row. What it builds has no flags, since the regrouped
//! operations may overflow where the old ones did not.

use super::{AddI, Constant, MulI, Overflow, SubI, XOrI};
use crate::scalar::{Int, Scalar, constant_attr, constant_lanes};
use koine_ir::definition::Folded;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Value, ValueId};

/// `(a - b) + b` is `a`.
pub(super) fn undo_subtraction(left: Value<'_>, right: Value<'_>) -> Option<Folded> {
    for [difference, addend] in [[left, right], [right, left]] {
        if let Some(difference) = SubI::defining(difference)
            && difference.rhs() == addend
        {
            return Some(difference.lhs().into());
        }
    }
    None
}

/// `(a + b) - b` is `a`.
pub(super) fn undo_addition(sum: Value<'_>, subtrahend: Value<'_>) -> Option<Folded> {
    Some(other_operand(*AddI::defining(sum)?, subtrahend)?.into())
}

/// `(a ^ b) ^ b` is `a`.
pub(super) fn undo_xor(left: Value<'_>, right: Value<'_>) -> Option<Folded> {
    for [inner, repeated] in [[left, right], [right, left]] {
        if let Some(inner) = XOrI::defining(inner)
            && let Some(other) = other_operand(*inner, repeated)
        {
            return Some(other.into());
        }
    }
    None
}

/// `(a & b) & b` is `a & b`, and so for any op that is idempotent.
pub(super) fn repeat_operand(op: Op<'_>) -> Option<Folded> {
    for [inner, repeated] in [
        [op.operand(0), op.operand(1)],
        [op.operand(1), op.operand(0)],
    ] {
        if let Some(source) = inner.defining_op()
            && source.op_name() == op.op_name()
            && other_operand(source, repeated).is_some()
        {
            return Some(inner.into());
        }
    }
    None
}

fn other_operand<'a>(op: Op<'a>, operand: Value<'_>) -> Option<Value<'a>> {
    let position = op.operands().position(|own| own.id() == operand.id())?;
    op.operands().get(1 - position)
}

/// `(a * 2) * 3` is `a * 6`, and so for any op that is associative.
pub(super) fn join_constants(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let outer = rewriter.op(id);
    let inner = outer.operand(0).defining_op()?;
    if inner.op_name() != outer.op_name() {
        return None;
    }
    let constants = [
        Some(inner.operand(1).constant()?),
        Some(outer.operand(1).constant()?),
    ];
    let [Folded::Constant(joined)] = *outer.fold_given(&constants)? else {
        return None;
    };
    let variable = inner.operand(0).id();
    let ty = outer.result(0).ty();
    let def = rewriter.context().registry().op(outer.name())?;
    let joined = super::build_constant(rewriter, joined, ty)?;
    let result = rewriter.emit(def, &[variable, joined], ty);
    rewriter.replace(id, [result]);
    Some(())
}

/// `offset + variable`, or `offset - variable`.
struct Offset {
    variable: ValueId,
    is_negated: bool,
    offset: Int,
}

/// The integer that every element of `value` is.
pub(super) fn uniform_integer(value: Value<'_>) -> Option<Int> {
    match *constant_lanes(value.context(), value.constant()?)? {
        [Scalar::Int(only)] => Some(only),
        _ => None,
    }
}

fn as_offset(op: Op<'_>) -> Option<Offset> {
    let is_difference = op.is(SubI::DEF);
    if !is_difference && !op.is(AddI::DEF) {
        return None;
    }
    if let Some(right) = uniform_integer(op.operand(1)) {
        let offset = if is_difference {
            right.with(0).subtract(right)
        } else {
            right
        };
        return Some(Offset {
            variable: op.operand(0).id(),
            is_negated: false,
            offset,
        });
    }
    let offset = uniform_integer(op.operand(0))?;
    Some(Offset {
        variable: op.operand(1).id(),
        is_negated: is_difference,
        offset,
    })
}

/// `(a + 1) - 3` is `a + -2`, and so for any sum or difference with a constant.
pub(super) fn join_offsets(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    let outer = as_offset(op)?;
    let inner = as_offset(rewriter.value(outer.variable).defining_op()?)?;
    let offset = if outer.is_negated {
        outer.offset.subtract(inner.offset)
    } else {
        outer.offset.add(inner.offset)
    };
    let offset = constant_attr(op.context(), op.result(0).ty(), &[Scalar::Int(offset)])?;
    let offset = Constant::build(rewriter, offset);
    let result = if outer.is_negated == inner.is_negated {
        AddI::build(rewriter, inner.variable, offset, Overflow::NONE)
    } else {
        SubI::build(rewriter, offset, inner.variable, Overflow::NONE)
    };
    rewriter.replace(id, [result]);
    Some(())
}

/// `a + b * -1` is `a - b`.
pub(super) fn subtract_negated(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    let position = op
        .operands()
        .position(|operand| negated(operand).is_some())?;
    let subtrahend = negated(op.operand(position))?;
    let kept = op.operand(1 - position).id();
    let difference = SubI::build(rewriter, kept, subtrahend, Overflow::NONE);
    rewriter.replace(id, [difference]);
    Some(())
}

/// The `b` of `b * -1`.
fn negated(value: Value<'_>) -> Option<ValueId> {
    let product = MulI::defining(value)?;
    if uniform_integer(product.rhs())?.signed() != -1 {
        return None;
    }
    Some(product.lhs().id())
}
