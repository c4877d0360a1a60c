//! Building composites.

use koine_core::Build;
use koine_core::ops::{Extract, Store, StoreElement};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, OpId, Value, ValueId};

/// Metal changes a part only of a variable.
pub(super) fn insert(
    builder: &mut Builder<'_>,
    composite: ValueId,
    path: &[u32],
    value: ValueId,
) -> ValueId {
    let copy = builder.var(builder.type_of(composite), Some(composite));
    let indices: Vec<_> = path.iter().map(|&index| builder.constant(index)).collect();
    let (&last, outer) = indices.split_last().expect("a path is not empty");
    let holder = builder.access(copy, outer);
    let holder_type = Extract::result_type(
        builder.context(),
        builder.type_of(composite),
        &path[..outer.len()],
    );
    if holder_type.is_some_and(|ty| ty.as_vector(builder.context()).is_some()) {
        StoreElement::build(builder, holder, last, value);
    } else {
        let place = builder.access(holder, &[last]);
        Store::build(builder, place, value);
    }
    builder.load(copy)
}

/// SPIR-V takes a vector apart to build another, as in `(p.x, p.y, p.z, 1)`. This joins such lanes again.
pub(super) fn join_lanes(function: &mut Rewriter<'_>, construct: OpId) {
    let view = function.op(construct);
    let ty = view.result(0).ty();
    if view.operands().all(|element| element == view.operand(0))
        || ty.as_vector(view.context()).is_none()
    {
        return;
    }
    let elements: Vec<_> = view
        .operands()
        .map(|element| (element.id(), lane(element)))
        .collect();
    let runs = elements.chunk_by(|(_, left), (_, right)| {
        left.zip(*right)
            .is_some_and(|(left, right)| left.0 == right.0)
    });
    let join = |run: &[(ValueId, Option<(ValueId, u32)>)]| match run {
        [(_, Some((vector, _))), _, ..] => {
            let lanes: Vec<_> = run
                .iter()
                .filter_map(|(_, lane)| Some(lane.as_ref()?.1))
                .collect();
            let is_whole = lanes.iter().copied().eq(0..function.shape(*vector).lanes);
            if is_whole {
                *vector
            } else {
                function.before(construct).swizzle(*vector, &lanes)
            }
        }
        _ => run[0].0,
    };
    match Vec::from_iter(runs.map(join))[..] {
        [whole] => function.replace(construct, [whole]),
        ref parts => function.set_operands(construct, parts),
    }
}

/// The vector and the lane of it that `value` is, unless it has a name of its own.
fn lane(value: Value<'_>) -> Option<(ValueId, u32)> {
    let extract = Extract::defining(value).filter(|_| value.name().is_none())?;
    extract.composite().ty().as_vector(value.context())?;
    Some((extract.composite().id(), *extract.indices().first()?))
}
