//! Diagnostics that no longer need their context.

use crate::files::Source;
use koine_ir::{Context, Diagnostic, Label, Location, Severity};
use koine_parser::editing::{find_token, token_length};
use std::ops::Range;

/// A [`Diagnostic`] with its file names spelled out.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub(crate) severity: Severity,
    pub(crate) text: String,
    pub(crate) place: Place,
    pub(crate) labels: Vec<Place>,
    pub(crate) help: Option<String>,
    pub(crate) fix: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    pub(super) file: Option<String>,
    pub(super) position: Position,
    pub(super) length: Option<u32>,
    pub(super) token: Option<String>,
    pub(super) text: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Position {
    #[default]
    Unknown,
    Text {
        line: u32,
        column: u32,
    },
    Binary {
        byte: u32,
    },
}

impl Message {
    pub(crate) fn new(context: &Context, diagnostic: &Diagnostic) -> Self {
        Self {
            severity: diagnostic.severity(),
            text: diagnostic.message().to_owned(),
            place: Place::new(context, diagnostic.place()),
            labels: diagnostic
                .labels()
                .iter()
                .map(|label| Place::new(context, label))
                .collect(),
            help: diagnostic.help().map(str::to_owned),
            fix: diagnostic.fix().map(|fix| fix.replacement.clone()),
        }
    }

    /// An error with no place.
    pub(crate) fn error(text: String) -> Self {
        Self {
            severity: Severity::Error,
            text,
            place: Place::default(),
            labels: Vec::new(),
            help: None,
            fix: None,
        }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message with its place moved to the token that it names, if `source` has that.
    pub(super) fn narrowed(&self, source: Option<&Source<'_>>) -> Self {
        let mut message = self.clone();
        let Some(token) = &self.place.token else {
            return message;
        };
        let offset = source.and_then(|source| {
            find_token(&source.text()?[self.place.span(source)?.1.start..], token)
        });
        match (offset, &mut message.place.position) {
            (Some(offset), Position::Text { column, .. }) => *column += offset as u32,
            _ => message.fix = None,
        }
        message
    }

    pub(super) fn severity_name(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }
}

impl Place {
    fn new(context: &Context, label: &Label) -> Self {
        let (file, position) = match label.location.innermost(context) {
            Location::Point {
                file,
                line: 0,
                column: byte,
            }
            | Location::Offset { file, byte } => (Some(file), Position::Binary { byte }),
            Location::Point { file, line, column } => (Some(file), Position::Text { line, column }),
            _ => (None, Position::Unknown),
        };
        let file = file.map(|file| file.as_str(context).to_owned());
        Self {
            file,
            position,
            length: label.length,
            token: label.token.clone(),
            text: label.message.clone(),
        }
    }

    fn is_in(&self, source: &Source<'_>) -> bool {
        self.file.as_deref() == Some(&source.name)
    }

    /// The offset in words, if the place is in `source` and its format counts in those.
    pub(super) fn word(&self, source: Option<&Source<'_>>) -> Option<u32> {
        let Position::Binary { byte } = self.position else {
            return None;
        };
        Some(
            byte / source
                .filter(|source| self.is_in(source))?
                .format
                .word_size?,
        )
    }

    /// The line and the bytes of `source`'s text that the place covers, if it is there. They stay on that line.
    pub(super) fn span(&self, source: &Source<'_>) -> Option<(u32, Range<usize>)> {
        let Position::Text { line, column } = self.position else {
            return None;
        };
        let line_start = source.line_start(line).filter(|_| self.is_in(source))?;
        let whole = source.text()?;
        let text = whole[line_start
            ..source
                .line_start(line.saturating_add(1))
                .unwrap_or(whole.len())]
            .trim_end_matches(['\n', '\r']);
        let start = text.floor_char_boundary(column.saturating_sub(1) as usize);
        let length = self
            .length
            .map_or_else(|| token_length(&text[start..]), |length| length as usize);
        Some((
            line,
            line_start + start..line_start + text.ceil_char_boundary(start + length),
        ))
    }
}
