//! Runs any op that is a nest of loops: `linalg.generic`, the named ops, and a stranger's with a `Structure`.

use crate::linalg::Structured;
use crate::run::array::{check_point, row_major_strides};
use crate::run::{Action, Array, Datum, Fault, Machine, MemRef, Point, for_each_point};
use crate::scalar::Undefined;
use koine_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use koine_ir::{Op, Value};
use std::rc::Rc;

pub(super) fn prepare(op: Op<'_>) -> Option<Action<'_>> {
    let structured = Structured::of(op)?;
    Some(Box::new(move |machine| run(&structured, machine)))
}

/// One operand, and the way to its element at a point of the loops.
struct Operand<'s> {
    storage: Storage,
    shape: Point,
    /// Where the first element is, and how far apart the others are.
    offset: i64,
    strides: Point,
    map: &'s AffineMap,
    /// If the map is linear: how far each loop moves the element. The offset is then that of the first point.
    steps: Option<Point>,
}

enum Storage {
    /// The same at every point.
    Whole(Datum),
    Tensor(Rc<Array>),
    Memory(Rc<MemRef>),
}

fn run<'m>(structured: &Structured<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let op = structured.op;
    let body = structured.body().ok_or(Undefined::WrongOperands)?;
    let sizes = loop_sizes(structured, machine)?;
    let mut operands = Vec::new();
    for (value, map) in op.operands().zip(&structured.loops.maps) {
        operands.push(Operand::new(machine.take(op, value), map, &sizes)?);
    }
    let input_count = structured.inputs.len();
    let arguments: Vec<Value<'m>> = body
        .arguments()
        .filter(|argument| argument.is_used())
        .collect();
    let used: Vec<usize> = arguments
        .iter()
        .map(|argument| argument.position())
        .collect();
    let yielded: Vec<Value<'m>> = body.last_op().into_iter().flat_map(Op::operands).collect();
    let steps = machine.steps_of(body);
    let depth = machine.points.len();
    machine.points.push(sizes.clone());
    let outcome = for_each_point(&sizes, |point| {
        machine.points[depth].copy_from_slice(point);
        for (&argument, &position) in arguments.iter().zip(&used) {
            machine.set(argument, operands[position].read(point)?);
        }
        machine.run_steps(&steps, op)?;
        for (init, &value) in operands[input_count..].iter_mut().zip(&yielded) {
            init.write(point, machine.get(value))?;
        }
        Ok(())
    });
    machine.points.truncate(depth);
    let tensors = operands
        .into_iter()
        .skip(input_count)
        .filter_map(|init| match init.storage {
            Storage::Tensor(array) => Some(Datum::Array(array)),
            _ => None,
        });
    machine.set_all(op.results(), tensors);
    outcome
}

fn loop_sizes(structured: &Structured<'_>, machine: &Machine<'_>) -> Result<Point, Fault> {
    let mut sizes = Point::new();
    for source in structured.size_sources().ok_or(Undefined::WrongOperands)? {
        let shape = machine.get(structured.op.operand(source.operand)).shape();
        sizes.push(
            *shape
                .get(source.dimension)
                .ok_or(Undefined::WrongOperands)?,
        );
    }
    Ok(sizes)
}

impl<'s> Operand<'s> {
    fn new(datum: Datum, map: &'s AffineMap, sizes: &[i64]) -> Result<Self, Fault> {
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
                let distance = next[dimension]
                    .wrapping_sub(first[dimension])
                    .saturating_mul(size - 1);
                least[dimension] = least[dimension].saturating_add(distance.min(0));
                greatest[dimension] = greatest[dimension].saturating_add(distance.max(0));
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
        offset_by(self.offset, subscripts, &self.strides)
    }

    /// How many elements lie before the one for a point.
    #[inline]
    fn position(&self, point: &[i64]) -> Result<i64, Fault> {
        if let Some(steps) = &self.steps {
            return Ok(offset_by(self.offset, point, steps));
        }
        let subscripts = self.subscripts(point)?;
        check_point(&subscripts, &self.shape)?;
        Ok(self.place(&subscripts))
    }

    #[inline]
    fn read(&self, point: &[i64]) -> Result<Datum, Fault> {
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
    fn write(&mut self, point: &[i64], element: &Datum) -> Result<(), Fault> {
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

#[inline]
fn offset_by(mut offset: i64, indices: &[i64], strides: &[i64]) -> i64 {
    for (index, &stride) in indices.iter().zip(strides) {
        offset = offset.wrapping_add(index.wrapping_mul(stride));
    }
    offset
}

fn is_linear(expr: &AffineExpr) -> bool {
    let mut has_division = false;
    expr.walk(&mut |part| {
        has_division |= matches!(part, AffineExpr::Binary(operator, _) if !matches!(operator, AffineOperator::Add | AffineOperator::Mul));
    });
    !has_division
}
