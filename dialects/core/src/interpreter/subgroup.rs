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
    let mut reads_another = function.is_of_quad();
    if let Some(second) = operands.get(1) {
        // It is the size of a cluster, or else leads to an invocation.
        let own = if function.reduction().is_some() { 1 } else { 0 };
        reads_another |= second.number(op)?.as_int() != own;
    }
    op.require(
        !reads_another,
        "reads another invocation, but the interpreter's subgroups have only one",
    )?;
    Ok(match function {
        Subgroup::Elect => true.into(),
        Subgroup::Ballot => {
            let own = u32::from(operands[0].number(op)?.as_bool());
            Datum::from_iter([own, 0, 0, 0])
        }
        Subgroup::ExclusiveAdd => splat_result(op, 0),
        Subgroup::ExclusiveMul => splat_result(op, 1),
        _ => operands[0].clone(),
    })
}

fn splat_result(op: Op<'_>, value: i128) -> Datum {
    let shape =
        Shape::of(op.context(), op.result(0).ty()).expect("the op gives a scalar or a vector");
    let lane = Number::from_int(shape.scalar, value);
    if shape.lanes == 1 {
        lane.into()
    } else {
        (0..shape.lanes).map(|_| lane).collect()
    }
}
