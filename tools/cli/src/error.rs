//! Why a command stops.

use koine_ir::Diagnostic;
use std::{fmt, io};

/// Why a hook failed. `?` makes one from a [`Diagnostic`], a list of them, or an [`io::Error`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong at these places. The exit status is 1.
    Input(Vec<Diagnostic>),
    /// A file or stream failed. The exit status is 1, unless a pipe was closed by its reader.
    Io(io::Error),
    /// The command line is wrong. The exit status is 2.
    Usage(String),
    /// The reason has been given already. The exit status is 1.
    Reported,
}

impl Error {
    /// Says what was being done when `error` came, as in "cannot read a.mlir".
    pub(crate) fn io(attempt: impl fmt::Display, error: io::Error) -> Self {
        Self::Io(io::Error::new(error.kind(), format!("{attempt}: {error}")))
    }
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
            Self::Input(diagnostics) => f.write_str(
                &diagnostics
                    .iter()
                    .map(Diagnostic::message)
                    .collect::<Vec<_>>()
                    .join("; "),
            ),
            Self::Io(error) => error.fmt(f),
            Self::Usage(message) => f.write_str(message),
            Self::Reported => f.write_str("the command failed"),
        }
    }
}

impl std::error::Error for Error {}
