//! A kind of file.

use crate::hook::Error;
use crate::{Flag, Job, Source, files};
use koine_ir::transform::Pass;
use koine_ir::{Context, Module};
use std::io::Write;
use std::path::Path;

type TextReader = fn(&Context, &str, &mut Job<'_>) -> Result<Module, Error>;
type BinaryReader = fn(&Context, &[u8], &mut Job<'_>) -> Result<Module, Error>;
type Writer = fn(&Module, &mut dyn Write, &mut Job<'_>) -> Result<(), Error>;
type Validator = fn(&Module, &mut Job<'_>) -> Result<(), Error>;
type Checker = fn(&Context, &Source<'_>, &mut Job<'_>) -> Result<Module, Error>;
type Comparison = fn(&[u8], &[u8]) -> Option<String>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reader {
    Text(TextReader),
    Binary(BinaryReader),
}

/// A kind of file, with the hooks that read and write it.
///
/// A job verifies whatever a reader returns, and gives a writer verified IR only.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    name: &'static str,
    summary: &'static str,
    pub(crate) extensions: &'static [&'static str],
    pub(crate) recognizer: Option<fn(&[u8]) -> bool>,
    folder_filter: Option<fn(&[u8]) -> bool>,
    pub(crate) reader: Option<Reader>,
    pub(crate) writer: Option<Writer>,
    pub(crate) validator: Option<Validator>,
    pub(crate) checker: Option<Checker>,
    pub(crate) mender: Option<&'static Pass>,
    is_binary: bool,
    is_single_module: bool,
    pub(crate) dialect: Option<&'static str>,
    written_dialect: Option<&'static str>,
    flags: &'static [&'static Flag],
    comparison: Option<Comparison>,
    word_size: Option<u32>,
}

/// Defining.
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
            validator: None,
            checker: None,
            mender: None,
            is_binary: false,
            is_single_module: false,
            dialect: None,
            written_dialect: None,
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
    /// For a format of text, they have been decoded to UTF-8.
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

    /// Reads text, which has been decoded from UTF-8 or UTF-16.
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

    /// Writes bytes, which a command keeps away from a terminal.
    pub const fn binary_writer(self, writer: Writer) -> Self {
        Self {
            writer: Some(writer),
            is_binary: true,
            ..self
        }
    }

    /// Checks the rules of the format that its [dialect](Self::dialect)'s verifier leaves out, for [`Job::check`].
    ///
    /// It gets a verified module that has ops of that dialect.
    pub const fn validator(self, validator: Validator) -> Self {
        Self {
            validator: Some(validator),
            ..self
        }
    }

    /// Reads, verifies and validates a file for [`Job::check`], where the reader would hide some faults from the validator.
    pub const fn checker(self, checker: Checker) -> Self {
        Self {
            checker: Some(checker),
            ..self
        }
    }

    /// Names a pass that corrects some of what its [validator](Self::validator) finds, for [`Job::mend`].
    /// The language server offers what the pass changes as a quick fix.
    pub const fn mender(self, pass: &'static Pass) -> Self {
        Self {
            mender: Some(pass),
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

    /// Says that a module is [converted](crate::Conversion) to this dialect before writing, and that the reader is no way back.
    pub const fn written_from(self, dialect: &'static str) -> Self {
        Self {
            written_dialect: Some(dialect),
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
}

/// Asking.
impl Format {
    /// The name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it is.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// Whether it has a reader.
    pub const fn can_read(&self) -> bool {
        self.reader.is_some()
    }

    /// Whether it has a writer.
    pub const fn can_write(&self) -> bool {
        self.writer.is_some()
    }

    /// Whether its reader takes what its writer writes.
    pub const fn can_read_back(&self) -> bool {
        self.can_read() && self.can_write() && self.written_dialect.is_none()
    }

    /// The dialect that a module is converted to before writing, if there is one.
    pub(crate) fn target_dialect(&self) -> Option<&'static str> {
        self.written_dialect.or(self.dialect)
    }

    /// Whether its writer writes bytes that are no text.
    pub const fn is_binary(&self) -> bool {
        self.is_binary
    }

    /// Whether a file holds one module at most.
    pub const fn is_single_module(&self) -> bool {
        self.is_single_module || self.is_binary
    }

    /// The one dialect that it holds, unless it holds any.
    pub const fn only_dialect(&self) -> Option<&'static str> {
        self.dialect
    }

    /// The flags that its hooks read.
    pub const fn flag_defs(&self) -> &'static [&'static Flag] {
        self.flags
    }

    /// Its [comparison](Self::comparison) of two files.
    pub const fn file_comparison(&self) -> Option<Comparison> {
        self.comparison
    }

    /// The word that `byte` is in, if places in its files are [counted in words](Self::word_size).
    pub fn word_at(&self, byte: u32) -> Option<u32> {
        Some(byte / self.word_size?)
    }

    /// The extension that a new file of this format gets, if it has any.
    pub fn first_extension(&self) -> Option<&'static str> {
        self.extensions.first().copied()
    }

    /// Whether `path` ends as its files do.
    pub fn has_extension_of(&self, path: &Path) -> bool {
        let Some(found) = path.extension() else {
            return false;
        };
        self.extensions
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    }

    /// Whether a file that was found in a folder, and has its extension, [is its own](Self::folder_filter).
    /// One that cannot be read counts, so that it is reported.
    pub fn claims(&self, path: &Path) -> bool {
        let Some(is_ours) = self.folder_filter else {
            return true;
        };
        match files::read(path) {
            Ok(bytes) => is_ours(&bytes),
            Err(_) => true,
        }
    }
}
