//! Names that no dialect defines: the errors for them, and the text that is kept where they are allowed.

use super::DataReader;
use super::aliases::early_alias;
use super::strangers::note_stranger;
use crate::cursor::{Cursor, quote, suggest};
use crate::grammar::{self, Rule};
use crate::scan::{self, Piece};
use koine_ir::definition::{Dialect, Registry, dialect_of};
use koine_ir::syntax::{Failed, Parsed, Span};
use koine_ir::{Diagnostic, Node, Text};
use std::sync::atomic::Ordering;

/// A type or attribute of a dialect that is not registered.
pub(super) struct Opaque {
    pub(super) dialect: Text,
    pub(super) body: Text,
}

/// How far the aliases inside unregistered types and attributes may expand, over a whole text.
fn most_expanded_bytes(text: &str) -> usize {
    (8 << 20) + 8 * text.len()
}

pub(crate) fn has_body(cursor: &Cursor<'_>, name: Span) -> bool {
    cursor.source.text.as_bytes().get(name.end as usize) == Some(&b'<')
}

/// What a dialect can define.
#[derive(Clone, Copy)]
pub(crate) enum Sort {
    Op,
    Type,
    Attribute,
}

impl Sort {
    pub(super) fn sigil(self) -> &'static str {
        match self {
            Self::Op => "",
            Self::Type => "!",
            Self::Attribute => "#",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Op => "op",
            Self::Type => "type",
            Self::Attribute => "attribute",
        }
    }

    pub(super) fn names_in(self, dialect: &Dialect) -> Vec<&str> {
        match self {
            Self::Op => dialect.op_defs().iter().map(|def| def.name()).collect(),
            Self::Type => dialect.type_defs().iter().map(|def| def.name()).collect(),
            Self::Attribute => {
                let attrs = dialect.attr_defs().iter().map(|def| def.name());
                let enums = dialect.enum_defs().iter().map(|def| def.name());
                attrs.chain(enums).collect()
            }
        }
    }

    /// The names of this sort in every dialect.
    pub(crate) fn names(self, registry: &Registry) -> Vec<&str> {
        let dialects = registry.dialects().iter();
        dialects
            .flat_map(|dialect| self.names_in(dialect))
            .collect()
    }
}

/// Passes if `name`, which no definition has, may be kept as it is.
pub(crate) fn check_unregistered(
    cursor: &mut Cursor<'_>,
    span: Span,
    sort: Sort,
    name: &str,
) -> Parsed<()> {
    let registry = cursor.context.registry();
    if cursor.source.is_tolerant {
        note_stranger(cursor, sort, span);
        return Ok(());
    }
    if registry.keeps_unknown(name) {
        return Ok(());
    }
    let error = unknown_name(cursor, span, sort, name, &sort.names(registry));
    Err(cursor.report(error))
}

pub(crate) fn unknown_name(
    cursor: &Cursor<'_>,
    span: Span,
    sort: Sort,
    name: &str,
    known: &[&str],
) -> Diagnostic {
    let registry = cursor.context.registry();
    let sigil = sort.sigil();
    let what = sort.noun();
    let dialect = dialect_of(name);
    let shown = quote(&format!("{sigil}{name}"));
    let error = |message| cursor.error(span, message);
    match name.strip_prefix("spv.") {
        Some(rest) if registry.dialect("spirv").is_some() => {
            error(format!("{shown} has the old prefix `spv.`"))
                .with_help("the dialect is now called `spirv`")
                .with_fix(format!("{sigil}spirv.{rest}"))
        }
        _ if registry.dialect(dialect).is_some() => suggest(
            error(format!("the dialect `{dialect}` has no {what} {shown}")),
            sigil,
            name,
            known.iter().copied(),
        ),
        _ => {
            let message = format!(
                "{shown} belongs to no registered dialect; `--allow-unregistered-dialect` keeps such {what}s as they are"
            );
            suggest(error(message), sigil, name, known.iter().copied())
        }
    }
}

/// The dialect and the rest of `!dialect.rest<...>` or `!dialect<rest>`, whose name has been read.
pub(super) fn opaque_parts(
    reader: &mut DataReader<'_, '_>,
    name: Span,
    piece: &Piece,
) -> Parsed<Opaque> {
    let mut end = name.end;
    if has_body(reader.cursor, name) {
        let rest = reader.cursor.text(Span {
            start: end,
            end: piece.end as u32,
        });
        match grammar::run(Rule::dialect_body, rest, end, piece.depth) {
            Some(body) if is_balanced(body.text()) => end = body.span().end,
            _ => {
                let message = "the brackets or quotes from this `<` on do not match";
                return Err(reader.cursor.fail(reader.cursor.next.span, message));
            }
        }
    }
    let dialect = dialect_of(&reader.cursor.text(name)[1..]);
    let start = name.start + dialect.len() as u32 + 2;
    let body = expand_aliases(
        reader,
        Span {
            start,
            end: if start > name.end { end - 1 } else { end },
        },
    )?;
    reader.cursor.seek(end);
    Ok(Opaque {
        dialect: Text::new(reader.context, dialect),
        body: Text::new(reader.context, body.replace("\r\n", "\n")),
    })
}

/// The text at `span` with each alias spelled out, so that it means the same in any file.
fn expand_aliases(reader: &mut DataReader<'_, '_>, span: Span) -> Parsed<String> {
    let mut expanded = String::new();
    let mut copied = span.start;
    for offset in scan::sigils(reader.cursor.text(span).as_bytes()) {
        let name = reader.cursor.token_after(span.start + offset as u32).span;
        if has_body(reader.cursor, name) || reader.cursor.text(name).contains('.') {
            continue;
        }
        let target = match reader.state.aliases.get(reader.cursor.text(name)) {
            Some(target) => Some(target),
            None => early_alias(reader, name)?,
        };
        let Some(target) = target else {
            continue;
        };
        if !target.fits_inline(reader.context) {
            return Err(too_expanded(reader.cursor, name));
        }
        let text = match target {
            Node::Type(ty) => ty.display(reader.context),
            Node::Attr(attr) => attr.display(reader.context),
        };
        let so_far = reader
            .cursor
            .source
            .expanded
            .fetch_add(text.len(), Ordering::Relaxed);
        if so_far > most_expanded_bytes(reader.cursor.source.text) {
            return Err(too_expanded(reader.cursor, name));
        }
        expanded.push_str(reader.cursor.text(Span {
            start: copied,
            end: name.start,
        }));
        expanded.push_str(&text);
        copied = name.end;
    }
    expanded.push_str(reader.cursor.text(Span {
        start: copied,
        ..span
    }));
    Ok(expanded)
}

fn too_expanded(cursor: &mut Cursor<'_>, name: Span) -> Failed {
    let limit = most_expanded_bytes(cursor.source.text) >> 20;
    let message =
        format!("the aliases in unregistered types and attributes expand to more than {limit} MiB");
    cursor.stop(cursor.error(name, message))
}

/// Whether a body ends with the `>` that closes it: one that does takes in nothing after it.
fn is_balanced(body: &str) -> bool {
    let longer = format!("!{body}_");
    body.ends_with('>') && scan::piece(longer.as_bytes(), 0, false).end == body.len() + 1
}
