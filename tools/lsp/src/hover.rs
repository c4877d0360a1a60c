//! Shows a value's type, the line that defines a name, or a definition's documentation.

use crate::document::{Document, Part};
use koine_ir::definition::dialect_of;
use koine_ir::doc;
use koine_ir::syntax::Span;
use koine_parser::editing::{Definition, Meaning};
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

/// A longer excerpt is cut.
const MOST_CHARACTERS: usize = 2000;

pub(crate) fn at(document: &Document, position: Position) -> Option<Hover> {
    let (part, mention) = document.mention_at(position)?;
    let context = part.index.context();
    let value = match mention.meaning {
        Meaning::Op(name) => match name.def(context) {
            Some(def) => doc::op(def),
            None => undefined(document, name.as_str(context)),
        },
        Meaning::Enumerant(def) => doc::enum_def(def),
        Meaning::Data => {
            let name = part.slice(mention.span);
            doc::find(&document.language.registry, name)
                .unwrap_or_else(|| undefined(document, name))
        }
        _ => code(&summary(
            part,
            &part.index.definitions()[mention.definition?],
        )),
    };
    Some(Hover {
        contents: HoverContents::Markup(markdown(value)),
        range: Some(part.range(mention.span)),
    })
}

/// What there is to say of an op, type or attribute that has no definition.
fn undefined(document: &Document, name: &str) -> String {
    let bare = name.trim_start_matches(['!', '#']);
    let prefix = dialect_of(bare);
    let words = match document.language.registry.dialect(prefix) {
        Some(dialect) if dialect.opaque_names().contains(&bare) => {
            "Its definition gives no parameters, so it is kept as it is written.".to_owned()
        }
        Some(_) if prefix == bare => format!("It is of the dialect `{prefix}`."),
        Some(_) => format!("The dialect `{prefix}` has no definition of it, so it is not checked."),
        None => "Its dialect is unknown, so it is not checked. A `koine.toml` can name an IRDL file that defines it.".to_owned(),
    };
    format!("{}\n\n{words}", code(name))
}

pub(crate) fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}

/// The types of the values that `definition` names.
pub(crate) fn types(part: Part<'_>, definition: &Definition) -> String {
    definition
        .types
        .iter()
        .map(|ty| ty.display(part.index.context()))
        .collect::<Vec<_>>()
        .join(", ")
}

fn summary(part: Part<'_>, definition: &Definition) -> String {
    let item = definition
        .item
        .map_or(definition.span, |item| part.index.items()[item].span);
    let first_line = |span: Span| {
        part.slice(span)
            .lines()
            .next()
            .unwrap_or_default()
            .trim_end_matches([' ', '{'])
            .into()
    };
    match definition.meaning {
        Meaning::Value if definition.types.is_empty() => definition.name.clone(),
        Meaning::Value => format!("{} : {}", definition.name, types(part, definition)),
        Meaning::Alias => part.slice(item).into(),
        Meaning::Block => first_line(Span {
            end: part.text.len() as u32,
            ..definition.span
        }),
        _ => first_line(item),
    }
}

fn code(text: &str) -> String {
    let (shown, rest) = text.split_at(text.floor_char_boundary(MOST_CHARACTERS));
    // The fence must be longer than any that a string in the text holds.
    let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!(
        "{fence}mlir\n{shown}{}\n{fence}",
        if rest.is_empty() { "" } else { " ..." }
    )
}
