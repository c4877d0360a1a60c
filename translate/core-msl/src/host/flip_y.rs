//! In Metal's clip space y points up, and in Vulkan's down. This negates it as each vertex function returns.

use crate::metal_ops::Metal;
use crate::steps::modes::add_mode;
use koine_core::Build;
use koine_core::attributes::Stage;
use koine_core::ops::{CoreModule, Func, Load, LoadElement, Return, StoreElement};
use koine_core::transforms::support::Symbols;
use koine_ir::transform::Rewriter;
use koine_ir::{Diagnostic, Module, OpId};
use koine_msl::Function;
use koine_msl::attributes::{Modes, Role};
use koine_msl::ops::MemberOf;
use koine_msl::types::Interface;

/// Does nothing to a module that has been flipped already.
pub(crate) fn flip_y(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    if Modes::of(*found).contains(Modes::FLIPPED_Y) {
        return Ok(());
    }
    let mut symbols = Symbols::of(module)?;
    for entry in symbols.function_ids() {
        let Some(position) = position_member(symbols.function(entry)) else {
            continue;
        };
        let mut body = symbols.edit(entry);
        for op in body.ops() {
            flip_returned(&mut body, op, position)?;
        }
    }
    add_mode(module, Modes::FLIPPED_Y)
}

/// The place of the position among the outputs of a vertex function.
fn position_member(function: Func<'_>) -> Option<u32> {
    if function.stage() != Some(Stage::Vertex) {
        return None;
    }
    let outputs = Interface::of(function.context(), function.result_type()?)?;
    let index = outputs
        .members
        .iter()
        .position(|member| member.attributes.contains(&Role::Position.plain()))?;
    u32::try_from(index).ok()
}

fn flip_returned(function: &mut Rewriter<'_>, op: OpId, position: u32) -> Result<(), Diagnostic> {
    let view = function.op(op);
    let Some(result) = Return::of(view).and_then(Return::value) else {
        return Ok(());
    };
    let load = match Load::defining(result) {
        Some(load) if load.next() == Some(view) => load,
        _ => {
            return Err(
                view.error("must return a variable that it has just loaded, for y to be flipped")
            );
        }
    };
    let outputs = load.pointer().id();

    let load = load.id();
    let vector = MemberOf::insert(function.before(load), outputs, position);
    let lane = function.constant(1_u32);
    let y = LoadElement::build(function, vector, lane);
    let flipped = function.call(Function::Neg, &[y])?;
    StoreElement::build(function, vector, lane, flipped);
    Ok(())
}
