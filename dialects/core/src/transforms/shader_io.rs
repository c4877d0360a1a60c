//! In SPIR-V an entry point has no parameters or result. It reads and writes variables in `in` and `out`.

use super::support::{Symbols, check_input, parameter_values};
use crate::attributes::Capabilities;
use crate::ops::{Func, InterfaceValue, Return, Store};
use crate::transforms::support::allow;
use crate::types::{AddressSpace, Pointer};
use crate::{Build, NewGlobal};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Diagnostic, Module, OpId, Value};

/// `--shader-io`
pub static SHADER_IO: Pass = Pass::new(
    "shader-io",
    "Turns the parameters and results of entry points into `in` and `out` variables.",
    run,
);

/// An input or output, and the variable that it has become.
struct Variable {
    value: InterfaceValue,
    global: NewGlobal,
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    let entries: Vec<_> = found.entry_points().map(|entry| entry.id()).collect();
    let mut symbols = Symbols::of(module)?;
    let mut has_variables = false;
    for entry in entries {
        let inputs = declare(&mut symbols, entry, AddressSpace::In)?;
        let outputs = declare(&mut symbols, entry, AddressSpace::Out)?;
        has_variables |= !inputs.is_empty() || !outputs.is_empty();
        let mut function = symbols.edit(entry);
        read_inputs(&mut function, &inputs);
        write_outputs(&mut function, &outputs);
        symbols.set_signature(entry, &[], None);
    }
    if has_variables {
        allow(module, Capabilities::IO_VARIABLES)?;
    }
    Ok(())
}

/// Adds a global for each input of `entry`, or for each output.
fn declare(
    symbols: &mut Symbols<'_>,
    entry: OpId,
    space: AddressSpace,
) -> Result<Vec<Variable>, Diagnostic> {
    let function = symbols.function(entry);
    let values = if space == AddressSpace::In {
        function.inputs()
    } else {
        function.outputs()
    };
    let mut variables = Vec::new();
    for value in values {
        let function = symbols.function(entry);
        function.require(
            value.io.is_some(),
            "has an input or output without a `#core.io`",
        )?;
        let name = variable_name(function, value, space);
        let mut global = NewGlobal::new(symbols.fresh_name(&name), Pointer::new(space, value.ty));
        global.io = value.io;
        global.insert(&mut symbols.before(entry));
        variables.push(Variable { value, global });
    }
    Ok(variables)
}

/// The name of the member or the parameter, or else one made from that of `entry`.
fn variable_name(entry: Func<'_>, value: InterfaceValue, space: AddressSpace) -> String {
    let context = entry.context();
    if let Some((_, name)) = value.member {
        return name.as_str(context).to_owned();
    }
    let entry_name = entry.sym_name().as_str(context);
    if space == AddressSpace::Out {
        return format!("{entry_name}_out");
    }
    let parameter = entry.block().arguments().get(value.position);
    match parameter.and_then(Value::name) {
        Some(name) => name.as_str(context).to_owned(),
        None => format!("{entry_name}_in"),
    }
}

fn read_inputs(function: &mut Rewriter<'_>, inputs: &[Variable]) {
    let block = function.entry().expect("a function has a body");
    let by_parameter = inputs.chunk_by(|a, b| a.value.position == b.value.position);
    for (parameter, parts) in parameter_values(function).into_iter().zip(by_parameter) {
        let mut values = Vec::new();
        for part in parts {
            values.push(part.global.load(function));
        }
        let ty = function.type_of(parameter);
        let value = if parts[0].value.member.is_some() {
            function.construct(ty, &values)
        } else {
            values[0]
        };
        function.replace_uses(parameter, value);
    }
    function.body_mut().retain_arguments(block, |_| false);
}

fn write_outputs(function: &mut Rewriter<'_>, outputs: &[Variable]) {
    for op in function.ops() {
        let Some(result) = Return::of(function.op(op)).and_then(Return::value) else {
            continue;
        };
        let result = result.id();
        function.before(op);
        for output in outputs {
            let value = match output.value.member {
                Some((index, _)) => function.element(result, index),
                None => result,
            };
            let address = output.global.address(function);
            Store::build(function, address, value);
        }
        function.set_operands(op, &[]);
    }
}
