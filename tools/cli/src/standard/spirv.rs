//! The spirv dialect and SPIR-V binary.

use crate::Driver;

pub(super) fn register(driver: Driver) -> Driver {
    driver
}
