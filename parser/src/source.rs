//! The text being read, which all threads share.

use koine_ir::input::Lines;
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
    /// Whether ops, types and attributes that have no definition are passed over.
    pub(crate) is_tolerant: bool,
    pub(crate) met: Met,
    pub(crate) first_line: u32,
    pub(crate) lines: Lines,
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

/// What tolerant reading has passed over.
#[derive(Default)]
pub(crate) struct Met {
    /// A name that has no definition. The module holds it as it is written.
    unregistered: OnceLock<()>,
    /// An op in a syntax that is not known. The module lacks it.
    unknown_syntax: OnceLock<()>,
}

impl Met {
    pub(crate) fn note_unregistered(&self) {
        self.unregistered.get_or_init(|| ());
    }

    pub(crate) fn note_unknown_syntax(&self) {
        self.unknown_syntax.get_or_init(|| ());
    }

    pub(crate) fn has_unregistered(&self) -> bool {
        self.unregistered.get().is_some()
    }

    pub(crate) fn has_unknown_syntax(&self) -> bool {
        self.unknown_syntax.get().is_some()
    }
}

impl<'c> Source<'c> {
    pub(crate) fn new(
        context: &'c Context,
        file: Text,
        text: &'c str,
        first_line: u32,
    ) -> Result<Self, Diagnostic> {
        let Some(lines) = Lines::new(text) else {
            let start = Location::point(file, first_line, 1);
            return Err(Diagnostic::error(
                start,
                "a text must be shorter than 4 GiB",
            ));
        };
        Ok(Self {
            context,
            text,
            file,
            has_written_locations: true,
            is_tolerant: false,
            met: Met::default(),
            first_line,
            lines,
            comments: Vec::new(),
            alias_values: OnceLock::new(),
            expanded: AtomicUsize::new(0),
            needs_one_pass: AtomicBool::new(false),
            deepest_region: AtomicU32::new(u32::MAX),
        })
    }

    pub(crate) fn tolerant(self) -> Self {
        Self {
            is_tolerant: true,
            ..self
        }
    }

    #[inline]
    pub(crate) fn slice(&self, span: Span) -> &'c str {
        &self.text[span.start as usize..span.end as usize]
    }

    pub(crate) fn location(&self, offset: u32) -> Location {
        self.location_after(&mut 0, offset)
    }

    /// Gives what [`location`](Self::location) does, in one step if `offset` is on `line` or the next. It moves `line` there.
    #[inline]
    pub(crate) fn location_after(&self, line: &mut u32, offset: u32) -> Location {
        let column = self.lines.column(offset, line);
        Location::point(self.file, self.first_line.saturating_add(*line), column + 1)
    }

    /// How many bytes stand before `offset` on its line, if all of them are blank.
    pub(crate) fn indentation(&self, offset: u32) -> Option<usize> {
        let before = &self.text.as_bytes()[..offset as usize];
        let blanks = before
            .iter()
            .rev()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
        match before[..before.len() - blanks].last() {
            None | Some(b'\n') => Some(blanks),
            Some(_) => None,
        }
    }

    #[cold]
    pub(crate) fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.location(span.start), message)
            .with_length(span.end.saturating_sub(span.start))
    }
}
