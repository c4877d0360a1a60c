//! The passes from core to core, and the routes between core and SPIR-V.

use crate::{Conversion, Driver};
use koine_core_spirv::{CONVERT_CORE_TO_SPIRV, CONVERT_SPIRV_TO_CORE};
use koine_ir::transform::Pass;

static PASSES: &[&Pass] = &[&CONVERT_CORE_TO_SPIRV, &CONVERT_SPIRV_TO_CORE];
static TO_SPIRV: Conversion = Conversion::new("core", "spirv", &[&CONVERT_CORE_TO_SPIRV]);
static TO_CORE: Conversion = Conversion::new("spirv", "core", &[&CONVERT_SPIRV_TO_CORE]);

pub(super) fn register(driver: Driver) -> Driver {
    driver
        .passes(koine_core::transforms::PASSES)
        .passes(PASSES)
        .conversion(&TO_SPIRV)
        .conversion(&TO_CORE)
}
