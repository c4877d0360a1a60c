//! Tokens, as the grammar finds them.
//!
//! A file has few distinct words, so pest is asked about each one once.

use super::remember;
use super::word::{Word, shape};
use crate::grammar::{self, Rule};
use crate::scan;
use koine_ir::syntax::Span;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// As wide as its neighbours in a `Lexeme`, which is then copied without a stall.
#[repr(u32)]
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

/// The token that a word starts with.
#[derive(Clone, Copy)]
struct FirstToken {
    kind: Kind,
    length: u32,
}

/// The first token of each word.
pub(crate) struct Tokens {
    /// Most words are of a few [`shape`]s, and need no hashing.
    shapes: Box<[Option<FirstToken>; 256]>,
    words: FxHashMap<Word, FirstToken>,
}

impl Default for Tokens {
    fn default() -> Self {
        Self {
            shapes: Box::new([None; 256]),
            words: FxHashMap::default(),
        }
    }
}

impl Tokens {
    /// The first token at or after `offset`.
    #[inline]
    pub(crate) fn after(&mut self, text: &str, offset: u32) -> Lexeme {
        let start = scan::skip_trivia(text.as_bytes(), offset as usize);
        let rest = &text.as_bytes()[start..];
        let known = shape(rest).and_then(|shape| self.shapes[usize::from(shape)]);
        let FirstToken { kind, length } = match known {
            Some(token) => token,
            None => self.look_up(text, start),
        };
        Lexeme {
            kind,
            span: Span {
                start: start as u32,
                end: start as u32 + length,
            },
        }
    }

    #[inline(never)]
    fn look_up(&mut self, text: &str, start: usize) -> FirstToken {
        let word = Word::at_start_of(&text.as_bytes()[start..]);
        match word.and_then(|word| self.words.get(&word)) {
            Some(&token) => token,
            None => self.ask(&text[start..]),
        }
    }

    /// Every token of `text`.
    pub(crate) fn all(&mut self, text: &str) -> impl Iterator<Item = Lexeme> {
        let mut end = text_start(text);
        std::iter::from_fn(move || {
            let token = self.after(text, end);
            if token.kind == Kind::End {
                return None;
            }
            end = token.span.end;
            Some(token)
        })
    }

    #[inline(never)]
    fn ask(&mut self, rest: &str) -> FirstToken {
        let Some(token) = grammar::run(Rule::token, rest, 0, 0) else {
            return FirstToken {
                kind: Kind::End,
                length: 0,
            };
        };
        let found = FirstToken {
            kind: kind_of(token.rule()),
            length: token.span().end.max(1),
        };
        if let Some(word) = Word::at_start_of(rest.as_bytes())
            && found.length as usize <= word.len()
            && found.kind != Kind::BrokenString
        {
            match shape(rest.as_bytes()) {
                Some(shape) => self.shapes[usize::from(shape)] = Some(found),
                None => remember(&mut self.words, word, found),
            }
        }
        found
    }
}

/// Where the tokens of `text` begin.
pub(crate) fn text_start(text: &str) -> u32 {
    if text.starts_with(crate::BYTE_ORDER_MARK) {
        crate::BYTE_ORDER_MARK.len_utf8() as u32
    } else {
        0
    }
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
