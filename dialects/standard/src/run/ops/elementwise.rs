//! Constants, and the ops that work on each element alike.

use super::{Table, table};
use crate::arith;
use crate::common::Shaped;
use crate::run::datum::defined_truth;
use crate::run::{Action, Array, Datum, Fault, Machine};
use crate::scalar::{Function, Scalar, Undefined};
use koine_ir::{Op, ValueId};
use smallvec::SmallVec;
use std::cell::OnceCell;

pub(super) const OPS: Table = table![arith::Select => select];

pub(super) fn constant(op: Op<'_>) -> Option<Action<'_>> {
    let result = op.results().next()?;
    let value = result.constant()?;
    let made = OnceCell::new();
    Some(Box::new(move |machine| {
        let datum = match made.get() {
            Some(datum) => datum,
            None => {
                if let Some(shaped) = Shaped::of(op.context(), result.ty()) {
                    machine.spend_on(&Array::shape_of(&shaped))?;
                }
                let datum = Datum::of_constant(op.context(), value, result.ty())?;
                made.get_or_init(|| datum)
            }
        };
        machine.set(result, datum.clone());
        Ok(())
    }))
}

pub(super) fn prepare(op: Op<'_>) -> Option<Action<'_>> {
    let mut functions = Vec::new();
    for position in 0..op.results().len() {
        functions.push(Function::of(op, position)?);
    }
    if let [function] = *functions
        && let [left, right] = *op.operands().ids().collect::<Vec<ValueId>>()
    {
        // Most ops that run are of this kind.
        let result = op.result(0);
        return Some(Box::new(move |machine| {
            if let (&Datum::Scalar(left), &Datum::Scalar(right)) =
                (machine.by_id(left), machine.by_id(right))
            {
                machine.set(result, function.apply(&[left, right])?);
                return Ok(());
            }
            run(op, &[function], machine)
        }));
    }
    Some(Box::new(move |machine| run(op, &functions, machine)))
}

fn run(op: Op<'_>, functions: &[Function], machine: &mut Machine<'_>) -> Result<(), Fault> {
    for (result, function) in op.results().zip(functions) {
        let operands: SmallVec<[&Datum; 3]> =
            op.operands().map(|operand| machine.get(operand)).collect();
        let computed = apply(function, &operands)?;
        drop(operands);
        machine.set(result, computed);
    }
    Ok(())
}

/// Applies a function to numbers, or to each element of arrays of one shape. A number stands for every element.
pub(super) fn apply(function: &Function, operands: &[&Datum]) -> Result<Datum, Fault> {
    let Some(first) = operands
        .iter()
        .find(|operand| matches!(operand, Datum::Array(_)))
    else {
        let mut arguments = SmallVec::<[Scalar; 3]>::new();
        for operand in operands {
            arguments.push(operand.scalar()?);
        }
        return Ok(function.apply(&arguments)?.into());
    };
    let lanes = lanes_of(operands, first.shape())?;
    let count = first.array()?.elements().len();
    let elements = match *lanes {
        [only] => apply_to_lanes(function, [only], count),
        [left, right] => apply_to_lanes(function, [left, right], count),
        [first, second, third] => apply_to_lanes(function, [first, second, third], count),
        _ => (0..count)
            .map(|position| {
                let arguments: Vec<_> = lanes.iter().map(|lanes| lane(lanes, position)).collect();
                apply_to_lane(function, &arguments)
            })
            .collect(),
    };
    Ok(Array::new(first.shape(), elements?)?.into())
}

/// With the number of operands fixed, the function's kind is matched outside the loop.
fn apply_to_lanes<const OPERANDS: usize>(
    function: &Function,
    operands: [&[Scalar]; OPERANDS],
    count: usize,
) -> Result<Vec<Scalar>, Fault> {
    let mut results = vec![Scalar::Poison; count];
    for (position, result) in results.iter_mut().enumerate() {
        let mut arguments = [Scalar::Poison; OPERANDS];
        for (argument, lanes) in arguments.iter_mut().zip(operands) {
            *argument = lane(lanes, position);
        }
        *result = apply_to_lane(function, &arguments)?;
    }
    Ok(results)
}

/// A lane that was never written may yet be masked off, so it is no error to compute with.
#[inline(always)]
pub(super) fn apply_to_lane(function: &Function, arguments: &[Scalar]) -> Result<Scalar, Fault> {
    match function.apply(arguments) {
        Err(Undefined::Unwritten) => Ok(Scalar::Unwritten),
        computed => Ok(computed?),
    }
}

/// A single number stands for every lane.
#[inline]
fn lane(lanes: &[Scalar], position: usize) -> Scalar {
    lanes[position.min(lanes.len() - 1)]
}

fn lanes_of<'d>(
    operands: &[&'d Datum],
    shape: &[i64],
) -> Result<SmallVec<[&'d [Scalar]; 3]>, Fault> {
    let mut lanes = SmallVec::new();
    for &operand in operands {
        lanes.push(match operand {
            Datum::Scalar(number) => std::slice::from_ref(number),
            _ if operand.shape() == shape => operand.array()?.elements(),
            _ => {
                return Err(format!(
                    "has operands of the shapes {shape:?} and {:?}",
                    operand.shape()
                )
                .into());
            }
        });
    }
    Ok(lanes)
}

/// What is not picked does not matter, even if it is poison.
fn select(op: arith::Select<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let pick = |condition| defined_truth(condition).map(|holds| if holds { 0 } else { 1 });
    let choices = [machine.get(op.true_value()), machine.get(op.false_value())];
    let picked = match machine.get(op.condition()) {
        &Datum::Scalar(condition) if condition.is_defined() => choices[pick(condition)?].clone(),
        &Datum::Scalar(undefined) => undefined.into(),
        conditions => {
            let lanes = lanes_of(&choices, conditions.shape())?;
            let mut result = Array::clone(conditions.array()?);
            for (position, element) in result.elements_mut().iter_mut().enumerate() {
                if element.is_defined() {
                    *element = lane(lanes[pick(*element)?], position);
                }
            }
            result.into()
        }
    };
    machine.set(op.result(), picked);
    Ok(())
}
