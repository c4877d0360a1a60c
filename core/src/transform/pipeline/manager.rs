//! Runs passes in order, verifying between them.

use super::{PassObserver, PassReport, PassRun, nested};
use crate::transform::pass::Work;
use crate::transform::{OptionKind, Pass, PassOptions};
use crate::verify::verify;
use crate::{Diagnostic, Module};
use std::fmt;
use std::time::Instant;

/// A list of passes, each with its options.
#[derive(Clone, Debug, Default)]
pub struct PassManager {
    /// The name that the top-level op must have.
    pub(super) top: Option<String>,
    entries: Vec<Entry>,
    verifies_only_last: bool,
    verifies_steps: bool,
}

#[derive(Clone, Debug)]
struct Entry {
    pass: &'static Pass,
    options: PassOptions,
    /// The names of the ops that lead from the top-level one down to those that the pass runs on.
    anchors: Vec<String>,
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
        self.entries.push(Entry {
            pass,
            options,
            anchors: Vec::new(),
        });
        self
    }

    /// Adds `passes` to the end, to run on each op named `anchor` that is directly inside the
    /// top-level op. `any` stands for every op that is isolated from above.
    ///
    /// Those ops are changed on several threads. A pass gets each as the top-level op of a module,
    /// and still finds the symbols around it through [`scope`](crate::transform::Rewriter::scope).
    pub fn nest(&mut self, anchor: &str, passes: PassManager) -> &mut Self {
        for mut entry in passes.entries {
            entry.anchors.insert(0, anchor.to_owned());
            self.entries.push(entry);
        }
        self
    }

    /// Sets the flag `name` in each pass so far that has it, unless that pass was given a value for it.
    pub fn turn_on(&mut self, name: &str) -> &mut Self {
        for entry in &mut self.entries {
            for option in entry.pass.option_defs() {
                let is_the_flag = option.name() == name && option.kind() == OptionKind::Flag;
                if is_the_flag && entry.options.text(name).is_none() {
                    entry.options.set(option.name(), &true);
                }
            }
        }
        self
    }

    /// Verifies after each pass, as by default, or else only after the last. Then passes and observers
    /// get whatever a faulty pass has left. [`verify_steps`](Self::verify_steps) overrules this.
    pub fn verify_each(&mut self, verifies_each: bool) -> &mut Self {
        self.verifies_only_last = !verifies_each;
        self
    }

    /// Verifies after each step of a [pipeline](Pass::pipeline), rather than only after its last.
    pub fn verify_steps(&mut self, verifies_steps: bool) -> &mut Self {
        self.verifies_steps = verifies_steps;
        self
    }

    /// Whether there are no passes.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Runs the passes on `module`, which must be verified, and stops at the first that fails.
    pub fn run(&self, module: &mut Module) -> Result<(), PassFailure> {
        self.run_observed(module, |_, _| {})
    }

    /// The same as [`run`](Self::run), and calls `observe` after each of its passes that succeeds.
    pub fn run_observed(
        &self,
        module: &mut Module,
        observe: impl FnMut(&PassReport, &Module),
    ) -> Result<(), PassFailure> {
        self.run_with(module, &mut AfterEachPass(observe))
    }

    /// The same as [`run`](Self::run), and tells `observer` of every pass and step.
    pub fn run_with(
        &self,
        module: &mut Module,
        observer: &mut dyn PassObserver,
    ) -> Result<(), PassFailure> {
        let mut runner = Runner {
            observer,
            verifies_steps: self.verifies_steps,
            is_verified: true,
        };
        runner.run_all(self, module, 0)
    }

    pub(in crate::transform) fn run_unverified(
        &self,
        module: &mut Module,
    ) -> Result<(), Vec<Diagnostic>> {
        for entry in &self.entries {
            nested::run(module, &entry.anchors, &|target| {
                entry.pass.run(target, &entry.options)
            })?;
        }
        Ok(())
    }
}

struct AfterEachPass<F>(F);

impl<F: FnMut(&PassReport, &Module)> PassObserver for AfterEachPass<F> {
    fn after(&mut self, run: PassRun<'_>, report: &PassReport) {
        if run.depth == 0 {
            (self.0)(report, run.module);
        }
    }
}

/// The state of one run of a manager.
struct Runner<'a> {
    observer: &'a mut dyn PassObserver,
    verifies_steps: bool,
    /// Whether the module has been verified since it last changed.
    is_verified: bool,
}

impl Runner<'_> {
    /// Runs `passes`, which are the steps of `depth` pipelines.
    fn run_all(
        &mut self,
        passes: &PassManager,
        module: &mut Module,
        depth: usize,
    ) -> Result<(), PassFailure> {
        if let Some(name) = &passes.top
            && let Some(first) = passes.entries.first()
        {
            nested::check_top(module, name).map_err(|error| first.failure(vec![error]))?;
        }
        for (position, entry) in passes.entries.iter().enumerate() {
            let is_last = position + 1 == passes.entries.len();
            let must_verify =
                self.verifies_steps || depth == 0 && (is_last || !passes.verifies_only_last);
            self.observer.before(entry.at_work(module, depth));
            match self.run_one(entry, module, depth, must_verify) {
                Ok(report) => self.observer.after(entry.at_work(module, depth), &report),
                Err(failure) => {
                    self.observer.failed(entry.at_work(module, depth));
                    return Err(failure);
                }
            }
        }
        Ok(())
    }

    fn run_one(
        &mut self,
        entry: &Entry,
        module: &mut Module,
        depth: usize,
        must_verify: bool,
    ) -> Result<PassReport, PassFailure> {
        let Entry {
            pass,
            options,
            anchors,
        } = entry;
        let start = Instant::now();
        match pass.work {
            // Nested, a pipeline may have other steps for each op, so it is run as one pass.
            Work::Pipeline(plan) if anchors.is_empty() => {
                let steps = plan(module, options).map_err(|errors| entry.failure(errors))?;
                self.run_all(&steps, module, depth + 1)?;
            }
            _ => {
                nested::run(module, anchors, &|target| pass.run(target, options))
                    .map_err(|errors| entry.failure(errors))?;
                self.is_verified = pass.verifies_itself && anchors.is_empty();
            }
        }
        let running = start.elapsed();
        if must_verify && !self.is_verified {
            verify(module).map_err(|errors| entry.blame(errors))?;
            self.is_verified = true;
        }
        Ok(PassReport {
            pass,
            running,
            verifying: start.elapsed() - running,
        })
    }
}

impl Entry {
    fn at_work<'a>(&'a self, module: &'a Module, depth: usize) -> PassRun<'a> {
        PassRun {
            pass: self.pass,
            module,
            anchors: &self.anchors,
            depth,
        }
    }

    fn failure(&self, diagnostics: Vec<Diagnostic>) -> PassFailure {
        PassFailure {
            pass: self.pass,
            diagnostics,
        }
    }

    /// The failure of a pass whose output has these `errors`.
    fn blame(&self, errors: Vec<Diagnostic>) -> PassFailure {
        let help = format!(
            "the input was valid, and this is how it stands after the pass `{}`",
            self.pass.name()
        );
        let errors = errors.into_iter().map(|error| error.with_help(&help));
        self.failure(errors.collect())
    }
}

impl fmt::Display for PassFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the pass `{}` failed", self.pass.name())?;
        if let Some(first) = self.diagnostics.first() {
            write!(f, ": {first}")?;
        }
        Ok(())
    }
}

impl std::error::Error for PassFailure {}
