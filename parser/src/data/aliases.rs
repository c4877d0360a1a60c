//! `!name = type` and `#name = attribute`.

use super::DataReader;
use crate::cursor::{Cursor, Kind, quote, suggest};
use crate::editing::Meaning;
use crate::scan;
use koine_ir::syntax::{Failed, Parsed, Parser, Span};
use koine_ir::{Alias, Context, Diagnostic, Location, Node, Text};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The aliases that are defined so far, by their names with the `!` or `#`.
#[derive(Clone, Default)]
pub(crate) struct Aliases<'c> {
    defined: FxHashMap<&'c str, Definition>,
    /// The words that were defined as if they were names, without a sigil.
    bare: FxHashSet<&'c str>,
}

#[derive(Clone, Copy)]
struct Definition {
    name: Span,
    /// `None` if the definition has an error, which its uses need not repeat.
    target: Option<Node>,
}

impl<'c> Aliases<'c> {
    pub(crate) fn note_bare(&mut self, name: &'c str) {
        self.bare.insert(name);
    }

    pub(super) fn get(&self, name: &str) -> Option<Node> {
        self.defined.get(name)?.target
    }

    /// The aliases that a printer should know. Those of locations only keep the text short.
    pub(crate) fn for_module(&self, context: &Context) -> Vec<Alias> {
        let mut definitions: Vec<_> = self.defined.iter().collect();
        definitions.sort_unstable_by_key(|(_, definition)| definition.name.start);
        let mut aliases = Vec::new();
        for (name, definition) in definitions {
            if let Some(target) = definition.target
                && as_location(context, target).is_none()
            {
                aliases.push(Alias {
                    name: Text::new(context, &name[1..]),
                    target,
                });
            }
        }
        aliases
    }
}

fn as_location(context: &Context, node: Node) -> Option<Location> {
    match node {
        Node::Attr(attr) => Location::from_attr(context, attr),
        Node::Type(_) => None,
    }
}

pub(crate) fn read_alias_definition(reader: &mut DataReader<'_, '_>) -> Parsed<()> {
    let is_type = reader.cursor.next.kind == Kind::TypeName;
    let span = reader.cursor.advance();
    let name = reader.cursor.text(span);
    if name.contains('.') {
        return Err(reader.cursor.fail(
            span,
            "the name of an alias cannot have a `.`, which marks what a dialect defines",
        ));
    }
    if let Some(first) = reader.state.aliases.defined.get(name) {
        return Err(reader.cursor.report_redefinition(span, first.name.start));
    }
    reader
        .cursor
        .note_definition(Meaning::Alias, span, Vec::new);
    let target = alias_target(reader, is_type);
    if let Ok(Node::Type(ty)) = target {
        reader.cursor.note(|record| record.type_alias(ty));
    }
    let definition = Definition {
        name: span,
        target: target.ok(),
    };
    Arc::make_mut(&mut reader.state.aliases)
        .defined
        .insert(name, definition);
    target?;
    Ok(())
}

fn alias_target(reader: &mut DataReader<'_, '_>, is_type: bool) -> Parsed<Node> {
    reader.cursor.expect("=")?;
    if is_type {
        Ok(Node::Type(reader.ty()?))
    } else {
        Ok(Node::Attr(reader.attribute()?))
    }
}

pub(super) fn use_alias(reader: &mut DataReader<'_, '_>, span: Span) -> Parsed<Node> {
    let name = reader.cursor.text(span);
    if let Some(definition) = reader.state.aliases.defined.get(name) {
        return definition.target.ok_or(Failed);
    }
    if let Some(target) = early_alias(reader, span)? {
        return Ok(target);
    }
    if !reader.state.aliases.bare.contains(&name[1..]) {
        reader.cursor.errors.unknown_aliases.push(span);
    }
    Err(Failed)
}

