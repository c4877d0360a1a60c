//! What stands behind `koine run`.

use crate::{Error, Flag, Job};
use koine_ir::Module;

type Interpret = fn(&Module, &str, &str, &mut Job<'_>) -> Result<String, Error>;

/// Runs the functions of one dialect. Other dialects are [converted](crate::Conversion) to it first.
#[derive(Clone, Copy)]
pub struct Interpreter {
    pub(crate) dialect: &'static str,
    pub(crate) run: Interpret,
    pub(crate) flags: &'static [&'static Flag],
}

impl Interpreter {
    /// `run` gets the module, the function's name and its arguments as JSON. It returns the results as JSON.
    pub const fn new(dialect: &'static str, run: Interpret) -> Self {
        Self {
            dialect,
            run,
            flags: &[],
        }
    }

    /// Sets the flags that it reads.
    pub const fn flags(self, flags: &'static [&'static Flag]) -> Self {
        Self { flags, ..self }
    }
}
