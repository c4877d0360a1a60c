//! The rewrites of floats that hold only under some execution modes.

use super::properties::Properties;
use crate::attributes::{Decorations, TypedConstant};
use crate::evaluate::{evaluate_float, uniform_float};
use crate::folds::{build_constant, can_be_constant, can_rewrite, constant_of};
use crate::form::Form;
use crate::grammar::{Decoration, Opcode, glsl, op};
use crate::ops::FNegate;
use crate::structural::zero;
use koine_ir::definition::{Effects, Folded};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Op, OpId};

pub(super) fn simplify(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    properties: &Properties,
) -> Option<()> {
    let op = rewriter.op(id);
    let opcode = Form::of(op)?.opcode;
    if op.results().len() != 1 || op.operands().is_empty() {
        return None;
    }
    let ty = op.result(0).ty();
    let constants: Option<Vec<_>> = op.operands().map(constant_of).collect();
    let new = if let Some(constants) = constants {
        let value = evaluate(op, &constants, properties)?;
        build_constant(rewriter, value, ty)?
    } else if properties.has_loose_floats {
        match identity(op, opcode).filter(|_| is_free(op))? {
            Folded::Value(same) if rewriter.value(same).ty() == ty => same,
            Folded::Value(_) => return None,
            Folded::Constant(value) => build_constant(rewriter, value, ty)?,
        }
    } else {
        return None;
    };
    rewriter.replace(id, [new]);
    Some(())
}

/// The result of `op` if its operands are these constants, where the module lets it be worked out here.
pub(super) fn evaluate(
    op: Op<'_>,
    constants: &[TypedConstant],
    properties: &Properties,
) -> Option<Attr> {
    if !properties.rounds_to_nearest
        || op.effects() != Effects::PURE
        || !is_free(op)
        || !can_be_constant(op)
    {
        return None;
    }
    evaluate_float(
        op.context(),
        Form::of(op)?.opcode,
        op.result(0).ty(),
        constants,
    )
}

/// Whether no decoration says how the op must be computed.
fn is_free(op: Op<'_>) -> bool {
    let binding = [
        Decoration::NoContraction,
        Decoration::FPRoundingMode,
        Decoration::FPFastMathMode,
    ];
    can_rewrite(op)
        && !binding
            .into_iter()
            .any(|decoration| Decorations::of(op).has(decoration))
}

/// What the result equals, but for signed zeros, infinities and NaNs.
fn identity(op: Op<'_>, opcode: Opcode) -> Option<Folded> {
    let is = |index, number| {
        let constant = constant_of(op.operand(index));
        constant.and_then(|constant| uniform_float(op.context(), constant)) == Some(number)
    };
    let are_same = || op.operand(0) == op.operand(1);
    let zero = || Some(Folded::Constant(zero(op.context(), op.result(0).ty())?));
    let first = op.operand(0);
    match opcode {
        op::FNegate => Some(FNegate::defining(first)?.operand().into()),
        glsl::FAbs if Form::of(first.defining_op()?)?.opcode == opcode => Some(first.into()),
        glsl::FMin | glsl::FMax | glsl::NMin | glsl::NMax if are_same() => Some(first.into()),
        op::FAdd | op::FSub if is(1, 0.0) => Some(first.into()),
        op::FSub if are_same() => zero(),
        op::FMul | op::FDiv | op::VectorTimesScalar | op::MatrixTimesScalar if is(1, 1.0) => {
            Some(first.into())
        }
        op::FMul | op::VectorTimesScalar | op::Dot if is(0, 0.0) || is(1, 0.0) => zero(),
        _ => None,
    }
}
