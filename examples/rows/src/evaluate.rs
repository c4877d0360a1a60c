//! What the ops compute. Folding and the interpreter both ask here.

use crate::dialect::{Add, Constant, Count, Mul, Numbers, Print, Stretch, Sum, length};
use koine::dialects::standard::run::{Datum, Evaluate, Fault, short_float};
use koine::ir::definition::{Folded, Folds};
use koine::ir::{Attr, Op};
use std::rc::Rc;

fn compute(op: Op<'_>, operands: &[Vec<f32>]) -> Option<Vec<f32>> {
    let mut numbers = Vec::new();
    for place in 0..length(op.result(0)) as usize {
        numbers.push(match operands {
            [] if op.is(Count::DEF) => place as f32,
            [one] if op.is(Stretch::DEF) => one[0],
            [row] if op.is(Sum::DEF) => row.iter().fold(0.0, |sum, number| sum + number),
            [lhs, rhs] if op.is(Add::DEF) => lhs[place] + rhs[place],
            [lhs, rhs] if op.is(Mul::DEF) => lhs[place] * rhs[place],
            _ => return None,
        });
    }
    Some(numbers)
}

pub(crate) fn fold_numbers(op: Op<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let mut operands = Vec::new();
    for &constant in constants {
        operands.push(Numbers::of(op.context(), constant?)?.values);
    }
    let values = compute(op, &operands)?;
    Some(Folded::Constant(Numbers { values }.build(op.context())).into())
}

pub(crate) const ARITHMETIC: Evaluate = Evaluate::Compute(|op, operands| {
    let rows: Result<Vec<_>, _> = operands.iter().map(row_in).collect();
    let row = match Constant::of(op) {
        Some(constant) => constant.value().values,
        None => compute(op, &rows?).ok_or("has the wrong operands")?,
    };
    Ok(vec![Datum::Other(Rc::new(row))])
});

pub(crate) const PRINT: Evaluate = Evaluate::Prepare(|op| {
    let row = Print::of(op)?.row();
    Some(Box::new(move |machine| {
        for number in row_in(machine.get(row))? {
            machine.print(short_float(number.into()) + "\n")?;
        }
        Ok(())
    }))
});

fn row_in(datum: &Datum) -> Result<Vec<f32>, Fault> {
    Ok(datum.other::<Vec<f32>>()?.clone())
}
