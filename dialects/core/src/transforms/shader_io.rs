//! In SPIR-V an entry point has no parameters or result. It reads and writes variables in `in` and `out`.

use super::support::{Symbols, check_input, set_signature};
use crate::attributes::Capabilities;
use crate::ops::{AddressOf, CoreModule, Func, InterfaceValue, Return, Store};
use crate::types::{AddressSpace, Pointer};
use crate::{Build, NewGlobal};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Builder, Diagnostic, Module, OpId, ValueId};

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

impl Variable {
    fn address(&self, builder: &mut Builder<'_>) -> ValueId {
        AddressOf::build(
            builder,
            self.global.pointer.ty(builder.context()),
            self.global.name,
        )
    }
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    check_input(module, Capabilities::NONE)?;
    let mut symbols = Symbols::of(module)?;
    let entries = symbols
        .functions()
        .filter(|function| function.stage().is_some());
    let entries: Vec<_> = entries
        .map(|entry| (entry.id(), entry.inputs(), entry.outputs()))
        .collect();
    let mut is_changed = false;
    for (entry, inputs, outputs) in entries {
        is_changed |= !(inputs.is_empty() && outputs.is_empty());
        let inputs = declare(&mut symbols, entry, inputs, AddressSpace::In)?;
        let outputs = declare(&mut symbols, entry, outputs, AddressSpace::Out)?;
        let mut function = symbols.edit(entry);
        read_inputs(&mut function, &inputs);
        write_outputs(&mut function, &outputs);
        set_signature(&mut symbols, entry, &[], None);
    }
    if is_changed {
        let (context, body, op) = CoreModule::find_mut(module)?;
        CoreModule::allow(context, body, op, Capabilities::IO_VARIABLES);
    }
    Ok(())
}

fn declare(
    symbols: &mut Symbols<'_>,
    entry: OpId,
    values: Vec<InterfaceValue>,
    space: AddressSpace,
) -> Result<Vec<Variable>, Diagnostic> {
    let declare = |value: InterfaceValue| {
        let function = Func::of(symbols.op(entry)).expect("an entry point is a function");
        function.require(
            value.io.is_some(),
            "has an input or output without a `#core.io`",
        )?;
        let (parameter, side) = match space {
            AddressSpace::In => (
                function
                    .block()
                    .arguments()
                    .get(value.position)
                    .and_then(|found| found.name()),
                "in",
            ),
            _ => (None, "out"),
        };
        let name = match value.member.map(|(_, name)| name).or(parameter) {
            Some(own) => own.as_str(symbols.context).to_owned(),
            None => format!("{}_{side}", function.sym_name().as_str(symbols.context)),
        };
        let mut global = NewGlobal::new(symbols.fresh_name(&name), Pointer::new(space, value.ty));
        global.io = value.io;
        global.insert(&mut symbols.before(entry));
        Ok(Variable { value, global })
    };
    values.into_iter().map(declare).collect()
}

fn read_inputs(function: &mut Rewriter<'_>, inputs: &[Variable]) {
    let block = function.entry().expect("a function has a body");
    let parameters: Vec<_> = function.block(block).arguments().ids().collect();
    for (parameter, parts) in parameters
        .into_iter()
        .zip(inputs.chunk_by(|a, b| a.value.position == b.value.position))
    {
        let read = |part: &Variable| {
            let address = part.address(function);
            function.load(address)
        };
        let values = Vec::from_iter(parts.iter().map(read));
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
        let Some(result) = Return::of(function.op(op))
            .and_then(Return::value)
            .map(|value| value.id())
        else {
            continue;
        };
        function.before(op);
        for output in outputs {
            let value = output
                .value
                .member
                .map_or(result, |(index, _)| function.element(result, index));
            let address = output.address(function);
            Store::build(function, address, value);
        }
        function.set_operands(op, &[]);
    }
}
