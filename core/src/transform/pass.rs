//! The row that defines a pass.

use super::{PassOption, PassOptions};
use crate::{Diagnostic, Module};

type Run = fn(&mut Module, &PassOptions) -> Result<(), Vec<Diagnostic>>;

/// A named change to a module. It is given verified IR, and must leave IR that verifies.
///
/// ```
/// use koine_ir::transform::{Pass, for_each_function};
///
/// static FORGET_NAMES: Pass = Pass::new("forget-names", "Drops the names of results.", |module, _| {
///     for_each_function(module, |function| {
///         for op in function.ops() {
///             for result in function.results(op) {
///                 function.body_mut().set_value_name(result, None);
///             }
///         }
///         Ok(())
///     })
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    name: &'static str,
    summary: &'static str,
    options: &'static [PassOption],
    run: Run,
    pub(super) verifies_itself: bool,
}

impl Pass {
    /// A pass with no options. `koine opt` runs it as `--name`, and shows the summary in its help.
    pub const fn new(name: &'static str, summary: &'static str, run: Run) -> Self {
        Self {
            name,
            summary,
            options: &[],
            run,
            verifies_itself: false,
        }
    }

    /// Sets the options.
    pub const fn options(self, options: &'static [PassOption]) -> Self {
        Self { options, ..self }
    }

    /// Says that the pass ends by verifying the module, so that a [`PassManager`](super::PassManager) need not.
    pub const fn verifying_itself(self) -> Self {
        Self {
            verifies_itself: true,
            ..self
        }
    }

    /// The name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it does.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// The options.
    pub const fn option_defs(&self) -> &'static [PassOption] {
        self.options
    }

    /// Runs the pass, and does not verify the result. After an error the module may be half changed.
    pub fn run(&self, module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
        (self.run)(module, options)
    }
}
