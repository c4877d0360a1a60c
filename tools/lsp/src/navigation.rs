//! Goes from a name to its definition, and to its other mentions.

use crate::document::Document;
use lsp_types::{DocumentHighlight, DocumentHighlightKind, Location, Position, Range};

pub(crate) fn definition(document: &Document<'_>, position: Position) -> Option<Location> {
    let (part, mention) = document.mention_at(position)?;
    Some(Location::new(
        document.uri.clone(),
        part.range(part.index.definitions()[mention.definition?].span),
    ))
}

/// Each mention of the name at `position`, and whether it is the definition.
fn mentions(document: &Document<'_>, position: Position) -> Option<Vec<(Range, bool)>> {
    let (part, mention) = document.mention_at(position)?;
    let defining = part.index.definitions()[mention.definition?].span;
    Some(
        part.mentions_of(mention.definition?)
            .map(|mention| (part.range(mention.span), mention.span == defining))
            .collect(),
    )
}

pub(crate) fn references(
    document: &Document<'_>,
    position: Position,
    with_definition: bool,
) -> Option<Vec<Location>> {
    let wanted = mentions(document, position)?
        .into_iter()
        .filter(|&(_, defines)| with_definition || !defines);
    Some(
        wanted
            .map(|(range, _)| Location::new(document.uri.clone(), range))
            .collect(),
    )
}

pub(crate) fn highlights(
    document: &Document<'_>,
    position: Position,
) -> Option<Vec<DocumentHighlight>> {
    let kind = |defines| {
        Some(if defines {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        })
    };
    Some(
        mentions(document, position)?
            .into_iter()
            .map(|(range, defines)| DocumentHighlight {
                range,
                kind: kind(defines),
            })
            .collect(),
    )
}
