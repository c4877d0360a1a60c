//! Compilers to SPIR-V pass each argument as a pointer to a copy that they make for the call.
//!
//! A parameter that only ever gets such a copy takes the value instead, as it did in the source.

use crate::Build;
use crate::ops::{Call, CoreModule, Var};
use crate::transforms::support::{Symbols, parameter_values, read_value, readers, sole_module};
use crate::types::{AddressSpace, Pointer};
use koine_ir::syntax::without_suffix;
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Diagnostic, InsertPoint, Module, Op, OpId, Text, Value, ValueId};
use rustc_hash::FxHashMap;

/// `--pass-by-value`
pub static PASS_BY_VALUE: Pass = Pass::new(
    "pass-by-value",
    "Passes a value in place of a pointer to a copy that nothing else uses.",
    run,
)
.hidden();

/// For each function that changes, whether each parameter does.
type Plan = FxHashMap<Text, Vec<bool>>;

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let plan = survey(sole_module(module)?);
    if plan.is_empty() {
        return Ok(());
    }
    for_each_function(module, |function| {
        for op in function.ops() {
            pass_values(function, op, &plan);
        }
        if let Some(name) = function.owner().and_then(Op::symbol_name)
            && let Some(changes) = plan.get(&name)
        {
            take_values(function, changes);
        }
        Ok(())
    })?;
    let mut symbols = Symbols::of(module)?;
    for id in symbols.function_ids() {
        let function = symbols.function(id);
        if !plan.contains_key(&function.sym_name()) {
            continue;
        }
        let mut parameters = function.parameters();
        for (parameter, ty) in parameters
            .iter_mut()
            .zip(function.block().arguments().types())
        {
            parameter.ty = ty;
        }
        symbols.set_signature(id, &parameters, function.result_type());
    }
    Ok(())
}

fn survey(module: CoreModule<'_>) -> Plan {
    let mut plan = Plan::default();
    let calls = module.find_ops(|op| op.is(Call::DEF));
    for call in calls.into_iter().filter_map(Call::of) {
        let changes = plan
            .entry(call.callee())
            .or_insert_with(|| vec![true; call.arguments().len()]);
        for (change, argument) in changes.iter_mut().zip(call.arguments()) {
            *change &= is_copy(argument, *call);
        }
    }
    plan.retain(|_, changes| changes.contains(&true));
    plan
}

/// Whether `argument` is a variable that is made afresh for each run of `call`, and for nothing else.
fn is_copy(argument: Value<'_>, call: Op<'_>) -> bool {
    let Some(var) = Var::defining(argument) else {
        return false;
    };
    let is_fresh = var.initial().is_some() && var.block() == call.block();
    let has_other_users = argument.users().nth(1).is_some();
    let Some(pointer) = Pointer::of(argument.context(), argument.ty()) else {
        return false;
    };
    is_fresh && !has_other_users && pointer == Pointer::new(AddressSpace::Function, pointer.pointee)
}

fn pass_values(function: &mut Rewriter<'_>, op: OpId, plan: &Plan) {
    let Some(changes) = Call::of(function.op(op)).and_then(|call| plan.get(&call.callee())) else {
        return;
    };
    for (index, &is_changed) in changes.iter().enumerate() {
        if !is_changed {
            continue;
        }
        let copy = function
            .op(op)
            .operand(index)
            .defining_op()
            .expect("the argument is a variable");
        let value = copy.operand(0).id();
        let copy = copy.id();
        function.set_operand(op, index, value);
        function.erase(copy);
    }
}

fn take_values(function: &mut Rewriter<'_>, changes: &[bool]) {
    let block = function.entry().expect("a function has a block");
    let parameters = parameter_values(function);
    for (parameter, &is_changed) in parameters.into_iter().zip(changes).rev() {
        if !is_changed {
            continue;
        }
        let ty = function.pointee(parameter);
        let readers = readers(function.value(parameter));
        function.body_mut().set_value_type(parameter, ty);
        match readers {
            Some(readers) => {
                for reader in readers {
                    read_value(function, reader);
                }
            }
            None => copy_on_entry(function, parameter, InsertPoint::Start(block)),
        }
    }
}

/// The variable takes over the name, since it is what the body speaks of.
fn copy_on_entry(function: &mut Rewriter<'_>, parameter: ValueId, start: InsertPoint) {
    let view = function.value(parameter);
    let ty = view.ty();
    let name = view.name();
    let location = view.location();
    let context = function.context();
    let uses: Vec<_> = function.body().uses(parameter).collect();
    let variable = function
        .at(start)
        .set_location(location)
        .var(ty, Some(parameter));
    for used in uses {
        function.set_operand(used.op, used.index, variable);
    }
    if let Some(name) = name {
        function.body_mut().set_value_name(variable, Some(name));
        function.set_name(
            parameter,
            &format!("{}_in", without_suffix(name.as_str(context))),
        );
    }
}
