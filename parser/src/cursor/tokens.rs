//! Tokens, as the grammar finds them.
//!
//! A file has few distinct words, so pest is asked about each one once.

use super::remember;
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

/// The token that a word starts with.
#[derive(Clone, Copy)]
struct FirstToken {
    kind: Kind,
    length: u32,
}

/// The first token of each word.
pub(crate) struct Tokens<'c> {
    /// Most words are of a few [`shape`]s, and need no hashing.
    shapes: Box<[Option<FirstToken>; 256]>,
    /// Most others fit in a number, which is quicker to hash and compare than a slice.
    short: FxHashMap<u128, FirstToken>,
    long: FxHashMap<&'c [u8], FirstToken>,
}

/// A word is cut here, so that text without spaces is still read in linear time.
const LONGEST_WORD: usize = 64;
/// How far past the end of a token the grammar looks: `1.5e+` is not yet an exponent.
const LOOKAHEAD: usize = 3;

impl Default for Tokens<'_> {
    fn default() -> Self {
        Self {
            shapes: Box::new([None; 256]),
            short: FxHashMap::default(),
            long: FxHashMap::default(),
        }
    }
}

impl<'c> Tokens<'c> {
    /// The first token at or after `offset`.
    #[inline]
    pub(crate) fn after(&mut self, text: &'c str, offset: u32) -> Lexeme {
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
    fn look_up(&mut self, text: &'c str, start: usize) -> FirstToken {
        let rest = &text.as_bytes()[start..];
        let known = match packed_word(rest) {
            Some(packed) => self.short.get(&packed),
            None => self.long.get(word(rest)),
        };
        match known {
            Some(&token) => token,
            None => self.ask(&text[start..]),
        }
    }

    /// Every token of `text`.
    pub(crate) fn all(&mut self, text: &'c str) -> impl Iterator<Item = Lexeme> {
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
    fn ask(&mut self, rest: &'c str) -> FirstToken {
        let Some(token) = grammar::run(Rule::token, rest, 0, 0) else {
            return FirstToken {
                kind: Kind::End,
                length: 0,
            };
        };
        let word = word(rest.as_bytes());
        let found = FirstToken {
            kind: kind_of(token.rule()),
            length: token.span().end.max(1),
        };
        let margin = if word.len() == LONGEST_WORD {
            LOOKAHEAD
        } else {
            0
        };
        if found.length as usize + margin <= word.len() && found.kind != Kind::BrokenString {
            match (shape(rest.as_bytes()), packed_word(rest.as_bytes())) {
                (Some(shape), _) => self.shapes[usize::from(shape)] = Some(found),
                (None, Some(packed)) => remember(&mut self.short, packed, found),
                (None, None) => remember(&mut self.long, word, found),
            }
        }
        found
    }
}

fn ends_word(byte: &u8) -> bool {
    !scan::MAY_CONTINUE_TOKEN[usize::from(*byte)]
}

/// The start of `rest`, as far as its first token can depend on it. Only a string goes further.
fn word(rest: &[u8]) -> &[u8] {
    let most = &rest[..rest.len().min(LONGEST_WORD)];
    most.iter()
        .position(ends_word)
        .map_or(most, |length| &most[..length.max(1)])
}

/// A number for a [`word`] that is one ASCII character, or a plain name after `%`. Such a name is digits, or
/// a letter and then letters, digits and `_`, so the grammar treats all of one kind and length alike.
#[inline]
fn shape(rest: &[u8]) -> Option<u8> {
    const NUMBERED: u8 = 0x80;
    const NAMED: u8 = 0xa0;
    match rest.first_chunk::<24>()? {
        [first @ 0..0x80, second, ..] if ends_word(first) || ends_word(second) => Some(*first),
        [b'%', name @ ..] => {
            let mut kind = NUMBERED;
            let mut length = name.iter().position(|byte| !byte.is_ascii_digit())?;
            if name[0].is_ascii_alphabetic() {
                kind = NAMED;
                let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
                length = name.iter().position(|byte| !is_plain(byte))?;
            }
            if ends_word(&name[length]) {
                Some(kind + length as u8)
            } else {
                None
            }
        }
        _ => None,
    }
}

/// The [`word`] and its length as one number, if they fit.
#[inline]
fn packed_word(rest: &[u8]) -> Option<u128> {
    let bytes = rest.first_chunk::<16>()?;
    let length = bytes.iter().position(ends_word)?.max(1);
    // The last bytes differ most, so they go where the hash mixes best.
    Some(u128::from_be_bytes(*bytes) >> (128 - 8 * length) | (length as u128) << 120)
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
