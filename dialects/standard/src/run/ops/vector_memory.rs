//! The vector ops that read and write memrefs and tensors.

use super::memref::element_of;
use super::vector::{generate, shape_of};
use super::{Table, table};
use crate::run::array::{check_point, distance, row_major_strides};
use crate::run::contents::Run;
use crate::run::datum::{defined_int, defined_truth};
use crate::run::{Array, Datum, Fault, Machine, MemRef, Point, for_each_point};
use crate::scalar::Scalar;
use crate::vector;
use koine_ir::{Op, Value, Values};
use std::rc::Rc;

pub(super) const OPS: Table = table![
    vector::Load => load,
    vector::Store => store,
    vector::MaskedLoad => masked_load,
    vector::MaskedStore => masked_store,
    vector::ExpandLoad => expand_load,
    vector::CompressStore => compress_store,
    vector::Gather => gather,
    vector::Scatter => scatter,
    vector::TypeCast => type_cast,
];

/// The numbers of a memref or a tensor, by how many lie before each.
pub(super) enum Base {
    Memory(Rc<MemRef>),
    Tensor(Rc<Array>),
}

impl Base {
    pub(super) fn of(datum: Datum) -> Result<Self, Fault> {
        match datum {
            Datum::MemRef(memref) => Ok(Self::Memory(memref)),
            _ => Ok(Self::Tensor(datum.array()?.clone())),
        }
    }

    pub(super) fn shape(&self) -> &[i64] {
        match self {
            Self::Memory(memref) => memref.sizes(),
            Self::Tensor(array) => array.shape(),
        }
    }

    /// Where a point is, which need not be in the shape.
    pub(super) fn lane_at(&self, point: &[i64]) -> i64 {
        match self {
            Self::Memory(memref) => memref.lane_at(point),
            Self::Tensor(_) => distance(point, &self.strides()),
        }
    }

    pub(super) fn strides(&self) -> Point {
        match self {
            Self::Memory(memref) => memref.strides.clone(),
            Self::Tensor(array) => row_major_strides(array.shape()),
        }
    }

    #[inline]
    pub(super) fn read(&self, lane: i64) -> Result<Scalar, Fault> {
        match self {
            Self::Memory(memref) => memref.read_lane(lane),
            Self::Tensor(array) => Ok(*array
                .elements()
                .get(lane as usize)
                .ok_or("reaches outside its tensor")?),
        }
    }

    pub(super) fn write(&mut self, lane: i64, number: Scalar) -> Result<(), Fault> {
        match self {
            Self::Memory(memref) => memref.write_lane(lane, number),
            Self::Tensor(array) => {
                *Rc::make_mut(array)
                    .elements_mut()
                    .get_mut(lane as usize)
                    .ok_or("reaches outside its tensor")? = number;
                Ok(())
            }
        }
    }

    /// Gives a tensor that has been written as the result of `op`.
    pub(super) fn finish(self, op: Op<'_>, machine: &mut Machine<'_>) {
        if let Self::Tensor(array) = self {
            machine.set_all(op.results(), [Datum::Array(array)]);
        }
    }
}

/// The place of a vector of one dimension, if all of it is in the buffer.
fn row(memref: &MemRef, first: i64, shape: &[i64]) -> Option<Run> {
    let &[count @ 1..=i64::MAX] = shape else {
        return None;
    };
    let run = Run {
        first,
        step: distance(&[1], &memref.strides),
        count: count as usize,
    };
    memref.has_lane(run.last()).then_some(run)
}

/// A row may run on into the next. What lies beyond the buffer is poison, as MLIR leaves that open.
pub(super) fn load_at(
    memref: Value<'_>,
    start: &[i64],
    result: Value<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let memref = machine.memref(memref)?;
    if memref.has_vector_elements() {
        machine.set(result, memref.load(start)?);
        return Ok(());
    }
    check_point(start, memref.sizes())?;
    memref.check_live()?;
    let first = memref.lane_at(start);
    let shape = shape_of(result);
    if let Some(run) = row(&memref, first, &shape) {
        machine.set(result, Array::new(shape, memref.read_run(run)?)?);
        return Ok(());
    }
    generate(result, machine, |point| {
        let lane = first.wrapping_add(distance(point, &memref.strides));
        if memref.has_lane(lane) {
            memref.read_lane(lane)
        } else {
            Ok(Scalar::Poison)
        }
    })
}

pub(super) fn store_at(
    memref: Value<'_>,
    start: &[i64],
    value: Value<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let memref = machine.memref(memref)?;
    if memref.has_vector_elements() {
        return memref.store(start, machine.get(value));
    }
    check_point(start, memref.sizes())?;
    let value = machine.array(value)?;
    let first = memref.lane_at(start);
    if let Some(run) = row(&memref, first, value.shape()) {
        return memref.write_run(run, value.elements());
    }
    for_each_point(value.shape(), |point| {
        memref.write_lane(
            first.wrapping_add(distance(point, &memref.strides)),
            value.get(point)?,
        )
    })
}

