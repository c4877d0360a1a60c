//! Errors and warnings that no longer need the context they were made in.

use koine_ir::{Context, Diagnostic, Label, Location, Severity};
use std::fmt;

/// A [`Diagnostic`] with its file names spelled out. It displays as `file:line:column: error: text`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub text: String,
    /// Where it is wrong.
    pub site: Site,
    /// Other places that explain it.
    pub notes: Vec<Site>,
    /// What to do about it.
    pub help: Option<String>,
    /// Text to put at the site.
    pub fix: Option<String>,
}

/// A place in an input that a [`Message`] points at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The name of the input.
    pub file: Option<String>,
    /// Where the place starts.
    pub position: Position,
    /// Its length in bytes. Without one, it is the token there.
    pub length: Option<u32>,
    /// If given, the place is rather the first token from there on that is spelled so.
    pub token: Option<String>,
    /// What to say there. It may be empty.
    pub text: String,
}

/// A position in an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Position {
    /// None is known.
    #[default]
    Unknown,
    /// In text.
    Text {
        /// The line, from 1.
        line: u32,
        /// The column, in UTF-8 bytes from 1.
        column: u32,
    },
    /// In a binary.
    Binary {
        /// The offset.
        byte: u32,
    },
}

impl Message {
    /// Spells out `diagnostic`, which speaks of `context`.
    pub fn new(context: &Context, diagnostic: &Diagnostic) -> Self {
        let labels = diagnostic.labels().iter();
        Self {
            severity: diagnostic.severity(),
            text: diagnostic.message().to_owned(),
            site: Site::new(context, diagnostic.place()),
            notes: labels.map(|label| Site::new(context, label)).collect(),
            help: diagnostic.help().map(str::to_owned),
            fix: diagnostic.fix().map(|fix| fix.replacement.clone()),
        }
    }

    /// An error with no site.
    pub fn error(text: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            text: text.into(),
            site: Site::default(),
            notes: Vec::new(),
            help: None,
            fix: None,
        }
    }

    /// Whether it makes a job fail.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// `error` or `warning`.
    pub fn severity_name(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }
}

impl Site {
    fn new(context: &Context, label: &Label) -> Self {
        let mut site = Self {
            length: label.length,
            token: label.token.clone(),
            text: label.message.clone(),
            ..Self::default()
        };
        let (file, position) = match label.location.innermost(context) {
            Location::Point {
                file,
                line: 0,
                column: byte,
            }
            | Location::Offset { file, byte } => (file, Position::Binary { byte }),
            Location::Point { file, line, column } => (file, Position::Text { line, column }),
            _ => return site,
        };
        site.file = Some(file.as_str(context).to_owned());
        site.position = position;
        site
    }

    /// Writes where it is, as the start of a line, if that is known.
    fn write_prefix(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(file) = &self.file else {
            return Ok(());
        };
        match self.position {
            Position::Unknown => write!(f, "{file}: "),
            Position::Text { line, column } => write!(f, "{file}:{line}:{column}: "),
            Position::Binary { byte } => write!(f, "{file}, byte {byte}: "),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.site.write_prefix(f)?;
        write!(f, "{}: {}", self.severity_name(), self.text)?;
        for note in &self.notes {
            f.write_str("\n  ")?;
            note.write_prefix(f)?;
            write!(f, "note: {}", note.text)?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        Ok(())
    }
}
