//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use crate::cursor::{Cursor, quote, suggest};
use crate::grammar::{self, Rule};
use crate::scan::{self, Piece};
use koine_ir::definition::dialect_of;
use koine_ir::syntax::{
    Failed, Parsed, Parser, Span, parse_dialect_attr, parse_dialect_type, parse_enum_attr,
};
use koine_ir::{Attr, AttrKind, Context, Diagnostic, Node, Text, Type, TypeKind};
use std::sync::atomic::Ordering;

/// How far the aliases inside unregistered types and attributes may expand, over a whole text.
fn most_expanded_bytes(text: &str) -> usize {
    (8 << 20) + 8 * text.len()
}

pub(super) fn lacks_body(context: &Context, ty: Type) -> bool {
    matches!(ty.kind(context), TypeKind::Identified(identified) if identified.params().is_none())
}

impl<'c> Cursor<'c> {
    pub(super) fn dialect_type(&mut self, piece: &Piece) -> Parsed<Type> {
        let span = self.advance();
        let context = self.context;
        let source = self.source;
        if let Some(Node::Type(ty)) = self.alias_at(span)? {
            return Ok(ty);
        }
        let name = &self.text(span)[1..];
        if let Some(def) = context.registry().type_def(name) {
            // Of two bodies that disagree, the one that another thread read first would stand.
            let doubt = |_: &Failed| {
                source
                    .needs_one_pass
                    .fetch_or(def.is_identifiable(), Ordering::Relaxed);
            };
            let ty = parse_dialect_type(self, def, span).inspect_err(doubt)?;
            if lacks_body(context, ty) {
                self.incomplete.push((ty, self.span_from(span)));
            }
            return Ok(ty);
        }
        let known = context
            .registry()
            .dialects()
            .iter()
            .flat_map(|dialect| dialect.type_defs());
        self.check_unregistered(span, "!", "type", name, || {
            known.map(|def| def.name()).collect()
        })?;
        let (dialect, body) = self.opaque_parts(span, piece)?;
        Ok(Type::new(context, TypeKind::Opaque { dialect, body }))
    }

    pub(super) fn dialect_attribute(&mut self, piece: &Piece, given: Option<Type>) -> Parsed<Attr> {
        let span = self.advance();
        let registry = self.context.registry();
        if let Some(Node::Attr(attr)) = self.alias_at(span)? {
            return Ok(attr);
        }
        let name = &self.text(span)[1..];
        if let Some(def) = registry.attr_def(name) {
            return parse_dialect_attr(self, def, span);
        }
        if let Some(def) = registry.enum_def(name) {
            return parse_enum_attr(self, def);
        }
        let known = registry.dialects().iter().flat_map(|dialect| {
            dialect
                .attr_defs()
                .iter()
                .map(|def| def.name())
                .chain(dialect.enum_defs().iter().map(|def| def.name()))
        });
        self.check_unregistered(span, "#", "attribute", name, || known.collect())?;
        let (dialect, body) = self.opaque_parts(span, piece)?;
        let ty = if given.is_none() && self.sees(":") && self.eat(":") {
            Some(self.ty()?)
        } else {
            given
        };
        Ok(Attr::new(
            self.context,
            AttrKind::Opaque {
                dialect,
                body,
                ty: ty.filter(|&ty| ty != Type::NONE),
            },
        ))
    }

    fn has_body(&self, name: Span) -> bool {
        self.source.text.as_bytes().get(name.end as usize) == Some(&b'<')
    }

    fn alias_at(&mut self, name: Span) -> Parsed<Option<Node>> {
        if self.text(name).contains('.') || self.has_body(name) {
            Ok(None)
        } else {
            self.use_alias(name).map(Some)
        }
    }

    /// Passes if `name`, which no definition has, may be kept as it is. `known` lists its like.
    pub(crate) fn check_unregistered(
        &mut self,
        span: Span,
        sigil: &str,
        what: &str,
        name: &str,
        known: impl FnOnce() -> Vec<&'c str>,
    ) -> Parsed<()> {
        let registry = self.context.registry();
        if registry.allows_unregistered() && registry.dialect(dialect_of(name)).is_none() {
            return Ok(());
        }
        let error = self.unknown_name(span, sigil, what, name, &known());
        Err(self.report(error))
    }

