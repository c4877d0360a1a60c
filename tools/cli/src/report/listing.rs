//! Finds the sites of messages in the input.

use koine::{Message, Position, Site, Source};
use koine_parser::editing::{find_token, token_length};
use line_index::LineIndex;
use std::cell::OnceCell;
use std::ops::Range;

/// An input that messages may quote.
pub(crate) struct Listing<'a> {
    pub(super) source: &'a Source<'a>,
    /// Only a run with messages pays for it.
    lines: OnceCell<LineIndex>,
}

impl<'a> Listing<'a> {
    pub(crate) fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            lines: OnceCell::new(),
        }
    }

    /// The bytes of line `number`, counted from 1, with its ending.
    pub(super) fn line(&self, number: u32) -> Option<Range<usize>> {
        let text = self.source.text()?;
        let lines = self.lines.get_or_init(|| LineIndex::new(text));
        Some(lines.line(number.checked_sub(1)?)?.into())
    }

    /// The bytes of the text that `site` covers, if it is there. They stay on one line.
    pub(super) fn span(&self, site: &Site) -> Option<Range<usize>> {
        let Position::Text { line, column } = self.position_of(site) else {
            return None;
        };
        let line = self.line(line)?;
        let text = self.source.text()?[line.clone()].trim_end_matches(['\n', '\r']);
        let start = text.floor_char_boundary(column.saturating_sub(1) as usize);
        let length = match site.length {
            Some(length) => length as usize,
            None => token_length(&text[start..]),
        };
        Some(line.start + start..line.start + text.ceil_char_boundary(start + length))
    }

    /// The offset of `site` in words, if it is here and the format counts in those.
    pub(super) fn word(&self, site: &Site) -> Option<u32> {
        match self.position_of(site) {
            Position::Binary { byte } => self.source.format().word_at(byte),
            _ => None,
        }
    }

    fn position_of(&self, site: &Site) -> Position {
        if site.file.as_deref() == Some(self.source.name()) {
            site.position
        } else {
            Position::Unknown
        }
    }

    /// How far after the start of `site` the text has `token`.
    fn distance_to(&self, token: &str, site: &Site) -> Option<usize> {
        find_token(&self.source.text()?[self.span(site)?.start..], token)
    }
}

/// The file of `site`, which is the input unless it names another.
pub(super) fn file_of<'a>(site: &'a Site, listing: Option<&Listing<'a>>) -> Option<&'a str> {
    match &site.file {
        Some(file) => Some(file),
        None => Some(listing?.source.name()),
    }
}

/// `message` with its site moved to the token that it names. If the input lacks that, the fix is void.
pub(super) fn narrowed(message: &Message, listing: Option<&Listing<'_>>) -> Message {
    let mut narrowed = message.clone();
    // The implicit module of a text is at line 0, which in a binary means a byte.
    let is_text = listing.is_some_and(|listing| listing.source.text().is_some());
    if is_text && message.site.position == (Position::Binary { byte: 0 }) {
        narrowed.site.position = Position::Unknown;
    }
    let Some(token) = &message.site.token else {
        return narrowed;
    };
    if let Some(listing) = listing
        && let Some(distance) = listing.distance_to(token, &message.site)
        && let Position::Text { column, .. } = &mut narrowed.site.position
    {
        *column += distance as u32;
    } else {
        narrowed.fix = None;
    }
    narrowed
}
