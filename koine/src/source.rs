//! An input in memory, with its name and its format.

use crate::format::Reader;
use crate::{Error, Format};
use koine_parser::{DecodeError, decode, editing};
use std::borrow::Cow;
use std::cell::OnceCell;

/// An input in memory, decoded if its format is text.
/// [`Toolchain::identify`](crate::Toolchain::identify) makes one whose format is not known.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    name: &'a str,
    format: &'static Format,
    bytes: &'a [u8],
    text: Option<Cow<'a, str>>,
    first_line: u32,
}

impl<'a> Source<'a> {
    /// `bytes` in `format`. Messages call it `name`. It is an error if they are empty, or should be text and are not.
    pub fn new(name: &'a str, bytes: &'a [u8], format: &'static Format) -> Result<Self, Error> {
        Input::new(bytes).into_source(name, format)
    }

    /// The name that messages give it.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The format.
    pub fn format(&self) -> &'static Format {
        self.format
    }

    /// The contents as they came.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The contents, if the format is text.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The number of its first line, which is 1 unless it is one of the [sections](Self::sections) of another.
    pub fn first_line(&self) -> u32 {
        self.first_line
    }

    /// The parts between its `// -----` lines. A binary has one.
    pub fn sections(&self) -> Vec<Source<'_>> {
        let Some(text) = self.text() else {
            return vec![self.clone()];
        };
        let mut sections = Vec::new();
        for section in editing::sections(text) {
            let first_line = self.first_line + section.first_line - 1;
            sections.push(self.section(section.text, first_line));
        }
        sections
    }

    /// The parts between the occurrences of `mark`, which need not have lines of their own. A binary has one.
    pub fn sections_between(&self, mark: &str) -> Vec<Source<'_>> {
        let Some(text) = self.text() else {
            return vec![self.clone()];
        };
        let line_ends = |text: &str| text.matches('\n').count() as u32;
        let mut sections = Vec::new();
        let mut first_line = self.first_line;
        for part in text.split(mark) {
            sections.push(self.section(part, first_line));
            first_line += line_ends(part) + line_ends(mark);
        }
        sections
    }

    fn section<'s>(&'s self, text: &'s str, first_line: u32) -> Source<'s> {
        Source {
            name: self.name,
            format: self.format,
            bytes: text.as_bytes(),
            text: Some(text.into()),
            first_line,
        }
    }
}

/// Bytes of a format that is not yet known. They are decoded at most once.
pub(crate) struct Input<'a> {
    bytes: &'a [u8],
    decoded: OnceCell<Result<Cow<'a, str>, DecodeError>>,
}

impl<'a> Input<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            decoded: OnceCell::new(),
        }
    }

    /// Whether `format` can read this, and recognises it as its own.
    pub(crate) fn is_surely(&self, format: &Format) -> bool {
        let Some(recognize) = format.recognizer else {
            return false;
        };
        match format.reader {
            Some(Reader::Binary(_)) => recognize(self.bytes),
            Some(Reader::Text(_)) => match self.decoded.get_or_init(|| decode(self.bytes)) {
                Ok(text) => recognize(text.as_bytes()),
                Err(_) => false,
            },
            None => false,
        }
    }

    pub(crate) fn into_source(
        self,
        name: &'a str,
        format: &'static Format,
    ) -> Result<Source<'a>, Error> {
        let bytes = self.bytes;
        let mut text = None;
        if !matches!(format.reader, Some(Reader::Binary(_))) {
            let decoded = self.decoded.into_inner().unwrap_or_else(|| decode(bytes));
            text = Some(decoded.map_err(|cause| Error::Encoding {
                name: name.to_owned(),
                cause,
            })?);
        }
        // An empty module must not replace a good output.
        let is_empty = match &text {
            Some(text) => text.trim_start().is_empty(),
            None => bytes.is_empty(),
        };
        if is_empty {
            return Err(Error::Empty(name.to_owned()));
        }
        Ok(Source {
            name,
            format,
            bytes,
            text,
            first_line: 1,
        })
    }
}
