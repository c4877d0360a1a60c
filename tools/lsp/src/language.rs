//! The dialects and rules that the server is given, since it knows none.

use koine_ir::definition::Registry;
use koine_ir::{Diagnostic, Module};
use std::path::Path;
use std::rc::Rc;

/// Gives the language of a file, or of a document that is no file.
///
/// It is asked again for every open document when a file is saved. Those that get the same `Rc` are left as they are.
pub type Languages<'a> = dyn FnMut(Option<&Path>) -> Rc<Language> + 'a;

/// What a document is read and checked by.
pub struct Language {
    pub(crate) registry: Registry,
    pub(crate) validator: Box<dyn Validator>,
    pub(crate) fault: Option<String>,
}

impl Language {
    /// The dialects of `registry`, with no rules but their own.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            validator: Box::new(NoRules),
            fault: None,
        }
    }

    /// Also shows what `validator` finds in each module that has been verified.
    pub fn validated_by(self, validator: impl Validator + 'static) -> Self {
        Self {
            validator: Box::new(validator),
            ..self
        }
    }

    /// Shows an error at the top of each document, such as why its dialects could not be loaded.
    pub fn with_fault(self, fault: String) -> Self {
        Self {
            fault: Some(fault),
            ..self
        }
    }
}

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

struct NoRules;

impl Validator for NoRules {
    fn validate(&self, _module: &Module) -> Vec<Diagnostic> {
        Vec::new()
    }
}
