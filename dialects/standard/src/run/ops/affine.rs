//! The affine dialect.

use super::control::{for_each_trip, run_once};
use super::memref::do_nothing;
use super::{Table, elementwise, table, tensor, vector_memory};
use crate::affine;
use crate::run::machine::Data;
use crate::run::{Action, Datum, Fault, Machine, Point};
use crate::scalar::{Function, Scalar};
use koine_ir::affine::AffineMap;
use koine_ir::{Op, Values};

pub(super) const OPS: Table = table![
    affine::Apply => prepared apply,
    affine::Min => prepared min,
    affine::Max => prepared max,
    affine::Load => prepared load,
    affine::Store => prepared store,
    affine::VectorLoad => prepared vector_load,
    affine::VectorStore => prepared vector_store,
    affine::Prefetch => untyped do_nothing,
    affine::For => prepared count,
    affine::If => prepared choose,
    affine::Parallel => prepared parallel,
    affine::LinearizeIndex => linearize,
    affine::DelinearizeIndex => delinearize,
];

/// A map with the operands that it is applied to.
struct Applied<'m> {
    map: AffineMap,
    inputs: Values<'m>,
}

impl Applied<'_> {
    #[inline]
    fn results(&self, machine: &Machine<'_>) -> Result<Point, Fault> {
        let inputs = machine.indices(self.inputs.clone())?;
        let (dimensions, symbols) =
            inputs.split_at((self.map.dimensions as usize).min(inputs.len()));
        let mut results = Point::new();
        for expr in &self.map.results {
            results.push(
                expr.evaluate(dimensions, symbols)
                    .ok_or("divides by a number that is not positive")?,
            );
        }
        Ok(results)
    }

    fn least(&self, machine: &Machine<'_>) -> Result<i64, Fault> {
        Ok(self
            .results(machine)?
            .into_iter()
            .min()
            .ok_or("has a map without results")?)
    }

    fn greatest(&self, machine: &Machine<'_>) -> Result<i64, Fault> {
        Ok(self
            .results(machine)?
            .into_iter()
            .max()
            .ok_or("has a map without results")?)
    }
}

/// Gives poison for each result, as an op on indices does if an operand is poison.
fn give_poison(op: Op<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    for result in op.results() {
        machine.set(result, Scalar::Poison);
    }
    Ok(())
}

fn giving<'m>(
    op: Op<'m>,
    applied: Applied<'m>,
    pick: fn(&Applied<'m>, &Machine<'m>) -> Result<i64, Fault>,
) -> Option<Action<'m>> {
    Some(Box::new(move |machine| {
        if machine.has_poison(op.operands()) {
            return give_poison(op, machine);
        }
        machine.set_index(op.result(0), pick(&applied, machine)?);
        Ok(())
    }))
}

