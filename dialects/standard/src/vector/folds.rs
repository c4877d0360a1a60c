//! The folds and rewrites of the vector ops.

use super::mask::is_masked;
use super::shapes::{lanes_of, least};
use super::{
    Broadcast, ConstantMask, CreateMask, Extract, FromElements, Insert, Reduction, ShapeCast,
    Shuffle, ToElements, Transpose,
};
use crate::common::mixed::Mixed;
use crate::common::sizes::{fold_round_trip, unchanged};
use crate::common::{Shaped, constant_integer};
use crate::scalar::{Elementwise, Function, Scalar, ScalarType, constant_attr, constant_lane};
use koine_ir::declare::{DenseArray, Key};
use koine_ir::definition::{Folded, Folds};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Op, OpId, Value};

/// No fold makes a constant with more different lanes than this.
const MOST_LANES: i64 = 1024;

/// An extraction looks past this many insertions at most, so that the time stays linear.
const MOST_SKIPPED: usize = 256;

type Constants<'a> = &'a [Option<Attr>];

/// The operand of a cast that changes nothing, or of the cast that it undoes.
pub(super) fn undone(cast: Op<'_>) -> Option<Folded> {
    fold_round_trip(cast, |inner| inner.op_name() == cast.op_name())
}

fn lane(op: Op<'_>, constant: Attr, position: usize) -> Option<Scalar> {
    constant_lane(op.context(), constant, Some(position))
}

/// How many lanes `value` has, if that is fixed and few enough to fold one by one.
fn lane_count(value: Value<'_>) -> Option<usize> {
    let vector = Shaped::of_value(value);
    let count = vector
        .element_count()
        .filter(|&count| count <= MOST_LANES && !vector.is_scalable())?;
    Some(count as usize)
}

fn constant(result: Value<'_>, lanes: &[Scalar]) -> Option<Folds> {
    Some(Folded::Constant(constant_attr(result.context(), result.ty(), lanes)?).into())
}

/// The constant for `result`, whose lane at each position is what `lane` gives.
fn generate(result: Value<'_>, lane: impl FnMut(usize) -> Option<Scalar>) -> Option<Folds> {
    constant(
        result,
        &(0..lane_count(result)?)
            .map(lane)
            .collect::<Option<Vec<_>>>()?,
    )
}

/// The constant for a `result` whose lanes all come from `source`, if that is a number or has one in every lane.
pub(super) fn of_splat(result: Value<'_>, source: Attr) -> Option<Folds> {
    constant(result, &[constant_lane(result.context(), source, None)?])
}

pub(super) fn broadcast(op: Broadcast<'_>, constants: Constants<'_>) -> Option<Folds> {
    match unchanged(op.source(), op.vector()) {
        Some(same) => Some(same.into()),
        None => of_splat(op.vector(), constants[0]?),
    }
}

pub(super) fn skip_inner_broadcast(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let source = Broadcast::defining(rewriter.op(op).operand(0))?
        .source()
        .id();
    rewriter.set_operand(op, 0, source);
    Some(())
}

pub(super) fn skip_inner_shape_cast(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let source = ShapeCast::defining(rewriter.op(op).operand(0))?
        .source()
        .id();
    rewriter.set_operand(op, 0, source);
    Some(())
}

pub(super) fn shape_cast_constant(op: ShapeCast<'_>, constants: Constants<'_>) -> Option<Folds> {
    let source = constants[0]?;
    of_splat(op.result(), source)
        .or_else(|| generate(op.result(), |position| lane(*op, source, position)))
}

pub(super) fn from_elements(op: FromElements<'_>, constants: Constants<'_>) -> Option<Folds> {
    if let Some(split) = op.elements().next().and_then(ToElements::defining)
        && split.elements().eq(op.elements())
    {
        return unchanged(split.source(), op.dest()).map(Folds::from);
    }
    generate(op.dest(), |position| {
        lane(*op, (*constants.get(position)?)?, 0)
    })
}

pub(super) fn to_elements(op: ToElements<'_>, constants: Constants<'_>) -> Option<Folds> {
    if let Some(joined) = FromElements::defining(op.source()) {
        return Some(joined.elements().map(Folded::from).collect());
    }
    let mut folds = Folds::new();
    for (position, element) in op.elements().enumerate() {
        folds.extend(constant(element, &[lane(*op, constants[0]?, position)?])?);
    }
    Some(folds)
}

