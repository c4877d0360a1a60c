//! The definition of a pass.

use super::{PassManager, PassOption, PassOptions};
use crate::{Diagnostic, Module};

type Change = fn(&mut Module, &PassOptions) -> Result<(), Vec<Diagnostic>>;
type Plan = fn(&Module, &PassOptions) -> Result<PassManager, Vec<Diagnostic>>;

/// How a pass does its work.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Direct(Change),
    Pipeline(Plan),
}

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
    group: &'static str,
    is_hidden: bool,
    pub(super) work: Work,
    pub(super) verifies_itself: bool,
}

impl Pass {
    /// A pass with no options. `koine opt` runs it as `--name`, and shows the summary in its help.
    pub const fn new(name: &'static str, summary: &'static str, run: Change) -> Self {
        Self::doing(name, summary, Work::Direct(run))
    }

    /// A pass that is other passes in a row. `plan` chooses those steps, or refuses the module.
    ///
    /// A [`PassManager`] shows and times each step, and verifies after the last.
    pub const fn pipeline(name: &'static str, summary: &'static str, plan: Plan) -> Self {
        Self::doing(name, summary, Work::Pipeline(plan))
    }

    const fn doing(name: &'static str, summary: &'static str, work: Work) -> Self {
        Self {
            name,
            summary,
            options: &[],
            group: "Passes",
            is_hidden: false,
            work,
            verifies_itself: false,
        }
    }

    /// Sets the options.
    pub const fn options(self, options: &'static [PassOption]) -> Self {
        Self { options, ..self }
    }

    /// Sets the heading that `koine opt --help` lists it under.
    pub const fn group(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    /// Marks it as an internal step, which only `koine opt --help-hidden` lists.
    pub const fn hidden(self) -> Self {
        Self {
            is_hidden: true,
            ..self
        }
    }

    /// Says that the pass ends by verifying the module, so that a [`PassManager`] need not.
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

    /// The heading of its [group](Self::group).
    pub const fn group_name(&self) -> &'static str {
        self.group
    }

    /// Whether it is [hidden](Self::hidden).
    pub const fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// Runs the pass, and does not verify the result. After an error the module may be half changed.
    pub fn run(&self, module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
        match self.work {
            Work::Direct(change) => change(module, options),
            Work::Pipeline(plan) => plan(module, options)?.run_unverified(module),
        }
    }
}
