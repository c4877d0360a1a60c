//! The vector ops that make vectors, take them apart and print them. A scalable vector has its least size.

use super::tensor::{from_elements, give_shape, lane_type};
use super::{Table, table};
use crate::common::Shaped;
use crate::common::mixed::Mixed;
use crate::run::array::check_point;
use crate::run::text::{self, Brackets};
use crate::run::{Array, Datum, Fault, Machine, Point, for_each_point};
use crate::scalar::Scalar;
use crate::vector::{self, Punctuation};
use koine_ir::{Op, Signedness, Type, Value};

pub(super) const OPS: Table = table![
    vector::Broadcast => broadcast,
    vector::Extract => extract,
    vector::Insert => insert,
    vector::FromElements => untyped from_elements,
    vector::ToElements => to_elements,
    vector::Step => step,
    vector::VectorScale => scale,
    vector::ConstantMask => constant_mask,
    vector::CreateMask => create_mask,
    vector::ExtractStridedSlice => extract_slice,
    vector::InsertStridedSlice => insert_slice,
    vector::ScalableExtract => extract_scalable,
    vector::ScalableInsert => insert_scalable,
    vector::ShapeCast => shape_cast,
    vector::Bitcast => bitcast,
    vector::Transpose => transpose,
    vector::Shuffle => shuffle,
    vector::Interleave => interleave,
    vector::Deinterleave => deinterleave,
    vector::Print => print,
];

pub(super) fn shape_of(value: Value<'_>) -> Point {
    Array::shape_of(&Shaped::of_value(value))
}

/// Sets a result that is a vector or, if it has no dimensions, may be a number.
pub(super) fn give(result: Value<'_>, array: Array, machine: &mut Machine<'_>) {
    if Shaped::of(result.context(), result.ty()).is_some() {
        machine.set(result, array);
    } else {
        machine.set(result, array.elements()[0]);
    }
}

/// Sets a result to what `element` gives for each point of it.
pub(super) fn generate(
    result: Value<'_>,
    machine: &mut Machine<'_>,
    element: impl FnMut(&[i64]) -> Result<Scalar, Fault>,
) -> Result<(), Fault> {
    let shape = shape_of(result);
    machine.spend_on(&shape)?;
    give(result, Array::generate(shape, element)?, machine);
    Ok(())
}

/// `point` moved by `offsets`, where either may lack the other's first dimensions.
pub(super) fn shifted(point: &[i64], offsets: &[i64]) -> Point {
    let rank = point.len().max(offsets.len());
    let mut sum: Point = std::iter::repeat_n(0, rank - point.len())
        .chain(point.iter().copied())
        .collect();
    for (index, &offset) in sum.iter_mut().rev().zip(offsets.iter().rev()) {
        *index = index.wrapping_add(offset);
    }
    sum
}

fn broadcast(op: vector::Broadcast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    if let &Datum::Scalar(only) = machine.get(op.source()) {
        let shape = shape_of(op.vector());
        machine.spend_on(&shape)?;
        machine.set(op.vector(), Array::filled(shape, only)?);
        return Ok(());
    }
    let source = machine.array(op.source())?;
    generate(op.vector(), machine, |point| {
        let inner = &point[point.len() - source.shape().len()..];
        source.get(
            &inner
                .iter()
                .zip(source.shape())
                .map(|(&index, &size)| index.min(size - 1))
                .collect::<Point>(),
        )
    })
}

/// A position in the outer dimensions of `vector`. `None` if it is undefined, or outside them.
fn position_in(vector: Value<'_>, entries: Vec<Mixed<'_>>, machine: &Machine<'_>) -> Option<Point> {
    let position = machine.mixed(entries).ok()?;
    check_point(&position, &shape_of(vector)[..position.len()]).ok()?;
    Some(position)
}

fn extract(op: vector::Extract<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    let Some(position) = position_in(op.source(), op.position(), machine) else {
        return generate(op.result(), machine, |_| Ok(Scalar::Poison));
    };
    generate(op.result(), machine, |point| {
        source.get(&[&position, point].concat())
    })
}

fn insert(op: vector::Insert<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let Some(position) = position_in(op.dest(), op.position(), machine) else {
        return generate(op.result(), machine, |_| Ok(Scalar::Poison));
    };
    let value = machine.get(op.value()).contents()?;
    let mut result = machine.take(*op, op.dest()).into_array()?;
    for_each_point(value.shape(), |point| {
        result.set(&[&position, point].concat(), value.get(point)?)
    })?;
    machine.set(op.result(), result);
    Ok(())
}

fn to_elements(op: vector::ToElements<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    machine.set_all(
        op.elements(),
        source.elements().iter().map(|&element| element.into()),
    );
    Ok(())
}

fn step(op: vector::Step<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    generate(op.result(), machine, |point| Ok(Scalar::index(point[0])))
}

fn scale(op: vector::VectorScale<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    machine.set_index(op.result(), 1);
    Ok(())
}

fn mask_below(result: Value<'_>, sizes: &[i64], machine: &mut Machine<'_>) -> Result<(), Fault> {
    // A mask of no dimensions has one size.
    generate(result, machine, |point| {
        Ok(sizes
            .iter()
            .zip(point.iter().chain([&0]))
            .all(|(size, index)| index < size)
            .into())
    })
}

