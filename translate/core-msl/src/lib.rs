//! Raises the core dialect, in small passes, until it is Metal in all but spelling.
//!
//! [`CONVERT_CORE_TO_MSL`] is the pipeline of its [`STEPS`]. Each keeps the module's meaning and leaves IR that
//! verifies. [`Options`] then applies what the host chooses.

mod host;
mod input;
mod metal_ops;
mod steps;
mod strip_debug;

pub use host::{EntryName, Options};
pub use steps::STEPS;
pub use steps::slots::{SlotChoice, assign_slots};
pub use strip_debug::STRIP_DEBUG;

use koine_core::ops::CoreModule;
use koine_core::overrides::SizeOptions;
use koine_core::transforms::{COMPUTE_DERIVATIVES_POLYFILL, ZERO_WORKGROUP_MEMORY};
use koine_ir::transform::{Pass, PassManager, PassOptions};
use koine_ir::{Diagnostic, Module};
use koine_msl::attributes::CONVERTED;

/// `--convert-core-to-msl`
pub static CONVERT_CORE_TO_MSL: Pass = Pass::pipeline(
    "convert-core-to-msl",
    "Raises the core dialect until it can be printed as Metal.",
    plan,
)
.options(SizeOptions::OPTIONS);

static MARK_CONVERTED: Pass = Pass::new(
    "msl-mark-converted",
    "Notes on the module that it is Metal.",
    |module, _| {
        let (context, body, op) = CoreModule::find_mut(module)?;
        CONVERTED.set_in(context, body, op, true);
        Ok(())
    },
);

fn plan(module: &Module, options: &PassOptions) -> Result<PassManager, Vec<Diagnostic>> {
    let mut pipeline = PassManager::new();
    if CONVERTED.get(*CoreModule::find(module)?) {
        return Ok(pipeline);
    }
    pipeline.add(&COMPUTE_DERIVATIVES_POLYFILL);
    pipeline.add(&ZERO_WORKGROUP_MEMORY);
    for step in STEPS {
        pipeline.add_with(step, options.clone());
    }
    pipeline.add(&MARK_CONVERTED);
    Ok(pipeline)
}
