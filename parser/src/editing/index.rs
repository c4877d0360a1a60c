//! The names and the structure of a text, and questions about them.

use super::{Record, mentions};
use crate::cursor::unescape;
use crate::source::Source;
use koine_ir::definition::{EnumDef, Registry, Traits};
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
    /// Whether it is inside an unknown op, and only looks like a definition.
    pub(super) is_guess: bool,
}

impl Definition {
    /// The unknown op that this is an argument of. Any of its regions may have it.
    pub(super) fn shared_by(&self) -> Option<usize> {
        match self.meaning {
            Meaning::Value if self.is_guess => self.item,
            _ => None,
        }
    }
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
    /// Whether it is an op in a syntax that is not known.
    pub is_unknown: bool,
    /// The traits of the op.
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
            let source = source.tolerant();
            let (mut cursor, mut record) = super::record(&source);
            index.mentions = mentions::find(&mut cursor, &mut record);
            index.record = record;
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
        let mention = &self.mentions[last];
        if offset > mention.span.end {
            return None;
        }
        Some(mention)
    }

    /// The definitions of one meaning that a name at `offset` could refer to, innermost first.
    pub fn visible(&self, meaning: Meaning, offset: u32) -> Vec<&Definition> {
        let regions = self.record.reach(meaning, self.record.region_at(offset));
        let mut ranks = FxHashMap::default();
        let mut owner_ranks = FxHashMap::default();
        for (rank, region) in regions.enumerate() {
            ranks.insert(region, rank);
            if let Some(owner) = self.record.regions[region].owner {
                owner_ranks.insert(owner, rank);
            }
        }
        let rank = |definition: &Definition| match definition.shared_by() {
            Some(op) => owner_ranks.get(&op),
            None => ranks.get(&definition.region),
        };
        let mut current = 0;
        for item in self.items() {
            if item.span.start > offset {
                break;
            }
            current = item.span.start;
        }
        let is_earlier =
            |definition: &Definition| match definition.item.map(|item| &self.items()[item]) {
                // A result is not yet defined in its own op, where an argument is.
                Some(own) if own.region == definition.region => own.span.end <= current,
                _ => definition.span.end < offset,
            };
        let mut found = Vec::new();
        for definition in self.definitions() {
            let is_in_reach = definition.meaning == meaning && rank(definition).is_some();
            if is_in_reach && (meaning != Meaning::Value || is_earlier(definition)) {
                found.push(definition);
            }
        }
        found
            .sort_by_key(|definition| (rank(definition), std::cmp::Reverse(definition.span.start)));
        found
    }

    /// Another definition that `definition` would hide or be hidden by, if it were called `name`.
    pub fn clash(&self, definition: &Definition, name: &str) -> Option<&Definition> {
        let sees = |inner: &Definition, outer: &Definition| {
            self.record
                .reach(inner.meaning, inner.region)
                .any(|region| {
                    let owner = self.record.regions[region].owner;
                    region == outer.region || owner.is_some() && owner == outer.shared_by()
                })
        };
        let mut others = self
            .definitions()
            .iter()
            .filter(|other| other.name == name && other.span != definition.span);
        others.find(|other| sees(definition, other) || sees(other, definition))
    }

    /// A mention of `name` that is not tied to the definition at `position`, and that errors or unknown ops in `text` leave in doubt:
    /// it might be in that definition's scope.
    pub fn doubtful_mention(&self, text: &str, position: usize, name: &str) -> Option<&Mention> {
        let definition = &self.definitions()[position];
        let is_scope_sure = self.record.is_whole(definition.region);
        let has_unknown_op = self.items().iter().any(|item| item.is_unknown);
        let is_doubtful = |mention: &Mention| match mention.definition {
            Some(other) => {
                other != position && !is_scope_sure && !self.is_sure(&self.definitions()[other])
            }
            None if self.is_in_alias(mention) => true,
            // A symbol may be another file's, unless an unknown op looks it up by rules of its own.
            // Any other name without a definition may be cut off by a stray `}`.
            None => !is_scope_sure || definition.meaning != Meaning::Symbol || has_unknown_op,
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

    /// Whether `mention` is in the definition of an alias. A symbol there is looked up where the alias is used.
    pub fn is_in_alias(&self, mention: &Mention) -> bool {
        let Some(item) = self.record.item_at(mention.span) else {
            return false;
        };
        let defined = self.items()[item].symbol;
        defined.is_some_and(|defined| self.definitions()[defined].meaning == Meaning::Alias)
    }

    /// Whether `definition` is one, rather than a guess in a broken op, and its scope is known.
    fn is_sure(&self, definition: &Definition) -> bool {
        let is_guess = definition
            .item
            .is_some_and(|item| self.record.broken.contains(&self.items()[item].span.start));
        !is_guess && self.record.is_whole(definition.region)
    }

    /// The first alias that is defined for `ty`.
    pub fn alias_of(&self, ty: Type) -> Option<&Definition> {
        Some(&self.definitions()[*self.record.type_aliases.get(&ty)?])
    }

    /// The dialect whose prefix an op at `offset` may leave out.
    pub fn dialect_at(&self, offset: u32) -> &'static str {
        self.record.regions[self.record.region_at(offset)].dialect
    }
}
