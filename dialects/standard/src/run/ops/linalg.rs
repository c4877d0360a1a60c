//! The linalg ops that are not [nests of loops](super::structured) themselves.

use super::{Table, table};
use crate::common::mixed::Mixed;
use crate::linalg;
use crate::run::datum::defined;
use crate::run::{Action, Array, Fault, Machine, Point, for_each_point};
use crate::scalar::{Float, Scalar, Undefined};
use koine_ir::{Op, Values};
use std::rc::Rc;

pub(super) const OPS: Table = table![
    linalg::Index => prepared index,
    linalg::Pack => pack,
    linalg::Unpack => unpack,
    linalg::Softmax => softmax,
];

fn index(op: linalg::Index<'_>) -> Option<Action<'_>> {
    let dimension = op.dim() as usize;
    Some(Box::new(move |machine| {
        let index = machine.points.last().and_then(|point| point.get(dimension));
        machine.set_index(op.result(), *index.ok_or("is not inside such a loop")?);
        Ok(())
    }))
}

/// How the points of a tensor with tiles stand for those of the plain one.
struct Tiling {
    /// For each outer dimension, the plain one whose tiles it counts.
    order: Vec<i64>,
    /// The plain dimensions that have tiles, and the sizes of those.
    tiled: Vec<i64>,
    tiles: Point,
}

impl Tiling {
    fn of(
        op: Op<'_>,
        rank: usize,
        tiles: Values<'_>,
        machine: &Machine<'_>,
    ) -> Result<Self, Fault> {
        let mut order = linalg::Pack::OUTER_DIMS_PERM_KEY
            .get(op)
            .unwrap_or_default();
        if order.is_empty() {
            order.extend(0..rank as i64);
        }
        let tiles = machine.mixed(Mixed::list(
            &linalg::Pack::STATIC_INNER_TILES_KEY.get(op),
            tiles,
        ))?;
        Ok(Self {
            order,
            tiled: linalg::Pack::INNER_DIMS_POS_KEY.get(op),
            tiles,
        })
    }

    /// The plain point, unless it is past the end of `shape`.
    fn plain_point(&self, packed: &[i64], shape: &[i64]) -> Option<Point> {
        let (outer, inner) = packed.split_at(shape.len());
        let mut point = Point::from(outer);
        for (&dimension, &index) in self.order.iter().zip(outer) {
            point[dimension as usize] = index;
        }
        for ((&dimension, &tile), &index) in self.tiled.iter().zip(&self.tiles).zip(inner) {
            let at = &mut point[dimension as usize];
            *at = at.saturating_mul(tile).saturating_add(index);
        }
        if point.iter().zip(shape).all(|(index, size)| index < size) {
            Some(point)
        } else {
            None
        }
    }
}

fn pack(op: linalg::Pack<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    let tiling = Tiling::of(*op, source.shape().len(), op.inner_tiles(), machine)?;
    let result = Array::generate(machine.get(op.dest()).shape(), |point| {
        match tiling.plain_point(point, source.shape()) {
            Some(plain) => source.get(&plain),
            None => machine
                .get(
                    op.padding_value()
                        .ok_or("has part of a tile to fill, and no `padding_value`")?,
                )
                .scalar(),
        }
    })?;
    machine.set(op.result(), result);
    Ok(())
}

fn unpack(op: linalg::Unpack<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    let mut result = machine.take(*op, op.dest()).into_array()?;
    let tiling = Tiling::of(*op, result.shape().len(), op.inner_tiles(), machine)?;
    for_each_point(source.shape(), |point| {
        match tiling.plain_point(point, result.shape()) {
            Some(plain) => result.set(&plain, source.get(point)?),
            None => Ok(()),
        }
    })?;
    machine.set(op.result(), result);
    Ok(())
}

fn softmax(op: linalg::Softmax<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let dimension = op.dimension() as usize;
    let mut result = Rc::unwrap_or_clone(machine.get(op.input()).contents()?);
    let mut rows = Point::from(result.shape());
    let length = std::mem::replace(&mut rows[dimension], 1);
    for_each_point(&rows, |start| {
        let point_at = |index| {
            let mut point = Point::from(start);
            point[dimension] = index;
            point
        };
        let mut row = Vec::new();
        for index in 0..length {
            let Scalar::Float(float) = defined(result.get(&point_at(index))?)? else {
                return Err(Undefined::WrongOperands.into());
            };
            row.push(float);
        }
        let greatest = row
            .iter()
            .map(|float| float.value())
            .fold(f64::NEG_INFINITY, f64::max);
        let weight = |float: &Float| libm::exp(float.value() - greatest);
        let total: f64 = row.iter().map(weight).sum();
        for (index, float) in (0..).zip(&row) {
            result.set(
                &point_at(index),
                Float::nearest(weight(float) / total, float.kind()),
            )?;
        }
        Ok(())
    })?;
    match op.results().next() {
        Some(tensor) => machine.set_checked(tensor, result),
        None => machine.memref(op.init())?.fill_from(&result),
    }
}