fn apply(op: affine::Apply<'_>) -> Option<Action<'_>> {
    giving(
        *op,
        Applied {
            map: op.map(),
            inputs: op.inputs(),
        },
        Applied::least,
    )
}

fn min(op: affine::Min<'_>) -> Option<Action<'_>> {
    giving(
        *op,
        Applied {
            map: op.map(),
            inputs: op.inputs(),
        },
        Applied::least,
    )
}

fn max(op: affine::Max<'_>) -> Option<Action<'_>> {
    giving(
        *op,
        Applied {
            map: op.map(),
            inputs: op.inputs(),
        },
        Applied::greatest,
    )
}

fn load(op: affine::Load<'_>) -> Option<Action<'_>> {
    let indices = Applied {
        map: op.map(),
        inputs: op.inputs(),
    };
    let memref = op.memref();
    let result = op.result();
    Some(Box::new(move |machine| {
        let element = machine
            .get(memref)
            .memref()?
            .load(&indices.results(machine)?)?;
        machine.set(result, element);
        Ok(())
    }))
}

fn store(op: affine::Store<'_>) -> Option<Action<'_>> {
    let indices = Applied {
        map: op.map(),
        inputs: op.inputs(),
    };
    let memref = op.memref();
    let value = op.value();
    Some(Box::new(move |machine| {
        machine
            .get(memref)
            .memref()?
            .store(&indices.results(machine)?, machine.get(value))
    }))
}

fn vector_load(op: affine::VectorLoad<'_>) -> Option<Action<'_>> {
    let indices = Applied {
        map: op.map(),
        inputs: op.inputs(),
    };
    Some(Box::new(move |machine| {
        vector_memory::load_at(
            op.memref(),
            &indices.results(machine)?,
            op.result(),
            machine,
        )
    }))
}

fn vector_store(op: affine::VectorStore<'_>) -> Option<Action<'_>> {
    let indices = Applied {
        map: op.map(),
        inputs: op.inputs(),
    };
    Some(Box::new(move |machine| {
        vector_memory::store_at(op.memref(), &indices.results(machine)?, op.value(), machine)
    }))
}

fn count(op: affine::For<'_>) -> Option<Action<'_>> {
    let lower = Applied {
        map: op.lower_map(),
        inputs: op.lower_inputs(),
    };
    let upper = Applied {
        map: op.upper_map(),
        inputs: op.upper_inputs(),
    };
    let step = usize::try_from(op.step()).ok().filter(|&step| step != 0)?;
    let initial = op.inits();
    let body = op.body();
    Some(Box::new(move |machine| {
        let counters = lower.greatest(machine)?..upper.least(machine)?;
        let mut carried = machine.take_operands(*op, initial.clone());
        for counter in counters.step_by(step) {
            carried = machine.run_region(
                body,
                std::iter::once(Scalar::index(counter).into()).chain(carried),
            )?;
        }
        machine.set_all(op.results(), carried);
        Ok(())
    }))
}

fn choose(op: affine::If<'_>) -> Option<Action<'_>> {
    let set = op.condition();
    Some(Box::new(move |machine| {
        let holds = set
            .contains(&machine.indices(op.inputs())?)
            .ok_or("divides by a number that is not positive")?;
        run_once(*op, if holds { 0 } else { 1 }, machine)
    }))
}

fn parallel(op: affine::Parallel<'_>) -> Option<Action<'_>> {
    let mut lower = Vec::new();
    let mut upper = Vec::new();
    for range in op.ranges() {
        lower.push(Applied {
            map: range.lower,
            inputs: op.lower_inputs(),
        });
        upper.push(Applied {
            map: range.upper,
            inputs: op.upper_inputs(),
        });
    }
    Some(Box::new(move |machine| {
        let mut bounds = [Point::new(), Point::new(), op.steps().into()];
        for (lower, upper) in lower.iter().zip(&upper) {
            bounds[0].push(lower.greatest(machine)?);
            bounds[1].push(upper.least(machine)?);
        }
        let mut functions = Vec::new();
        let mut results = Data::new();
        for (kind, result) in op.reductions().into_iter().zip(op.results()) {
            let ty = tensor::lane_type(result)?;
            functions.push(Function::new(kind.combination(), ty));
            results.push(kind.identity(ty).into());
        }
        for_each_trip(bounds, |counters| {
            let yielded = machine.run_region(op.body(), counters)?;
            for ((result, function), value) in results.iter_mut().zip(&functions).zip(&yielded) {
                *result = elementwise::apply(function, &[result, value])?;
            }
            Ok(())
        })?;
        machine.set_all(op.results(), results);
        Ok(())
    }))
}

fn linearize(op: affine::LinearizeIndex<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    if machine.has_poison(op.operands()) {
        return give_poison(*op, machine);
    }
    let indices = machine.indices(op.multi_index())?;
    let mut linear = indices.first().copied().unwrap_or(0);
    for (index, size) in indices.iter().skip(1).zip(machine.mixed(op.inner_sizes())?) {
        linear = linear.wrapping_mul(size).wrapping_add(*index);
    }
    machine.set_index(op.linear_index(), linear);
    Ok(())
}

fn delinearize(op: affine::DelinearizeIndex<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    if machine.has_poison(op.operands()) {
        return give_poison(*op, machine);
    }
    let mut rest = machine.index(op.linear_index())?;
    let mut indices = Data::new();
    for size in machine.mixed(op.inner_sizes())?.into_iter().rev() {
        if size <= 0 {
            return Err(format!("has the size {size}, which is not positive").into());
        }
        indices.push(Scalar::index(rest.rem_euclid(size)).into());
        rest = rest.div_euclid(size);
    }
    indices.push(Datum::from(Scalar::index(rest)));
    machine.set_all(op.multi_index(), indices.into_iter().rev());
    Ok(())
}
