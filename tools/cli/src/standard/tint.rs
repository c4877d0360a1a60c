//! Tint's IR dumps.

use crate::Driver;

pub(super) fn register(driver: Driver) -> Driver {
    driver
}
