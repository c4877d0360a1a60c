//! Metal reduces only over a whole SIMD-group. So the clusters take turns, while the other lanes give a value that
//! changes nothing. A butterfly of shuffles would be shorter, but goes wrong wherever a lane is inactive.

use super::Inputs;
use koine_core::Build;
use koine_core::builtins::{Binary, Compare, Subgroup};
use koine_core::ops::Store;
use koine_core::types::Shape;
use koine_ir::{Builder, ValueId};

/// `reduction` of `value` over the cluster of `cluster_size` lanes that the invocation is in.
pub(super) fn reduce(
    builder: &mut Builder<'_>,
    inputs: &Inputs,
    reduction: Subgroup,
    value: ValueId,
    cluster_size: ValueId,
) -> ValueId {
    let result = builder.var(builder.type_of(value), None);
    let start = builder.constant(0_u32);
    let end = inputs.size.load(builder);
    builder.counted_loop(start, end, cluster_size, |builder, first_lane| {
        let lane = inputs.lane.load(builder);
        let place = builder.apply(Binary::Sub, lane, first_lane);
        let is_inside = builder.apply(Compare::Lt, place, cluster_size);
        let neutral = identity(builder, reduction, builder.shape(value));
        let given = builder.select(is_inside, value, neutral);
        let reduced = builder.builtin(reduction, &[given]);
        let earlier = builder.load(result);
        let kept = builder.select(is_inside, reduced, earlier);
        Store::build(builder, result, kept);
    });
    builder.load(result)
}

fn identity(builder: &mut Builder<'_>, reduction: Subgroup, shape: Shape) -> ValueId {
    match (reduction, shape.scalar.is_float()) {
        (Subgroup::Add, true) => builder.splat_float(shape, -0.0),
        (Subgroup::Min, true) => builder.splat_float(shape, f64::INFINITY),
        (Subgroup::Max, true) => builder.splat_float(shape, f64::NEG_INFINITY),
        (Subgroup::Min, false) => builder.splat_int(shape, shape.scalar.range().1),
        (Subgroup::Max, false) => builder.splat_int(shape, shape.scalar.range().0),
        (Subgroup::Mul, _) => builder.splat_int(shape, 1),
        (Subgroup::And, _) => builder.splat_int(shape, -1),
        _ => builder.splat_int(shape, 0),
    }
}
