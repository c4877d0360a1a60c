//! Entry points, with their interfaces.

use super::modes::Modes;
use super::module::ModuleBuilder;
use super::refusal::{Refusal, require};
use super::{built_ins, constants, function, symbols};
use crate::tree::{GlobalKind, Name};
use crate::types::Ty;
use koine_ir::definition::SYMBOL_NAME;
use koine_ir::{Attr, Module, NewOp, Text};
use koine_spirv::attributes::Version;
use koine_spirv::grammar::{BuiltIn, Capability, ExecutionModel};
use koine_spirv::ops::{ENTRY_NAME, EntryPoint, ExecutionMode, GlobalVariable, SpirvModule};

/// For each kernel: a wrapper if it needs one, its entry point, and its execution modes.
pub(super) fn entry_points<'a>(module: &mut ModuleBuilder<'a>) -> Result<Vec<NewOp<'a>>, Refusal> {
    let context = module.context;
    let unit = module.unit;
    let mut listed_modes = Modes::listed(module)?;
    let interfaces = module.uses.built_ins_reached();
    let mut ops = Vec::new();
    for &id in &unit.order {
        let global = &unit.globals[id.0];
        let kernel = match &global.kind {
            GlobalKind::Function(function) if function.is_kernel && function.is_defined() => {
                function
            }
            _ => continue,
        };
        module.location = global.location;
        require(kernel.result == Ty::Void, "a kernel must return `void`")?;
        let Name::Given(name) = global.name else {
            return Err(Refusal::new("a kernel needs a name"));
        };
        let mut symbol = symbols::symbol(module, id);
        // SPIR-V lets nothing call an entry point.
        if module.uses.is_called(id) {
            symbol = Text::new(context, format!("spirv_fn_{}", unit.globals.len() + id.0));
            let mut wrapper = function::forwarder(module, id, id)?;
            wrapper.attr(SYMBOL_NAME, Attr::text(context, symbol));
            ops.push(wrapper);
        }
        ops.push(entry_point(module, symbol, name, &interfaces[id.0]));

        let mut modes = listed_modes.remove(&id).unwrap_or_default();
        modes.complete(module, kernel)?;
        for (mode, operands) in modes.iter() {
            let values = Attr::array(
                context,
                operands
                    .iter()
                    .map(|&value| constants::word(context, value)),
            );
            let mut op = NewOp::new(context, ExecutionMode::DEF, module.location);
            ExecutionMode::FN_KEY.set_on(&mut op, symbol);
            ExecutionMode::EXECUTION_MODE_KEY.set_on(&mut op, mode);
            ExecutionMode::VALUES_KEY.set_on(&mut op, values);
            ops.push(op);
        }
    }
    if ops.is_empty() {
        module.needs.add(Capability::Linkage);
    }
    Ok(ops)
}

/// The host knows `function` as `name`.
fn entry_point<'a>(
    module: &ModuleBuilder<'a>,
    function: Text,
    name: Text,
    inputs: &[BuiltIn],
) -> NewOp<'a> {
    let context = module.context;
    let mut interface = Vec::new();
    for &built_in in inputs {
        interface.push(built_ins::symbol(context, built_in));
    }
    let mut op = NewOp::new(context, EntryPoint::DEF, module.location);
    EntryPoint::EXECUTION_MODEL_KEY.set_on(&mut op, ExecutionModel::Kernel);
    EntryPoint::FN_KEY.set_on(&mut op, function);
    EntryPoint::INTERFACE_KEY.set_on(&mut op, interface);
    if name != function {
        op.attr(ENTRY_NAME, Attr::text(context, name));
    }
    op
}

/// From SPIR-V 1.4, an interface has every global variable that is used, and may have more.
pub(super) fn complete_interfaces(module: &mut Module) {
    let lowered = SpirvModule::all_in(module.top())[0];
    if lowered
        .requirements()
        .is_none_or(|needs| needs.version.value() < Version::V1_4.value())
    {
        return;
    }
    let mut variables = Vec::new();
    let mut entry_points = Vec::new();
    for op in lowered.children() {
        if let Some(variable) = GlobalVariable::of(op) {
            variables.push(Attr::symbol(op.context(), variable.sym_name()));
        } else if op.is(EntryPoint::DEF) {
            entry_points.push(op.id());
        }
    }
    let lowered = lowered.id();
    let (context, body, top) = module.parts_mut();
    let outer = body.inner_mut(top).expect("modules are isolated");
    let inner = outer.inner_mut(lowered).expect("modules are isolated");
    let interface = Attr::array(context, variables);
    for op in entry_points {
        inner.set_attr(
            context,
            op,
            EntryPoint::INTERFACE_KEY.name(),
            Some(interface),
        );
    }
}
