//! Calls, branches, loops and choices.

use super::{Table, Window, pass_on, table, tensor};
use crate::run::machine::Data;
use crate::run::{Action, Datum, Fault, Machine, Point, for_each_point};
use crate::scalar::Scalar;
use crate::tensor::ParallelInsertSlice;
use crate::{cf, scf, ub};
use koine_ir::Op;
use koine_ir::dialects::{builtin, func};

pub(super) const OPS: Table = table![
    func::CallIndirect => call_indirect,
    builtin::UnrealizedConversionCast => unrealized_cast,
    ub::Unreachable => unreachable,
    cf::Br => jump,
    cf::CondBr => branch,
    cf::Switch => prepared switch,
    cf::Assert => assert,
    scf::If => choose,
    scf::IndexSwitch => choose_case,
    scf::ExecuteRegion => execute_region,
    scf::For => count,
    scf::While => repeat,
    scf::Parallel => parallel,
    scf::Forall => forall,
];

pub(super) fn call(op: Op<'_>) -> Option<Action<'_>> {
    let callee = op.callee_name()?;
    Some(Box::new(move |machine| {
        let arguments = machine.take_operands(op, op.operands());
        let results = machine.call_from(op, callee, arguments)?;
        machine.set_all(op.results(), results);
        Ok(())
    }))
}

fn call_indirect(op: func::CallIndirect<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let &Datum::Function(callee) = machine.get(op.callee()) else {
        return Err("calls what is not a function".into());
    };
    let arguments = machine.take_operands(*op, op.operands());
    let results = machine.call_from(*op, callee, arguments)?;
    machine.set_all(op.results(), results);
    Ok(())
}

fn unrealized_cast(
    op: builtin::UnrealizedConversionCast<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let op = *op;
    if !op.operands().types().eq(op.results().types()) {
        return Err("does not say how to change its types".into());
    }
    pass_on(op, machine)
}

fn unreachable(_: ub::Unreachable<'_>, _: &mut Machine<'_>) -> Result<(), Fault> {
    Err("is reached".into())
}

fn jump<'m>(op: cf::Br<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    machine.jump(*op, op.target(), op.arguments());
    Ok(())
}

fn branch<'m>(op: cf::CondBr<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    if machine.is_true(op.condition())? {
        machine.jump(*op, op.true_target(), op.true_arguments());
    } else {
        machine.jump(*op, op.false_target(), op.false_arguments());
    }
    Ok(())
}

fn switch(op: cf::Switch<'_>) -> Option<Action<'_>> {
    let cases = op.cases();
    Some(Box::new(move |machine| {
        let flag = machine.get(op.flag()).int()?.unsigned();
        match cases.iter().find(|case| case.value.low_word() == flag) {
            Some(case) => machine.jump(*op, case.target, case.arguments.clone()),
            None => machine.jump(*op, op.default_target(), op.default_arguments()),
        }
        Ok(())
    }))
}

fn assert(op: cf::Assert<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    if machine.is_true(op.condition())? {
        return Ok(());
    }
    Err(format!("fails: {}", op.message().as_str(op.context())).into())
}

/// Runs one region of `op`, whose results are what that yields.
pub(super) fn run_once<'m>(
    op: Op<'m>,
    region: usize,
    machine: &mut Machine<'m>,
) -> Result<(), Fault> {
    let results = machine.run_region(op.region(region), [])?;
    machine.set_all(op.results(), results);
    Ok(())
}

fn choose<'m>(op: scf::If<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let region = if machine.is_true(op.condition())? {
        0
    } else {
        1
    };
    run_once(*op, region, machine)
}

fn choose_case<'m>(op: scf::IndexSwitch<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let index = machine.index(op.index())?;
    let case = op.cases().iter().position(|&case| case == index);
    run_once(*op, case.map_or(0, |case| case + 1), machine)
}

fn execute_region<'m>(op: scf::ExecuteRegion<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    run_once(*op, 0, machine)
}

