//! The kinds of token that can be told without parsing.

use crate::cursor::{Kind, Tokens};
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
        found.extend(comments(
            text,
            Span {
                start: last_end,
                end: token.span.start,
            },
        ));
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
    found.extend(comments(
        text,
        Span {
            start: last_end,
            end: text.len() as u32,
        },
    ));
    found
}

fn comments(text: &str, gap: Span) -> impl Iterator<Item = (Span, Highlight)> {
    let mut next = gap.start;
    text[gap.start as usize..gap.end as usize]
        .split_inclusive('\n')
        .filter_map(move |line| {
            let start = next;
            next += line.len() as u32;
            Some((
                Span {
                    start: start + line.find("//")? as u32,
                    end: start + line.trim_ascii_end().len() as u32,
                },
                Highlight::Comment,
            ))
        })
}

/// The length of the token that `text` starts with.
pub fn token_length(text: &str) -> usize {
    Tokens::default()
        .all(text)
        .next()
        .filter(|token| token.span.start == 0)
        .map_or(0, |token| token.span.end as usize)
}

/// Where the first line of `text` has a token that is spelled `token`, unless that is far.
pub fn find_token(text: &str, token: &str) -> Option<usize> {
    const FAR: usize = 4096;
    let line = text[..text.floor_char_boundary(FAR)].lines().next()?;
    let mut tokens = Tokens::default();
    let mut spans = tokens
        .all(line)
        .map(|token| token.span.start as usize..token.span.end as usize);
    spans
        .find(|span| line[span.clone()] == *token)
        .map(|span| span.start)
}
