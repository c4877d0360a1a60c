//! Offers what the parser would accept at a position.
//!
//! A sigil says which kind of name is being typed. Without one, the text up to the word is parsed,
//! and whatever the op's format or hook asked for there is offered.

use crate::document::{Document, Part};
use crate::{hover, rename};
use koine_ir::FloatKind;
use koine_ir::definition::Dialect;
use koine_ir::syntax::{Span, is_bare_identifier};
use koine_parser::editing::{Expected, Highlight, Meaning, expected_after, highlights};
use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionTextEdit, Documentation, Position, Range,
    TextEdit,
};
use std::collections::BTreeSet;

pub(crate) const TRIGGERS: [&str; 8] = ["%", "^", "@", "!", "#", ".", "<", "\""];

const TYPES: &[&str] = &[
    "i1", "i8", "i16", "i32", "i64", "si32", "ui32", "index", "vector", "tensor", "memref",
    "complex", "tuple", "none",
];
const ATTRIBUTES: &[&str] = &[
    "true",
    "false",
    "unit",
    "dense",
    "array",
    "affine_map",
    "affine_set",
    "strided",
];

struct Offers<'d> {
    part: Part<'d>,
    offset: u32,
    /// What an offer replaces.
    range: Range,
    items: Vec<CompletionItem>,
}

pub(crate) fn at(document: &Document, position: Position) -> Option<Vec<CompletionItem>> {
    let (part, offset) = document.part_at(position)?;
    let typed = &part.text[..offset as usize];
    let line_start = typed.rfind('\n').map_or(0, |newline| newline + 1);
    if let Some((_, Highlight::Comment)) = highlights(&typed[line_start..]).last() {
        return None;
    }
    let before = &typed[..word_start(typed)];
    let range = part.range(Span {
        start: before.len() as u32,
        end: offset,
    });
    let mut offers = Offers {
        part,
        offset,
        range,
        items: Vec::new(),
    };
    match typed[before.len()..].chars().next() {
        Some('%') => offers.names(Meaning::Value, "%"),
        Some('^') => offers.names(Meaning::Block, "^"),
        Some('@') => offers.names(Meaning::Symbol, "@"),
        Some('!') => offers.dialect_types(),
        Some('#') => offers.dialect_attributes(),
        _ => offers.by_syntax(before, line_start),
    }
    Some(offers.items)
}

/// Where the word that `typed` ends in starts, with its sigil and without the dimensions of `4xf3`.
fn word_start(typed: &str) -> usize {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    if let Some(before) = typed
        .trim_end_matches(|c| is_in_word(c) || c == '-')
        .strip_suffix(['%', '^', '@', '!', '#'])
    {
        return before.len();
    }
    let mut word = &typed[typed.trim_end_matches(is_in_word).len()..];
    while let Some(rest) = word.strip_prefix(|c: char| c.is_ascii_digit()) {
        word = rest.strip_prefix('x').unwrap_or(rest);
    }
    typed.len() - word.len()
}

impl<'a> Offers<'a> {
    fn add(&mut self, label: String, kind: Kind) -> &mut CompletionItem {
        let text_edit = Some(CompletionTextEdit::Edit(TextEdit::new(
            self.range,
            label.clone(),
        )));
        let sort_text = Some(format!("{:06}", self.items.len()));
        self.items.push_mut(CompletionItem {
            label,
            kind: Some(kind),
            text_edit,
            sort_text,
            ..Default::default()
        })
    }

