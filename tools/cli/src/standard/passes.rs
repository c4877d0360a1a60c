//! The passes that work on any dialect.

use crate::Driver;

pub(super) fn register(driver: Driver) -> Driver {
    driver.passes(koine_ir::transform::PASSES)
}
