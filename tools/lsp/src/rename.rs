//! Renames a value, a block, a symbol or an alias.

use crate::diagnostics::edit_of;
use crate::document::{Document, Part};
use koine_ir::Attr;
use koine_ir::syntax::{Span, is_bare_identifier, is_value_name};
use koine_parser::editing::{Meaning, Mention};
use lsp_types::{Position, PrepareRenameResponse, TextEdit, WorkspaceEdit};

/// What follows the sigil of a mention. The string of a `sym_name` has none.
fn after_sigil(part: Part<'_>, mention: &Mention) -> Span {
    Span {
        start: mention.span.start + u32::from(!part.slice(mention.span).starts_with('"')),
        ..mention.span
    }
}

pub(crate) fn prepare(document: &Document, position: Position) -> Option<PrepareRenameResponse> {
    let (part, mention) = document.mention_at(position)?;
    let placeholder = part.index.definitions()[mention.definition?].name[1..].into();
    Some(PrepareRenameResponse::RangeWithPlaceholder {
        range: part.range(mention.span),
        placeholder,
    })
}

/// `name` may come with its sigil or without. The error says why it cannot be used.
pub(crate) fn to(
    document: &Document,
    position: Position,
    name: &str,
) -> Result<WorkspaceEdit, String> {
    let refusal = "only a value, block, symbol or alias that this file defines can be renamed";
    let (part, mention) = document.mention_at(position).ok_or(refusal)?;
    let index = mention.definition.ok_or(refusal)?;
    let definition = &part.index.definitions()[index];
    let sigil = &definition.name[..1];
    let name = name.strip_prefix(sigil).unwrap_or(name);
    let is_valid = match definition.meaning {
        _ if name.is_empty() => false,
        Meaning::Symbol => true,
        // A dash at the end would make an arrow of a `>` after it.
        Meaning::Alias => is_value_name(name) && !name.contains('.') && !name.ends_with('-'),
        _ => is_value_name(name) || name.bytes().all(|byte| byte.is_ascii_digit()),
    };
    if !is_valid {
        return Err(format!("`{sigil}{name}` is not a valid name"));
    }
    if let Some(other) = part.index.clash(definition, &format!("{sigil}{name}")) {
        return Err(format!(
            "`{sigil}{name}` is already defined on line {}",
            part.range(other.span).start.line + 1
        ));
    }
    // A use that is missed would be left behind, and one of the new name would be captured.
    for doubted in [&definition.name, &format!("{sigil}{name}")] {
        if let Some(mention) = part.index.doubtful_mention(part.text, index, doubted) {
            let line = part.range(mention.span).start.line + 1;
            let cause = if part.index.is_in_alias(mention) {
                "an alias"
            } else {
                "an error or an unknown op"
            };
            return Err(format!(
                "{cause} hides what the `{doubted}` on line {line} refers to"
            ));
        }
    }
    let mut edits = Vec::new();
    for mention in part.mentions_of(index) {
        let span = after_sigil(part, mention);
        let is_quoted = span == mention.span
            || definition.meaning == Meaning::Symbol && !is_bare_identifier(name);
        let spelled = if is_quoted {
            quoted(part, name)
        } else {
            name.into()
        };
        edits.push(TextEdit::new(part.range(span), spelled));
    }
    Ok(edit_of(document, edits))
}

/// `name` as a string literal.
pub(crate) fn quoted(part: Part<'_>, name: &str) -> String {
    Attr::string(part.index.context(), name).display(part.index.context())
}
