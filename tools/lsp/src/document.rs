//! An open file, and the two ways to say a place in it.
//!
//! All that is worked out from a text belongs to that version of it, so memory does not grow with edits.

use crate::Language;
use crate::diagnostics::Problem;
use koine_ir::syntax::Span;
use koine_parser::editing::{Index, Mention, sections, without_lone_returns};
use line_index::{LineIndex, TextSize, WideEncoding};
use lsp_types::{CodeAction, Position, TextDocumentContentChangeEvent, Uri};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub(crate) struct Document {
    pub(crate) language: Rc<Language>,
    pub(crate) uri: Uri,
    pub(crate) version: i32,
    /// Every line of it ends in LF or CRLF.
    pub(crate) text: String,
    /// The editor's text, if that ends a line with a lone CR. The offsets are the same.
    with_lone_returns: Option<String>,
    lines: LineIndex,
    indices: OnceCell<Vec<IndexedSection>>,
    pub(crate) problems: OnceCell<Vec<Problem>>,
    pub(crate) mendings: OnceCell<Vec<CodeAction>>,
}

struct IndexedSection {
    range: Range<usize>,
    index: Index,
}

/// One section of a document. Its spans count from its own start.
#[derive(Clone, Copy)]
pub(crate) struct Part<'d> {
    pub(crate) document: &'d Document,
    pub(crate) start: usize,
    pub(crate) text: &'d str,
    pub(crate) index: &'d Index,
}

impl Document {
    pub(crate) fn new(language: Rc<Language>, uri: Uri, version: i32, mut text: String) -> Self {
        let mut with_lone_returns = None;
        if let Cow::Owned(changed) = without_lone_returns(text.as_str().into()) {
            with_lone_returns = Some(std::mem::replace(&mut text, changed));
        }
        Self {
            language,
            uri,
            version,
            with_lone_returns,
            lines: LineIndex::new(&text),
            text,
            indices: OnceCell::new(),
            problems: OnceCell::new(),
            mendings: OnceCell::new(),
        }
    }

    pub(crate) fn edited(self, change: TextDocumentContentChangeEvent) -> Self {
        let Some(range) = change.range else {
            return Self::new(self.language, self.uri, self.version, change.text);
        };
        let start = self.offset(range.start);
        let end = self.offset(range.end);
        let mut text = self.with_lone_returns.unwrap_or(self.text);
        text.replace_range(start.min(end)..end.max(start), &change.text);
        Self::new(self.language, self.uri, self.version, text)
    }

    /// The same text, to be read by another language.
    pub(crate) fn with_language(self, language: Rc<Language>) -> Self {
        let text = self.with_lone_returns.unwrap_or(self.text);
        Self::new(language, self.uri, self.version, text)
    }

    /// `new` for insertion: with lone CRs for line ends, if the editor's text has no others.
    pub(crate) fn with_own_line_ends(&self, new: &str) -> String {
        match &self.with_lone_returns {
            Some(own) if !own.contains('\n') => new.replace('\n', "\r"),
            _ => new.into(),
        }
    }

    /// Where line `line`, counted from 0, starts and ends, without its line break.
    pub(crate) fn line(&self, line: u32) -> Range<usize> {
        let Some(whole) = self.lines.line(line) else {
            return self.text.len()..self.text.len();
        };
        let start = usize::from(whole.start());
        start..start + self.text[whole].trim_end_matches(['\n', '\r']).len()
    }

    /// The offset of a position. One past the end of its line means that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);
        let mut units = 0;
        for (at, character) in self.text[line.clone()].char_indices() {
            units += character.len_utf16();
            if units > position.character as usize {
                return line.start + at;
            }
        }
        line.end
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let narrow = self.lines.line_col(TextSize::new(offset as u32));
        let wide = self.lines.to_wide(WideEncoding::Utf16, narrow);
        Position::new(narrow.line, wide.map_or(narrow.col, |wide| wide.col))
    }

    pub(crate) fn range(&self, range: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let indices = self.indices.get_or_init(|| {
            let mut indices = Vec::new();
            for section in sections(&self.text) {
                indices.push(IndexedSection {
                    range: section.start..section.start + section.text.len(),
                    index: Index::new(&self.language.registry, section.text),
                });
            }
            indices
        });
        indices.iter().map(|IndexedSection { range, index }| Part {
            document: self,
            start: range.start,
            text: &self.text[range.clone()],
            index,
        })
    }

    /// The section that holds `position`, and the offset in it.
    pub(crate) fn part_at(&self, position: Position) -> Option<(Part<'_>, u32)> {
        let offset = self.offset(position);
        let part = self
            .parts()
            .find(|part| (part.start..=part.start + part.text.len()).contains(&offset))?;
        Some((part, (offset - part.start) as u32))
    }

    pub(crate) fn mention_at(&self, position: Position) -> Option<(Part<'_>, &Mention)> {
        let (part, offset) = self.part_at(position)?;
        Some((part, part.index.mention_at(offset)?))
    }
}

impl<'d> Part<'d> {
    pub(crate) fn range(self, span: Span) -> lsp_types::Range {
        self.document
            .range(self.start + span.start as usize..self.start + span.end as usize)
    }

    pub(crate) fn slice(self, span: Span) -> &'d str {
        &self.text[span.start as usize..span.end as usize]
    }

    /// Every mention of one definition, the defining one included.
    pub(crate) fn mentions_of(self, definition: usize) -> impl Iterator<Item = &'d Mention> {
        self.index
            .mentions()
            .iter()
            .filter(move |mention| mention.definition == Some(definition))
    }
}
