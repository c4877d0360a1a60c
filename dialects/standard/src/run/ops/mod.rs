//! How each op of the standard dialects runs.

mod affine;
mod bufferization;
mod control;
mod elementwise;
mod linalg;
mod memref;
mod memref_views;
mod structured;
mod structured_operand;
mod tensor;
mod vector;
mod vector_arithmetic;
mod vector_memory;
mod vector_transfer;

use super::{Action, Datum, Evaluate, Fault, Machine, Point};
use crate::common::mixed::Mixed;
use crate::common::{Shaped, Slice, SliceList};
use crate::linalg::Structure;
use crate::scalar::Elementwise;
use koine_ir::definition::{OpDef, Traits};
use koine_ir::interfaces::CallLike;
use koine_ir::{Op, Value, Values};

/// The ops of one dialect, each with its evaluation.
type Table = &'static [(&'static OpDef, Evaluate)];

const TABLES: &[Table] = &[
    control::OPS,
    elementwise::OPS,
    memref::OPS,
    memref_views::OPS,
    tensor::OPS,
    bufferization::OPS,
    affine::OPS,
    vector::OPS,
    vector_arithmetic::OPS,
    vector_memory::OPS,
    vector_transfer::OPS,
    linalg::OPS,
];

/// Makes a [`Table`]. `View => run` has `run` take the typed view and the machine each time, and
/// `View => prepared prepare` has `prepare` make the action from the view. After `untyped`, `run` takes a plain op.
macro_rules! table {
    ($($view:ty => $($word:ident)+),* $(,)?) => {
        &[$((<$view>::DEF, $crate::run::Evaluate::Prepare(|op| {
            let op = <$view>::of(op)?;
            $crate::run::ops::table!(@action op $($word)+)
        }))),*]
    };
    (@action $op:ident prepared $prepare:ident) => { $prepare($op) };
    (@action $op:ident untyped $run:ident) => { Some(Box::new(move |machine| $run(*$op, machine))) };
    (@action $op:ident $run:ident) => { Some(Box::new(move |machine| $run($op, machine))) };
}
use table;

/// What running `op` does. A terminator that only hands values to the op around it does nothing itself.
pub(super) fn action(op: Op<'_>) -> Option<Action<'_>> {
    let own = op.interface::<Evaluate>().copied();
    let mut listed = TABLES.iter().copied().flatten();
    let prepared =
        if let Some(evaluate) = own.or_else(|| Some(listed.find(|(def, _)| op.is(def))?.1)) {
            evaluate.action(op)
        } else if op.has(Traits::CONSTANT) {
            elementwise::constant(op)
        } else if op.interface::<Elementwise>().is_some() {
            elementwise::prepare(op)
        } else if op.interface::<CallLike>().is_some() {
            control::call(op)
        } else if op.interface::<Structure>().is_some() {
            structured::prepare(op)
        } else if op.has(Traits::TERMINATOR) && op.successors().len() == 0 {
            return None;
        } else {
            return Some(Box::new(
                |_| Err("does not say what running it does".into()),
            ));
        };
    Some(prepared.unwrap_or_else(|| {
        Box::new(|_| Err("cannot be run with these types and properties".into()))
    }))
}

impl Machine<'_> {
    /// The numbers in a list of numbers and values.
    fn mixed(&self, entries: Vec<Mixed<'_>>) -> Result<Point, Fault> {
        let mut numbers = Point::new();
        for entry in entries {
            numbers.push(match entry {
                Mixed::Static(number) => number,
                Mixed::Dynamic(value) => self.index(value)?,
            });
        }
        Ok(numbers)
    }

    /// The shape of a value that is about to be made, which this pays for.
    fn new_shape(&mut self, result: Value<'_>, sizes: Values<'_>) -> Result<Point, Fault> {
        let shape = self.shape_with(result, sizes)?;
        self.spend_on(&shape)?;
        Ok(shape)
    }

    /// The shape of a result, given a size for each `?` in its type.
    fn shape_with(&self, result: Value<'_>, mut sizes: Values<'_>) -> Result<Point, Fault> {
        let mut shape = Point::new();
        for size in Shaped::of_value(result).sizes() {
            shape.push(match size {
                Some(size) => size,
                None => self.index(sizes.next().ok_or("lacks a size")?)?,
            });
        }
        Ok(shape)
    }

    /// Sets a result whose type may claim sizes that nothing has checked.
    fn set_checked(&mut self, result: Value<'_>, datum: impl Into<Datum>) -> Result<(), Fault> {
        let datum = datum.into();
        let ty = Shaped::of_value(result);
        let shape = datum.shape();
        let fits = |dimension| {
            ty.size(dimension)
                .is_none_or(|size| size == shape[dimension])
        };
        if ty.is_ranked && (ty.rank() != shape.len() || !(0..ty.rank()).all(fits)) {
            return Err(format!(
                "gives the shape {shape:?}, which is not a `{}`",
                ty.ty.display(result.context())
            )
            .into());
        }
        self.set(result, datum);
        Ok(())
    }
}

/// The numbers of a [`Slice`].
struct Window {
    offsets: Point,
    sizes: Point,
    strides: Point,
}

impl Window {
    fn of(op: Op<'_>, machine: &Machine<'_>) -> Result<Self, Fault> {
        let slice = Slice::of(op);
        let numbers = |list: SliceList<'_>| machine.mixed(list.entries());
        Ok(Self {
            offsets: numbers(slice.offsets)?,
            sizes: numbers(slice.sizes)?,
            strides: numbers(slice.strides)?,
        })
    }

    /// Where a point of the window is in the whole.
    fn place(&self, point: &[i64]) -> Point {
        let mut place = self.offsets.clone();
        for ((at, index), stride) in place.iter_mut().zip(point).zip(&self.strides) {
            *at = at.saturating_add(index.saturating_mul(*stride));
        }
        place
    }
}

/// `dim`, of a tensor or a memref.
fn dimension_size(op: Op<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let dimension = machine.index(op.operand(1))?;
    let shape = machine.get(op.operand(0)).shape();
    let size = usize::try_from(dimension)
        .ok()
        .and_then(|dimension| shape.get(dimension));
    let size =
        *size.ok_or_else(|| format!("asks for dimension {dimension} of the shape {shape:?}"))?;
    machine.set_index(op.result(0), size);
    Ok(())
}

/// `rank`, of a tensor or a memref.
fn rank(op: Op<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let rank = machine.get(op.operand(0)).shape().len();
    machine.set_index(op.result(0), rank as i64);
    Ok(())
}

/// An op whose results are its operands.
fn pass_on(op: Op<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let operands = machine.take_operands(op, op.operands());
    machine.set_all(op.results(), operands);
    Ok(())
}

/// The sizes that the groups of a reshape multiply to.
fn collapsed_shape(groups: &[Vec<i64>], expanded: &[i64]) -> Point {
    let mut shape = Point::new();
    for group in groups {
        shape.push(
            group
                .iter()
                .map(|&dimension| expanded[dimension as usize])
                .fold(1, i64::saturating_mul),
        );
    }
    shape
}