    fn words<'w>(&mut self, words: impl IntoIterator<Item = &'w str>, kind: Kind) {
        for word in words {
            self.add(word.into(), kind);
        }
    }

    fn documented(&mut self, label: String, kind: Kind, summary: &str) {
        self.add(label, kind).documentation = Some(Documentation::MarkupContent(hover::markdown(
            summary.into(),
        )));
    }

    fn dialects(&self) -> &'a [Dialect] {
        self.part.document.language.registry.dialects()
    }

    fn by_syntax(&mut self, before: &str, line_start: usize) {
        let line = &before[line_start..];
        // Inside a string, what counts is what could start at its quote.
        let is_in_string = line.matches('"').count() % 2 == 1;
        let quote = if is_in_string { line.rfind('"') } else { None };
        let prefix = &before[..quote.map_or(before.len(), |quote| line_start + quote)];
        let line = prefix[line_start..].trim_ascii();
        let mut expected = expected_after(&self.part.document.language.registry, prefix);
        expected.retain(|expected| *expected != Expected::Op || line.ends_with(['=', '{']));
        if line.is_empty() {
            expected.push(Expected::Op);
        }
        for (position, &choice) in expected.iter().enumerate() {
            if !expected[..position].contains(&choice) {
                self.choice(choice, quote.is_some());
            }
        }
    }

    fn choice(&mut self, expected: Expected, is_quoted: bool) {
        match expected {
            Expected::Enumerant(def) => self.words(
                def.cases().iter().map(|case| case.name()),
                Kind::ENUM_MEMBER,
            ),
            Expected::Op if is_quoted => self.ops(""),
            Expected::Op => self.ops(self.part.index.dialect_at(self.offset)),
            _ if is_quoted => {}
            Expected::Token(word) if is_bare_identifier(&word) => {
                self.words([word.as_str()], Kind::KEYWORD)
            }
            Expected::Value => self.names(Meaning::Value, "%"),
            Expected::Block => self.names(Meaning::Block, "^"),
            Expected::Symbol => self.names(Meaning::Symbol, "@"),
            Expected::Type => {
                self.words(TYPES.iter().copied(), Kind::STRUCT);
                self.words(FloatKind::ALL.iter().map(|kind| kind.name()), Kind::STRUCT);
                self.dialect_types();
            }
            Expected::Attribute => {
                self.words(ATTRIBUTES.iter().copied(), Kind::KEYWORD);
                self.dialect_attributes();
            }
            _ => {}
        }
    }

    fn names(&mut self, meaning: Meaning, sigil: &str) {
        let part = self.part;
        for definition in part.index.visible(meaning, self.offset) {
            let Some(name) = definition.name.strip_prefix(sigil) else {
                continue;
            };
            let label = if meaning == Meaning::Symbol && !is_bare_identifier(name) {
                format!("@{}", rename::quoted(part, name))
            } else {
                definition.name.clone()
            };
            let kind = match meaning {
                Meaning::Symbol => Kind::FUNCTION,
                Meaning::Value => Kind::VARIABLE,
                _ => Kind::REFERENCE,
            };
            let item = self.add(label, kind);
            if !definition.types.is_empty() {
                item.detail = Some(hover::types(part, definition));
            }
        }
    }

    fn ops(&mut self, default_dialect: &str) {
        for def in self.dialects().iter().flat_map(Dialect::op_defs) {
            if let Some((dialect, short)) = def.name().split_once('.')
                && dialect == default_dialect
                && !short.contains('.')
            {
                self.documented(short.into(), Kind::OPERATOR, def.summary());
            }
            self.documented(def.name().into(), Kind::OPERATOR, def.summary());
        }
        self.undefined("", Kind::OPERATOR);
    }

    fn dialect_types(&mut self) {
        self.names(Meaning::Alias, "!");
        for def in self.dialects().iter().flat_map(Dialect::type_defs) {
            self.documented(format!("!{}", def.name()), Kind::STRUCT, def.summary());
        }
        self.undefined("!", Kind::STRUCT);
    }

    fn dialect_attributes(&mut self) {
        self.names(Meaning::Alias, "#");
        for dialect in self.dialects() {
            for def in dialect.attr_defs() {
                self.documented(format!("#{}", def.name()), Kind::CONSTANT, def.summary());
            }
            for def in dialect.enum_defs() {
                self.documented(format!("#{}", def.name()), Kind::CONSTANT, def.summary());
            }
        }
        self.undefined("#", Kind::CONSTANT);
    }

    /// The names of unknown dialects that the text has elsewhere. Those of ops have no `sigil`.
    fn undefined(&mut self, sigil: &str, kind: Kind) {
        let part = self.part;
        let registry = &part.document.language.registry;
        let mut names = BTreeSet::new();
        for mention in part.index.mentions() {
            let name = part.slice(mention.span).trim_matches('"');
            let is_of_sort = match mention.meaning {
                Meaning::Op(_) => sigil.is_empty(),
                Meaning::Data => !sigil.is_empty() && name.starts_with(sigil),
                _ => false,
            };
            let is_being_typed = (mention.span.start..=mention.span.end).contains(&self.offset);
            if is_of_sort
                && !is_being_typed
                && let Some((prefix, _)) = name[sigil.len()..].split_once('.')
                && registry
                    .dialect(prefix)
                    .is_none_or(|dialect| dialect.opaque_names().contains(&&name[sigil.len()..]))
            {
                names.insert(name);
            }
        }
        self.words(names, kind);
    }
}
