//! Metal declares every local by name, so a module that has lost its names needs automatic ones.

use crate::{rename_conflicts, step};
use koine_core::ops::CoreModule;
use koine_ir::transform::Pass;
use koine_msl::attributes::CONVERTED;

/// What `--strip-debug` does to a module that is converted to Metal, after its values have lost their names.
pub static STRIP_DEBUG: Pass = Pass::new(
    "msl-strip-debug",
    "Gives locals automatic names.",
    |module, _| {
        let is_converted =
            CoreModule::find(module).is_ok_and(|found| found.attr(CONVERTED).is_some());
        if is_converted {
            step::run(&rename_conflicts::PASS, module)
        } else {
            Ok(())
        }
    },
);
