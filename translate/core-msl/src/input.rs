//! What the first steps may assume of a module.

use koine_core::attributes::Capabilities;
use koine_core::ops::CoreModule;
use koine_core::transforms::support::{check_input, sole_module};
use koine_ir::{Diagnostic, Module};

/// The `core.module`, which must be alone, and must not have been through the steps that give it a target's interface.
pub(crate) fn portable_module(module: &Module) -> Result<CoreModule<'_>, Vec<Diagnostic>> {
    sole_module(module)?;
    let for_targets = Capabilities::POINTERS_IN_STRUCTS
        | Capabilities::LOCAL_GLOBALS
        | Capabilities::TARGET_INTERFACE;
    check_input(module, for_targets)
}
