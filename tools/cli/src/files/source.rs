//! An input in memory, with its format.

use super::is_standard_stream;
use crate::extension::Reader;
use crate::standard::TEXT;
use crate::{Driver, Error, Format};
use koine_parser::{decode, editing};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

/// The size of the largest input, in bytes. Offsets are 32 bits wide, and an endless stream must end in an error.
const INPUT_LIMIT: u64 = 1 << 30;

/// The line between two sections of a file, for `--split-input-file`.
pub(crate) const SECTION_MARK: &str = "// -----";

/// The contents of the file at `path`, or of `standard_input` if the path is `-`.
pub(crate) fn read_bytes(path: &Path, standard_input: &mut dyn Read) -> Result<Vec<u8>, Error> {
    let mut read = || {
        let mut bytes = Vec::new();
        if is_standard_stream(path) {
            standard_input
                .take(INPUT_LIMIT + 1)
                .read_to_end(&mut bytes)?;
        } else {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            if size > INPUT_LIMIT {
                return Ok(None);
            }
            bytes.reserve_exact(size as usize + 1);
            file.take(INPUT_LIMIT + 1).read_to_end(&mut bytes)?;
        }
        Ok((bytes.len() as u64 <= INPUT_LIMIT).then_some(bytes))
    };
    read()
        .and_then(|bytes| bytes.ok_or_else(|| io::Error::other("it is larger than 1 GiB")))
        .map_err(|error| Error::io(format_args!("cannot read {}", name_of(path)), error))
}

fn name_of(path: &Path) -> Cow<'_, str> {
    if is_standard_stream(path) {
        "<stdin>".into()
    } else {
        path.to_string_lossy()
    }
}

/// An input, decoded if its format is text.
pub(crate) struct Source<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) format: &'static Format,
    pub(crate) bytes: &'a [u8],
    text: Option<Cow<'a, str>>,
    line_starts: OnceLock<Vec<usize>>,
}

/// What a reader gets.
#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    Text(&'a str),
    Bytes(&'a [u8]),
}

/// The part of a source that holds one module.
#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    pub(crate) content: Content<'a>,
    pub(crate) first_line: u32,
}

impl Driver {
    /// The format of an input: by content, then by extension, else MLIR text.
    pub(crate) fn identify(&self, path: &Path, bytes: &[u8]) -> &'static Format {
        let readable = || {
            self.formats
                .iter()
                .rev()
                .copied()
                .filter(|format| format.reader.is_some())
        };
        let by_content = readable().find(|format| format.recognizes(bytes));
        by_content
            .or_else(|| readable().find(|format| format.has_extension_of(path)))
            .unwrap_or(&TEXT)
    }
}

impl<'a> Source<'a> {
    pub(crate) fn new(
        path: &'a Path,
        bytes: &'a [u8],
        format: &'static Format,
    ) -> Result<Self, Error> {
        let name = name_of(path);
        let text = match format.reader {
            Some(Reader::Binary(_)) => None,
            _ => Some(
                decode(bytes)
                    .map_err(|why| io::Error::other(format!("cannot read {name}: {why}")))?,
            ),
        };
        // Most often an earlier command failed, and an empty module must not replace a good output.
        if text
            .as_ref()
            .map_or(bytes.is_empty(), |text| text.trim_start().is_empty())
        {
            return Err(io::Error::other(format!("{name} is empty")).into());
        }
        Ok(Self {
            name,
            format,
            bytes,
            text,
            line_starts: OnceLock::new(),
        })
    }

    pub(crate) fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// All of it as one section.
    pub(crate) fn whole(&self) -> Section<'_> {
        Section {
            content: self
                .text()
                .map_or(Content::Bytes(self.bytes), Content::Text),
            first_line: 1,
        }
    }

    /// The parts between section marks if `is_split`, and otherwise the whole.
    pub(crate) fn sections(&self, is_split: bool) -> Vec<Section<'_>> {
        let Some(text) = self.text().filter(|_| is_split) else {
            return vec![self.whole()];
        };
        let parts = editing::sections(text).into_iter();
        parts
            .map(|part| Section {
                content: Content::Text(part.text),
                first_line: part.first_line,
            })
            .collect()
    }

    /// Where in the text line `number` starts, counted from 1.
    pub(crate) fn line_start(&self, number: u32) -> Option<usize> {
        let text = self.text()?;
        let find = || {
            std::iter::once(0)
                .chain(text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        };
        self.line_starts
            .get_or_init(find)
            .get(number.checked_sub(1)? as usize)
            .copied()
    }
}
