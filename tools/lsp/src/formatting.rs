//! Formats a document.

use crate::document::Document;
use koine_ir::Context;
use lsp_types::TextEdit;

/// One edit, from the first line that formatting changes to the last. A text with errors gets none.
pub(crate) fn edits(document: &Document) -> Option<Vec<TextEdit>> {
    let old = &document.text;
    let new = koine_parser::format(&Context::new(&document.language.registry), "", old).ok()?;
    if *old == new {
        return Some(Vec::new());
    }
    let head = shared_length(lines(old), lines(&new));
    let tail = shared_length(lines(&old[head..]).rev(), lines(&new[head..]).rev());
    let range = document.range(head..old.len() - tail);
    let text = document.with_own_line_ends(&new[head..new.len() - tail]);
    Some(vec![TextEdit::new(range, text)])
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