fn count<'m>(op: scf::For<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let lower = machine.get(op.lower()).int()?;
    let upper = op.read(machine.get(op.upper()).int()?);
    let step = op.read(machine.get(op.step()).int()?);
    let mut counter = op.read(lower);
    if step <= 0 && counter < upper {
        return Err(format!("has the step {step}, which is not positive").into());
    }
    let body = op.body();
    let mut carried = machine.take_operands(*op, op.initial());
    while counter < upper {
        let first = Datum::from(Scalar::Int(lower.with(counter as i64)));
        carried = machine.run_region(body, std::iter::once(first).chain(carried))?;
        counter += step;
    }
    machine.set_all(op.results(), carried);
    Ok(())
}

fn repeat<'m>(op: scf::While<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let mut carried = machine.take_operands(*op, op.initial());
    loop {
        carried = machine.run_region(op.before(), carried)?;
        if carried.remove(0).int()?.unsigned() == 0 {
            machine.set_all(op.results(), carried);
            return Ok(());
        }
        carried = machine.run_region(op.after(), carried)?;
    }
}

/// Visits the counters of a nest of loops, with the last one changing fastest.
pub(super) fn for_each_trip(
    [lower, upper, step]: [Point; 3],
    mut visit: impl FnMut(Data) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut sizes = Point::new();
    for ((&lower, &upper), &step) in lower.iter().zip(&upper).zip(&step) {
        if step <= 0 {
            return Err(format!("has the step {step}, which is not positive").into());
        }
        let distance = upper.saturating_sub(lower).max(0);
        sizes.push(
            distance
                .cast_unsigned()
                .div_ceil(step.cast_unsigned())
                .cast_signed(),
        );
    }
    let grid = Window {
        offsets: lower,
        sizes,
        strides: step,
    };
    for_each_point(&grid.sizes, |point| {
        visit(
            grid.place(point)
                .into_iter()
                .map(|index| Scalar::index(index).into())
                .collect(),
        )
    })
}

fn parallel<'m>(op: scf::Parallel<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let bounds = [
        machine.indices(op.lower())?,
        machine.indices(op.upper())?,
        machine.indices(op.step())?,
    ];
    let mut results = machine.take_operands(*op, op.initial());
    for_each_trip(bounds, |counters| {
        let Some(reduce) = machine.run_to_exit(op.body(), counters)? else {
            return Ok(());
        };
        for (position, result) in results.iter_mut().enumerate() {
            let pair = [
                result.clone(),
                machine.get(reduce.operand(position)).clone(),
            ];
            *result = machine
                .run_region(reduce.region(position), pair)?
                .swap_remove(0);
        }
        Ok(())
    })?;
    machine.set_all(op.results(), results);
    Ok(())
}

/// Every thread sees the shared tensors as they were before the loop.
fn forall<'m>(op: scf::Forall<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    let [lower, upper, step] = op.bounds().map(|list| machine.mixed(list));
    let shared = machine.take_operands(*op, op.shared());
    let mut results = Vec::new();
    for tensor in &shared {
        results.push(tensor.clone().into_array()?);
    }
    for_each_trip([lower?, upper?, step?], |mut arguments| {
        let rank = arguments.len();
        arguments.extend(shared.iter().cloned());
        let exit = machine.run_to_exit(op.body(), arguments)?;
        for insertion in exit.iter().flat_map(|exit| exit.children()) {
            let inserted = match ParallelInsertSlice::of(insertion) {
                Some(slice) => tensor::write_slice(
                    insertion,
                    &mut results[slice.dest().position() - rank],
                    machine,
                ),
                None => Err("does not say what running it does".into()),
            };
            inserted.map_err(|fault| fault.at(insertion))?;
        }
        Ok(())
    })?;
    machine.set_all(op.results(), results.into_iter().map(Datum::from));
    Ok(())
}
