//! The rewrites of floats that hold only under some execution modes.

use super::properties::Properties;
use crate::attributes::{Decorations, TypedConstant};
use crate::evaluate::{evaluate_float, uniform_float};
use crate::folds::{build_constant, can_be_constant, can_rewrite, constant_of};
use crate::form::Form;
use crate::grammar::{Decoration, Opcode, op};
use crate::ops::FNegate;
use koine_ir::definition::Effects;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Op, OpId, Value};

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
        identity(op, opcode)
            .filter(|same| same.ty() == ty && is_free(op))?
            .id()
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

/// The operand that the result equals, but for signed zeros, infinities and NaNs.
fn identity(op: Op<'_>, opcode: Opcode) -> Option<Value<'_>> {
    let number = |index| uniform_float(op.context(), constant_of(op.operand(index))?);
    let kept = match opcode {
        op::FNegate => return Some(FNegate::defining(op.operand(0))?.operand()),
        op::FAdd | op::FSub if number(1)? == 0.0 => 0,
        op::FMul | op::FDiv | op::VectorTimesScalar | op::MatrixTimesScalar
            if number(1) == Some(1.0) =>
        {
            0
        }
        op::FMul if number(1)? == 0.0 => 1,
        op::VectorTimesScalar if number(0)? == 0.0 => 0,
        _ => return None,
    };
    Some(op.operand(kept))
}
