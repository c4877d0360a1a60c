//! A position among the tokens of a text. It knows nothing of types, attributes or ops.

mod bad_tokens;
mod errors;
mod expected;
mod literals;
mod mismatch;
mod notes;
mod tokens;
mod word;
mod wording;

pub(crate) use bad_tokens::bad_token;
pub(crate) use errors::{Errors, MOST_ERRORS};
pub use expected::{Expected, ShortToken};
pub(crate) use literals::{magnitude, unescape};
pub(crate) use tokens::{Kind, Lexeme, Tokens, text_start};
pub(crate) use wording::{one_of, quote, suggest};

use crate::editing::Record;
use crate::source::Source;
use koine_ir::syntax::{Parsed, Span};
use koine_ir::{Context, Text};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Adds to a cache, which starts again when it is large.
pub(crate) fn remember<K: Hash + Eq, V>(cache: &mut FxHashMap<K, V>, key: K, value: V) {
    const MOST_ENTRIES: usize = 1 << 16;
    if cache.len() == MOST_ENTRIES {
        cache.clear();
    }
    cache.insert(key, value);
}

/// Steps through the tokens, and reports errors at them.
pub(crate) struct Cursor<'c> {
    pub(crate) source: &'c Source<'c>,
    pub(crate) context: &'c Context,
    pub(crate) next: Lexeme,
    /// Where the last token that was read ends.
    pub(crate) last_end: u32,
    /// What the next token has been found not to be.
    pub(crate) tried: Vec<Expected>,
    pub(crate) tokens: Tokens,
    pub(crate) errors: Errors,
    /// For each prefix that had no definition, whether it is a known dialect or nearly one.
    pub(crate) suspect_dialects: FxHashMap<&'c str, bool>,
    /// The notes for an editor, if one is asking.
    pub(crate) record: Option<Box<Record>>,
}

impl<'c> Cursor<'c> {
    pub(crate) fn starting_at(source: &'c Source<'c>, start: u32, mut tokens: Tokens) -> Self {
        Self {
            source,
            context: source.context,
            next: tokens.after(source.text, start),
            last_end: start,
            tried: Vec::new(),
            tokens,
            errors: Errors::default(),
            suspect_dialects: FxHashMap::default(),
            record: None,
        }
    }

    /// Goes on as if a token that ends at `offset` had just been read.
    #[inline]
    pub(crate) fn seek(&mut self, offset: u32) {
        let offset = if self.errors.has_stopped {
            self.source.text.len() as u32
        } else {
            offset
        };
        self.last_end = offset;
        self.tried.clear();
        self.next = self.token_after(offset);
    }

    /// The like of [`seek`](Self::seek), where the token after `offset` is known to be `next`.
    #[inline]
    pub(crate) fn move_to(&mut self, offset: u32, next: Lexeme) {
        self.last_end = offset;
        self.tried.clear();
        self.next = next;
    }

    #[inline]
    pub(crate) fn token_after(&mut self, offset: u32) -> Lexeme {
        self.tokens.after(self.source.text, offset)
    }

    /// Reads the next token, whatever it is.
    #[inline]
    pub(crate) fn advance(&mut self) -> Span {
        let span = self.next.span;
        self.seek(span.end);
        span
    }

    #[inline]
    pub(crate) fn text(&self, span: Span) -> &'c str {
        self.source.slice(span)
    }

    /// Whether `token` is spelled `text`. A miss is not noted for the error message.
    #[inline]
    pub(crate) fn spells(&self, token: Lexeme, text: &str) -> bool {
        let Span { start, end } = token.span;
        let found = &self.source.text.as_bytes()[start as usize..end as usize];
        let text = text.as_bytes();
        found.len() == text.len()
            && found.first() == text.first()
            && (text.len() == 1 || found == text)
    }

    #[inline]
    pub(crate) fn sees(&self, text: &str) -> bool {
        self.spells(self.next, text)
    }

    pub(crate) fn is_followed_by(&mut self, tokens: &[&str]) -> bool {
        let after = self.token_after(self.next.span.end);
        tokens.iter().any(|token| self.spells(after, token))
    }

    #[inline]
    pub(crate) fn span_from(&self, start: Span) -> Span {
        Span {
            start: start.start,
            end: self.last_end.max(start.start),
        }
    }

    #[inline]
    pub(crate) fn at(&mut self, token: &str) -> bool {
        let is_next = self.sees(token);
        if !is_next && let Ok(token) = ShortToken::from(token) {
            self.tried.push(Expected::Token(token));
        }
        is_next
    }

    #[inline]
    pub(crate) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.at(token);
        if is_next {
            self.advance();
        }
        is_next
    }

    #[inline]
    pub(crate) fn expect(&mut self, token: &str) -> Parsed<()> {
        if !self.eat(token) {
            if token != "x" || !self.text(self.next.span).starts_with('x') {
                return Err(self.report_expected(&quote(token)));
            }
            self.seek(self.next.span.start + 1);
        }
        Ok(())
    }

    /// Reads a token of `kind`, which the user knows as `what`.
    #[inline]
    pub(crate) fn token(&mut self, kind: Kind, what: &str) -> Parsed<Span> {
        if self.next.kind == kind {
            Ok(self.advance())
        } else {
            Err(self.report_expected(what))
        }
    }

    pub(crate) fn expect_end(&mut self) -> Parsed<()> {
        if self.next.kind == Kind::End {
            Ok(())
        } else {
            Err(self.report_expected("the end of the text"))
        }
    }

    /// What a string, an identifier, or either of them after `@` stands for.
    pub(crate) fn name_at(&self, span: Span) -> Text {
        let token = self.text(span);
        match token.strip_prefix('@').unwrap_or(token) {
            quoted if quoted.starts_with('"') => Text::new(self.context, unescape(quoted)),
            bare => Text::new(self.context, bare),
        }
    }

    /// Where the next token starts.
    #[inline]
    pub(crate) fn offset(&self) -> u32 {
        self.next.span.start
    }

    /// The text of the next token.
    #[inline]
    pub(crate) fn next_text(&self) -> &'c str {
        self.text(self.next.span)
    }

    /// How far the next token is indented, if it starts its line.
    pub(crate) fn indentation(&self) -> Option<usize> {
        self.source.indentation(self.offset())
    }

    /// The empty span after the last token that was read.
    pub(crate) fn end_of_last(&self) -> Span {
        Span {
            start: self.last_end,
            end: self.last_end,
        }
    }
}
