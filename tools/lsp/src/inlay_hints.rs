//! Shows the type of a value where its definition does not spell it.

use crate::document::{Document, Part};
use koine_parser::editing::{Definition, Meaning};
use lsp_types::{InlayHint, InlayHintKind, InlayHintLabel, InlayHintTooltip, Range};

/// A longer label is cut, and its tooltip has the rest.
const LONGEST_LABEL: usize = 40;

pub(crate) fn within(document: &Document, range: Range) -> Vec<InlayHint> {
    let wanted = document.offset(range.start)..=document.offset(range.end);
    let mut hints = Vec::new();
    for part in document.parts() {
        for definition in part.index.definitions() {
            if definition.meaning == Meaning::Value
                && wanted.contains(&(part.start + definition.span.end as usize))
                && let Some(hint) = hint(part, definition)
            {
                hints.push(hint);
            }
        }
    }
    hints.sort_by_key(|hint| hint.position);
    hints
}

fn hint(part: Part<'_>, definition: &Definition) -> Option<InlayHint> {
    let &[ty] = definition.types.as_slice() else {
        return None;
    };
    // An argument with its type, or a group with its size.
    if part.text[definition.span.end as usize..]
        .trim_ascii_start()
        .starts_with(':')
    {
        return None;
    }
    let full = ty.display(part.index.context());
    let short = part.index.alias_of(ty).map_or(&full, |alias| &alias.name);
    let item = &part.index.items()[definition.item?];
    let is_result = definition.span.start < item.name.start;
    let op = part.slice(item.span);
    if is_result && (ends_with_type(op, &full) || ends_with_type(op, short)) {
        return None;
    }
    let (shown, rest) = short.split_at(short.floor_char_boundary(LONGEST_LABEL));
    let label = format!(": {shown}{}", if rest.is_empty() { "" } else { "…" });
    Some(InlayHint {
        position: part.range(definition.span).end,
        label: InlayHintLabel::String(label),
        kind: Some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: Some(InlayHintTooltip::String(full)),
        padding_left: None,
        padding_right: None,
        data: None,
    })
}

fn ends_with_type(op: &str, ty: &str) -> bool {
    op.strip_suffix(ty)
        .is_some_and(|before| before.ends_with([' ', ':', '>', '\t', '\n']))
}