    pub(crate) fn unknown_name(
        &self,
        span: Span,
        sigil: &str,
        what: &str,
        name: &str,
        known: &[&str],
    ) -> Diagnostic {
        let registry = self.context.registry();
        let dialect = dialect_of(name);
        let shown = quote(&format!("{sigil}{name}"));
        let error = |message| self.source.error(span, message);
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
    fn opaque_parts(&mut self, name: Span, piece: &Piece) -> Parsed<(Text, Text)> {
        let mut end = name.end;
        if self.has_body(name) {
            let rest = self.text(Span {
                start: end,
                end: piece.end as u32,
            });
            let body = grammar::run(Rule::dialect_body, rest, end, piece.depth)
                .filter(|body| is_balanced(body.text()));
            end = body
                .ok_or_else(|| {
                    self.fail(
                        self.next.span,
                        "the brackets or quotes from this `<` on do not match",
                    )
                })?
                .span()
                .end;
        }
        let dialect = dialect_of(&self.text(name)[1..]);
        let start = name.start + dialect.len() as u32 + 2;
        let body = self.expand_aliases(Span {
            start,
            end: if start > name.end { end - 1 } else { end },
        })?;
        self.seek(end);
        Ok((
            Text::new(self.context, dialect),
            Text::new(self.context, body.replace("\r\n", "\n")),
        ))
    }

    /// The text at `span` with each alias spelled out, so that it means the same in any file.
    fn expand_aliases(&mut self, span: Span) -> Parsed<String> {
        let mut expanded = String::new();
        let mut copied = span.start;
        for offset in scan::sigils(self.text(span).as_bytes()) {
            let name = self.token_after(span.start + offset as u32).span;
            let Some(target) = self
                .aliases
                .get(self.text(name))
                .filter(|_| !self.has_body(name))
            else {
                continue;
            };
            if !target.fits_inline(self.context) {
                return Err(self.too_expanded(name));
            }
            let text = match target {
                Node::Type(ty) => ty.display(self.context),
                Node::Attr(attr) => attr.display(self.context),
            };
            if self
                .source
                .expanded
                .fetch_add(text.len(), Ordering::Relaxed)
                > most_expanded_bytes(self.source.text)
            {
                return Err(self.too_expanded(name));
            }
            expanded.push_str(self.text(Span {
                start: copied,
                end: name.start,
            }));
            expanded.push_str(&text);
            copied = name.end;
        }
        Ok(expanded
            + self.text(Span {
                start: copied,
                ..span
            }))
    }

    fn too_expanded(&mut self, name: Span) -> Failed {
        let limit = most_expanded_bytes(self.source.text) >> 20;
        let message = format!(
            "the aliases in unregistered types and attributes expand to more than {limit} MiB"
        );
        self.stop(self.source.error(name, message))
    }

    /// Reports each identified type that was mentioned and never given a body.
    pub(crate) fn check_identified_types(&mut self) {
        let mut reported = rustc_hash::FxHashSet::default();
        let mut mentions = std::mem::take(&mut self.incomplete);
        mentions.sort_by_key(|(_, span)| span.start);
        // An op with an error may have been the one to give it.
        for (ty, span) in mentions
            .into_iter()
            .take(if self.has_errors() { 0 } else { usize::MAX })
        {
            if lacks_body(self.context, ty) && reported.insert(ty) {
                self.fail(
                    span,
                    format!("{} is never given a body", quote(self.text(span))),
                );
            }
        }
    }
}

/// Whether a body ends with the `>` that closes it: one that does takes in nothing after it.
fn is_balanced(body: &str) -> bool {
    let longer = format!("!{body}_");
    body.ends_with('>') && scan::piece(longer.as_bytes(), 0, false).end == body.len() + 1
}
