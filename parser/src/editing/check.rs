//! The mistakes in a text, whatever its dialects.

use crate::{Options, read_text};
use koine_ir::definition::Registry;
use koine_ir::verify::verify;
use koine_ir::{Context, Diagnostic, Module, Severity};

/// What [`check`] finds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The module, if it verifies and the syntax of every op in it is known.
    pub module: Option<Module>,
    /// The errors and warnings. Each is where its op is written, whatever the op's `loc(...)` says.
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses and verifies one section, which starts on `first_line`.
///
/// An op, type or attribute that has no definition is an error only if it is nearly a known one. Where such an op
/// is in a custom syntax, nothing is verified. The verifier's errors may be due to any other, so they become
/// warnings, unless the registry allows what is not registered.
pub fn check(registry: &Registry, text: &str, first_line: u32) -> Checked {
    let options = Options {
        is_tolerant: true,
        ..Options::new()
            .first_line(first_line)
            .written_locations(false)
    };
    let reading = read_text(&Context::new(registry), "", text, options);
    let mut checked = Checked {
        module: None,
        diagnostics: Vec::new(),
    };
    match reading.module {
        Err(errors) => checked.diagnostics = errors,
        Ok(_) if reading.met.has_unknown_syntax() => {}
        Ok(module) => match verify(&module) {
            Ok(()) => checked.module = Some(module),
            Err(errors) if reading.met.has_unregistered() && !registry.allows_unregistered() => {
                for error in errors {
                    checked
                        .diagnostics
                        .push(error.with_severity(Severity::Warning));
                }
            }
            Err(errors) => checked.diagnostics = errors,
        },
    }
    checked.diagnostics.extend(reading.warnings);
    checked
}
