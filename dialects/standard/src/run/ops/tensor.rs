//! The tensor dialect.

use super::{Table, Window, collapsed_shape, dimension_size, elementwise, rank, table};
use crate::common::mixed::{self, Mixed};
use crate::common::{Shaped, kept_positions};
use crate::run::datum::{defined_int, unsupported};
use crate::run::{Array, Fault, Machine, Point, for_each_point};
use crate::scalar::{Elementwise, Function, Scalar, ScalarType, convert};
use crate::tensor;
use koine_ir::{Op, Region, Value};

pub(super) const OPS: Table = table![
    tensor::Empty => empty,
    tensor::FromElements => untyped from_elements,
    tensor::Splat => splat,
    tensor::Generate => generate,
    tensor::Pad => pad,
    tensor::Concat => concat,
    tensor::Extract => extract,
    tensor::Insert => insert,
    tensor::ExtractSlice => extract_slice,
    tensor::InsertSlice => insert_slice,
    tensor::Gather => gather,
    tensor::Scatter => scatter,
    tensor::Dim => untyped dimension_size,
    tensor::Rank => untyped rank,
    tensor::Cast => cast,
    tensor::Bitcast => bitcast,
    tensor::Reshape => reshape,
    tensor::ExpandShape => expand,
    tensor::CollapseShape => collapse,
];

fn empty(op: tensor::Empty<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let shape = machine.new_shape(op.result(), op.sizes())?;
    machine.set(op.result(), Array::filled(shape, Scalar::Unwritten)?);
    Ok(())
}

/// Makes a tensor or a vector from its operands.
pub(super) fn from_elements(op: Op<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mut elements = Vec::new();
    for element in op.operands() {
        elements.push(machine.get(element).scalar()?);
    }
    machine.set(
        op.result(0),
        Array::new(Array::shape_of(&Shaped::of_value(op.result(0))), elements)?,
    );
    Ok(())
}

fn splat(op: tensor::Splat<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let shape = machine.new_shape(op.result(), op.sizes())?;
    machine.set(
        op.result(),
        Array::filled(shape, machine.get(op.element()).scalar()?)?,
    );
    Ok(())
}

fn element_from<'m>(
    region: Region<'m>,
    point: &[i64],
    machine: &mut Machine<'m>,
) -> Result<Scalar, Fault> {
    let indices = point.iter().map(|&index| Scalar::index(index).into());
    machine.run_region(region, indices)?[0].scalar()
}

fn generate<'m>(op: tensor::Generate<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let shape = machine.new_shape(op.result(), op.sizes())?;
    let result = Array::generate(shape, |point| element_from(op.body(), point, machine))?;
    machine.set(op.result(), result);
    Ok(())
}

fn pad<'m>(op: tensor::Pad<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    let low = machine.mixed(Mixed::list(&op.static_low(), op.low()))?;
    let mut shape = machine.mixed(Mixed::list(&op.static_high(), op.high()))?;
    for (dimension, size) in shape.iter_mut().enumerate() {
        *size = size
            .saturating_add(low[dimension])
            .saturating_add(source.shape()[dimension]);
    }
    machine.spend_on(&shape)?;
    let result = Array::generate(shape, |point| {
        let inner: Point = point
            .iter()
            .zip(&low)
            .map(|(index, &low)| index.saturating_sub(low))
            .collect();
        if inner
            .iter()
            .zip(source.shape())
            .all(|(index, &size)| (0..size).contains(index))
        {
            source.get(&inner)
        } else {
            element_from(op.body(), point, machine)
        }
    })?;
    machine.set_checked(op.result(), result)
}

fn concat(op: tensor::Concat<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let joined = op.dim() as usize;
    let mut inputs = Vec::new();
    for input in op.inputs() {
        inputs.push(machine.array(input)?);
    }
    let mut shape = Point::from(inputs[0].shape());
    shape[joined] = inputs.iter().map(|input| input.shape()[joined]).sum();
    machine.spend_on(&shape)?;
    let mut result = Array::filled(&shape, Scalar::Unwritten)?;
    let mut start = 0;
    for input in inputs {
        shape[joined] = input.shape()[joined];
        if shape[..] != *input.shape() {
            return Err(format!(
                "has an operand of the shape {:?}, where it needs {shape:?}",
                input.shape()
            )
            .into());
        }
        for_each_point(input.shape(), |point| {
            let mut place = Point::from(point);
            place[joined] += start;
            result.set(&place, input.get(point)?)
        })?;
        start += shape[joined];
    }
    machine.set_checked(op.result(), result)
}

fn extract(op: tensor::Extract<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let point = machine.indices(op.indices())?;
    let element = machine.get(op.tensor()).array()?.get(&point)?;
    if element == Scalar::Unwritten {
        return Err(format!("reads the element at {point:?}, which was never written").into());
    }
    machine.set(op.result(), element);
    Ok(())
}

fn insert(op: tensor::Insert<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mut result = machine.take(*op, op.dest()).into_array()?;
    result.set(
        &machine.indices(op.indices())?,
        machine.get(op.element()).scalar()?,
    )?;
    machine.set(op.result(), result);
    Ok(())
}

