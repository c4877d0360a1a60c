//! Subgroup functions, where each invocation is a subgroup of its own.
//!
//! They are kept apart from the pure ops, since folding may not assume that.

use super::Datum;
use crate::Number;
use crate::builtins::Subgroup;
use crate::types::Shape;
use koine_ir::{Diagnostic, Op};

pub(super) fn alone(
    op: Op<'_>,
    function: Subgroup,
    operands: &[Datum],
) -> Result<Datum, Diagnostic> {
    use Subgroup::*;
    let shape =
        Shape::of(op.context(), op.result(0).ty()).expect("the op gives a scalar or a vector");
    let splat = |value| {
        let lane = Number::from_int(shape.scalar, value);
        if shape.lanes == 1 {
            lane.into()
        } else {
            (0..shape.lanes).map(|_| lane).collect()
        }
    };
    let is_quad = matches!(
        function,
        QuadBroadcast | QuadSwapX | QuadSwapY | QuadSwapDiagonal
    );
    let other = operands.get(1).map(|other| other.number(op)).transpose()?;
    let rule = "reads another invocation, but the interpreter's subgroups have only one";
    // The second operand is the size of a cluster, or else leads to an invocation.
    let own = if function.reduction().is_some() { 1 } else { 0 };
    op.require(
        !is_quad && other.is_none_or(|other| other.as_int() == own),
        rule,
    )?;
    Ok(match function {
        Elect => true.into(),
        Ballot => [u32::from(operands[0].number(op)?.as_bool()), 0, 0, 0]
            .into_iter()
            .collect(),
        ExclusiveAdd => splat(0),
        ExclusiveMul => splat(1),
        _ => operands[0].clone(),
    })
}
