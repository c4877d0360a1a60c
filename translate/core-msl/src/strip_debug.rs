//! Metal declares every local by name, so a module that has lost its names needs automatic ones.

use crate::steps::rename_conflicts;
use koine_core::ops::CoreModule;
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Diagnostic, Module};
use koine_msl::attributes::CONVERTED;

/// What `--strip-debug` does to a module that is converted to Metal, after its values have lost their names.
pub static STRIP_DEBUG: Pass = Pass::new("msl-strip-debug", "Gives locals automatic names.", run);

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    match CoreModule::find(module) {
        Ok(found) if CONVERTED.get(*found) => rename_conflicts::PASS.run(module, options),
        _ => Ok(()),
    }
}