pub(super) fn constant_mask_sizes(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let create = CreateMask::of(rewriter.op(op))?;
    let mask = Shaped::of_value(create.mask());
    if mask.is_scalable() {
        return None;
    }
    let mut sizes = Vec::new();
    for (dimension, size) in create.sizes().enumerate() {
        sizes.push(constant_integer(size)?.clamp(0, mask.size(dimension).unwrap_or(1)));
    }
    if sizes.contains(&0) {
        sizes.fill(0);
    }
    let ty = mask.ty;
    let new = ConstantMask::build(rewriter, ty, sizes);
    rewriter.replace(op, [new]);
    Some(())
}

/// The lanes of `vector`, in row-major order, that are under a position. `None` unless that is static and in bounds.
fn lanes_under(vector: Value<'_>, position: &[i64]) -> Option<std::ops::Range<usize>> {
    if Shaped::of_value(vector).is_scalable() {
        return None;
    }
    let mut start: i64 = 0;
    let mut length: i64 = 1;
    for (dimension, &size) in lanes_of(vector).iter().enumerate() {
        let size = least(size);
        start = start.checked_mul(size)?;
        match position.get(dimension) {
            Some(index) if (0..size).contains(index) => start = start.checked_add(*index)?,
            Some(_) => return None,
            None => length = length.checked_mul(size)?,
        }
    }
    Some(start as usize..start.checked_add(length)? as usize)
}

pub(super) fn extract_constant(op: Extract<'_>, constants: Constants<'_>) -> Option<Folds> {
    let source = constants[0]?;
    if let Some(splat) = of_splat(op.result(), source) {
        return Some(splat);
    }
    let start = lanes_under(op.source(), &op.static_position())?.start;
    generate(op.result(), |position| lane(*op, source, start + position))
}

pub(super) fn extract(op: Extract<'_>) -> Option<Folded> {
    let source = op.source();
    if op.static_position().is_empty() && source.ty() == op.result().ty() {
        return Some(source.into());
    }
    if let Some(broadcast) = Broadcast::defining(source) {
        return unchanged(broadcast.source(), op.result());
    }
    if let Some(insert) = Insert::defining(source)
        && insert.position() == op.position()
    {
        return unchanged(insert.value(), op.result());
    }
    let lanes = lanes_under(source, &op.static_position())?;
    let element = FromElements::defining(source)?
        .elements()
        .get(lanes.start)?;
    unchanged(element, op.result())
}

/// An extraction does not see what was inserted elsewhere.
pub(super) fn extract_past_insert(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let extract = Extract::of(rewriter.op(op))?;
    let read = lanes_under(extract.source(), &extract.static_position())?;
    let mut source = extract.source();
    let mut skipped = 0;
    while let Some(insert) = Insert::defining(source)
        && let Some(written) = lanes_under(source, &insert.static_position())
        && (read.end <= written.start || written.end <= read.start)
    {
        if skipped == MOST_SKIPPED {
            return None;
        }
        skipped += 1;
        source = insert.dest();
    }
    if skipped == 0 {
        return None;
    }
    let source = source.id();
    rewriter.set_operand(op, 0, source);
    Some(())
}

pub(super) fn merge_extracts(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let outer = Extract::of(rewriter.op(op))?;
    let inner = Extract::defining(outer.source())?;
    let position = [inner.static_position(), outer.static_position()].concat();
    if position.len() > lanes_of(inner.source()).len() {
        return None;
    }
    let source = inner.source().id();
    let values: Vec<_> = inner
        .dynamic_position()
        .ids()
        .chain(outer.dynamic_position().ids())
        .collect();
    let ty = outer.result().ty();
    let merged = Extract::build(rewriter, source, &values, ty, position);
    rewriter.replace(op, [merged]);
    Some(())
}

