//! The core dialect and its interpreter.

use crate::Driver;

pub(super) fn register(driver: Driver) -> Driver {
    driver.dialect(&koine_core::DIALECT)
}
