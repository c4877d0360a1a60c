//! Compilers to SPIR-V pass each argument as a pointer to a copy that they make for the call.
//!
//! A parameter that only ever gets such a copy takes the value instead, as it did in the source.

use crate::readers::{read_value, readers};
use crate::step::{parameters, step};
use koine_core::Build;
use koine_core::ops::{Call, CoreModule, Func, Var};
use koine_core::transforms::support::{Symbols, set_signature};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::syntax::without_suffix;
use koine_ir::transform::{Rewriter, for_each_function};
use koine_ir::{Diagnostic, InsertPoint, Module, Op, OpId, Text, Type, Value, ValueId};
use rustc_hash::FxHashMap;

step!(
    "pass-by-value",
    "Passes a value in place of a pointer to a copy that nothing else uses.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(NONE),
    |module, _| run(module)
);

/// For each function that changes, whether each parameter does.
type Plan = FxHashMap<Text, Vec<bool>>;

fn run(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let plan = survey(CoreModule::find(module)?);
    if plan.is_empty() {
        return Ok(());
    }
    for_each_function(module, |function| {
        for op in function.ops() {
            pass_values(function, op, &plan);
        }
        if let Some(changes) = function
            .owner()
            .and_then(|owner| plan.get(&owner.symbol_name()?))
        {
            take_values(function, changes);
        }
        Ok(())
    })?;
    let mut symbols = Symbols::of(module)?;
    let signature = |function: Func<'_>| {
        let types = function.block().arguments().types();
        let all: Vec<_> = types
            .zip(parameters(function))
            .map(|(ty, (_, attrs))| (ty, attrs))
            .collect();
        (function.id(), all, function.result_type())
    };
    let changed = symbols
        .functions()
        .filter(|function| plan.contains_key(&function.sym_name()));
    for (function, all, result) in Vec::from_iter(changed.map(signature)) {
        set_signature(&mut symbols, function, &all, result);
    }
    Ok(())
}

fn survey(module: CoreModule<'_>) -> Plan {
    let mut plan = Plan::default();
    for call in module
        .find_ops(|op| op.is(Call::DEF))
        .into_iter()
        .filter_map(Call::of)
    {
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
    let is_fresh = |var: Var<'_>| var.initial().is_some() && var.block() == call.block();
    Var::defining(argument).is_some_and(is_fresh)
        && argument.users().nth(1).is_none()
        && pointee(argument).is_some()
}

fn pointee(pointer: Value<'_>) -> Option<Type> {
    let found = Pointer::of(pointer.context(), pointer.ty())?;
    (found == Pointer::new(AddressSpace::Function, found.pointee)).then_some(found.pointee)
}

fn pass_values(function: &mut Rewriter<'_>, op: OpId, plan: &Plan) {
    let Some(changes) = Call::of(function.op(op)).and_then(|call| plan.get(&call.callee())) else {
        return;
    };
    for index in (0..changes.len()).filter(|&index| changes[index]) {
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
    let all = function
        .block(block)
        .arguments()
        .zip(changes)
        .filter(|(_, changes)| **changes);
    let changed: Vec<_> = all
        .filter_map(|(parameter, _)| Some((parameter.id(), pointee(parameter)?)))
        .collect();
    for (parameter, ty) in changed.into_iter().rev() {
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
    let uses = Vec::from_iter(function.body().uses(parameter));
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
