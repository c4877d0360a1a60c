//! The position in the text, and all that is known at that position.

mod errors;
mod literals;
mod syntax;
mod tokens;

pub use errors::{Expected, ShortToken};
pub(crate) use errors::{MOST_ERRORS, quote, suggest};
pub(crate) use literals::{magnitude, unescape};
use tokens::text_start;
pub(crate) use tokens::{Kind, Lexeme, Tokens};

use crate::comments::Untaken;
use crate::data::{Aliases, DataCache};
use crate::editing::Record;
use crate::ops::{Nesting, Scope};
use crate::source::Source;
use koine_ir::syntax::Span;
use koine_ir::{Context, Diagnostic, OpName, Type};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::Arc;

/// What each distinct piece of text was found to be. It is handed from one function to the next.
#[derive(Default)]
pub(crate) struct Memo<'c> {
    pub(crate) tokens: Tokens<'c>,
    pub(crate) data: DataCache<'c>,
    /// Registered ops, by their full names.
    pub(crate) ops: FxHashMap<&'c str, OpName>,
}

/// Adds to a cache, which starts again when it is large.
pub(crate) fn remember<K: Hash + Eq, V>(cache: &mut FxHashMap<K, V>, key: K, value: V) {
    const MOST_ENTRIES: usize = 1 << 16;
    if cache.len() == MOST_ENTRIES {
        cache.clear();
    }
    cache.insert(key, value);
}

/// Reads one file, or one function of it.
pub(crate) struct Cursor<'c> {
    pub(crate) source: &'c Source<'c>,
    pub(crate) context: &'c Context,
    pub(crate) next: Lexeme,
    /// Where the last token that was read ends.
    pub(crate) last_end: u32,
    /// What the next token has been found not to be.
    pub(crate) tried: Vec<Expected>,
    /// The index of the line of the last op.
    pub(crate) line: u32,
    pub(crate) comments: Untaken<'c>,
    pub(crate) errors: Vec<Diagnostic>,
    /// Each use of an alias that is not defined. The first of each name becomes an error at the end.
    pub(crate) unknown_aliases: Vec<Span>,
    /// Whether the cursor that left a function to this one has errors.
    pub(crate) follows_error: bool,
    /// Whether reading has been given up, so that nothing more is reported.
    pub(crate) has_stopped: bool,
    pub(crate) memo: Memo<'c>,
    pub(crate) aliases: Arc<Aliases<'c>>,
    /// How many types and attributes are being read, one inside another.
    pub(crate) data_depth: u32,
    /// The identified types that had no body yet when they were mentioned.
    pub(crate) incomplete: Vec<(Type, Span)>,
    pub(crate) scope: Scope<'c>,
    pub(crate) nesting: Nesting<'c>,
    /// Whether the bodies of functions are left for several threads to read.
    pub(crate) defers: bool,
    /// The notes for an editor, if one is asking.
    pub(crate) record: Option<Box<Record>>,
}

impl<'c> Cursor<'c> {
    pub(crate) fn new(source: &'c Source<'c>) -> Self {
        Self::starting_at(
            source,
            text_start(source.text),
            Memo::default(),
            Arc::default(),
        )
    }

    pub(crate) fn starting_at(
        source: &'c Source<'c>,
        start: u32,
        memo: Memo<'c>,
        aliases: Arc<Aliases<'c>>,
    ) -> Self {
        let mut cursor = Self {
            source,
            context: source.context,
            next: Lexeme {
                kind: Kind::End,
                span: Span::default(),
            },
            last_end: 0,
            tried: Vec::new(),
            line: 0,
            comments: Untaken::from(&source.comments, start),
            errors: Vec::new(),
            unknown_aliases: Vec::new(),
            follows_error: false,
            has_stopped: false,
            memo,
            aliases,
            data_depth: 0,
            incomplete: Vec::new(),
            scope: Scope::default(),
            nesting: Nesting::default(),
            defers: false,
            record: None,
        };
        cursor.seek(start);
        cursor
    }

    pub(crate) fn deferring(self) -> Self {
        Self {
            defers: true,
            ..self
        }
    }

    /// Goes on as if a token that ends at `offset` had just been read.
    #[inline]
    pub(crate) fn seek(&mut self, offset: u32) {
        let offset = if self.has_stopped {
            self.source.text.len() as u32
        } else {
            offset
        };
        self.last_end = offset;
        self.tried.clear();
        self.next = self.token_after(offset);
    }

    #[inline]
    pub(crate) fn token_after(&mut self, offset: u32) -> Lexeme {
        self.memo.tokens.after(self.source.text, offset)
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
}