fn load(op: vector::Load<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    load_at(
        op.base(),
        &machine.indices(op.indices())?,
        op.result(),
        machine,
    )
}

fn store(op: vector::Store<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    store_at(
        op.base(),
        &machine.indices(op.indices())?,
        op.value(),
        machine,
    )
}

/// How the lanes that a mask lets through are laid out, from the place that the indices pick.
enum Spacing {
    /// Each where it would be without the mask.
    InPlace,
    /// One after another.
    Packed,
    /// Each at its own offset.
    Listed(Rc<Array>),
}

/// The place of each lane that is let through.
struct MaskedAccess {
    base: Base,
    /// Where the indices lead.
    first: i64,
    strides: Point,
    /// For each lane that is still to come, whether both its own mask and that of a `vector.mask` let it through.
    enabled: std::vec::IntoIter<bool>,
    spacing: Spacing,
    /// How many lanes have been let through.
    taken: i64,
}

impl MaskedAccess {
    fn new(
        op: Op<'_>,
        indices: Values<'_>,
        mask: Value<'_>,
        spacing: Spacing,
        machine: &mut Machine<'_>,
    ) -> Result<Self, Fault> {
        let start = machine.indices(indices)?;
        let base = Base::of(machine.take(op, op.operand(0)))?;
        let mut enabled = Vec::new();
        let outer = machine.mask.as_ref().map(|outer| outer.elements());
        for (position, &lane) in machine.get(mask).array()?.elements().iter().enumerate() {
            let mut is_enabled = defined_truth(lane)?;
            if is_enabled && let Some(&also) = outer.and_then(|outer| outer.get(position)) {
                is_enabled = defined_truth(also)?;
            }
            enabled.push(is_enabled);
        }
        Ok(Self {
            first: base.lane_at(&start),
            strides: base.strides(),
            enabled: enabled.into_iter(),
            base,
            spacing,
            taken: 0,
        })
    }

    /// Ask for each point in order.
    #[inline]
    fn lane(&mut self, point: &[i64]) -> Result<Option<i64>, Fault> {
        if self.enabled.next() != Some(true) {
            return Ok(None);
        }
        self.taken += 1;
        let offset = match &self.spacing {
            Spacing::InPlace => distance(point, &self.strides),
            Spacing::Packed => self.taken - 1,
            Spacing::Listed(offsets) => defined_int(offsets.get(point)?)?.signed(),
        };
        Ok(Some(self.first.wrapping_add(offset)))
    }

    fn load(
        mut self,
        pass_thru: Value<'_>,
        result: Value<'_>,
        machine: &mut Machine<'_>,
    ) -> Result<(), Fault> {
        let passed = machine.array(pass_thru)?;
        generate(result, machine, |point| match self.lane(point)? {
            Some(lane) => self.base.read(lane),
            None => passed.get(point),
        })
    }

    fn store(
        mut self,
        op: Op<'_>,
        value: Value<'_>,
        machine: &mut Machine<'_>,
    ) -> Result<(), Fault> {
        let value = machine.array(value)?;
        for_each_point(value.shape(), |point| match self.lane(point)? {
            Some(lane) => self.base.write(lane, value.get(point)?),
            None => Ok(()),
        })?;
        self.base.finish(op, machine);
        Ok(())
    }
}

fn masked_load(op: vector::MaskedLoad<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    MaskedAccess::new(*op, op.indices(), op.mask(), Spacing::InPlace, machine)?.load(
        op.pass_thru(),
        op.result(),
        machine,
    )
}

fn masked_store(op: vector::MaskedStore<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    MaskedAccess::new(*op, op.indices(), op.mask(), Spacing::InPlace, machine)?.store(
        *op,
        op.value(),
        machine,
    )
}

fn expand_load(op: vector::ExpandLoad<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    MaskedAccess::new(*op, op.indices(), op.mask(), Spacing::Packed, machine)?.load(
        op.pass_thru(),
        op.result(),
        machine,
    )
}

fn compress_store(op: vector::CompressStore<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    MaskedAccess::new(*op, op.indices(), op.mask(), Spacing::Packed, machine)?.store(
        *op,
        op.value(),
        machine,
    )
}

fn gather(op: vector::Gather<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let spacing = Spacing::Listed(machine.array(op.offsets())?);
    MaskedAccess::new(*op, op.indices(), op.mask(), spacing, machine)?.load(
        op.pass_thru(),
        op.result(),
        machine,
    )
}

fn scatter(op: vector::Scatter<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let spacing = Spacing::Listed(machine.array(op.offsets())?);
    MaskedAccess::new(*op, op.indices(), op.mask(), spacing, machine)?.store(
        *op,
        op.value(),
        machine,
    )
}

fn type_cast(op: vector::TypeCast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.memref())?;
    let sizes = shape_of(op.result());
    let mut view = MemRef::clone(&source).with_layout(0, &sizes, &row_major_strides(&sizes));
    view.start = view
        .start
        .saturating_add(source.offset.saturating_mul(source.element.bytes() as i64));
    view.element = element_of(op.result())?;
    machine.set(op.result(), view);
    Ok(())
}
