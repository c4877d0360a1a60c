//! Runs any op that is a nest of loops: `linalg.generic`, the named ops, and a stranger's with a `Structure`.

use super::structured_operand::{Operand, Storage};
use crate::linalg::{IteratorKind, Structured};
use crate::run::code::Step;
use crate::run::{Action, Array, Datum, Fault, Machine, Point, for_each_point};
use crate::scalar::{Elementwise, Scalar, ScalarType, Undefined};
use koine_ir::definition::Traits;
use koine_ir::{Op, Value};
use std::rc::Rc;

/// So many trips at most are run at once, which keeps their arrays in the cache.
const MOST_LANES: i64 = 256;

pub(super) fn prepare(op: Op<'_>) -> Option<Action<'_>> {
    let structured = Structured::of(op)?;
    Some(Box::new(move |machine| run(&structured, machine)))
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
    let mut nest = Nest {
        op,
        steps: machine.steps_of(body),
        arguments: body
            .arguments()
            .filter(|argument| argument.is_used())
            .collect(),
        yielded: body.last_op().into_iter().flat_map(Op::operands).collect(),
        operands,
        input_count,
    };
    let depth = machine.points.len();
    machine.points.push(sizes.clone());
    let outcome = match nest.row_loop(structured, &sizes) {
        Some(along) => nest.run_rows(machine, &sizes, along),
        None => for_each_point(&sizes, |point| {
            machine.points[depth].copy_from_slice(point);
            nest.run_point(machine, point)
        }),
    };
    machine.points.truncate(depth);
    let tensors = nest
        .operands
        .into_iter()
        .skip(input_count)
        .filter_map(|init| match init.storage {
            Storage::Tensor(array) => Some(Datum::Array(array)),
            _ => None,
        });
    machine.set_all(op.results(), tensors);
    outcome
}

/// A structured op that is running.
struct Nest<'s, 'm> {
    op: Op<'m>,
    steps: Rc<[Step<'m>]>,
    /// Those of the body that are used.
    arguments: Vec<Value<'m>>,
    yielded: Vec<Value<'m>>,
    operands: Vec<Operand<'s>>,
    input_count: usize,
}

impl<'m> Nest<'_, 'm> {
    fn run_point(&mut self, machine: &mut Machine<'m>, point: &[i64]) -> Result<(), Fault> {
        for &argument in &self.arguments {
            machine.set(argument, self.operands[argument.position()].read(point)?);
        }
        machine.run_steps(&self.steps, self.op)?;
        for (init, &value) in self.operands[self.input_count..]
            .iter_mut()
            .zip(&self.yielded)
        {
            init.write(point, machine.get(value))?;
        }
        Ok(())
    }

    /// The longest loop whose trips can be run at once, as the lanes of arrays: the body must be elementwise,
    /// and each trip must have results of its own.
    fn row_loop(&self, structured: &Structured<'_>, sizes: &[i64]) -> Option<usize> {
        let is_elementwise = |op: Op<'_>| {
            let has_numbers = op
                .results()
                .types()
                .all(|ty| ScalarType::of(op.context(), ty).is_some());
            has_numbers
                && (op.interface::<Elementwise>().is_some()
                    || op.has(Traits::CONSTANT)
                    || op.has(Traits::TERMINATOR))
        };
        if !structured.body()?.ops().all(is_elementwise)
            || !self.operands.iter().all(Operand::has_runs)
        {
            return None;
        }
        let inits = &self.operands[self.input_count..];
        let is_apart = |&along: &usize| {
            structured.loops.kinds[along] == IteratorKind::Parallel
                && inits.iter().all(|init| init.step(along) != 0)
        };
        (0..sizes.len())
            .filter(is_apart)
            .max_by_key(|&along| sizes[along].min(MOST_LANES))
    }

    fn run_rows(
        &mut self,
        machine: &mut Machine<'m>,
        sizes: &[i64],
        along: usize,
    ) -> Result<(), Fault> {
        let mut rows = Point::from(sizes);
        rows[along] = (sizes[along] - 1) / MOST_LANES + 1;
        for_each_point(&rows, |row| {
            let mut point = Point::from(row);
            point[along] *= MOST_LANES;
            let count = (sizes[along] - point[along]).min(MOST_LANES) as usize;
            if self.run_row(machine, &point, along, count)? {
                return Ok(());
            }
            for _ in 0..count {
                self.run_point(machine, &point)?;
                point[along] += 1;
            }
            Ok(())
        })
    }

    /// Gives up before it has changed anything if an element is undefined, since lanes would only pass that on.
    fn run_row(
        &mut self,
        machine: &mut Machine<'m>,
        point: &[i64],
        along: usize,
        count: usize,
    ) -> Result<bool, Fault> {
        for &argument in &self.arguments {
            let operand = &self.operands[argument.position()];
            let datum = match operand.step(along) {
                0 => operand.read(point)?,
                _ => Array::new(
                    [count as i64],
                    operand.read_run(operand.run(point, along, count)?)?,
                )?
                .into(),
            };
            if !numbers_in(&datum)?.iter().all(|number| number.is_defined()) {
                return Ok(false);
            }
            machine.set(argument, datum);
        }
        machine.spend((count - 1) * (self.steps.len() + 1))?;
        machine.run_steps(&self.steps, self.op)?;
        for (init, &value) in self.operands[self.input_count..]
            .iter_mut()
            .zip(&self.yielded)
        {
            let run = init.run(point, along, count)?;
            match *numbers_in(machine.get(value))? {
                [only] => init.write_run(run, &vec![only; count])?,
                ref numbers => init.write_run(run, numbers)?,
            }
        }
        Ok(true)
    }
}

fn numbers_in(datum: &Datum) -> Result<&[Scalar], Fault> {
    match datum {
        Datum::Scalar(only) => Ok(std::slice::from_ref(only)),
        _ => Ok(datum.array()?.elements()),
    }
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
