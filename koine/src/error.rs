//! Why a job fails.

use crate::Message;
use koine_ir::definition::DefinitionError;
use koine_ir::transform::PipelineError;
use koine_parser::DecodeError;
use std::{fmt, io};

/// Why a job fails. `Debug` prints what `Display` does, so `main` can return one.
#[non_exhaustive]
pub enum Error {
    /// The module is wrong, or is more than the target can hold, at these places. There is at least one.
    Invalid(Vec<Message>),
    /// The input with this name has nothing in it. Most often, an earlier step has failed.
    Empty(String),
    /// An input should be text, and is not.
    Encoding {
        /// The input's name.
        name: String,
        /// What is wrong with it.
        cause: DecodeError,
    },
    /// A file or stream failed. The message names it.
    Io(io::Error),
    /// The options ask for what cannot be done.
    Usage(String),
    /// The text of a pipeline has a mistake.
    Pipeline(PipelineError),
    /// A dialect of the toolchain has a mistake.
    Definition(DefinitionError),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<DefinitionError> for Error {
    fn from(mistake: DefinitionError) -> Self {
        Self::Definition(mistake)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(messages) => {
                let lines: Vec<String> = messages.iter().map(Message::to_string).collect();
                f.write_str(&lines.join("\n"))
            }
            Self::Empty(name) => write!(f, "{name} is empty"),
            Self::Encoding { name, cause } => write!(f, "cannot read {name}: {cause}"),
            Self::Io(error) => write!(f, "{error}"),
            Self::Usage(message) => f.write_str(message),
            Self::Pipeline(mistake) => write!(f, "{mistake}"),
            Self::Definition(mistake) => write!(f, "{mistake}"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
