//! Goes from a name to its definition, and to its other mentions.

use crate::document::Document;
use lsp_types::{DocumentHighlight, DocumentHighlightKind, Location, Position, Range};

pub(crate) fn definition(document: &Document, position: Position) -> Option<Location> {
    let (part, mention) = document.mention_at(position)?;
    Some(Location::new(
        document.uri.clone(),
        part.range(part.index.definitions()[mention.definition?].span),
    ))
}

struct Occurrence {
    range: Range,
    is_definition: bool,
}

/// Each mention of the name at `position`.
fn occurrences(document: &Document, position: Position) -> Option<Vec<Occurrence>> {
    let (part, mention) = document.mention_at(position)?;
    let definition = mention.definition?;
    let defining = part.index.definitions()[definition].span;
    let mut occurrences = Vec::new();
    for mention in part.mentions_of(definition) {
        occurrences.push(Occurrence {
            range: part.range(mention.span),
            is_definition: mention.span == defining,
        });
    }
    Some(occurrences)
}

pub(crate) fn references(
    document: &Document,
    position: Position,
    with_definition: bool,
) -> Option<Vec<Location>> {
    let mut locations = Vec::new();
    for occurrence in occurrences(document, position)? {
        if with_definition || !occurrence.is_definition {
            locations.push(Location::new(document.uri.clone(), occurrence.range));
        }
    }
    Some(locations)
}

pub(crate) fn highlights(
    document: &Document,
    position: Position,
) -> Option<Vec<DocumentHighlight>> {
    let mut highlights = Vec::new();
    for occurrence in occurrences(document, position)? {
        let kind = if occurrence.is_definition {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        };
        highlights.push(DocumentHighlight {
            range: occurrence.range,
            kind: Some(kind),
        });
    }
    Some(highlights)
}
