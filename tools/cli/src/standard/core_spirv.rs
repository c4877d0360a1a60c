//! The passes from core to core, and the route from core to SPIR-V.

use crate::Driver;

pub(super) fn register(driver: Driver) -> Driver {
    driver.passes(koine_core::transforms::PASSES)
}
