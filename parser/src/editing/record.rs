//! What the cursor notes as it reads: the shape of the text, and where names are defined.
//!
//! Uses are not noted. They are found afterwards from the tokens, so those in a broken op count too.

use super::{Definition, Guess, Item, Meaning};
use crate::cursor::Expected;
use koine_ir::OpName;
use koine_ir::Type;
use koine_ir::definition::{OpDef, Traits};
use koine_ir::syntax::Span;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(crate) struct Region {
    /// From its `{` to its `}`, or to the greatest offset if it has none.
    pub(crate) span: Span,
    /// `None` for the first region, which is the whole text.
    pub(super) parent: Option<usize>,
    pub(super) owner: Option<usize>,
    /// How many regions are around it.
    pub(super) depth: usize,
    pub(super) is_isolated: bool,
    pub(super) dialect: &'static str,
}

/// A word, by its offset, and what it means there.
pub(crate) struct Word {
    pub(super) start: u32,
    pub(super) meaning: Meaning,
}

pub(crate) struct Record {
    pub(crate) regions: Vec<Region>,
    pub(crate) items: Vec<Item>,
    pub(crate) definitions: Vec<Definition>,
    pub(super) guesses: Vec<Guess>,
    /// The first definition of an alias for each type.
    pub(super) type_aliases: FxHashMap<Type, usize>,
    /// The words whose meaning only the syntax around them shows.
    pub(crate) words: Vec<Word>,
    /// Where each item or label starts that could not be read.
    pub(super) broken: BTreeSet<u32>,
    pub(crate) expected_at_end: Option<Vec<Expected>>,
    region: usize,
    item: Option<usize>,
}

impl Record {
    pub(crate) fn new() -> Self {
        let span = Span {
            start: 0,
            end: u32::MAX,
        };
        let regions = vec![Region {
            span,
            parent: None,
            owner: None,
            depth: 0,
            is_isolated: true,
            dialect: "builtin",
        }];
        Self {
            regions,
            items: Vec::new(),
            definitions: Vec::new(),
            guesses: Vec::new(),
            type_aliases: FxHashMap::default(),
            words: Vec::new(),
            broken: BTreeSet::new(),
            expected_at_end: None,
            region: 0,
            item: None,
        }
    }

    pub(crate) fn start_item(&mut self, first: Span) {
        self.items.push(Item {
            span: first,
            name: first,
            op: None,
            is_unknown: false,
            traits: Traits::empty(),
            symbol: None,
            parent: self.item,
            region: self.region,
        });
        self.item = Some(self.items.len() - 1);
    }

    pub(crate) fn end_item(&mut self, end: u32) {
        if let Some(item) = self.item {
            let item = &mut self.items[item];
            item.span.end = end.max(item.span.end);
            self.item = item.parent;
        }
    }

    /// Notes the name of an op, which is the open item unless it stands inside that one's syntax.
    pub(crate) fn op_name(&mut self, span: Span, name: OpName, def: Option<&OpDef>) {
        if let Some(item) = self.item
            && self.items[item].op.is_none()
        {
            let item = &mut self.items[item];
            item.name = span;
            if let Some(def) = def {
                item.op = Some(name);
                item.traits = def.all_traits();
            }
        }
        self.word(span, Meaning::Op(name));
    }

    /// Notes that the open item is an op whose syntax is not known.
    pub(crate) fn unknown_op(&mut self, span: Span, name: OpName) {
        self.op_name(span, name, None);
        if let Some(item) = self.item {
            self.items[item].is_unknown = true;
        }
    }

    pub(crate) fn guess_symbol(&mut self, guess: Guess) {
        self.add_guess(guess, self.region);
    }

    /// Notes what may be an argument of the region that starts next.
    pub(crate) fn guess_argument(&mut self, guess: Guess) {
        self.add_guess(guess, self.regions.len());
    }

    fn add_guess(&mut self, mut guess: Guess, region: usize) {
        guess.definition.item = self.item;
        guess.definition.region = region;
        self.guesses.push(guess);
    }

    /// Notes that the alias which has just been defined stands for `ty`.
    pub(crate) fn type_alias(&mut self, ty: Type) {
        let alias = self.definitions.len() - 1;
        self.type_aliases.entry(ty).or_insert(alias);
    }

    pub(crate) fn word(&mut self, span: Span, meaning: Meaning) {
        self.words.push(Word {
            start: span.start,
            meaning,
        });
    }

    pub(crate) fn start_region(&mut self, brace: Span, dialect: &'static str) {
        let is_isolated = self
            .item
            .is_some_and(|item| self.items[item].traits.contains(Traits::ISOLATED));
        let span = Span {
            start: brace.start,
            end: u32::MAX,
        };
        self.regions.push(Region {
            span,
            parent: Some(self.region),
            owner: self.item,
            depth: self.regions[self.region].depth + 1,
            is_isolated,
            dialect,
        });
        self.region = self.regions.len() - 1;
    }

    pub(crate) fn end_region(&mut self, end: Option<u32>) {
        let region = &mut self.regions[self.region];
        region.span.end = end.unwrap_or(u32::MAX);
        self.region = region.parent.unwrap_or(0);
    }

    /// Notes that the item or label at `start` could not be read.
    pub(crate) fn mark_broken(&mut self, start: u32) {
        self.broken.insert(start);
    }

    /// Whether all that is in `region` could be read, so that it ends where it seems to.
    pub(super) fn is_whole(&self, region: usize) -> bool {
        let Region { span, parent, .. } = self.regions[region];
        let is_closed = span.end != u32::MAX || parent.is_none();
        is_closed && self.broken.range(span.start..span.end).next().is_none()
    }

    /// The innermost item that holds `span`.
    pub(super) fn item_at(&self, span: Span) -> Option<usize> {
        let items = &self.items;
        let mut item = items
            .partition_point(|item| item.span.start <= span.start)
            .checked_sub(1)?;
        while items[item].span.end < span.end {
            item = items[item].parent?;
        }
        Some(item)
    }

    /// The innermost region that holds `offset`.
    pub(super) fn region_at(&self, offset: u32) -> usize {
        let regions = &self.regions;
        let last = regions
            .partition_point(|region| region.span.start < offset)
            .saturating_sub(1);
        self.reach(Meaning::Symbol, last)
            .find(|&region| offset < regions[region].span.end)
            .unwrap_or(0)
    }

    /// The regions where a name that stands in `region` is looked for.
    pub(super) fn reach(&self, meaning: Meaning, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), move |&region| {
            let region = &self.regions[region];
            match meaning {
                Meaning::Block => None,
                Meaning::Value if region.is_isolated => None,
                _ => region.parent,
            }
        })
    }

    /// Notes a definition in the open region.
    pub(crate) fn define(&mut self, meaning: Meaning, span: Span, name: String, types: Vec<Type>) {
        self.add_definition(Definition {
            span,
            name,
            meaning,
            types,
            item: self.item,
            region: self.region,
            is_guess: false,
        });
    }

    pub(super) fn add_definition(&mut self, definition: Definition) {
        if let Some(item) = definition.item
            && matches!(definition.meaning, Meaning::Symbol | Meaning::Alias)
        {
            self.items[item]
                .symbol
                .get_or_insert(self.definitions.len());
        }
        self.definitions.push(definition);
    }
}
