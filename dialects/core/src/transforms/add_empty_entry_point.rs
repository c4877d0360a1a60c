//! A Vulkan module must have an entry point, even if it is only a library of functions.

use super::support::{Symbols, check_input};
use crate::NewFunction;
use crate::attributes::Capabilities;
use crate::ops::{Return, WorkgroupExtent};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Diagnostic, Module};

/// `--add-empty-entry-point`
pub static ADD_EMPTY_ENTRY_POINT: Pass = Pass::new(
    "add-empty-entry-point",
    "Adds a compute entry point that does nothing, if there is no other.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    if found.entry_points().next().is_some() {
        return Ok(());
    }
    let location = found.location();
    let mut symbols = Symbols::of(module)?;
    let name = symbols.fresh_name("unused_entry_point");
    let mut entry = NewFunction::new(symbols.context, name, location);
    entry.workgroup_size([WorkgroupExtent::Fixed(1); 3]);
    Return::build(&mut entry.builder(), None);
    entry.insert(&mut symbols.at_end());
    Ok(())
}
