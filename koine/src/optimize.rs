//! What `-O` runs.

use koine_ir::Module;
use koine_ir::transform::{Pass, PassManager};

/// `-O`, or `--optimize`: SPIR-V gets its own pipeline, and any other dialect the generic one.
pub static OPTIMIZE: Pass = Pass::pipeline(
    "optimize",
    "Makes the module smaller and faster, with the passes that suit its dialects.",
    |module, _| Ok(steps(module)),
)
.group(koine_passes::OPTIMIZE.group_name());

#[cfg(feature = "spirv")]
fn steps(module: &Module) -> PassManager {
    use koine_spirv::ops::SpirvModule;

    let top = module.top();
    let is_spirv = |op| SpirvModule::of(op).is_some();
    let mut steps = PassManager::new();
    if !is_spirv(top) && !top.children().all(is_spirv) {
        steps.add(&koine_passes::OPTIMIZE);
    }
    if !SpirvModule::all_in(top).is_empty() {
        steps.add(&koine_spirv::OPTIMIZE);
    }
    steps
}

#[cfg(not(feature = "spirv"))]
fn steps(_: &Module) -> PassManager {
    let mut steps = PassManager::new();
    steps.add(&koine_passes::OPTIMIZE);
    steps
}
