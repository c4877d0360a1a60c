//! Errors and warnings as data. Whoever holds the source text renders them.

use crate::Location;
use std::fmt;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The job fails.
    Error,
    /// The job goes on.
    Warning,
}

/// A place in an input, and what to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Where the place starts.
    pub location: Location,
    /// Its length in bytes. Without one, the place is the token at `location`.
    pub length: Option<u32>,
    /// If given, the place is rather the first token from `location` on that is spelled so.
    pub token: Option<String>,
    /// What to say there. It may be empty.
    pub message: String,
}

/// Text that would correct the mistake if it replaced the diagnostic's place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The corrected text.
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    message: String,
    place: Label,
    labels: Vec<Label>,
    help: Option<String>,
    fix: Option<Fix>,
}

/// A located message for the user.
///
/// Its locations name their file through the [`Context`](crate::Context) that was being read into.
#[derive(Clone, Debug, PartialEq, Eq)]
// Boxed, so that a `Result` with one costs a word on the path where nothing is wrong.
pub struct Diagnostic(Box<Details>);

impl Diagnostic {
    /// An error at `location`. Messages start in lower case and have no full stop.
    #[cold]
    pub fn error(location: Location, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            message: message.into(),
            place: Label {
                location,
                length: None,
                token: None,
                message: String::new(),
            },
            labels: Vec::new(),
            help: None,
            fix: None,
        }))
    }

    /// A warning at `location`.
    pub fn warning(location: Location, message: impl Into<String>) -> Self {
        Self::error(location, message).with_severity(Severity::Warning)
    }

    /// Changes the severity.
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Says how many bytes the faulty text covers.
    pub fn with_length(mut self, length: u32) -> Self {
        self.0.place.length = Some(length);
        self
    }

    /// Narrows the place, which is an op, to where its text has `token`. If it has none, any fix is void.
    pub fn with_token(mut self, token: impl Into<String>) -> Self {
        self.0.place.token = Some(token.into());
        self
    }

    /// Points at a second place, such as the definition that a use disagrees with.
    pub fn with_label(mut self, location: Location, message: impl Into<String>) -> Self {
        self.0.labels.push(Label {
            location,
            length: None,
            token: None,
            message: message.into(),
        });
        self
    }

    /// Says what to do about it.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Offers text to put in place of the faulty text.
    pub fn with_fix(mut self, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(Fix {
            replacement: replacement.into(),
        });
        self
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is wrong.
    pub fn place(&self) -> &Label {
        &self.0.place
    }

    /// Other places that explain it.
    pub fn labels(&self) -> &[Label] {
        &self.0.labels
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The correction, if one is known.
    pub fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Diagnostic {}

/// Lets `?` pass one error out of a function that may report several, such as a pass.
impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(error: Diagnostic) -> Self {
        vec![error]
    }
}
