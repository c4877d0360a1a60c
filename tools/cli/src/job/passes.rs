//! Runs passes: those that the user names, and those on the route to a format.

use crate::arguments::pass_options;
use crate::extension::{dialects_in, route};
use crate::{Conversion, Error, Job};
use koine_ir::Module;
use koine_ir::print::module_to_string;
use koine_ir::transform::PassManager;
use koine_ir::verify::verify;
use std::fmt::Write as _;

impl Job<'_> {
    pub(crate) fn run_passes(
        &mut self,
        module: &mut Module,
        passes: &PassManager,
    ) -> Result<(), Error> {
        let mut timing = String::new();
        let outcome = passes.run_observed(module, |report, module| {
            let name = report.pass.name();
            if self.watching.mlir_print_ir_after_all {
                let text = module_to_string(module, self.print.comments(false));
                let _ = writeln!(
                    self.log,
                    "// -----// IR Dump After {name} //----- //\n{text}"
                );
            }
            if self.watching.mlir_timing {
                let [running, verifying] =
                    [report.running, report.verifying].map(|time| time.as_secs_f64() * 1e3);
                let _ = writeln!(
                    timing,
                    "{running:10.3} ms  {name} (then {verifying:.3} ms to verify)"
                );
            }
        });
        self.log += &timing;
        self.warn(module.take_warnings());
        self.settle(
            module.context(),
            outcome.map_err(|failure| failure.diagnostics),
        )
    }

    /// Runs each preparation that one of its flags asks for.
    pub(crate) fn prepare(&mut self, module: &mut Module) -> Result<(), Error> {
        for preparation in &self.session.driver.preparations {
            if preparation
                .flags
                .iter()
                .any(|flag| self.value(flag).is_some())
            {
                let outcome = (preparation.run)(module, self).and_then(|()| Ok(verify(module)?));
                self.warn(module.take_warnings());
                self.settle(module.context(), outcome)?;
            }
        }
        Ok(())
    }

    /// Converts what it can of `module` to `dialect`, if there is one.
    pub(crate) fn convert_to(
        &mut self,
        module: &mut Module,
        dialect: Option<&str>,
    ) -> Result<(), Error> {
        let steps = self.route_to(module, dialect);
        if steps.is_empty() {
            return Ok(());
        }
        let mut passes = PassManager::new();
        for &pass in steps.iter().flat_map(|step| step.passes) {
            passes.add_with(pass, pass_options(pass, &self.pass_switches, "")?);
        }
        self.run_passes(module, &passes)
    }

    /// The steps that [`convert_to`](Self::convert_to) would take.
    pub(crate) fn route_to(
        &self,
        module: &Module,
        dialect: Option<&str>,
    ) -> Vec<&'static Conversion> {
        let Some(dialect) = dialect else {
            return Vec::new();
        };
        let context = module.context();
        if context
            .op_names()
            .all(|name| [dialect, "builtin"].contains(&name.dialect(context)))
        {
            return Vec::new();
        }
        route(
            &self.session.driver.conversions,
            &dialects_in(module),
            dialect,
        )
    }
}
