//! Ties each name in a text to its definition.

use super::Record;
use crate::Options;
use crate::cursor::{Cursor, Kind, Lexeme, unescape};
use crate::source::Source;
use koine_ir::definition::{EnumDef, Registry, SYMBOL_NAME, Traits};
use koine_ir::syntax::Span;
use koine_ir::{Context, OpName, Text, Type};
use rustc_hash::FxHashMap;

/// What kind of thing a name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name`, or the string of a `sym_name`.
    Symbol,
    /// `!name` or `#name`
    Alias,
    /// `!dialect.name` or `#dialect.name`
    Data,
    /// The name of an op.
    Op(OpName),
    /// A case of this enumeration.
    Enumerant(&'static EnumDef),
}

/// A place where a name stands.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// The name, with its sigil or quotes and without the `#1` after a value.
    pub span: Span,
    /// What it names.
    pub meaning: Meaning,
    /// Its position among the [definitions](Index::definitions), if the text defines it.
    pub definition: Option<usize>,
}

/// The place where a value, block, symbol or alias gets its name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// Where the name stands.
    pub span: Span,
    /// The name with its sigil, and without quotes.
    pub name: String,
    /// What it names.
    pub meaning: Meaning,
    /// The types of the values that it names, if they are known.
    pub types: Vec<Type>,
    /// The [item](Index::items) whose text holds it.
    pub item: Option<usize>,
    pub(super) region: usize,
}

/// An op, the definition of an alias, or a resource section.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// All its text.
    pub span: Span,
    /// The name of the op, or else its first token.
    pub name: Span,
    /// The op, if it is a registered one.
    pub op: Option<OpName>,
    /// The traits of that.
    pub traits: Traits,
    /// The position among the definitions of the symbol or alias that it defines.
    pub symbol: Option<usize>,
    /// The item around it, which comes earlier.
    pub parent: Option<usize>,
    pub(super) region: usize,
}

/// The names and the structure of a text.
pub struct Index {
    context: Context,
    record: Record,
    mentions: Vec<Mention>,
}

impl Index {
    /// Reads `text`, as far as its errors allow.
    pub fn new(registry: &Registry, text: &str) -> Self {
        let context = Context::new(registry);
        let mut index = Self {
            context: context.clone(),
            record: Record::new(),
            mentions: Vec::new(),
        };
        if let Ok(source) = Source::new(&context, Text::new(&context, ""), text, 1) {
            let mut cursor = Cursor::new(&source).recording();
            _ = cursor.file(Options::new());
            index.record = cursor
                .record
                .take()
                .map_or_else(Record::new, |record| *record);
            index.find_mentions(&mut cursor);
        }
        index
    }

    /// The context of the definitions' types.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Every name, in the order of the text.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// Every definition.
    pub fn definitions(&self) -> &[Definition] {
        &self.record.definitions
    }

    /// Every item, in the order of the text.
    pub fn items(&self) -> &[Item] {
        &self.record.items
    }

    /// Every region that is closed, from its `{` to its `}`.
    pub fn regions(&self) -> impl Iterator<Item = Span> {
        self.record
            .regions
            .iter()
            .map(|region| region.span)
            .filter(|span| span.end != u32::MAX)
    }

    /// The name that `offset` is in, or just after.
    pub fn mention_at(&self, offset: u32) -> Option<&Mention> {
        let last = self
            .mentions
            .partition_point(|mention| mention.span.start <= offset)
            .checked_sub(1)?;
        Some(&self.mentions[last]).filter(|mention| offset <= mention.span.end)
    }

