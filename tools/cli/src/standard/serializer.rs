//! MLIR bytecode and JSON.

use crate::Driver;

pub(super) fn register(driver: Driver) -> Driver {
    driver
}
