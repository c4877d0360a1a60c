//! The passes from core to core, and the route from core to SPIR-V.

use crate::{Conversion, Driver};
use koine_core_spirv::CONVERT_CORE_TO_SPIRV;
use koine_ir::transform::Pass;

static PASSES: &[&Pass] = &[&CONVERT_CORE_TO_SPIRV];
static TO_SPIRV: Conversion = Conversion::new("core", "spirv", &[&CONVERT_CORE_TO_SPIRV]);

pub(super) fn register(driver: Driver) -> Driver {
    driver.passes(koine_core::transforms::PASSES).passes(PASSES).conversion(&TO_SPIRV)
}
