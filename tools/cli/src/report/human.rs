//! Messages with the source line and a caret.

use super::Listing;
use annotate_snippets::{
    Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet,
};
use koine::{Message, Position, Site};
use std::ops::Range;

/// Sites this many lines apart or fewer share an excerpt. An excerpt costs time for every line that it spans.
const NEAR: u32 = 1000;

/// A site that was found in the text.
struct Mark<'a> {
    line: u32,
    span: Range<usize>,
    kind: AnnotationKind,
    label: &'a str,
}

pub(super) fn render(message: &Message, listing: Option<&Listing<'_>>, has_color: bool) -> String {
    let level = if message.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut group = Group::with_title(level.primary_title(&message.text));
    let mut excerpts: Vec<Vec<Mark<'_>>> = Vec::new();
    if let Some(mark) = Mark::find(&message.site, AnnotationKind::Primary, listing) {
        excerpts.push(vec![mark]);
    } else if let Some(place) = describe(&message.site, listing) {
        group = group.element(Origin::path(place));
    }
    let mut notes = Vec::new();
    for note in &message.notes {
        let Some(mark) = Mark::find(note, AnnotationKind::Context, listing) else {
            notes.push(match describe(note, listing) {
                Some(place) => format!("{place}: {}", note.text),
                None => note.text.clone(),
            });
            continue;
        };
        match excerpts.first_mut() {
            Some(first) if first[0].line.abs_diff(mark.line) <= NEAR => first.push(mark),
            _ => excerpts.push(vec![mark]),
        }
    }
    if let Some(listing) = listing {
        group = group.elements(excerpts.iter().filter_map(|marks| excerpt(marks, listing)));
    }
    for note in notes {
        group = group.element(Level::NOTE.message(note));
    }
    if let Some(help) = &message.help {
        group = group.element(Level::HELP.message(help));
    } else if let Some(fix) = &message.fix
        && !fix.is_empty()
    {
        group = group.element(Level::HELP.message(format!("write `{fix}`")));
    }
    let renderer = if has_color {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let ending = if listing.is_some() { "\n\n" } else { "\n" };
    renderer.render(&[group]) + ending
}

impl<'a> Mark<'a> {
    fn find(site: &'a Site, kind: AnnotationKind, listing: Option<&Listing<'_>>) -> Option<Self> {
        let Position::Text { line, .. } = site.position else {
            return None;
        };
        Some(Self {
            line,
            span: listing?.span(site)?,
            kind,
            label: &site.text,
        })
    }

    /// The mark in an excerpt that begins at byte `start` of the text.
    fn annotation(&self, start: usize) -> Annotation<'a> {
        let annotation = self
            .kind
            .span(self.span.start - start..self.span.end - start);
        if self.label.is_empty() {
            annotation
        } else {
            annotation.label(self.label)
        }
    }
}

fn excerpt<'a>(marks: &[Mark<'a>], listing: &Listing<'a>) -> Option<Element<'a>> {
    let first = marks.iter().map(|mark| mark.line).min()?;
    let last = marks.iter().map(|mark| mark.line).max()?;
    let start = listing.line(first)?.start;
    let end = listing.line(last)?.end;
    let snippet = Snippet::source(&listing.source.text()?[start..end])
        .line_start(first as usize)
        .path(listing.source.name())
        .annotations(marks.iter().map(|mark| mark.annotation(start)));
    Some(snippet.into())
}

/// A site whose text cannot be shown, in words.
fn describe(site: &Site, listing: Option<&Listing<'_>>) -> Option<String> {
    let file = super::listing::file_of(site, listing)?;
    if let Some(word) = listing.and_then(|listing| listing.word(site)) {
        return Some(format!("{file}, word {word}"));
    }
    Some(match site.position {
        Position::Unknown => file.to_owned(),
        Position::Text { line, column } => format!("{file}:{line}:{column}"),
        Position::Binary { byte } => format!("{file}, byte {byte}"),
    })
}
