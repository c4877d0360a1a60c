//! Derivatives as differences within a quad, and sampling with those as its gradients.

use crate::builtins::{Binary, Compare, Derivative, Math, Subgroup, TextureOp, TextureOperands};
use crate::{Build, NewGlobal};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, OpId, Value, ValueId};

/// Each is the bit in which the positions of two neighbours in a quad differ.
#[derive(Clone, Copy)]
enum Axis {
    X = 1,
    Y = 2,
}

/// `lane` is the variable that holds `subgroup_invocation_id`.
pub(super) fn rewrite(
    function: &mut Rewriter<'_>,
    op: OpId,
    lane: NewGlobal,
) -> Result<(), Diagnostic> {
    let view = function.op(op);
    if let Some(kind) = Derivative::of(view) {
        let x = view.operand(0).id();
        let value = derivative(function.before(op), kind, x, lane);
        function.replace(op, [value]);
        return Ok(());
    }
    match TextureOp::of(view) {
        Some(TextureOp::Sample | TextureOp::SampleBias | TextureOp::SampleCompare) => {
            sample(function, op)
        }
        Some(TextureOp::QueryLod) => {
            return Err(view.error("cannot be worked out in a compute shader on this target"));
        }
        _ => {}
    }
    Ok(())
}

fn derivative(builder: &mut Builder<'_>, kind: Derivative, x: ValueId, lane: NewGlobal) -> ValueId {
    match kind {
        Derivative::Dpdx | Derivative::DpdxFine => fine(builder, x, Axis::X, lane),
        Derivative::Dpdy | Derivative::DpdyFine => fine(builder, x, Axis::Y, lane),
        Derivative::DpdxCoarse => coarse(builder, x, Axis::X),
        Derivative::DpdyCoarse => coarse(builder, x, Axis::Y),
        Derivative::Fwidth | Derivative::FwidthFine | Derivative::FwidthCoarse => {
            let mut sizes = Vec::new();
            for axis in [Axis::X, Axis::Y] {
                let slope = if kind == Derivative::FwidthCoarse {
                    coarse(builder, x, axis)
                } else {
                    fine(builder, x, axis, lane)
                };
                sizes.push(builder.builtin(Math::Abs, &[slope]));
            }
            builder.builtin(Binary::Add, &sizes)
        }
    }
}

fn coarse(builder: &mut Builder<'_>, x: ValueId, axis: Axis) -> ValueId {
    let neighbour = builder.constant(axis as u32);
    let corner = builder.constant(0_u32);
    let far = builder.apply(Subgroup::QuadBroadcast, x, neighbour);
    let near = builder.apply(Subgroup::QuadBroadcast, x, corner);
    builder.apply(Binary::Sub, far, near)
}

fn fine(builder: &mut Builder<'_>, x: ValueId, axis: Axis, lane: NewGlobal) -> ValueId {
    let swap = match axis {
        Axis::X => Subgroup::QuadSwapX,
        Axis::Y => Subgroup::QuadSwapY,
    };
    let other = builder.builtin(swap, &[x]);
    let lane = lane.load(builder);
    let side = builder.apply_int(Binary::And, lane, axis as i128);
    let is_near = builder.apply_int(Compare::Eq, side, 0);
    let forward = builder.apply(Binary::Sub, other, x);
    let backward = builder.apply(Binary::Sub, x, other);
    builder.select(is_near, forward, backward)
}

fn sample(function: &mut Rewriter<'_>, op: OpId) {
    let found = TextureOperands::of(function.op(op)).expect("the op verifies");
    let coords = found.coords.expect("sampling has coordinates").id();
    let bias = found.bias.map(|bias| bias.id());
    let offset = found.offset.map(|offset| offset.id());
    let kind = if found.reference.is_some() {
        TextureOp::SampleCompareGrad
    } else {
        TextureOp::SampleGrad
    };
    let mut operands = vec![found.texture.id()];
    let leading = [found.sampler, found.coords, found.layer, found.reference];
    operands.extend(leading.into_iter().flatten().map(Value::id));
    function.before(op);
    for axis in [Axis::X, Axis::Y] {
        let mut gradient = coarse(function, coords, axis);
        if let Some(bias) = bias {
            // Gradients that are twice as long lead to the next mip level.
            let factor = function.builtin(Math::Exp2, &[bias]);
            let lanes = function.shape(gradient).lanes;
            let factor = function.broadcast(factor, lanes);
            gradient = function.apply(Binary::Mul, gradient, factor);
        }
        operands.push(gradient);
    }
    operands.extend(offset);
    let texel = function.builtin(kind, &operands);
    function.replace(op, [texel]);
}
