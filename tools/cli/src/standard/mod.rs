//! The flags that lead to the standard toolchain.

#[cfg(feature = "standard")]
mod run;
#[cfg(any(feature = "standard", feature = "shaders"))]
mod run_flags;
#[cfg(feature = "shaders")]
mod shaders;

use crate::{Driver, Shorthand};
use koine::Toolchain;

static GENERIC_SHORTHANDS: [Shorthand; 3] = [
    Shorthand::new("emit-bytecode", &["--to=mlirbc"]),
    Shorthand::new("view-op-graph", &["--to=op-graph"]),
    Shorthand::new("view-cfg", &["--to=cfg"]),
];

impl Driver {
    /// The [empty](Self::empty) driver, and the passes and formats that serve any dialect.
    pub fn generic() -> Self {
        let mut driver = Self::over(Toolchain::generic());
        driver.shorthands.extend(&GENERIC_SHORTHANDS);
        driver
    }

    /// Everything that the `koine` binary has.
    pub fn standard() -> Self {
        let mut driver = Self::over(Toolchain::standard());
        driver.shorthands.extend(&GENERIC_SHORTHANDS);
        #[cfg(feature = "shaders")]
        shaders::add_flags(&mut driver);
        #[cfg(feature = "standard")]
        driver.interpreters.push(&run::INTERPRETER);
        driver
    }
}
