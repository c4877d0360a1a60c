//! `!name = type` and `#name = attribute`.

use crate::cursor::{Cursor, Kind, quote, suggest};
use crate::editing::Meaning;
use crate::scan;
use koine_ir::syntax::{Failed, Parsed, Parser, Span};
use koine_ir::{Alias, Diagnostic, Location, Node, Text};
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
    pub(crate) fn for_module(&self, context: &koine_ir::Context) -> Vec<Alias> {
        let is_location = |node: &Node| matches!(*node, Node::Attr(attr) if Location::from_attr(context, attr).is_some());
        let mut all: Vec<_> = self
            .defined
            .iter()
            .filter_map(|(&name, definition)| {
                Some((
                    definition.name.start,
                    name,
                    definition.target.filter(|node| !is_location(node))?,
                ))
            })
            .collect();
        all.sort_unstable_by_key(|&(start, ..)| start);
        all.into_iter()
            .map(|(_, name, target)| Alias {
                name: Text::new(context, &name[1..]),
                target,
            })
            .collect()
    }
}

impl<'c> Cursor<'c> {
    pub(crate) fn alias_definition(&mut self) -> Parsed<()> {
        let is_type = self.next.kind == Kind::TypeName;
        let span = self.advance();
        let name = self.text(span);
        if name.contains('.') {
            return Err(self.fail(
                span,
                "the name of an alias cannot have a `.`, which marks what a dialect defines",
            ));
        }
        if let Some(first) = self.aliases.defined.get(name) {
            return Err(self.report_redefinition(span, first.name));
        }
        self.note_definition(Meaning::Alias, span, |_| Vec::new());
        let target = self.expect("=").and_then(|()| {
            if is_type {
                self.ty().map(Node::Type)
            } else {
                self.attribute().map(Node::Attr)
            }
        });
        Arc::make_mut(&mut self.aliases).defined.insert(
            name,
            Definition {
                name: span,
                target: target.ok(),
            },
        );
        target.map(drop)
    }

    pub(super) fn use_alias(&mut self, span: Span) -> Parsed<Node> {
        let name = self.text(span);
        if let Some(definition) = self.aliases.defined.get(name) {
            return definition.target.ok_or(Failed);
        }
        if !self.aliases.bare.contains(&name[1..]) {
            self.unknown_aliases.push(span);
        }
        Err(Failed)
    }

    /// The errors for the first `most` of the aliases that were used without a definition.
    pub(crate) fn unknown_alias_errors(&mut self, most: usize) -> Vec<Diagnostic> {
        let mut uses = std::mem::take(&mut self.unknown_aliases);
        let mut seen = FxHashSet::default();
        uses.sort_unstable_by_key(|span| span.start);
        uses.retain(|&span| seen.insert(self.text(span)));
        uses.into_iter()
            .take(most)
            .map(|span| self.unknown_alias(span))
            .collect()
    }

    fn unknown_alias(&self, span: Span) -> Diagnostic {
        let name = self.text(span);
        let error = self.source.error(
            span,
            format!("the alias {} is not defined above", quote(name)),
        );
        if let Some(later) = self.aliases.defined.get(name) {
            return error.with_label(
                self.source.location(later.name.start),
                "this definition comes too late",
            );
        }
        let (sigil, rest) = name.split_at(1);
        let dialects = self.context.registry().dialects().iter();
        let defs = dialects.flat_map(|dialect| {
            if sigil == "!" {
                dialect.type_defs()
            } else {
                dialect.attr_defs()
            }
        });
        match defs
            .map(|def| def.name())
            .find(|full| full.split_once('.').is_some_and(|(_, short)| short == rest))
        {
            Some(full) => error
                .with_help(format!("did you mean `{sigil}{full}`?"))
                .with_fix(format!("{sigil}{full}")),
            None => suggest(
                error,
                sigil,
                rest,
                self.aliases
                    .defined
                    .keys()
                    .filter_map(|known| known.strip_prefix(sigil)),
            ),
        }
    }

    /// The location that an alias names. MLIR prints these after the ops that use them.
    pub(super) fn location_alias(&mut self, span: Span) -> Parsed<Location> {
        let name = self.text(span);
        if let Some(&location) = self.memo.data.later_locations.get(name) {
            return Ok(location);
        }
        let later = if self.aliases.defined.contains_key(name) {
            None
        } else {
            self.later_value(name)
        };
        let target = match later {
            Some(value) => {
                self.seek(value);
                let target = self.attribute();
                self.seek(span.end);
                Node::Attr(target?)
            }
            None => self.use_alias(span)?,
        };
        let location = if let Node::Attr(attr) = target {
            Location::from_attr(self.context, attr)
        } else {
            None
        };
        let location = location
            .ok_or_else(|| self.fail(span, format!("{} is not a location", quote(name))))?;
        self.memo
            .data
            .later_locations
            .extend(later.map(|_| (name, location)));
        Ok(location)
    }

    fn later_value(&mut self, name: &str) -> Option<u32> {
        let source = self.source;
        let values = source.alias_values.get_or_init(|| {
            let mut values = FxHashMap::default();
            for start in scan::possible_alias_definitions(source.text.as_bytes()) {
                let name = self.token_after(start as u32).span;
                let equals = self.token_after(name.end);
                if self.spells(equals, "=") {
                    values
                        .entry(source.slice(name).into())
                        .or_insert(equals.span.end);
                }
            }
            values
        });
        values.get(name).copied()
    }
}
