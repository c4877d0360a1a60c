//! `lsp`: serves an editor, with the rules of the toolchain's formats.

use crate::failure::Failure;
use crate::session::Session;
use koine::{Job, Options, Toolchain};
use koine_ir::{Diagnostic, Module};

/// The server talks on the process's own streams, whatever the console is.
pub(super) fn lsp(session: Session<'_>, allows_unregistered: bool) -> Result<(), Failure> {
    let rules = FormatRules {
        toolchain: session.toolchain(),
        options: Options::default(),
    };
    let mut registry = session.registry()?;
    registry.allow_unregistered(allows_unregistered);
    Ok(koine_lsp::serve_with(&registry, &rules)?)
}

struct FormatRules<'a> {
    toolchain: &'a Toolchain,
    options: Options,
}

impl koine_lsp::Validator for FormatRules<'_> {
    fn validate(&self, module: &Module) -> Vec<Diagnostic> {
        Job::new(self.toolchain, &self.options).diagnose(module)
    }

    fn mend(&self, module: &mut Module) -> bool {
        Job::new(self.toolchain, &self.options).mend(module).is_ok()
    }
}
