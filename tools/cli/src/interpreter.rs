//! What stands behind `koine run`.

use crate::{Error, Flag, Job};
use koine_ir::Module;
use std::io::Write;

type Interpret = fn(&Module, &str, &str, &mut Job<'_>) -> Result<String, Error>;
type InterpretAndPrint =
    fn(&Module, &str, &str, &mut Job<'_>, &mut dyn Write) -> Result<Option<String>, Error>;

#[derive(Clone, Copy)]
enum Hook {
    Silent(Interpret),
    Printing(InterpretAndPrint),
}

/// Runs the functions of one dialect. Other dialects are [converted](crate::Conversion) to it first.
#[derive(Clone, Copy)]
pub struct Interpreter {
    pub(crate) dialect: &'static str,
    hook: Hook,
    pub(crate) flags: &'static [&'static Flag],
}

impl Interpreter {
    /// `run` gets the module, the function's name and its arguments as JSON. It returns the results as JSON.
    pub const fn new(dialect: &'static str, run: Interpret) -> Self {
        Self {
            dialect,
            hook: Hook::Silent(run),
            flags: &[],
        }
    }

    /// The same, for programs that print. `run` also gets standard output, and may have no results to show.
    pub const fn printing(dialect: &'static str, run: InterpretAndPrint) -> Self {
        Self {
            dialect,
            hook: Hook::Printing(run),
            flags: &[],
        }
    }

    pub(crate) fn run(
        &self,
        module: &Module,
        name: &str,
        arguments: &str,
        job: &mut Job<'_>,
        output: &mut dyn Write,
    ) -> Result<Option<String>, Error> {
        match self.hook {
            Hook::Silent(run) => run(module, name, arguments, job).map(Some),
            Hook::Printing(run) => run(module, name, arguments, job, output),
        }
    }

    /// Sets the flags that it reads.
    pub const fn flags(self, flags: &'static [&'static Flag]) -> Self {
        Self { flags, ..self }
    }
}