fn constant_mask(op: vector::ConstantMask<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    mask_below(op.mask(), &op.mask_dim_sizes(), machine)
}

fn create_mask(op: vector::CreateMask<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    if machine.has_poison(op.sizes()) {
        return generate(op.mask(), machine, |_| Ok(Scalar::Poison));
    }
    mask_below(op.mask(), &machine.indices(op.sizes())?, machine)
}

fn extract_at(op: Op<'_>, offsets: &[i64], machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.operand(0))?;
    generate(op.result(0), machine, |point| {
        source.get(&shifted(point, offsets))
    })
}

fn insert_at(op: Op<'_>, offsets: &[i64], machine: &mut Machine<'_>) -> Result<(), Fault> {
    let value = machine.array(op.operand(0))?;
    let mut result = machine.take(op, op.operand(1)).into_array()?;
    for_each_point(value.shape(), |point| {
        result.set(&shifted(point, offsets), value.get(point)?)
    })?;
    machine.set(op.result(0), result);
    Ok(())
}

fn extract_slice(
    op: vector::ExtractStridedSlice<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let mut offsets = op.offsets();
    offsets.resize(shape_of(op.source()).len(), 0);
    extract_at(*op, &offsets, machine)
}

fn insert_slice(
    op: vector::InsertStridedSlice<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    insert_at(*op, &op.offsets(), machine)
}

fn extract_scalable(
    op: vector::ScalableExtract<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    extract_at(*op, &[op.pos().cast_signed()], machine)
}

fn insert_scalable(op: vector::ScalableInsert<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    insert_at(*op, &[op.pos().cast_signed()], machine)
}

fn shape_cast(op: vector::ShapeCast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    give_shape(*op, &shape_of(op.result()), machine)
}

/// The first lanes are in the low bits.
fn bitcast(op: vector::Bitcast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    let from = lane_type(op.source())?.width() as usize;
    let to = lane_type(op.result())?;
    let width = to.width() as usize;
    let mut end = 0;
    generate(op.result(), machine, |_| {
        end += width;
        let mut bits = 0;
        for (place, position) in (end - width..end).enumerate() {
            let lane = *source
                .elements()
                .get(position / from)
                .ok_or("runs out of bits")?;
            let Some(lane_bits) = lane.all_bits() else {
                return Ok(lane);
            };
            bits |= (lane_bits >> (position % from) & 1) << place;
        }
        Ok(to.with_bits(bits))
    })
}

fn transpose(op: vector::Transpose<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.vector())?;
    let order = op.permutation();
    generate(op.result(), machine, |point| {
        let mut place = Point::from(point);
        for (&dimension, &index) in order.iter().zip(point) {
            place[dimension as usize] = index;
        }
        source.get(&place)
    })
}

fn shuffle(op: vector::Shuffle<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let both = [
        machine.array(op.first())?.elements(),
        machine.array(op.second())?.elements(),
    ]
    .concat();
    let shape = shape_of(op.vector());
    let row = shape[1..].iter().product::<i64>() as usize;
    let mut elements = Vec::new();
    for position in op.mask() {
        match usize::try_from(position) {
            Ok(position) => elements.extend(&both[position * row..][..row]),
            Err(_) => elements.extend(std::iter::repeat_n(Scalar::Poison, row)),
        }
    }
    machine.set(op.vector(), Array::new(shape, elements)?);
    Ok(())
}

fn interleave(op: vector::Interleave<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mut elements = Vec::new();
    for (&even, &odd) in machine
        .array(op.lhs())?
        .elements()
        .iter()
        .zip(machine.array(op.rhs())?.elements())
    {
        elements.extend([even, odd]);
    }
    machine.set(op.result(), Array::new(shape_of(op.result()), elements)?);
    Ok(())
}

fn deinterleave(op: vector::Deinterleave<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    for result in op.results() {
        let elements = source.elements().iter().skip(result.position()).step_by(2);
        machine.set(
            result,
            Array::new(shape_of(result), elements.copied().collect())?,
        );
    }
    Ok(())
}

fn print(op: vector::Print<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let context = op.context();
    if let Some(string) = op.string() {
        return machine.print(string.as_bytes(context));
    }
    if let Some(source) = op.source() {
        let lane = Shaped::of_value(source).element;
        let is_unsigned = lane == Type::INDEX
            || matches!(lane.as_integer(context), Some((_, Signedness::Unsigned)));
        let number = |scalar| Ok(text::number(scalar, is_unsigned)?.into_bytes());
        let printed = match machine.get(source) {
            &Datum::Scalar(scalar) => number(scalar)?,
            vector => text::nested(
                vector.array()?,
                &Brackets {
                    open: "( ",
                    close: " )",
                    between: &|_| ", ".into(),
                },
                number,
            )?,
        };
        machine.print(printed)?;
    }
    machine.print(match op.punctuation() {
        Punctuation::None => "",
        Punctuation::NewLine => "\n",
        Punctuation::Comma => ", ",
        Punctuation::Open => "( ",
        Punctuation::Close => " )",
    })
}
