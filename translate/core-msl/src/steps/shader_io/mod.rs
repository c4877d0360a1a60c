//! A Metal entry point takes builtins as parameters and its other inputs as one struct, and returns another.
//!
//! Core's two ways to say this are first brought to one: variables in `in` and `out`. Those that only the entry
//! point touches then give way to the parameter or the member, and the others become private variables.

mod distances;
mod entry;
mod inline_interpolation;
mod inputs;
mod interpolation;
mod members;
mod outputs;
mod roles;

use crate::input::portable_module;
use entry::{Addresses, Entry};
use koine_core::NewGlobal;
use koine_core::attributes::{BuiltinValue, Capabilities};
use koine_core::ops::{AddressOf, CoreModule, Global};
use koine_core::transforms::SHADER_IO;
use koine_core::transforms::support::{Symbols, allow, retype};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::declare::{Flag, Key};
use koine_ir::transform::{Pass, PassManager, PassOptions, Rewriter};
use koine_ir::{Context, Diagnostic, Module, OpId, Type};

pub(crate) static PASS: Pass = Pass::pipeline(
    "msl-shader-io",
    "Gives entry points the parameters, structs and attributes of Metal.",
    plan,
)
.hidden();

static INTERFACES: Pass = Pass::new(
    "msl-interfaces",
    "Replaces `in` and `out` variables by Metal's parameters and structs.",
    run,
);

/// On the global through which the host gives the draw index, which Metal lacks.
pub(crate) const DRAW_INDEX: Key<Flag> = Key::new("msl.draw_index");

fn is_io(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::In | AddressSpace::Out)
}

fn plan(module: &Module, _: &PassOptions) -> Result<PassManager, Vec<Diagnostic>> {
    portable_module(module)?;
    let mut steps = PassManager::new();
    steps.add(&SHADER_IO);
    steps.add(&inline_interpolation::PASS);
    steps.add(&INTERFACES);
    Ok(steps)
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    allow(
        module,
        Capabilities::TARGET_INTERFACE | Capabilities::LOCAL_GLOBALS,
    )?;
    let found = CoreModule::find(module)?;
    let mut variables = Vec::new();
    for global in found.globals() {
        if is_io(global.pointer().space) {
            variables.push(global.id());
        }
    }
    if variables.is_empty() {
        return Ok(());
    }
    let entries = Entry::all(found)?;

    retype(module, as_private)?;

    let mut symbols = Symbols::of(module)?;
    let mut draw_index = None;
    if entries
        .iter()
        .any(|entry| entry.has_input(BuiltinValue::DrawIndex))
    {
        draw_index = Some(add_draw_index(&mut symbols, variables[0]));
    }
    for variable in variables {
        symbols.set(variable, Global::IO_KEY, None);
    }
    for entry in entries {
        let addresses = find_addresses(&symbols.edit(entry.op));
        let result = outputs::connect(&mut symbols.edit(entry.op), &entry, &addresses)?;
        let parameters =
            inputs::connect(&mut symbols.edit(entry.op), &entry, &addresses, draw_index)?;
        symbols.set_signature(entry.op, &parameters, result);
    }
    Ok(())
}

fn as_private(context: &Context, ty: Type) -> Option<Type> {
    let pointer = Pointer::of(context, ty)?;
    if !is_io(pointer.space) {
        return None;
    }
    Some(Pointer::new(AddressSpace::Private, pointer.pointee).ty(context))
}

fn add_draw_index(symbols: &mut Symbols<'_>, before: OpId) -> NewGlobal {
    let pointer = Pointer::new(AddressSpace::PushConstant, Type::UI32);
    let global = NewGlobal::new(symbols.fresh_name("draw"), pointer);
    let op = global.insert(&mut symbols.before(before));
    symbols.set(op, DRAW_INDEX, true);
    global
}

fn find_addresses(function: &Rewriter<'_>) -> Addresses {
    let mut addresses = Addresses::default();
    for op in function.ops() {
        if let Some(address) = AddressOf::of(function.op(op)) {
            addresses.entry(address.global()).or_default().push(op);
        }
    }
    addresses
}