/// Moves the constants that are in bounds into the array of a position. The operands of `group` are its values.
fn make_static(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    key: Key<DenseArray<i64>>,
    group: usize,
) -> Option<()> {
    let view = rewriter.op(op);
    let mut array = key.read(view)?;
    let mut values = Vec::new();
    let shape = lanes_of(view.operand(group - 1));
    for (dimension, entry) in Mixed::list(&array, view.operand_group(group))
        .into_iter()
        .enumerate()
    {
        let Mixed::Dynamic(value) = entry else {
            continue;
        };
        match entry.constant() {
            Some(index) if (0..least(*shape.get(dimension)?)).contains(&index) => {
                array[dimension] = index
            }
            _ => values.push(value.id()),
        }
    }
    if values.len() == view.operand_group(group).len() {
        return None;
    }
    key.set(rewriter, op, array);
    rewriter.set_operand_group(op, group, &values);
    Some(())
}

pub(super) fn static_extract(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    make_static(rewriter, op, Extract::STATIC_POSITION_KEY, 1)
}

pub(super) fn static_insert(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    make_static(rewriter, op, Insert::STATIC_POSITION_KEY, 2)
}

pub(super) fn insert_constant(op: Insert<'_>, constants: Constants<'_>) -> Option<Folds> {
    let value = constants[0]?;
    let dest = constants[1]?;
    let written = lanes_under(op.dest(), &op.static_position())?;
    // The verifier, as MLIR's, compares only the ranks.
    let given =
        Shaped::of(op.context(), op.value().ty()).map_or(Some(1), |value| value.element_count());
    if given != Some(written.len() as i64) {
        return None;
    }
    let element = |position| {
        if written.contains(&position) {
            lane(*op, value, position - written.start)
        } else {
            lane(*op, dest, position)
        }
    };
    generate(op.dest(), element)
}

pub(super) fn insert(op: Insert<'_>) -> Option<Folded> {
    if op.static_position().is_empty() {
        return unchanged(op.value(), op.result());
    }
    let is_spread =
        Broadcast::defining(op.dest()).is_some_and(|broadcast| broadcast.source() == op.value());
    let is_put_back = Extract::defining(op.value()).is_some_and(|extract| {
        extract.source() == op.dest() && extract.position() == op.position()
    });
    if is_spread || is_put_back {
        Some(op.dest().into())
    } else {
        None
    }
}

pub(super) fn transpose(op: Transpose<'_>) -> Option<Folded> {
    let outer = op.permutation();
    if outer.is_sorted() {
        return unchanged(op.vector(), op.result());
    }
    let inner = Transpose::defining(op.vector())?;
    let first = inner.permutation();
    if !outer
        .iter()
        .map(|&from| first.get(from as usize))
        .is_sorted()
    {
        return None;
    }
    unchanged(inner.vector(), op.result())
}

pub(super) fn shuffle(op: Shuffle<'_>) -> Option<Folded> {
    let mask = op.mask();
    let is_run_from = |start: i64| mask.iter().copied().eq((start..).take(mask.len()));
    if is_run_from(0) {
        return unchanged(op.first(), op.vector());
    }
    if is_run_from(least(*lanes_of(op.first()).first()?)) {
        return unchanged(op.second(), op.vector());
    }
    None
}

pub(super) fn shuffle_constants(op: Shuffle<'_>, constants: Constants<'_>) -> Option<Folds> {
    let [length] = *lanes_of(op.first()) else {
        return None;
    };
    let length = least(length) as usize;
    let mask = op.mask();
    let element = |position: usize| match usize::try_from(mask[position]).ok()? {
        picked if picked < length => lane(*op, constants[0]?, picked),
        picked => lane(*op, constants[1]?, picked - length),
    };
    generate(op.vector(), element)
}

pub(super) fn reduction(op: Reduction<'_>, constants: Constants<'_>) -> Option<Folds> {
    let vector = constants[0]?;
    if is_masked(*op) {
        return None;
    }
    let element = op.dest().ty();
    let combine = *op
        .kind()
        .op(op.context(), element)?
        .interface::<Elementwise>()?;
    let combine = Function::new(combine, ScalarType::of(op.context(), element)?);
    let mut lanes = (0..lane_count(op.vector())?).map(|position| lane(*op, vector, position));
    let mut total = match constants.get(1) {
        Some(&start) => lane(*op, start?, 0)?,
        None => lanes.next()??,
    };
    for lane in lanes {
        total = combine.apply(&[total, lane?]).ok()?;
    }
    constant(op.dest(), &[total])
}
