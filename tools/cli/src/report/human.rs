//! Messages with the source line and a caret.

use super::message::{Message, Place, Position};
use crate::files::Source;
use annotate_snippets::{
    Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet,
};
use std::ops::Range;

/// Places this many lines apart or fewer share an excerpt. An excerpt costs time for every line that it spans.
const NEAR: u32 = 1000;

/// A place that was found in the text.
struct Mark<'a> {
    line: u32,
    span: Range<usize>,
    kind: AnnotationKind,
    label: &'a str,
}

pub(super) fn render(message: &Message, source: Option<&Source<'_>>, has_color: bool) -> String {
    let mark = |place, kind| Mark::find(place, kind, source?);
    let level = if message.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut group = Group::with_title(level.primary_title(&message.text));
    let mut excerpts: Vec<Vec<Mark<'_>>> = Vec::new();
    match mark(&message.place, AnnotationKind::Primary) {
        Some(mark) => excerpts.push(vec![mark]),
        None => group = group.elements(describe(&message.place, source).map(Origin::path)),
    }
    let mut notes = Vec::new();
    for label in &message.labels {
        match (mark(label, AnnotationKind::Context), excerpts.first_mut()) {
            (Some(mark), Some(first)) if first[0].line.abs_diff(mark.line) <= NEAR => {
                first.push(mark)
            }
            (Some(mark), _) => excerpts.push(vec![mark]),
            (None, _) => notes.push(match describe(label, source) {
                Some(place) => format!("{place}: {}", label.text),
                None => label.text.clone(),
            }),
        }
    }
    let fix = message
        .fix
        .as_ref()
        .filter(|fix| !fix.is_empty())
        .map(|fix| format!("write `{fix}`"));
    let group = group
        .elements(excerpts.iter().filter_map(|marks| excerpt(marks, source?)))
        .elements(notes.into_iter().map(|note| Level::NOTE.message(note)))
        .elements(
            message
                .help
                .clone()
                .or(fix)
                .map(|help| Level::HELP.message(help)),
        );
    let renderer = if has_color {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group]) + if source.is_some() { "\n\n" } else { "\n" }
}

impl<'a> Mark<'a> {
    fn find(place: &'a Place, kind: AnnotationKind, source: &Source<'_>) -> Option<Self> {
        let (line, span) = place.span(source)?;
        Some(Self {
            line,
            span,
            kind,
            label: &place.text,
        })
    }

    /// The mark in an excerpt that begins at byte `start` of the text.
    fn annotation(&self, start: usize) -> Annotation<'a> {
        let span = self.span.start - start..self.span.end - start;
        self.kind
            .span(span)
            .label(Some(self.label).filter(|label| !label.is_empty()))
    }
}

fn excerpt<'a>(marks: &[Mark<'a>], source: &'a Source<'_>) -> Option<Element<'a>> {
    let lines = || marks.iter().map(|mark| mark.line);
    let first = lines().min()?;
    let last = lines().max()?;
    let text = source.text()?;
    let start = source.line_start(first)?;
    let end = source.line_start(last + 1).unwrap_or(text.len());
    let snippet = Snippet::source(&text[start..end])
        .line_start(first as usize)
        .path(&*source.name);
    Some(
        snippet
            .annotations(marks.iter().map(|mark| mark.annotation(start)))
            .into(),
    )
}

/// A place whose text cannot be shown, in words.
fn describe(place: &Place, source: Option<&Source<'_>>) -> Option<String> {
    let file = place
        .file
        .as_deref()
        .or(source.map(|source| &*source.name))?;
    Some(match (place.position, place.word(source)) {
        (Position::Unknown, _) => file.to_owned(),
        (Position::Text { line, column }, _) => format!("{file}:{line}:{column}"),
        (Position::Binary { .. }, Some(word)) => format!("{file}, word {word}"),
        (Position::Binary { byte }, None) => format!("{file}, byte {byte}"),
    })
}
