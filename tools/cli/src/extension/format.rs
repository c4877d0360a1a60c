//! A kind of file.

use crate::{Error, Flag, Job};
use koine_ir::{Context, Module};
use std::io::Write;
use std::path::Path;

type TextReader = fn(&Context, &str, &mut Job<'_>) -> Result<Module, Error>;
type BinaryReader = fn(&Context, &[u8], &mut Job<'_>) -> Result<Module, Error>;
type Writer = fn(&Module, &mut dyn Write, &mut Job<'_>) -> Result<(), Error>;
pub(crate) type Comparison = fn(&[u8], &[u8]) -> Option<String>;

#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Text(TextReader),
    Binary(BinaryReader),
}

/// A kind of file, with the hooks that read and write it.
///
/// The driver verifies whatever a reader returns, and gives a writer verified IR only.
#[derive(Clone, Copy)]
pub struct Format {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) extensions: &'static [&'static str],
    pub(crate) recognizer: Option<fn(&[u8]) -> bool>,
    pub(crate) folder_filter: Option<fn(&[u8]) -> bool>,
    pub(crate) reader: Option<Reader>,
    pub(crate) writer: Option<Writer>,
    pub(crate) is_binary: bool,
    pub(crate) is_single_module: bool,
    pub(crate) dialect: Option<&'static str>,
    pub(crate) flags: &'static [&'static Flag],
    pub(crate) comparison: Option<Comparison>,
    pub(crate) word_size: Option<u32>,
}

impl Format {
    /// A format that `--from` and `--to` know as `name`. It holds any dialect, and has no hooks yet.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            extensions: &[],
            recognizer: None,
            folder_filter: None,
            reader: None,
            writer: None,
            is_binary: false,
            is_single_module: false,
            dialect: None,
            flags: &[],
            comparison: None,
            word_size: None,
        }
    }

    /// Sets how its files' names end, without the dot.
    pub const fn extensions(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    /// Says whether a file's contents are surely in this format. This outranks the extension.
    pub const fn recognizer(self, recognizer: fn(&[u8]) -> bool) -> Self {
        Self {
            recognizer: Some(recognizer),
            ..self
        }
    }

    /// For an extension that other programs use too: says which such files in a folder are this format's.
    pub const fn folder_filter(self, is_ours: fn(&[u8]) -> bool) -> Self {
        Self {
            folder_filter: Some(is_ours),
            ..self
        }
    }

    /// Reads text, which the driver has decoded from UTF-8 or UTF-16.
    pub const fn text_reader(self, reader: TextReader) -> Self {
        Self {
            reader: Some(Reader::Text(reader)),
            ..self
        }
    }

    /// Reads bytes.
    pub const fn binary_reader(self, reader: BinaryReader) -> Self {
        Self {
            reader: Some(Reader::Binary(reader)),
            ..self
        }
    }

    /// Writes text. A pipe cannot take back what it was given, so refuse a module before writing any.
    pub const fn text_writer(self, writer: Writer) -> Self {
        Self {
            writer: Some(writer),
            is_binary: false,
            ..self
        }
    }

    /// Writes bytes, which the driver keeps away from a terminal.
    pub const fn binary_writer(self, writer: Writer) -> Self {
        Self {
            writer: Some(writer),
            is_binary: true,
            ..self
        }
    }

    /// Says that the texts of two modules, with a `// -----` line between them, are no valid file. Two binaries never are.
    pub const fn single_module(self) -> Self {
        Self {
            is_single_module: true,
            ..self
        }
    }

    /// Says that it holds this one dialect. Other dialects are [converted](crate::Conversion) before writing.
    pub const fn dialect(self, dialect: &'static str) -> Self {
        Self {
            dialect: Some(dialect),
            ..self
        }
    }

    /// Sets the flags that its hooks read.
    pub const fn flags(self, flags: &'static [&'static Flag]) -> Self {
        Self { flags, ..self }
    }

    /// Finds the first difference in meaning between two of its files, without going through the IR.
    ///
    /// `roundtrip` uses it to see what the reader itself drops. A format that has one may reorder the IR.
    pub const fn comparison(self, comparison: Comparison) -> Self {
        Self {
            comparison: Some(comparison),
            ..self
        }
    }

    /// Shows places in its files as offsets in words of this many bytes.
    pub const fn word_size(self, bytes: u32) -> Self {
        assert!(bytes != 0);
        Self {
            word_size: Some(bytes),
            ..self
        }
    }

    pub(crate) fn has_extension_of(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| {
            self.extensions
                .iter()
                .any(|known| found.eq_ignore_ascii_case(known))
        })
    }

    pub(crate) fn recognizes(&self, bytes: &[u8]) -> bool {
        const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();
        self.recognizer
            .is_some_and(|recognize| recognize(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes)))
    }
}
