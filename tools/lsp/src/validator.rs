//! Rules that the server is given, since it knows no dialect.

use koine_ir::{Diagnostic, Module};

/// Checks what the verifier leaves out, such as the rules of the format that a dialect is written in.
pub trait Validator {
    /// What is wrong with `module`, which has been verified.
    fn validate(&self, module: &Module) -> Vec<Diagnostic>;

    /// Corrects what it can of that. It returns false if it does not try, or fails.
    ///
    /// The server offers what this adds or replaces as a quick fix, on each diagnostic that it ends.
    fn mend(&self, _module: &mut Module) -> bool {
        false
    }
}

pub(crate) struct NoRules;

impl Validator for NoRules {
    fn validate(&self, _module: &Module) -> Vec<Diagnostic> {
        Vec::new()
    }
}
