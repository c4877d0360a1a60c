//! A Vulkan module must have an entry point, even if it is only a library of functions.

use super::support::{Symbols, check_input};
use crate::NewFunction;
use crate::attributes::Capabilities;
use crate::ops::{Return, WorkgroupExtent};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Builder, Diagnostic, InsertPoint, Module};

/// `--add-empty-entry-point`
pub static ADD_EMPTY_ENTRY_POINT: Pass = Pass::new(
    "add-empty-entry-point",
    "Adds a compute entry point that does nothing, if there is no other.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    if found.functions().any(|function| function.stage().is_some()) {
        return Ok(());
    }
    let location = found.location();
    let mut symbols = Symbols::of(module)?;
    let mut entry = NewFunction::new(
        symbols.context,
        symbols.fresh_name("unused_entry_point"),
        location,
    );
    Return::build(
        &mut entry
            .workgroup_size([WorkgroupExtent::Fixed(1); 3])
            .builder(),
        None,
    );
    entry.insert(&mut Builder::new(
        symbols.context,
        symbols.body,
        InsertPoint::End(symbols.block),
    ));
    Ok(())
}
