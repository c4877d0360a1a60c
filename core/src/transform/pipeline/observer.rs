//! What a pass manager tells whoever watches it.

use super::nested;
use crate::Module;
use crate::transform::Pass;
use std::borrow::Cow;
use std::time::Duration;

/// Watches a [`PassManager`](super::PassManager). It hears of each pass, and between the start and
/// the end of a [pipeline](Pass::pipeline) of each of its steps.
pub trait PassObserver {
    /// A pass is about to run.
    fn before(&mut self, _run: PassRun<'_>) {}

    /// A pass has succeeded.
    fn after(&mut self, _run: PassRun<'_>, _report: &PassReport) {}

    /// A pass has failed. The module may be half changed, and need not verify.
    fn failed(&mut self, _run: PassRun<'_>) {}
}

/// One pass, at work on one module.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassRun<'a> {
    /// The pass.
    pub pass: &'static Pass,
    /// The whole module. Within a pipeline it is verified only under
    /// [`verify_steps`](super::PassManager::verify_steps).
    pub module: &'a Module,
    /// The names of the ops that the pass is [nested](super::PassManager::nest) in, outermost first.
    pub anchors: &'a [String],
    /// How many pipelines it is a step of.
    pub depth: usize,
}

impl<'a> PassRun<'a> {
    /// What the pass works on: the module, or a copy of each op that it is nested in.
    pub fn targets(&self) -> Vec<Cow<'a, Module>> {
        if self.anchors.is_empty() {
            return vec![Cow::Borrowed(self.module)];
        }
        let copies = nested::copy_targets(self.module, self.anchors);
        copies.into_iter().map(Cow::Owned).collect()
    }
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
