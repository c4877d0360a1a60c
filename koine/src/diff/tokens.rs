//! Finds the names in a line of printed text.

use std::ops::Range;

const BEFORE_IDENTITY: &str = "!spirv.struct<";
const BEFORE_DISTINCT: &str = "distinct[";
const AFTER_DISTINCT: &str = "]<";
/// The generic form has a symbol's name as a string.
const BEFORE_SYMBOL: &str = " sym_name = ";
const BEFORE_FIRST_SYMBOL: &str = "{sym_name = ";

/// What a name stands for. Each kind has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Value,
    Block,
    Symbol,
    TypeAlias,
    AttributeAlias,
    StructIdentity,
    /// The number of a `distinct` attribute.
    Distinct,
}

/// A name in a line.
pub(super) struct Token {
    pub(super) kind: Kind,
    /// Without its sigil or quotes.
    pub(super) range: Range<usize>,
}

/// The names in `line`, in order. What looks like one inside a string is none.
pub(super) fn tokens(line: &str) -> Vec<Token> {
    let bytes = line.as_bytes();
    let mut found = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let kind = kind_after(&bytes[..at]);
        let range;
        if bytes[at] == b'"' {
            range = at + 1..string_end(bytes, at + 1);
            at = range.end + 1;
        } else if is_in_word(bytes[at]) {
            let length = bytes[at..].iter().take_while(|&&byte| is_in_word(byte));
            range = at..at + length.count();
            at = range.end;
        } else {
            at += 1;
            continue;
        }
        if kind == Some(Kind::Distinct) && !line[range.end..].starts_with(AFTER_DISTINCT) {
            continue;
        }
        if let Some(kind) = kind {
            found.push(Token { kind, range });
        }
    }
    found
}

fn kind_after(before: &[u8]) -> Option<Kind> {
    let follows = |text: &str| before.ends_with(text.as_bytes());
    match before.last()? {
        b'%' => Some(Kind::Value),
        b'^' => Some(Kind::Block),
        b'@' => Some(Kind::Symbol),
        b'!' => Some(Kind::TypeAlias),
        b'#' => Some(Kind::AttributeAlias),
        _ if follows(BEFORE_IDENTITY) => Some(Kind::StructIdentity),
        _ if follows(BEFORE_DISTINCT) => Some(Kind::Distinct),
        _ if follows(BEFORE_SYMBOL) || follows(BEFORE_FIRST_SYMBOL) => Some(Kind::Symbol),
        _ => None,
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$.-".contains(&byte)
}

/// Where the quote is that closes the string whose contents begin at `at`.
fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}
