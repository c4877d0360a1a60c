//! `vector.transfer_read` and `vector.transfer_write`.

use super::vector::{generate, shape_of};
use super::vector_arithmetic::is_enabled;
use super::vector_memory::Base;
use super::{Table, table};
use crate::run::array::{check_point, row_major_strides};
use crate::run::{Array, Fault, Machine, Point, for_each_point};
use crate::vector;
use koine_ir::affine::AffineMap;
use koine_ir::{Op, Value, Values};
use std::rc::Rc;

pub(super) const OPS: Table = table![
    vector::TransferRead => transfer_read,
    vector::TransferWrite => transfer_write,
];

/// The place of each lane of a transfer.
struct Transfer {
    base: Base,
    start: Point,
    /// For each dimension of the vector, the one of the base that it runs along, unless it is a broadcast.
    axes: Vec<Option<usize>>,
    in_bounds: Vec<bool>,
    mask: Option<Rc<Array>>,
    /// The strides within an element of the base, if that is a vector.
    element_strides: Point,
}

impl Transfer {
    fn new(
        op: Op<'_>,
        base: Value<'_>,
        indices: Values<'_>,
        mask: Option<Value<'_>>,
        vector: Value<'_>,
        machine: &mut Machine<'_>,
    ) -> Result<Self, Fault> {
        let map: Option<AffineMap> = vector::TransferRead::PERMUTATION_MAP_KEY.read(op);
        let axes: Vec<_> = map
            .iter()
            .flat_map(|map| &map.results)
            .map(|result| result.simplified().as_dimension())
            .collect();
        let shape = shape_of(vector);
        Ok(Self {
            start: machine.indices(indices)?,
            element_strides: row_major_strides(shape.get(axes.len()..).unwrap_or_default()),
            axes,
            in_bounds: vector::TransferRead::IN_BOUNDS_KEY.get(op),
            mask: mask
                .map(|mask| machine.array(mask))
                .transpose()?
                .or_else(|| machine.mask.clone()),
            base: Base::of(machine.take(op, base))?,
        })
    }

    /// `None` for a lane that is masked off, or is out of bounds where it may be.
    fn lane(&self, point: &[i64]) -> Result<Option<i64>, Fault> {
        let mut place = self.start.clone();
        // The mask has the dimensions of the base, in their order.
        let mut in_mask = vec![None; place.len()];
        for (dimension, (&axis, &index)) in self.axes.iter().zip(point).enumerate() {
            let Some(axis) = axis else { continue };
            place[axis] = place[axis].wrapping_add(index);
            in_mask[axis] = Some(index);
            if !self.in_bounds[dimension] && place[axis] >= self.base.shape()[axis] {
                return Ok(None);
            }
        }
        if !is_enabled(
            self.mask.as_ref(),
            &in_mask.into_iter().flatten().collect::<Point>(),
        )? {
            return Ok(None);
        }
        check_point(&place, self.base.shape())?;
        Ok(Some(self.base.lane_at(&place) + self.within_element(point)))
    }

    fn within_element(&self, point: &[i64]) -> i64 {
        point
            .iter()
            .skip(self.axes.len())
            .zip(&self.element_strides)
            .map(|(index, stride)| index * stride)
            .sum()
    }
}

fn transfer_read(op: vector::TransferRead<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let transfer = Transfer::new(
        *op,
        op.base(),
        op.indices(),
        op.mask(),
        op.vector(),
        machine,
    )?;
    let padding = machine.get(op.padding()).contents()?;
    let padding = padding.elements();
    generate(op.vector(), machine, |point| {
        match transfer.lane(point)? {
            Some(lane) => transfer.base.read(lane),
            None => Ok(padding[transfer.within_element(point) as usize % padding.len()]),
        }
    })
}

fn transfer_write(op: vector::TransferWrite<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mut transfer = Transfer::new(
        *op,
        op.base(),
        op.indices(),
        op.mask(),
        op.vector(),
        machine,
    )?;
    let value = machine.array(op.vector())?;
    for_each_point(value.shape(), |point| match transfer.lane(point)? {
        Some(lane) => transfer.base.write(lane, value.get(point)?),
        None => Ok(()),
    })?;
    transfer.base.finish(*op, machine);
    Ok(())
}
