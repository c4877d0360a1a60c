//! Why a command stops.

use std::io;

pub(crate) enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// Something else is wrong, at no place in an input.
    Other(String),
    /// The reason has been shown already.
    Reported,
    /// As `Reported`, for a command whose status 1 is an answer.
    NoVerdict,
    /// The reader of the output has all that it wants.
    ClosedPipe,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Self::ClosedPipe;
        }
        Self::Other(error.to_string())
    }
}

impl From<koine::Error> for Failure {
    fn from(error: koine::Error) -> Self {
        match error {
            koine::Error::Io(error) => error.into(),
            koine::Error::Usage(_) | koine::Error::Pipeline(_) => Self::Usage(error.to_string()),
            _ => Self::Other(error.to_string()),
        }
    }
}
