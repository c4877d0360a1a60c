//! In C, control flow carries no values. So each result of a construct, and each argument of a loop, gets a variable.
//!
//! A terminator stores what it passed, and the place it leads to loads them all at once. Those loads are values like
//! any other, which is why loop variables that swap come out right.

use crate::Build;
use crate::ops::{BreakIf, CoreOp, Loop, Store, Var, exit_target};
use crate::transforms::support::sole_module;
use crate::types::{AddressSpace, Pointer};
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{BlockId, Diagnostic, InsertPoint, Module, NewOp, OpId, ValueId};
use rustc_hash::FxHashMap;

/// `--remove-terminator-args`
pub static REMOVE_TERMINATOR_ARGS: Pass = Pass::new(
    "remove-terminator-args",
    "Passes the results of ifs, switches and loops, and the arguments of loops, through variables.",
    run,
)
.hidden();

/// The variables of one construct.
#[derive(Default)]
struct Variables {
    results: Vec<ValueId>,
    body: Vec<ValueId>,
    continuing: Vec<ValueId>,
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    sole_module(module)?;
    for_each_function(module, |function| {
        rewrite(function);
        Ok(())
    })
}

fn rewrite(function: &mut Rewriter<'_>) {
    let mut constructs = FxHashMap::default();
    let mut with_results = Vec::new();
    for op in function.ops() {
        match CoreOp::of(function.op(op)) {
            Some(CoreOp::If(_) | CoreOp::Switch(_) | CoreOp::Loop(_)) => {
                let variables = declare(function, op);
                if !variables.results.is_empty() {
                    with_results.push(op);
                }
                constructs.insert(op, variables);
            }
            Some(
                CoreOp::ExitIf(_)
                | CoreOp::ExitSwitch(_)
                | CoreOp::ExitLoop(_)
                | CoreOp::Continue(_)
                | CoreOp::NextIteration(_)
                | CoreOp::BreakIf(_),
            ) => {
                store_values(function, op, &constructs);
            }
            _ => {}
        }
    }
    for op in with_results {
        let old = function.op(op);
        let mut new = NewOp::named(function.context(), old.op_name(), old.location());
        new.operands(old.operands().ids())
            .attrs(old.attrs().iter().copied());
        let new = function.before(op).insert(&mut new);
        function.move_regions(op, new);
        function.erase(op);
    }
}

fn declare(function: &mut Rewriter<'_>, op: OpId) -> Variables {
    let mut variables = Variables::default();
    if let Some(found) = Loop::of(function.op(op)) {
        let body = found.body_block().id();
        let continuing = found.continuing().entry().map(|block| block.id());
        let initial = function.operands(op);
        variables.body = replace_arguments(function, op, body, &initial);
        if let Some(block) = continuing {
            variables.continuing = replace_arguments(function, op, block, &[]);
        }
        function.set_operands(op, &[]);
    }
    let results = function.results(op);
    variables.results = replace_values(function, op, &results, &[], InsertPoint::After(op));
    variables
}

fn replace_arguments(
    function: &mut Rewriter<'_>,
    op: OpId,
    block: BlockId,
    initial: &[ValueId],
) -> Vec<ValueId> {
    let arguments: Vec<_> = function.block(block).arguments().ids().collect();
    let variables = replace_values(function, op, &arguments, initial, InsertPoint::Start(block));
    function.body_mut().retain_arguments(block, |_| false);
    variables
}

/// Declares a variable for each of `values` before `op`, and loads it at `arrival` in the value's place.
fn replace_values(
    function: &mut Rewriter<'_>,
    op: OpId,
    values: &[ValueId],
    initial: &[ValueId],
    arrival: InsertPoint,
) -> Vec<ValueId> {
    let mut variables = Vec::new();
    for (index, &value) in values.iter().enumerate() {
        let view = function.value(value);
        let start = initial.get(index).copied();
        let ty = Pointer::new(AddressSpace::Function, view.ty()).ty(view.context());
        let name = view.name();
        let variable = Var::build(function.before(op), start, ty, start.is_none());
        function.body_mut().set_value_name(variable, name);
        variables.push(variable);
    }
    function.at(arrival);
    for (&value, &variable) in values.iter().zip(&variables) {
        let loaded = function.load(variable);
        function.body_mut().replace_uses(value, loaded);
    }
    variables
}

fn store_values(function: &mut Rewriter<'_>, op: OpId, constructs: &FxHashMap<OpId, Variables>) {
    let view = function.op(op);
    let is_break_if = view.is(BreakIf::DEF);
    let values: Vec<_> = view.operands().ids().skip(is_break_if.into()).collect();
    if values.is_empty() {
        return;
    }
    let Some(target) = exit_target(view) else {
        return;
    };
    let variables = &constructs[&target.id()];
    let has_continuing = Loop::of(target).is_some_and(|found| found.continuing().entry().is_some());
    let places = match CoreOp::of(view) {
        Some(CoreOp::Continue(_)) if has_continuing => variables.continuing.clone(),
        Some(CoreOp::Continue(_) | CoreOp::NextIteration(_)) => variables.body.clone(),
        Some(CoreOp::BreakIf(_)) => [&variables.body[..], &variables.results].concat(),
        _ => variables.results.clone(),
    };
    function.before(op);
    for (place, value) in places.into_iter().zip(values) {
        Store::build(function, place, value);
    }
    if is_break_if {
        let condition = function.op(op).operand(0).id();
        BreakIf::build(function, condition, &[], &[]);
        function.erase(op);
    } else {
        function.set_operands(op, &[]);
    }
}
