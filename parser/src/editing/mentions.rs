//! Ties each name in a text to its definition.

use super::{Definition, Meaning, Mention, Record, guesses};
use crate::cursor::{Cursor, Kind, Lexeme};
use koine_ir::definition::{SYMBOL_NAME, Traits};
use koine_ir::syntax::Span;
use rustc_hash::FxHashMap;

/// Every name in the text that `cursor` has read. The symbols of ops in the generic form, and what unknown ops define, are added to `record`.
pub(super) fn find(cursor: &mut Cursor<'_>, record: &mut Record) -> Vec<Mention> {
    let text = cursor.source.text;
    let tokens: Vec<Lexeme> = cursor.tokens.all(text).collect();
    for &[key, equals, value] in tokens.array_windows() {
        if value.kind == Kind::String
            && cursor.spells(key, SYMBOL_NAME)
            && cursor.spells(equals, "=")
        {
            define_generic_symbol(cursor, record, value.span);
        }
    }
    guesses::settle(record);
    let lookup = Lookup::new(record);
    let mut mentions: Vec<Mention> = Vec::new();
    for token in tokens {
        let Some(mut mention) = lookup.classify(text, token) else {
            continue;
        };
        let name = cursor.full_name(mention.meaning, mention.span);
        let outer = mentions.last().filter(|last| {
            text[last.span.end as usize..mention.span.start as usize].trim_ascii() == "::"
        });
        mention.definition = lookup.definition(&mention, &name, outer);
        mentions.push(mention);
    }
    mentions
}

fn define_generic_symbol(cursor: &Cursor<'_>, record: &mut Record, span: Span) {
    let item = record.item_at(span);
    let region = item.map_or(0, |item| record.items[item].region);
    record.add_definition(Definition {
        span,
        name: cursor.full_name(Meaning::Symbol, span),
        meaning: Meaning::Symbol,
        types: Vec::new(),
        item,
        region,
        is_guess: false,
    });
}

/// The record, as tables.
struct Lookup<'a> {
    record: &'a Record,
    /// The first definition of each name in each region.
    by_name: FxHashMap<(usize, &'a str), usize>,
    /// The first of each name among the arguments of each unknown op.
    arguments: FxHashMap<(usize, &'a str), usize>,
    by_start: FxHashMap<u32, usize>,
    words: FxHashMap<u32, Meaning>,
    /// The first region of each item.
    first_regions: FxHashMap<usize, usize>,
}

impl<'a> Lookup<'a> {
    fn new(record: &'a Record) -> Self {
        let mut lookup = Self {
            record,
            by_name: FxHashMap::default(),
            arguments: FxHashMap::default(),
            by_start: FxHashMap::default(),
            words: FxHashMap::default(),
            first_regions: FxHashMap::default(),
        };
        for (index, definition) in record.definitions.iter().enumerate() {
            let key = (definition.region, definition.name.as_str());
            lookup.by_name.entry(key).or_insert(index);
            if let Some(op) = definition.shared_by() {
                lookup.arguments.entry((op, key.1)).or_insert(index);
            }
            lookup
                .by_start
                .entry(definition.span.start)
                .or_insert(index);
        }
        for word in &record.words {
            lookup.words.insert(word.start, word.meaning);
        }
        for (index, region) in record.regions.iter().enumerate() {
            if let Some(owner) = region.owner {
                lookup.first_regions.entry(owner).or_insert(index);
            }
        }
        lookup
    }

    /// The mention that `lexeme` is, if any, as yet without its definition.
    fn classify(&self, text: &str, lexeme: Lexeme) -> Option<Mention> {
        let mut span = lexeme.span;
        let token = &text[span.start as usize..span.end as usize];
        let after = &text[span.end as usize..];
        let meaning = match lexeme.kind {
            Kind::Value => {
                if let Some(at) = token.find('#') {
                    span.end = span.start + at as u32;
                }
                Meaning::Value
            }
            Kind::Block => Meaning::Block,
            Kind::Symbol => Meaning::Symbol,
            Kind::String if self.by_start.contains_key(&span.start) => Meaning::Symbol,
            Kind::TypeName | Kind::AttrName if token.contains('.') || after.starts_with('<') => {
                Meaning::Data
            }
            Kind::TypeName | Kind::AttrName => Meaning::Alias,
            _ => *self.words.get(&span.start)?,
        };
        Some(Mention {
            span,
            meaning,
            definition: None,
        })
    }

    /// The definition of `mention`, which spells `name`. In `@outer::@name` it is looked for inside `outer`.
    fn definition(&self, mention: &Mention, name: &str, outer: Option<&Mention>) -> Option<usize> {
        if let Some(&itself) = self.by_start.get(&mention.span.start) {
            return Some(itself);
        }
        let find_in = |region: usize| {
            let shared = || {
                self.arguments
                    .get(&(self.record.regions[region].owner?, name))
            };
            self.by_name.get(&(region, name)).or_else(shared).copied()
        };
        if let Some(outer) = outer {
            let item = self.record.definitions[outer.definition?].item?;
            return find_in(*self.first_regions.get(&item)?);
        }
        let region = self.record.region_at(mention.span.start);
        let found = self.record.reach(mention.meaning, region).find_map(find_in);
        if found.is_some() || mention.meaning != Meaning::Symbol {
            return found;
        }
        // The attributes of a module may name what is inside it.
        let item = self.record.item_at(mention.span)?;
        if !self.record.items[item]
            .traits
            .contains(Traits::SYMBOL_TABLE)
        {
            return None;
        }
        find_in(*self.first_regions.get(&item)?)
    }
}
