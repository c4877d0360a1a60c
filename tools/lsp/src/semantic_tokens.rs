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

pub(crate) fn all(document: &Document<'_>) -> SemanticTokens {
    let lexical = highlights(&document.text).into_iter();
    let lexical = lexical.map(|(span, kind)| {
        (
            span.start as usize,
            (span.end as usize, type_of_highlight(kind), false),
        )
    });
    let named = document.parts().flat_map(|part| {
        part.index.mentions().iter().map(move |mention| {
            let defines = mention.definition.is_some_and(|definition| {
                part.index.definitions()[definition].span == mention.span
            });
            (
                part.start + mention.span.start as usize,
                (
                    part.start + mention.span.end as usize,
                    type_of_mention(part, mention),
                    defines,
                ),
            )
        })
    });
    // A name takes the place of the word or string that spells it.
    let (tokens, mut last): (BTreeMap<_, _>, _) =
        (lexical.chain(named).collect(), Position::default());
    let data = tokens.into_iter().map(|(start, (end, kind, defines))| {
        let range = document.range(start..end);
        let before = std::mem::replace(&mut last, range.start);
        SemanticToken {
            delta_line: last.line - before.line,
            delta_start: last.character
                - if last.line == before.line {
                    before.character
                } else {
                    0
                },
            length: range.end.character - last.character,
            token_type: TYPES.iter().position(|known| *known == kind).unwrap_or(0) as u32,
            token_modifiers_bitset: defines.into(),
        }
    });
    SemanticTokens {
        result_id: None,
        data: data.collect(),
    }
}