    /// The definitions of one meaning that a name at `offset` could refer to, innermost first.
    pub fn visible(&self, meaning: Meaning, offset: u32) -> Vec<&Definition> {
        let ranks: FxHashMap<usize, usize> = self
            .reach(meaning, self.region_at(offset))
            .zip(0..)
            .collect();
        let current = self
            .items()
            .iter()
            .map(|item| item.span.start)
            .take_while(|&start| start <= offset)
            .last()
            .unwrap_or(0);
        let is_earlier = |definition: &Definition| {
            // A result is not yet defined in its own op, where an argument is.
            let own = definition
                .item
                .map(|item| &self.items()[item])
                .filter(|item| item.region == definition.region);
            own.map_or(definition.span.end < offset, |item| {
                item.span.end <= current
            })
        };
        let found = self.definitions().iter().filter(|definition| {
            definition.meaning == meaning && ranks.contains_key(&definition.region)
        });
        let mut found: Vec<_> = found
            .filter(|definition| meaning != Meaning::Value || is_earlier(definition))
            .collect();
        found.sort_by_key(|definition| {
            (
                ranks[&definition.region],
                std::cmp::Reverse(definition.span.start),
            )
        });
        found
    }

    /// Another definition that `definition` would hide or be hidden by, if it were called `name`.
    pub fn clash(&self, definition: &Definition, name: &str) -> Option<&Definition> {
        let sees = |inner: &Definition, outer: &Definition| {
            self.reach(inner.meaning, inner.region)
                .any(|region| region == outer.region)
        };
        let mut others = self
            .definitions()
            .iter()
            .filter(|other| other.name == name && other.span != definition.span);
        others.find(|other| sees(definition, other) || sees(other, definition))
    }

    /// A mention of `name` that is not tied to the definition at `position`, and that errors in `text` leave in doubt:
    /// it might be in that definition's scope.
    pub fn doubtful_mention(&self, text: &str, position: usize, name: &str) -> Option<&Mention> {
        let definition = &self.definitions()[position];
        let is_scope_sure = self.record.is_whole(definition.region);
        let is_doubtful = |mention: &Mention| match mention.definition {
            Some(other) => {
                other != position && !is_scope_sure && !self.is_sure(&self.definitions()[other])
            }
            // A symbol may be another file's. Any other name without a definition may be cut off by a stray `}`.
            None => !is_scope_sure || definition.meaning != Meaning::Symbol,
        };
        let is_named = |mention: &Mention| {
            let spelled = &text[mention.span.start as usize..mention.span.end as usize];
            match mention.meaning {
                Meaning::Symbol if spelled.ends_with('"') => {
                    name.strip_prefix('@').map(str::as_bytes)
                        == Some(&unescape(spelled.trim_start_matches('@')))
                }
                _ => spelled == name,
            }
        };
        self.mentions
            .iter()
            .find(|mention| is_named(mention) && is_doubtful(mention))
    }

    /// Whether `definition` is one, rather than a guess in a broken op, and its scope is known.
    fn is_sure(&self, definition: &Definition) -> bool {
        let is_guess = definition
            .item
            .is_some_and(|item| self.record.broken.contains(&self.items()[item].span.start));
        !is_guess && self.record.is_whole(definition.region)
    }

