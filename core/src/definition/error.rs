//! What registering a faulty dialect gives.

use std::fmt;

/// A mistake in a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefinitionError {
    name: String,
    mistake: String,
}

impl DefinitionError {
    pub(super) fn new(name: &str, mistake: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            mistake: mistake.into(),
        }
    }

    /// The name of the definition.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for DefinitionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in the definition of `{}`: {}", self.name, self.mistake)
    }
}

impl std::error::Error for DefinitionError {}
