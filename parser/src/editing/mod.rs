//! What an editor needs to know about a text, whether or not it has errors.
//!
//! Offsets are in bytes. Each [section](sections) of a file is a text of its own.
//! All of this reads ops of unknown dialects too, from their tokens alone.

mod check;
mod guesses;
mod highlight;
mod index;
mod mentions;
mod record;

pub use crate::cursor::{Expected, ShortToken};
pub use check::{Checked, check};
pub(crate) use guesses::{Cue, Guess};
pub use highlight::{Highlight, find_token, highlights, token_length};
pub use index::{Definition, Index, Item, Meaning, Mention};
pub use koine_ir::input::without_lone_returns;
pub(crate) use record::Record;

use crate::Options;
use crate::cursor::Cursor;
use crate::file::read_file;
use crate::ops::OpReader;
use crate::source::Source;
use koine_ir::definition::Registry;
use koine_ir::{Context, Text};

/// The line between two sections of a file.
pub(crate) const SECTION_MARK: &str = "// -----";

/// The part of a file that holds one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section<'t> {
    /// Its text.
    pub text: &'t str,
    /// Where that starts in the file.
    pub start: usize,
    /// The number of its first line, from 1.
    pub first_line: u32,
}

/// The parts of `text` between its `// -----` lines. There is at least one.
pub fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut start = 0;
    let mut end = 0;
    let mut first_line = 1;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        if line.trim_ascii() == SECTION_MARK {
            sections.push(Section {
                text: &text[start..end],
                start,
                first_line,
            });
            start = end + line.len();
            first_line = number + 1;
        }
        end += line.len();
    }
    sections.push(Section {
        text: &text[start..],
        start,
        first_line,
    });
    sections
}

/// What could come after `prefix`, which is a text up to some place in it.
pub fn expected_after(registry: &Registry, prefix: &str) -> Vec<Expected> {
    let context = Context::new(registry);
    let Ok(source) = Source::new(&context, Text::new(&context, ""), prefix, 1) else {
        return Vec::new();
    };
    let source = source.tolerant();
    let (_, record) = record(&source);
    record.expected_at_end.unwrap_or_default()
}

/// Reads all of `source`, whatever its errors. The cursor knows its tokens by then.
fn record<'c>(source: &'c Source<'c>) -> (Cursor<'c>, Record) {
    let mut reader = OpReader::new(source).recording();
    let _module = read_file(&mut reader, Options::new());
    let record = reader
        .cursor
        .record
        .take()
        .expect("the reader is recording");
    (reader.cursor, *record)
}
