//! Finds what is wrong with a file, without writing it.

use crate::{Error, Job, Source, dialects_in};
use koine_ir::Module;

/// Checking.
impl Job<'_> {
    /// [Reads](Self::read) `source`, and checks it by the [rules](crate::Format::validator) of its format.
    /// In a format that holds any dialect, each dialect is checked by the rules of its own.
    pub fn check(&mut self, source: &Source<'_>) -> Result<Module, Error> {
        let module = self.read(source)?;
        if let Some(validate) = source.format().validator {
            let outcome = validate(&module, Some(source), self);
            self.finish_hook(module.context(), outcome)?;
            return Ok(module);
        }
        for dialect in dialects_in(&module) {
            let mut formats = self
                .toolchain
                .all_formats()
                .iter()
                .filter(|format| format.dialect == Some(dialect));
            if let Some(validate) = formats.find_map(|format| format.validator) {
                let outcome = validate(&module, None, self);
                self.finish_hook(module.context(), outcome)?;
            }
        }
        Ok(module)
    }
}
