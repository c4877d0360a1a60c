//! Formats a document.

use crate::document::Document;
use koine_ir::Context;
use lsp_types::TextEdit;

/// Where we have this, the editor may have something that is no Unicode. So no edit covers it.
const STAND_IN: char = char::REPLACEMENT_CHARACTER;

/// A text with errors gets no edits.
pub(crate) fn edits(document: &Document) -> Option<Vec<TextEdit>> {
    let text = &document.text;
    let context = Context::new(&document.language.registry);
    let formatted = koine_parser::format(&context, "", text).ok()?;
    let mut edits = Vec::new();
    let mut start = 0;
    for (old, new) in text.split(STAND_IN).zip(formatted.split(STAND_IN)) {
        if old != new {
            edits.push(edit(document, start, old, new));
        }
        start += old.len() + STAND_IN.len_utf8();
    }
    Some(edits)
}

/// Makes `new` of the `old` text at `start`, from the first line that differs to the last.
fn edit(document: &Document, start: usize, old: &str, new: &str) -> TextEdit {
    let head = shared_length(lines(old), lines(new));
    let tail = shared_length(lines(&old[head..]).rev(), lines(&new[head..]).rev());
    let range = document.range(start + head..start + old.len() - tail);
    let text = document.with_own_line_ends(&new[head..new.len() - tail]);
    TextEdit::new(range, text)
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive('\n')
}

/// How many bytes are in the lines that both start with.
fn shared_length<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> usize {
    let mut length = 0;
    for (old, new) in old.zip(new) {
        if old != new {
            break;
        }
        length += old.len();
    }
    length
}
