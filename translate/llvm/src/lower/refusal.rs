//! Errors of the lowering. They get their location at the top, from the statement that was being lowered.

use koine_ir::{Diagnostic, Location};

/// What is wrong with a statement, as a whole sentence.
#[derive(Clone, Debug)]
pub(crate) struct Refusal(String);

impl Refusal {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(super) fn at(self, location: Location) -> Diagnostic {
        Diagnostic::error(location, self.0)
    }
}

pub(super) fn require(holds: bool, message: &str) -> Result<(), Refusal> {
    if !holds {
        return Err(Refusal::new(message));
    }
    Ok(())
}

/// Checks one of the universal limits of SPIR-V.
pub(super) fn limit(count: usize, most: usize, what: &str) -> Result<(), Refusal> {
    if count > most {
        return Err(Refusal::new(format!("SPIR-V allows only {most} {what}")));
    }
    Ok(())
}