fn extract_slice(op: tensor::ExtractSlice<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    let window = Window::of(*op, machine)?;
    machine.spend_on(&window.sizes)?;
    let slice = Array::generate(&window.sizes, |point| source.get(&window.place(point)))?;
    let known = mixed::sizes(&op.static_sizes());
    let kept = kept_positions(&known, &Shaped::of_value(op.result()).sizes(), |&size| {
        size == Some(1)
    });
    let shape: Point = kept
        .into_iter()
        .flatten()
        .map(|dimension| window.sizes[dimension])
        .collect();
    machine.set(op.result(), slice.reshaped(shape)?);
    Ok(())
}

/// Puts the first operand of `op` in the slice of `whole` that it names.
pub(super) fn write_slice(
    op: Op<'_>,
    whole: &mut Array,
    machine: &Machine<'_>,
) -> Result<(), Fault> {
    let source = machine.array(op.operand(0))?;
    let window = Window::of(op, machine)?;
    if kept_positions(&window.sizes, source.shape(), |&size| size == 1).is_none() {
        return Err(format!(
            "puts the shape {:?} in a slice of the shape {:?}",
            source.shape(),
            window.sizes
        )
        .into());
    }
    let mut elements = source.elements().iter();
    for_each_point(&window.sizes, |point| {
        whole.set(
            &window.place(point),
            *elements.next().ok_or("runs out of elements")?,
        )
    })
}

fn insert_slice(op: tensor::InsertSlice<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mut result = machine.take(*op, op.dest()).into_array()?;
    write_slice(*op, &mut result, machine)?;
    machine.set(op.result(), result);
    Ok(())
}

/// The slices that a gather or a scatter picks in a whole tensor.
struct Picked {
    /// The dimensions of the rows of indices, and then those of the whole, with 1 for each that is picked.
    shape: Point,
    /// For each point of that, where it is in the whole.
    places: Vec<Point>,
}

fn pick(dimensions: &[i64], whole: &[i64], indices: &Array) -> Result<Picked, Fault> {
    let rows = indices.shape().len() - 1;
    let mut shape: Point = [&indices.shape()[..rows], whole].concat().into();
    for &dimension in dimensions {
        shape[rows + dimension as usize] = 1;
    }
    let mut places = Vec::new();
    Array::generate(&shape, |point| {
        let mut place = Point::from(&point[rows..]);
        for (column, &dimension) in (0..).zip(dimensions) {
            let index = indices.get(&[&point[..rows], &[column]].concat())?;
            place[dimension as usize] = defined_int(index)?.signed();
        }
        places.push(place);
        Ok(Scalar::Unwritten)
    })?;
    Ok(Picked { shape, places })
}

fn gather(op: tensor::Gather<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    let indices = machine.array(op.indices())?;
    let Picked { mut shape, places } = pick(&op.gather_dims(), source.shape(), &indices)?;
    if Shaped::of_value(op.result()).rank() != shape.len() {
        for dimension in op.gather_dims().into_iter().rev() {
            shape.remove(indices.shape().len() - 1 + dimension as usize);
        }
    }
    let mut elements = Vec::new();
    for place in places {
        elements.push(source.get(&place)?);
    }
    machine.set_checked(op.result(), Array::new(shape, elements)?)
}

fn scatter(op: tensor::Scatter<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mut result = machine.take(*op, op.dest()).into_array()?;
    let picked = pick(
        &op.scatter_dims(),
        result.shape(),
        machine.get(op.indices()).array()?,
    )?;
    let source = machine
        .get(op.source())
        .clone()
        .into_array()?
        .reshaped(picked.shape)?;
    for (place, &element) in picked.places.iter().zip(source.elements()) {
        result.set(place, element)?;
    }
    machine.set_checked(op.result(), result)
}

fn cast(op: tensor::Cast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.take(*op, op.source());
    machine.set_checked(op.result(), source)
}

/// The type of the numbers in a value.
pub(super) fn lane_type(value: Value<'_>) -> Result<ScalarType, Fault> {
    let lane = Shaped::of_value(value).element;
    ScalarType::of(value.context(), lane).ok_or_else(|| unsupported(value.context(), lane))
}

fn bitcast(op: tensor::Bitcast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let function = Function::new(
        Elementwise::Any(convert::reinterpret),
        lane_type(op.result())?,
    );
    let result = elementwise::apply(&function, &[machine.get(op.source())])?;
    machine.set_checked(op.result(), result)
}

/// Gives the elements of the first operand of `op` another shape.
pub(super) fn give_shape(
    op: Op<'_>,
    shape: &[i64],
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let source = machine.take(op, op.operand(0)).into_array()?;
    machine.set_checked(op.result(0), source.reshaped(shape)?)
}

fn reshape(op: tensor::Reshape<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    give_shape(*op, &machine.listed_indices(op.shape())?, machine)
}

fn expand(op: tensor::ExpandShape<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    give_shape(
        *op,
        &machine.mixed(Mixed::list(&op.static_output_shape(), op.output_shape()))?,
        machine,
    )
}

fn collapse(op: tensor::CollapseShape<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    give_shape(
        *op,
        &collapsed_shape(&op.reassociation(), machine.get(op.source()).shape()),
        machine,
    )
}
