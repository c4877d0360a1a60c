//! Entry points. `--update-vce` fills in their interfaces.

use super::modes::Modes;
use super::module::ModuleBuilder;
use super::refusal::{Refusal, require};
use super::{constants, function, symbols};
use crate::tree::{GlobalKind, Name};
use crate::types::Ty;
use koine_ir::definition::SYMBOL_NAME;
use koine_ir::{Attr, NewOp, Text};
use koine_spirv::grammar::{Capability, ExecutionModel};
use koine_spirv::ops::{ENTRY_NAME, EntryPoint, ExecutionMode};

/// For each kernel: a wrapper if it needs one, its entry point, and its execution modes.
pub(super) fn entry_points<'a>(module: &mut ModuleBuilder<'a>) -> Result<Vec<NewOp<'a>>, Refusal> {
    let context = module.context;
    let unit = module.unit;
    let mut listed_modes = Modes::listed(module)?;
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
        if module.uses.is_used(id) {
            symbol = Text::new(context, format!("spirv_fn_{}", unit.globals.len() + id.0));
            let mut wrapper = function::forwarder(module, id)?;
            wrapper.attr(SYMBOL_NAME, Attr::text(context, symbol));
            ops.push(wrapper);
        }
        ops.push(entry_point(module, symbol, name));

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
fn entry_point<'a>(module: &ModuleBuilder<'a>, function: Text, name: Text) -> NewOp<'a> {
    let context = module.context;
    let mut op = NewOp::new(context, EntryPoint::DEF, module.location);
    EntryPoint::EXECUTION_MODEL_KEY.set_on(&mut op, ExecutionModel::Kernel);
    EntryPoint::FN_KEY.set_on(&mut op, function);
    EntryPoint::INTERFACE_KEY.set_on(&mut op, Vec::<Text>::new());
    if name != function {
        op.attr(ENTRY_NAME, Attr::text(context, name));
    }
    op
}