    /// The dialect whose prefix an op at `offset` may leave out.
    pub fn dialect_at(&self, offset: u32) -> &'static str {
        self.record.regions[self.region_at(offset)].dialect
    }

    fn region_at(&self, offset: u32) -> usize {
        let regions = &self.record.regions;
        let last = regions
            .partition_point(|region| region.span.start < offset)
            .saturating_sub(1);
        self.reach(Meaning::Symbol, last)
            .find(|&region| offset < regions[region].span.end)
            .unwrap_or(0)
    }

    /// The regions where a name that stands in `region` is looked for.
    fn reach(&self, meaning: Meaning, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), move |&region| {
            let region = &self.record.regions[region];
            region.parent.filter(|_| {
                meaning != Meaning::Block && !(meaning == Meaning::Value && region.is_isolated)
            })
        })
    }

    fn find_mentions(&mut self, cursor: &mut Cursor<'_>) {
        let text = cursor.source.text;
        let tokens: Vec<Lexeme> = cursor.memo.tokens.all(text).collect();
        for window in tokens
            .windows(3)
            .filter(|window| window[2].kind == Kind::String)
        {
            if cursor.spells(window[0], SYMBOL_NAME) && cursor.spells(window[1], "=") {
                self.define_generic_symbol(cursor, window[2].span);
            }
        }
        let lookup = Lookup::new(&self.record);
        let mut mentions: Vec<Mention> = Vec::new();
        for token in tokens {
            let Some((span, meaning)) = lookup.classify(text, token) else {
                continue;
            };
            let name = cursor.full_name(meaning, span);
            let outer = mentions.last().filter(|last| {
                text[last.span.end as usize..span.start as usize].trim_ascii() == "::"
            });
            let find = |region| lookup.by_name.get(&(region, name.as_str())).copied();
            let definition = lookup
                .by_start
                .get(&span.start)
                .copied()
                .or_else(|| match outer {
                    Some(outer) => find(
                        *lookup
                            .first_regions
                            .get(&self.definitions()[outer.definition?].item?)?,
                    ),
                    None => self
                        .reach(meaning, self.region_at(span.start))
                        .find_map(find),
                });
            mentions.push(Mention {
                span,
                meaning,
                definition,
            });
        }
        self.mentions = mentions;
    }

    fn define_generic_symbol(&mut self, cursor: &Cursor<'_>, span: Span) {
        let items = self.items();
        let last = items
            .partition_point(|item| item.span.start <= span.start)
            .checked_sub(1);
        let item = std::iter::successors(last, |&item| items[item].parent)
            .find(|&item| span.end <= items[item].span.end);
        let region = item.map_or(0, |item| items[item].region);
        let meaning = Meaning::Symbol;
        let name = cursor.full_name(meaning, span);
        self.record.define_in(
            item,
            region,
            Definition {
                span,
                name,
                meaning,
                types: Vec::new(),
                item,
                region,
            },
        );
    }
}

/// The record, as tables.
struct Lookup<'a> {
    by_name: FxHashMap<(usize, &'a str), usize>,
    by_start: FxHashMap<u32, usize>,
    words: FxHashMap<u32, Meaning>,
    /// The first region of each item.
    first_regions: FxHashMap<usize, usize>,
}

impl<'a> Lookup<'a> {
    fn new(record: &'a Record) -> Self {
        let definitions = record.definitions.iter().enumerate().rev();
        let regions = record.regions.iter().enumerate().rev();
        Self {
            by_name: definitions
                .clone()
                .map(|(index, definition)| ((definition.region, definition.name.as_str()), index))
                .collect(),
            by_start: definitions
                .map(|(index, definition)| (definition.span.start, index))
                .collect(),
            words: record
                .words
                .iter()
                .map(|&(span, meaning)| (span.start, meaning))
                .collect(),
            first_regions: regions
                .filter_map(|(index, region)| Some((region.owner?, index)))
                .collect(),
        }
    }

    fn classify(&self, text: &str, Lexeme { kind, span }: Lexeme) -> Option<(Span, Meaning)> {
        let (token, after) = text[span.start as usize..].split_at((span.end - span.start) as usize);
        Some(match kind {
            Kind::Value => (
                Span {
                    end: token
                        .find('#')
                        .map_or(span.end, |at| span.start + at as u32),
                    ..span
                },
                Meaning::Value,
            ),
            Kind::Block => (span, Meaning::Block),
            Kind::Symbol => (span, Meaning::Symbol),
            Kind::String if self.by_start.contains_key(&span.start) => (span, Meaning::Symbol),
            Kind::TypeName | Kind::AttrName if token.contains('.') || after.starts_with('<') => {
                (span, Meaning::Data)
            }
            Kind::TypeName | Kind::AttrName => (span, Meaning::Alias),
            _ => (span, *self.words.get(&span.start)?),
        })
    }
}
