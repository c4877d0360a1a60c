//! Finds the op that a name stands for.

use crate::cursor::{Cursor, Expected, Kind, quote, suggest, unescape};
use crate::grammar::AN_OP;
use koine_ir::definition::{OpDef, dialect_of};
use koine_ir::syntax::{Parsed, Span};
use koine_ir::{Diagnostic, OpName};
use std::sync::Arc;

/// Stands for the default dialect inside an op that could not be read: any dialect will do.
pub(super) const ANY_DIALECT: &str = "*";

impl<'c> Cursor<'c> {
    /// The op that the next token names in the custom form.
    #[inline]
    pub(super) fn bare_op_name(&mut self) -> Parsed<OpName> {
        let name = self.text(self.next.span);
        if let Some(&known) = self.memo.ops.get(name) {
            return Ok(known);
        }
        let Some(def) = self.find_op(name).filter(|_| self.next.kind.is_word()) else {
            self.note_expected(Some(Expected::Op));
            let error = self
                .bad_token()
                .or_else(|| self.missing_sigil())
                .unwrap_or_else(|| self.unknown_bare_op(name));
            return Err(self.report(error));
        };
        let found = OpName::new(self.context, def.name());
        self.memo.ops.insert(def.name(), found);
        Ok(found)
    }

    pub(super) fn find_op(&self, name: &str) -> Option<&'c OpDef> {
        let registry = self.context.registry();
        match self.nesting.dialect {
            _ if name.contains('.') => registry.op(name),
            ANY_DIALECT => registry
                .dialects()
                .iter()
                .find_map(|dialect| registry.op(&format!("{}.{name}", dialect.name()))),
            dialect => registry.op(&format!("{dialect}.{name}")),
        }
    }

    /// The op that the next token names in the generic form.
    pub(super) fn quoted_op_name(&mut self) -> Parsed<OpName> {
        let span = self.next.span;
        let context = self.context;
        let bytes = unescape(self.text(span));
        let Some(name) = std::str::from_utf8(&bytes)
            .ok()
            .filter(|name| !name.is_empty() && !name.contains('\0'))
        else {
            return Err(self.fail(
                span,
                "the name of an op must be UTF-8 text that is not empty",
            ));
        };
        let found = OpName::new(context, name);
        if found.def(context).is_none() {
            let inside = Span {
                start: span.start + 1,
                end: span.end - 1,
            };
            self.check_unregistered(inside, "", "op", name, || all_ops(context))?;
        }
        Ok(found)
    }

    /// The error for `name = ...`, if that is next. Uses of the name with its sigil then cause no more.
    #[cold]
    fn missing_sigil(&mut self) -> Option<Diagnostic> {
        let span = self.next.span;
        let name = self.text(self.next.span);
        if !self.next.kind.is_word()
            || span.start != self.nesting.op.start
            || !self.is_followed_by(&["="])
        {
            return None;
        }
        let equals = self.token_after(span.end);
        let value = self.token_after(equals.span.end);
        let is_op = self.find_op(self.text(value.span)).is_some() || value.kind == Kind::String;
        let (what, sigil) = match value.kind {
            _ if is_op || self.nesting.depth != 0 => ("a value", '%'),
            Kind::TypeName | Kind::TypeKeyword => ("an alias for a type", '!'),
            _ => ("an alias for an attribute", '#'),
        };
        if sigil == '%' {
            self.scope.values.bare.insert(name);
        } else {
            Arc::make_mut(&mut self.aliases).note_bare(name);
        }
        Some(
            self.source
                .error(span, format!("the name of {what} starts with `{sigil}`"))
                .with_fix(format!("{sigil}{name}")),
        )
    }

    #[cold]
    fn unknown_bare_op(&self, name: &str) -> Diagnostic {
        let span = self.next.span;
        let registry = self.context.registry();
        let known = all_ops(self.context);
        if !self.next.kind.is_word() {
            let is_at_end = self.next.kind == Kind::End;
            let place = if is_at_end {
                Span {
                    start: self.last_end,
                    end: self.last_end,
                }
            } else {
                span
            };
            let found = if is_at_end {
                "the end of the text".into()
            } else {
                quote(name)
            };
            return self
                .source
                .error(place, format!("expected {AN_OP}, found {found}"));
        }
        if name.contains('.') {
            let error = self.unknown_name(span, "", "op", name, &known);
            if error.fix().is_some() || registry.dialect(dialect_of(name)).is_some() {
                return error;
            }
            let flag = if registry.allows_unregistered() {
                ""
            } else {
                " and pass `--allow-unregistered-dialect`"
            };
            let message = format!(
                "{} belongs to no registered dialect, so its syntax is not known",
                quote(name)
            );
            return self.source.error(span, message).with_help(format!(
                "write it as `\"{name}\"(operands) : (types) -> types`{flag}"
            ));
        }
        let error = self
            .source
            .error(span, format!("there is no op {}", quote(name)));
        let short = |full: &'c str| full.split_once('.').map_or(full, |(_, short)| short);
        let own = known
            .iter()
            .copied()
            .filter(|full| dialect_of(full) == self.nesting.dialect)
            .map(short);
        match known.iter().find(|&&full| short(full) == name) {
            Some(full) => error
                .with_help(format!("did you mean `{full}`?"))
                .with_fix(*full),
            None => suggest(error, "", name, own.chain(known.iter().copied())),
        }
    }
}

fn all_ops(context: &koine_ir::Context) -> Vec<&str> {
    context
        .registry()
        .dialects()
        .iter()
        .flat_map(|dialect| dialect.op_defs())
        .map(|def| def.name())
        .collect()
}
