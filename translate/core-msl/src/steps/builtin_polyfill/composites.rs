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
    let mut elements = Vec::new();
    for value in view.operands() {
        elements.push(Element {
            value: value.id(),
            lane: Lane::of(value),
        });
    }
    let mut parts = Vec::new();
    for run in elements.chunk_by(Element::is_of_same_vector) {
        parts.push(join(function.before(construct), run));
    }
    match parts[..] {
        [whole] => function.replace(construct, [whole]),
        _ => function.set_operands(construct, &parts),
    }
}

/// One value for a run of lanes of the same vector, or for a single element.
fn join(builder: &mut Builder<'_>, run: &[Element]) -> ValueId {
    let (Some(Lane { vector, .. }), 2..) = (run[0].lane, run.len()) else {
        return run[0].value;
    };
    let mut indices = Vec::new();
    for lane in run.iter().filter_map(|element| element.lane) {
        indices.push(lane.index);
    }
    let is_whole = indices.iter().copied().eq(0..builder.shape(vector).lanes);
    if is_whole {
        vector
    } else {
        builder.swizzle(vector, &indices)
    }
}

/// An operand of a `core.construct`.
struct Element {
    value: ValueId,
    lane: Option<Lane>,
}

impl Element {
    fn is_of_same_vector(&self, other: &Self) -> bool {
        match (self.lane, other.lane) {
            (Some(own), Some(other)) => own.vector == other.vector,
            _ => false,
        }
    }
}

#[derive(Clone, Copy)]
struct Lane {
    vector: ValueId,
    index: u32,
}

impl Lane {
    /// The lane that `value` is, unless it has a name of its own.
    fn of(value: Value<'_>) -> Option<Self> {
        let extract = Extract::defining(value)?;
        let vector = extract.composite();
        if value.has_name() || vector.ty().as_vector(value.context()).is_none() {
            return None;
        }
        Some(Self {
            vector: vector.id(),
            index: *extract.indices().first()?,
        })
    }
}
