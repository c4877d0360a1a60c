//! The kinds of token that can be told without parsing.

use crate::cursor::{Kind, Lexeme, Tokens};
use koine_ir::syntax::Span;

/// What a run of text is, for colouring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Highlight {
    /// `// ...`
    Comment,
    /// `"text"`
    String,
    /// `1`, `2.5`
    Number,
    /// `f32`, `vector`
    BuiltinType,
    /// Any other bare identifier.
    Keyword,
}

/// The comments, literals and bare words of `text`, in order. None spans lines.
pub fn highlights(text: &str) -> Vec<(Span, Highlight)> {
    let mut found = Vec::new();
    let mut last_end = 0;
    for token in Tokens::default().all(text) {
        add_comments(text, last_end, token.span.start, &mut found);
        // The `xf32` of `4xf32`.
        let is_in_shape = last_end == token.span.start
            && text[..last_end as usize]
                .ends_with(|c: char| c.is_ascii_digit() || "?*]".contains(c));
        last_end = token.span.end;
        let highlight = match token.kind {
            Kind::String | Kind::BrokenString => Highlight::String,
            Kind::Integer | Kind::Float => Highlight::Number,
            Kind::TypeKeyword => Highlight::BuiltinType,
            Kind::Identifier if is_in_shape => Highlight::BuiltinType,
            Kind::Identifier => Highlight::Keyword,
            _ => continue,
        };
        found.push((token.span, highlight));
    }
    add_comments(text, last_end, text.len() as u32, &mut found);
    found
}

/// Adds the comments between two tokens.
fn add_comments(text: &str, mut start: u32, end: u32, found: &mut Vec<(Span, Highlight)>) {
    for line in text[start as usize..end as usize].split_inclusive('\n') {
        if let Some(slashes) = line.find("//") {
            let span = Span {
                start: start + slashes as u32,
                end: start + line.trim_ascii_end().len() as u32,
            };
            found.push((span, Highlight::Comment));
        }
        start += line.len() as u32;
    }
}

/// The length of the token that `text` starts with.
pub fn token_length(text: &str) -> usize {
    match Tokens::default().all(text).next() {
        Some(token) if token.span.start == 0 => token.span.end as usize,
        _ => 0,
    }
}

/// Where the first line of `text` has a token that is spelled `token`, unless that is far.
pub fn find_token(text: &str, token: &str) -> Option<usize> {
    const FAR: usize = 4096;
    let line = text[..text.floor_char_boundary(FAR)].lines().next()?;
    for Lexeme { span, .. } in Tokens::default().all(line) {
        if line[span.start as usize..span.end as usize] == *token {
            return Some(span.start as usize);
        }
    }
    None
}
