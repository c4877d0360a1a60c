//! The text being read, which all threads share.

use koine_ir::syntax::Span;
use koine_ir::{Context, Diagnostic, Location, Text};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

pub(crate) struct Source<'c> {
    pub(crate) context: &'c Context,
    pub(crate) text: &'c str,
    pub(crate) file: Text,
    pub(crate) has_written_locations: bool,
    pub(crate) first_line: u32,
    pub(crate) line_starts: Vec<u32>,
    /// The comments that the module is to keep.
    pub(crate) comments: Vec<Span>,
    /// Where the value of each `#name = ...` starts. It is filled if one is used before that.
    pub(crate) alias_values: OnceLock<FxHashMap<Box<str>, u32>>,
    /// How many bytes the aliases inside unregistered types and attributes have expanded to.
    pub(crate) expanded: AtomicUsize,
    /// Whether the errors that were found on several threads may differ from those of one pass.
    pub(crate) needs_one_pass: AtomicBool,
    /// The offset of the first region that leaves no room for an implicit module, or else the greatest offset.
    pub(crate) deepest_region: AtomicU32,
}

impl<'c> Source<'c> {
    pub(crate) fn new(
        context: &'c Context,
        file: Text,
        text: &'c str,
        first_line: u32,
    ) -> Result<Self, Diagnostic> {
        if u32::try_from(text.len()).is_err() {
            return Err(Diagnostic::error(
                Location::point(file, first_line, 1),
                "a text must be shorter than 4 GiB",
            ));
        }
        let line_starts =
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline as u32 + 1);
        let line_starts = std::iter::once(0).chain(line_starts).collect();
        Ok(Self {
            context,
            text,
            file,
            has_written_locations: true,
            first_line,
            line_starts,
            comments: Vec::new(),
            alias_values: OnceLock::new(),
            expanded: AtomicUsize::new(0),
            needs_one_pass: AtomicBool::new(false),
            deepest_region: AtomicU32::new(u32::MAX),
        })
    }

    #[inline]
    pub(crate) fn slice(&self, span: Span) -> &'c str {
        &self.text[span.start as usize..span.end as usize]
    }

    /// The index of the line that holds `offset`.
    pub(crate) fn line(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    pub(crate) fn location(&self, offset: u32) -> Location {
        self.location_on(self.line(offset), offset)
    }

    /// Gives what [`location`](Self::location) does, in one step if `offset` is on the line after `line`.
    #[inline]
    pub(crate) fn location_after(&self, line: &mut usize, offset: u32) -> Location {
        *line = match self.line_starts.get(*line + 1..*line + 3) {
            Some(&[start, end]) if (start..end).contains(&offset) => *line + 1,
            _ => self.line(offset),
        };
        self.location_on(*line, offset)
    }

    #[inline]
    fn location_on(&self, line: usize, offset: u32) -> Location {
        Location::point(
            self.file,
            self.first_line.saturating_add(line as u32),
            offset - self.line_starts[line] + 1,
        )
    }

    /// How many bytes stand before `offset` on its line, if all of them are blank.
    pub(crate) fn indentation(&self, offset: u32) -> Option<usize> {
        let before = &self.text.as_bytes()[..offset as usize];
        let blanks = before
            .iter()
            .rev()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
        matches!(before[..before.len() - blanks].last(), None | Some(b'\n')).then_some(blanks)
    }

    #[cold]
    pub(crate) fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.location(span.start), message)
            .with_length(span.end.saturating_sub(span.start))
    }
}
