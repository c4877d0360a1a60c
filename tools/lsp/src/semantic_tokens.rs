//! Colours for every token that has a meaning.

use crate::document::{Document, Part};
use koine_parser::editing::{Highlight, Meaning, Mention, highlights};
use lsp_types::{
    Position, SemanticToken, SemanticTokenModifier, SemanticTokenType as Type, SemanticTokens,
    SemanticTokensLegend,
};
use std::collections::BTreeMap;

const LABEL: Type = Type::new("label");
const TYPES: [Type; 11] = [
    Type::COMMENT,
    Type::STRING,
    Type::NUMBER,
    Type::KEYWORD,
    Type::TYPE,
    Type::VARIABLE,
    LABEL,
    Type::FUNCTION,
    Type::MACRO,
    Type::METHOD,
    Type::ENUM_MEMBER,
];

pub(crate) fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.into(),
        token_modifiers: vec![SemanticTokenModifier::DEFINITION],
    }
}

fn type_of_highlight(highlight: Highlight) -> Type {
    match highlight {
        Highlight::Comment => Type::COMMENT,
        Highlight::String => Type::STRING,
        Highlight::Number => Type::NUMBER,
        Highlight::BuiltinType => Type::TYPE,
        _ => Type::KEYWORD,
    }
}

fn type_of_mention(part: Part<'_>, mention: &Mention) -> Type {
    match mention.meaning {
        Meaning::Value => Type::VARIABLE,
        Meaning::Block => LABEL,
        Meaning::Symbol => Type::FUNCTION,
        Meaning::Op(_) => Type::METHOD,
        Meaning::Enumerant(_) => Type::ENUM_MEMBER,
        _ if part.slice(mention.span).starts_with('!') => Type::TYPE,
        _ => Type::MACRO,
    }
}

struct Token {
    end: usize,
    kind: Type,
    is_definition: bool,
}

fn tokens_by_start(document: &Document) -> BTreeMap<usize, Token> {
    let mut tokens = Vec::new();
    for (span, highlight) in highlights(&document.text) {
        let token = Token {
            end: span.end as usize,
            kind: type_of_highlight(highlight),
            is_definition: false,
        };
        tokens.push((span.start as usize, token));
    }
    for part in document.parts() {
        let definitions = part.index.definitions();
        for mention in part.index.mentions() {
            let definition = mention.definition.map(|index| definitions[index].span);
            let token = Token {
                end: part.start + mention.span.end as usize,
                kind: type_of_mention(part, mention),
                is_definition: definition == Some(mention.span),
            };
            tokens.push((part.start + mention.span.start as usize, token));
        }
    }
    // A name comes later, and so takes the place of the word or string that spells it.
    tokens.into_iter().collect()
}

pub(crate) fn all(document: &Document) -> SemanticTokens {
    let mut last = Position::default();
    let mut data = Vec::new();
    for (start, token) in tokens_by_start(document) {
        let range = document.range(start..token.end);
        if range.start.line != last.line {
            last.character = 0;
        }
        let token_type = TYPES.iter().position(|known| *known == token.kind);
        data.push(SemanticToken {
            delta_line: range.start.line - last.line,
            delta_start: range.start.character - last.character,
            length: range.end.character - range.start.character,
            token_type: token_type.unwrap_or(0) as u32,
            token_modifiers_bitset: token.is_definition.into(),
        });
        last = range.start;
    }
    SemanticTokens {
        result_id: None,
        data,
    }
}
