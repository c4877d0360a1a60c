//! Finds what is wrong with a file, without writing it.

use crate::{Error, Format, Job, Source, dialects_in, hook};
use koine_ir::transform::PassManager;
use koine_ir::{Diagnostic, Module};

/// Checking.
impl Job<'_> {
    /// [Reads](Self::read) `source`, and checks it by the [rules](Format::validator) of its format.
    /// In a format that holds any dialect, each dialect is checked by the rules of its own.
    pub fn check(&mut self, source: &Source<'_>) -> Result<Module, Error> {
        if let Some(check) = source.format().checker {
            self.start_reading(source);
            let context = self.fresh_context()?;
            let outcome = check(&context, source, self);
            return self.finish_reader(&context, outcome, source.format());
        }
        let module = self.read(source)?;
        for format in self.validating_formats(&module) {
            if let Some(validate) = format.validator {
                let outcome = validate(&module, self);
                self.finish_hook(module.context(), outcome)?;
            }
        }
        Ok(module)
    }

    /// What [`check`](Self::check) finds in the dialects of the verified `module`, warnings included. This is for an editor.
    pub fn diagnose(&mut self, module: &Module) -> Vec<Diagnostic> {
        for format in self.validating_formats(module) {
            let Some(validate) = format.validator else {
                continue;
            };
            match validate(module, self) {
                Ok(()) | Err(hook::Error::Reported) => {}
                Err(hook::Error::Input(errors)) => self.warn(errors),
                Err(error) => {
                    let location = module.top().location();
                    self.warn([Diagnostic::error(location, error.to_string())]);
                }
            }
        }
        std::mem::take(&mut self.hook_diagnostics)
    }

    /// Runs the [mender](Format::mender) of each dialect in the verified `module`.
    pub fn mend(&mut self, module: &mut Module) -> Result<(), Error> {
        let mut passes = PassManager::new();
        for format in self.validating_formats(module) {
            if let Some(pass) = format.mender {
                passes.add(pass);
            }
        }
        self.run_passes(module, &passes)
    }

    /// For each dialect in `module`, the first format that holds it and has a validator.
    fn validating_formats(&self, module: &Module) -> Vec<&'static Format> {
        let mut found = Vec::new();
        for dialect in dialects_in(module) {
            for &format in self.toolchain.all_formats() {
                if format.dialect == Some(dialect) && format.validator.is_some() {
                    found.push(format);
                    break;
                }
            }
        }
        found
    }
}
