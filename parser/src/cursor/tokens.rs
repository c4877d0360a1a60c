//! Tokens, as the grammar finds them.
//!
//! A file has few distinct words, so pest is asked about each one once.

use crate::grammar::{self, Rule};
use crate::scan;
use koine_ir::syntax::Span;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Value,
    Block,
    Symbol,
    TypeName,
    AttrName,
    Identifier,
    /// An identifier that starts a builtin type.
    TypeKeyword,
    String,
    Integer,
    Float,
    Punctuation,
    BrokenString,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

/// The kind and length of the first token of each word.
#[derive(Default)]
pub(crate) struct Tokens<'c>(FxHashMap<&'c [u8], (Kind, u32)>);

/// A word is cut here, so that text without spaces is still read in linear time.
const LONGEST_WORD: usize = 64;
/// How far past the end of a token the grammar looks: `1.5e+` is not yet an exponent.
const LOOKAHEAD: usize = 3;
/// The cache starts again at this size.
const MOST_WORDS: usize = 1 << 16;

impl<'c> Tokens<'c> {
    /// The first token at or after `offset`.
    #[inline]
    pub(crate) fn after(&mut self, text: &'c str, offset: u32) -> Lexeme {
        let start = scan::skip_trivia(text.as_bytes(), offset as usize);
        let rest = &text.as_bytes()[start..];
        let goes_on = |byte: &&u8| scan::MAY_CONTINUE_TOKEN[usize::from(**byte)];
        let word =
            &rest[..rest[..rest.len().min(LONGEST_WORD)].iter().take_while(goes_on).count().max(1).min(rest.len())];
        let (kind, length) = self.0.get(word).copied().unwrap_or_else(|| self.ask(&text[start..], word));
        Lexeme { kind, span: Span { start: start as u32, end: start as u32 + length } }
    }

    /// Every token of `text`.
    pub(crate) fn all(&mut self, text: &'c str) -> impl Iterator<Item = Lexeme> {
        let mut end = text_start(text);
        std::iter::from_fn(move || {
            Some(self.after(text, end)).filter(|token| token.kind != Kind::End).inspect(|token| end = token.span.end)
        })
    }

    #[inline(never)]
    fn ask(&mut self, rest: &str, word: &'c [u8]) -> (Kind, u32) {
        let Some(token) = grammar::run(Rule::token, rest, 0, 0) else { return (Kind::End, 0) };
        let (kind, length) = (kind_of(token.rule()), token.span().end.max(1));
        let margin = if word.len() == LONGEST_WORD { LOOKAHEAD } else { 0 };
        if length as usize + margin <= word.len() && kind != Kind::BrokenString {
            if self.0.len() == MOST_WORDS {
                self.0.clear();
            }
            self.0.insert(word, (kind, length));
        }
        (kind, length)
    }
}

/// An editor may send a byte order mark that [`decode`](crate::decode) would have dropped.
pub(super) fn text_start(text: &str) -> u32 {
    (text.len() - text.strip_prefix(crate::BYTE_ORDER_MARK).unwrap_or(text).len()) as u32
}

fn kind_of(rule: Rule) -> Kind {
    match rule {
        Rule::value_name => Kind::Value,
        Rule::block_name => Kind::Block,
        Rule::symbol_name => Kind::Symbol,
        Rule::type_name => Kind::TypeName,
        Rule::attribute_name => Kind::AttrName,
        Rule::identifier => Kind::Identifier,
        Rule::type_keyword => Kind::TypeKeyword,
        Rule::string => Kind::String,
        Rule::integer => Kind::Integer,
        Rule::float => Kind::Float,
        Rule::punctuation => Kind::Punctuation,
        Rule::broken_string => Kind::BrokenString,
        _ => Kind::Stray,
    }
}

impl Kind {
    pub(crate) fn is_word(self) -> bool {
        matches!(self, Self::Identifier | Self::TypeKeyword)
    }
}
