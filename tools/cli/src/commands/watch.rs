//! Shows the IR around passes, and the time that they take.

use crate::arguments::Watching;
use crate::failure::Failure;
use koine::Toolchain;
use koine_ir::closest_name;
use koine_ir::print::{self, module_to_string};
use koine_ir::transform::{PassObserver, PassReport, PassRun};
use std::io::Write;

/// Refuses a flag that names no pass, since it would silently print nothing.
pub(super) fn check_names(flags: &Watching, toolchain: &Toolchain) -> Result<(), Failure> {
    let known = toolchain.all_passes().iter().map(|pass| pass.name());
    for name in flags
        .mlir_print_ir_before
        .iter()
        .chain(&flags.mlir_print_ir_after)
    {
        if known.clone().any(|known| known == name) {
            continue;
        }
        let mut message = format!("no pass is called `{name}`");
        if let Some(near) = closest_name(name, known) {
            message += &format!("; did you mean `{near}`?");
        }
        return Err(Failure::Usage(message));
    }
    Ok(())
}

/// Only verified IR can be printed in its custom syntax.
pub(super) fn needs_verified_steps(flags: &Watching) -> bool {
    flags.verify_steps
        || flags.mlir_print_ir_before_all
        || flags.mlir_print_ir_after_all
        || !flags.mlir_print_ir_before.is_empty()
        || !flags.mlir_print_ir_after.is_empty()
}

pub(super) struct Watcher<'a> {
    flags: &'a Watching,
    print: print::Options,
    /// Standard error. There is nowhere to report a failure to write to it.
    log: &'a mut (dyn Write + Send + Sync),
    /// For `--mlir-print-ir-after-change`: the texts from before each pass that is running.
    texts_before: Vec<Vec<String>>,
    /// The failure of a step is also that of the pass around it, and is shown once.
    has_shown_failure: bool,
    timing: String,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(
        flags: &'a Watching,
        print: print::Options,
        log: &'a mut (dyn Write + Send + Sync),
    ) -> Self {
        Self {
            flags,
            print: print.comments(false),
            log,
            texts_before: Vec::new(),
            has_shown_failure: false,
            timing: String::new(),
        }
    }

    /// Shows the times.
    pub(super) fn finish(self) {
        let _ = self.log.write_all(self.timing.as_bytes());
    }

    fn prints_before(&self, run: PassRun<'_>) -> bool {
        self.flags.mlir_print_ir_before_all || is_among(run, &self.flags.mlir_print_ir_before)
    }

    fn prints_after(&self, run: PassRun<'_>) -> bool {
        let is_named =
            self.flags.mlir_print_ir_after_all || is_among(run, &self.flags.mlir_print_ir_after);
        is_named && !self.flags.mlir_print_ir_after_failure
    }

    /// The text of each op that the pass works on.
    fn texts(&self, run: PassRun<'_>, print: print::Options) -> Vec<String> {
        if self.flags.mlir_print_ir_module_scope {
            return vec![module_to_string(run.module, print)];
        }
        run.targets()
            .iter()
            .map(|target| module_to_string(target, print))
            .collect()
    }

    fn show(&mut self, title: &str, texts: &[String]) {
        for text in texts {
            let _ = writeln!(self.log, "// -----// IR Dump {title} //----- //\n{text}");
        }
    }

    fn record_time(&mut self, run: PassRun<'_>, report: &PassReport) {
        let running = report.running.as_secs_f64() * 1e3;
        let verifying = report.verifying.as_secs_f64() * 1e3;
        let indent = "  ".repeat(run.depth);
        self.timing += &format!("{running:10.3} ms  {indent}{}", run.pass.name());
        if run.depth == 0 || needs_verified_steps(self.flags) {
            self.timing += &format!(" (then {verifying:.3} ms to verify)");
        }
        self.timing.push('\n');
    }
}

impl PassObserver for Watcher<'_> {
    fn before(&mut self, run: PassRun<'_>) {
        if self.prints_before(run) {
            self.show(
                &format!("Before {}", run.pass.name()),
                &self.texts(run, self.print),
            );
        }
        if self.flags.mlir_print_ir_after_change && self.prints_after(run) {
            self.texts_before.push(self.texts(run, self.print));
        }
    }

    fn after(&mut self, run: PassRun<'_>, report: &PassReport) {
        if self.flags.mlir_timing {
            self.record_time(run, report);
        }
        if !self.prints_after(run) {
            return;
        }
        let mut before = self.texts_before.pop().unwrap_or_default().into_iter();
        let mut changed = Vec::new();
        for text in self.texts(run, self.print) {
            if before.next().as_ref() != Some(&text) {
                changed.push(text);
            }
        }
        self.show(&format!("After {}", run.pass.name()), &changed);
    }

    fn failed(&mut self, run: PassRun<'_>) {
        if self.flags.mlir_print_ir_after_failure && !self.has_shown_failure {
            self.has_shown_failure = true;
            let texts = self.texts(run, self.print.generic(true));
            self.show(&format!("After {} Failed", run.pass.name()), &texts);
        }
    }
}

fn is_among(run: PassRun<'_>, names: &[String]) -> bool {
    names.iter().any(|name| name == run.pass.name())
}
