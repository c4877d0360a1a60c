//! Reads MLIR text into Koine IR.
//!
//! ```
//! use koine_ir::{Context, definition::Registry};
//!
//! let context = Context::new(&Registry::new());
//! let text = "func.func @same(%x: f32) -> f32 { return %x : f32 }";
//! let module = koine_parser::parse(&context, "same.mlir", text, koine_parser::Options::new()).unwrap();
//! assert_eq!(module.top().children().count(), 1);
//! ```
//!
//! `grammar.pest` defines the tokens and the builtin language. An op's custom syntax is not known
//! to it, so a reader runs each op's format or hook over the tokens that pest recognises.

mod comments;
mod cursor;
mod data;
pub mod editing;
mod file;
mod foreign;
mod format;
mod grammar;
mod key;
mod ops;
mod resources;
mod scan;
mod source;

pub use format::format;
pub use koine_ir::input::{DecodeError, decode};

use data::DataReader;
use file::read_file;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, Context, Diagnostic, Module, Text, Type, threads};
use ops::OpReader;
use source::{Met, Source};

/// Text that did not come through [`decode`], such as an editor's, may still start with this.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// How to read a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    has_implicit_module: bool,
    has_written_locations: bool,
    is_tolerant: bool,
    first_line: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// With an implicit module, from line 1.
    pub const fn new() -> Self {
        Self {
            has_implicit_module: true,
            has_written_locations: true,
            is_tolerant: false,
            first_line: 1,
        }
    }

    /// Whether the top-level ops are put in a `builtin.module`, unless they are one.
    /// If not, the text must hold exactly one op.
    pub const fn implicit_module(self, has_implicit_module: bool) -> Self {
        Self {
            has_implicit_module,
            ..self
        }
    }

    /// Whether a `loc(...)` is the location of its op or argument. If not, that is its place in the text.
    pub const fn written_locations(self, has_written_locations: bool) -> Self {
        Self {
            has_written_locations,
            ..self
        }
    }

    /// The line of its file that the text starts on, from 1.
    pub const fn first_line(self, first_line: u32) -> Self {
        Self { first_line, ..self }
    }
}

/// Reads a module, without verifying it. The errors are in the order of the text.
pub fn parse(
    context: &Context,
    file_name: &str,
    text: &str,
    options: Options,
) -> Result<Module, Vec<Diagnostic>> {
    read_text(context, file_name, text, options).module
}

/// What came of reading a text.
struct Reading {
    module: Result<Module, Vec<Diagnostic>>,
    warnings: Vec<Diagnostic>,
    met: Met,
}

impl Reading {
    fn failed(errors: Vec<Diagnostic>) -> Self {
        Self {
            module: Err(errors),
            warnings: Vec::new(),
            met: Met::default(),
        }
    }
}

fn read_text(context: &Context, file_name: &str, text: &str, options: Options) -> Reading {
    let file = Text::new(context, file_name);
    let read = |context: &Context, options: Options, is_in_parts: bool| {
        let (source, comments) = threads::join(
            is_in_parts,
            || Source::new(context, file, text, options.first_line),
            || comments::find(text, context.registry()),
        );
        let source = match source {
            Ok(source) => Source {
                has_written_locations: options.has_written_locations,
                is_tolerant: options.is_tolerant,
                comments,
                ..source
            },
            Err(error) => return Some(Reading::failed(vec![error])),
        };
        let mut reader = OpReader::new(&source).deferring(is_in_parts);
        let module = read_file(&mut reader, options);
        let warnings = std::mem::take(&mut reader.warnings);
        drop(reader);
        if is_in_parts && module.is_err() && source.needs_one_pass.into_inner() {
            return None;
        }
        Some(Reading {
            module,
            warnings,
            met: source.met,
        })
    };
    let read_whole = |context: &Context, options| {
        read(context, options, false).expect("only reading in parts is given up")
    };
    if text.len() >= ops::DEFER_FROM {
        if let Some(reading) = read(context, options, true) {
            return reading;
        }
        // Which body an identified type has in `context` now depends on the threads, and errors must not.
        let apart = Context::new(context.registry());
        let reading = read_whole(&apart, options.written_locations(false));
        if reading.module.is_err() {
            return reading;
        }
    }
    read_whole(context, options)
}

/// Reads a text that is one type.
pub fn parse_type(context: &Context, text: &str) -> Result<Type, Diagnostic> {
    parse_alone(context, text, |reader| reader.ty())
}

/// Reads a text that is one attribute.
pub fn parse_attribute(context: &Context, text: &str) -> Result<Attr, Diagnostic> {
    parse_alone(context, text, |reader| reader.attribute())
}

fn parse_alone<T>(
    context: &Context,
    text: &str,
    read: fn(&mut DataReader<'_, '_>) -> Parsed<T>,
) -> Result<T, Diagnostic> {
    // An unregistered type keeps its text, which must be such as a file can give.
    let text = &*koine_ir::input::without_lone_returns(text.into());
    let source = Source::new(context, Text::new(context, "<text>"), text, 1)?;
    let mut reader = OpReader::new(&source);
    let mut value = read(&mut reader.data());
    if value.is_ok()
        && let Err(failed) = reader.cursor.expect_end()
    {
        value = Err(failed);
    }
    data::outcome(&mut reader.data(), value).map_err(|mut errors| errors.swap_remove(0))
}
