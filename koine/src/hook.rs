//! What the hooks of a [`Format`](crate::Format) return.

use koine_ir::Diagnostic;
use std::{fmt, io};

/// Why a hook failed. `?` makes one from a [`Diagnostic`], a list of them, or an [`io::Error`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong at these places. A command exits with 1.
    Input(Vec<Diagnostic>),
    /// A file or stream failed. A command exits with 1, unless a pipe was closed by its reader.
    Io(io::Error),
    /// The settings are wrong. A command exits with 2.
    Usage(String),
    /// The reason has been [given](crate::Job::warn) already. A command exits with 1.
    Reported,
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Input(diagnostics)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(diagnostics) => {
                let messages: Vec<&str> = diagnostics.iter().map(Diagnostic::message).collect();
                f.write_str(&messages.join("; "))
            }
            Self::Io(error) => error.fmt(f),
            Self::Usage(message) => f.write_str(message),
            Self::Reported => f.write_str("a step failed"),
        }
    }
}

impl std::error::Error for Error {}
