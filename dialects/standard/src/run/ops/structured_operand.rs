//! How a structured op reaches the elements of an operand.

use crate::run::array::{check_point, distance, row_major_strides};
use crate::run::contents::Run;
use crate::run::{Array, Datum, Fault, MemRef, Point};
use crate::scalar::{Scalar, Undefined};
use koine_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use std::rc::Rc;

/// One operand, and the way to its element at a point of the loops.
pub(super) struct Operand<'s> {
    pub(super) storage: Storage,
    shape: Point,
    /// Where the first element is, and how far apart the others are.
    offset: i64,
    strides: Point,
    map: &'s AffineMap,
    /// If the map is linear: how far each loop moves the element. The offset is then that of the first point.
    steps: Option<Point>,
}

pub(super) enum Storage {
    /// The same at every point.
    Whole(Datum),
    Tensor(Rc<Array>),
    Memory(Rc<MemRef>),
}

impl<'s> Operand<'s> {
    pub(super) fn new(datum: Datum, map: &'s AffineMap, sizes: &[i64]) -> Result<Self, Fault> {
        let shape = Point::from(datum.shape());
        let mut offset = 0;
        let mut strides = row_major_strides(&shape);
        let storage = match datum {
            Datum::MemRef(memref) => {
                offset = memref.offset;
                strides = memref.strides.clone();
                Storage::Memory(memref)
            }
            Datum::Array(array) if map.results.len() == shape.len() => Storage::Tensor(array),
            whole => Storage::Whole(whole),
        };
        let mut operand = Self {
            storage,
            shape,
            offset,
            strides,
            map,
            steps: None,
        };
        if !matches!(operand.storage, Storage::Whole(_))
            && !sizes.contains(&0)
            && map.results.iter().all(is_linear)
        {
            operand.plan_steps(sizes)?;
        }
        Ok(operand)
    }

    /// Checks once that the loops stay inside the operand, so that no point needs to be.
    fn plan_steps(&mut self, sizes: &[i64]) -> Result<(), Fault> {
        let mut point: Point = sizes.iter().map(|_| 0).collect();
        let first = self.subscripts(&point)?;
        let mut least = first.clone();
        let mut greatest = first.clone();
        let mut steps = Point::new();
        for (position, &size) in sizes.iter().enumerate() {
            point[position] = 1;
            let next = self.subscripts(&point)?;
            point[position] = 0;
            steps.push(self.place(&next).wrapping_sub(self.place(&first)));
            for dimension in 0..first.len() {
                let reach = next[dimension]
                    .wrapping_sub(first[dimension])
                    .saturating_mul(size - 1);
                least[dimension] = least[dimension].saturating_add(reach.min(0));
                greatest[dimension] = greatest[dimension].saturating_add(reach.max(0));
            }
        }
        check_point(&least, &self.shape)?;
        check_point(&greatest, &self.shape)?;
        self.offset = self.place(&first);
        self.steps = Some(steps);
        Ok(())
    }

    fn subscripts(&self, point: &[i64]) -> Result<Vec<i64>, Fault> {
        Ok(self
            .map
            .evaluate(point)
            .ok_or("divides by a number that is not positive")?)
    }

    fn place(&self, subscripts: &[i64]) -> i64 {
        self.offset
            .wrapping_add(distance(subscripts, &self.strides))
    }

    /// How many elements lie before the one for a point.
    #[inline]
    fn position(&self, point: &[i64]) -> Result<i64, Fault> {
        if let Some(steps) = &self.steps {
            return Ok(self.offset.wrapping_add(distance(point, steps)));
        }
        let subscripts = self.subscripts(point)?;
        check_point(&subscripts, &self.shape)?;
        Ok(self.place(&subscripts))
    }

    #[inline]
    pub(super) fn read(&self, point: &[i64]) -> Result<Datum, Fault> {
        match &self.storage {
            Storage::Whole(datum) => Ok(datum.clone()),
            Storage::Tensor(array) => Ok(array.elements()[self.position(point)? as usize].into()),
            Storage::Memory(memref) if memref.has_vector_elements() => {
                memref.load(&self.subscripts(point)?)
            }
            Storage::Memory(memref) => Ok(memref.read_lane(self.position(point)?)?.into()),
        }
    }

    #[inline]
    pub(super) fn write(&mut self, point: &[i64], element: &Datum) -> Result<(), Fault> {
        let position = self.position(point)?;
        match &mut self.storage {
            Storage::Tensor(array) => {
                Rc::make_mut(array).elements_mut()[position as usize] = element.scalar()?
            }
            Storage::Memory(memref) if memref.has_vector_elements() => {
                memref.clone().store(&self.subscripts(point)?, element)?
            }
            Storage::Memory(memref) => memref.write_lane(position, element.scalar()?)?,
            Storage::Whole(_) => return Err(Undefined::WrongOperands.into()),
        }
        Ok(())
    }
}

/// Many trips of one loop.
impl Operand<'_> {
    /// Whether its elements are numbers, which each loop passes at an even distance.
    pub(super) fn has_runs(&self) -> bool {
        match &self.storage {
            Storage::Whole(datum) => matches!(datum, Datum::Scalar(_)),
            Storage::Tensor(_) => self.steps.is_some(),
            Storage::Memory(memref) => self.steps.is_some() && !memref.has_vector_elements(),
        }
    }

    pub(super) fn step(&self, along: usize) -> i64 {
        self.steps.as_ref().map_or(0, |steps| steps[along])
    }

    pub(super) fn run(&self, point: &[i64], along: usize, count: usize) -> Result<Run, Fault> {
        Ok(Run {
            first: self.position(point)?,
            step: self.step(along),
            count,
        })
    }

    pub(super) fn read_run(&self, run: Run) -> Result<Vec<Scalar>, Fault> {
        match &self.storage {
            Storage::Tensor(array) => Ok(run.lanes().map(|lane| array.elements()[lane]).collect()),
            Storage::Memory(memref) => memref.read_run(run),
            Storage::Whole(_) => Err(Undefined::WrongOperands.into()),
        }
    }

    pub(super) fn write_run(&mut self, run: Run, numbers: &[Scalar]) -> Result<(), Fault> {
        match &mut self.storage {
            Storage::Tensor(array) => {
                let elements = Rc::make_mut(array).elements_mut();
                for (lane, &number) in run.lanes().zip(numbers) {
                    elements[lane] = number;
                }
                Ok(())
            }
            Storage::Memory(memref) => memref.write_run(run, numbers),
            Storage::Whole(_) => Err(Undefined::WrongOperands.into()),
        }
    }
}

fn is_linear(expr: &AffineExpr) -> bool {
    let mut has_division = false;
    expr.walk(&mut |part| {
        has_division |= matches!(part, AffineExpr::Binary(operator, _) if !matches!(operator, AffineOperator::Add | AffineOperator::Mul));
    });
    !has_division
}