/// The errors for the first `most` of the aliases that were used without a definition.
pub(crate) fn unknown_alias_errors(
    reader: &mut DataReader<'_, '_>,
    most: usize,
) -> Vec<Diagnostic> {
    let mut uses = std::mem::take(&mut reader.cursor.errors.unknown_aliases);
    uses.sort_unstable_by_key(|span| span.start);
    let mut seen = FxHashSet::default();
    let mut errors = Vec::new();
    for span in uses {
        if errors.len() < most && seen.insert(reader.cursor.text(span)) {
            errors.push(unknown_alias(reader, span));
        }
    }
    errors
}

fn unknown_alias(reader: &DataReader<'_, '_>, span: Span) -> Diagnostic {
    let name = reader.cursor.text(span);
    let error = reader.cursor.error(
        span,
        format!("the alias {} is not defined above", quote(name)),
    );
    if let Some(later) = reader.state.aliases.defined.get(name) {
        return error.with_label(
            reader.cursor.source.location(later.name.start),
            "this definition comes too late",
        );
    }
    let (sigil, rest) = name.split_at(1);
    for dialect in reader.context.registry().dialects() {
        let defs = if sigil == "!" {
            dialect.type_defs()
        } else {
            dialect.attr_defs()
        };
        for def in defs {
            let full = def.name();
            if full.split_once('.').is_some_and(|(_, short)| short == rest) {
                return error
                    .with_help(format!("did you mean `{sigil}{full}`?"))
                    .with_fix(format!("{sigil}{full}"));
            }
        }
    }
    let known = reader.state.aliases.defined.keys();
    suggest(
        error,
        sigil,
        rest,
        known.filter_map(|known| known.strip_prefix(sigil)),
    )
}

/// The location that an alias names. MLIR prints these after the ops that use them.
pub(super) fn location_alias(reader: &mut DataReader<'_, '_>, span: Span) -> Parsed<Location> {
    let name = reader.cursor.text(span);
    let later = if reader.state.aliases.defined.contains_key(name) {
        None
    } else {
        later_value(reader.cursor, name)
    };
    let target = match later {
        Some(value) => read_ahead(reader, span, value)?,
        None => use_alias(reader, span)?,
    };
    let Some(location) = as_location(reader.context, target) else {
        return Err(reader
            .cursor
            .fail(span, format!("{} is not a location", quote(name))));
    };
    Ok(location)
}

/// What the alias at `span`, which is not defined yet, stands for. A definition that is read ahead
/// may use the attributes that are defined above it, as a location does its debug information.
pub(super) fn early_alias(reader: &mut DataReader<'_, '_>, span: Span) -> Parsed<Option<Node>> {
    reader.state.early_aliases += 1;
    let name = reader.cursor.text(span);
    if let Some(user) = reader.state.ahead
        && let Some(value) = later_value(reader.cursor, name)
        && value < user
    {
        return Ok(Some(read_ahead(reader, span, value)?));
    }
    Ok(None)
}

/// Reads the attribute at `value`, which the alias at `span` will be defined as, and goes on after `span`.
fn read_ahead(reader: &mut DataReader<'_, '_>, span: Span, value: u32) -> Parsed<Node> {
    let name = reader.cursor.text(span);
    if let Some(&target) = reader.state.cache.later_aliases.get(name) {
        return Ok(target);
    }
    let outer = reader.state.ahead.replace(value);
    reader.cursor.seek(value);
    let attr = reader.attribute();
    reader.cursor.seek(span.end);
    reader.state.ahead = outer;
    let target = Node::Attr(attr?);
    reader.state.cache.later_aliases.insert(name, target);
    Ok(target)
}

fn later_value(cursor: &mut Cursor<'_>, name: &str) -> Option<u32> {
    let source = cursor.source;
    let values = source.alias_values.get_or_init(|| {
        let mut values = FxHashMap::default();
        for start in scan::possible_alias_definitions(source.text.as_bytes()) {
            let name = cursor.token_after(start as u32).span;
            let equals = cursor.token_after(name.end);
            if cursor.spells(equals, "=") {
                values
                    .entry(source.slice(name).into())
                    .or_insert(equals.span.end);
            }
        }
        values
    });
    values.get(name).copied()
}
