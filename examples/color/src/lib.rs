//! Colours that know their colour space, so that a shader cannot do arithmetic on encoded values.

pub mod dialect;
mod lower;
mod transfer;

pub use lower::LOWER;

use koine_cli::{Conversion, Driver};

static TO_SPIRV: Conversion = Conversion::new("color", "spirv", &[&LOWER]);

/// The standard driver, with this crate's dialect, pass and route.
pub fn driver() -> Driver {
    Driver::standard()
        .dialect(&dialect::DIALECT)
        .pass(&LOWER)
        .conversion(&TO_SPIRV)
}
