//! Runs passes in order, verifying between them.

use super::{Pass, PassOptions};
use crate::verify::verify;
use crate::{Diagnostic, Module};
use std::fmt;
use std::time::{Duration, Instant};

/// A list of passes, each with its options.
#[derive(Clone, Debug, Default)]
pub struct PassManager {
    passes: Vec<(&'static Pass, PassOptions)>,
}

/// One pass that has run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassReport {
    /// The pass.
    pub pass: &'static Pass,
    /// How long it took.
    pub running: Duration,
    /// How long verifying its output took.
    pub verifying: Duration,
}

/// A pass refused its input, or left IR that does not verify.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassFailure {
    /// The pass.
    pub pass: &'static Pass,
    /// What is wrong.
    pub diagnostics: Vec<Diagnostic>,
}

impl PassManager {
    /// A manager with no passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pass to the end, with no options set.
    pub fn add(&mut self, pass: &'static Pass) -> &mut Self {
        self.add_with(pass, PassOptions::default())
    }

    /// Adds a pass to the end.
    pub fn add_with(&mut self, pass: &'static Pass, options: PassOptions) -> &mut Self {
        self.passes.push((pass, options));
        self
    }

    /// Whether there are no passes.
    pub fn is_empty(&self) -> bool {
        self.passes.is_empty()
    }

    /// Runs the passes on `module`, which must be verified, and stops at the first that fails.
    pub fn run(&self, module: &mut Module) -> Result<(), PassFailure> {
        self.run_observed(module, |_, _| {})
    }

    /// The same as [`run`](Self::run), and calls `observe` after each pass that succeeds.
    pub fn run_observed(
        &self,
        module: &mut Module,
        mut observe: impl FnMut(&PassReport, &Module),
    ) -> Result<(), PassFailure> {
        for &(pass, ref options) in &self.passes {
            let start = Instant::now();
            pass.run(module, options)
                .map_err(|diagnostics| PassFailure { pass, diagnostics })?;
            let running = start.elapsed();
            if !pass.verifies_itself {
                verify(module).map_err(|errors| blame(pass, errors))?;
            }
            observe(
                &PassReport {
                    pass,
                    running,
                    verifying: start.elapsed() - running,
                },
                module,
            );
        }
        Ok(())
    }
}

fn blame(pass: &'static Pass, errors: Vec<Diagnostic>) -> PassFailure {
    let help = format!(
        "the input was valid, and this is how it stands after the pass `{}`",
        pass.name()
    );
    PassFailure {
        pass,
        diagnostics: errors
            .into_iter()
            .map(|error| error.with_help(&help))
            .collect(),
    }
}

impl fmt::Display for PassFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the pass `{}` failed", self.pass.name())?;
        self.diagnostics
            .first()
            .map_or(Ok(()), |first| write!(f, ": {first}"))
    }
}

impl std::error::Error for PassFailure {}
