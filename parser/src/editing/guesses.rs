//! Settles which names in unknown ops are definitions.
//!
//! In doubt, a name is a use of what is already defined. Two things that are taken for one can still be renamed
//! together, whereas one that is taken for two would be renamed by half.

use super::{Definition, Meaning, Record};
use koine_ir::definition::Traits;
use koine_ir::syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// What the tokens around a name say of its being a definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    /// `%name =`, or `private @name`
    Certain,
    /// `(%name : `
    Likely,
    Possible,
}

/// A name that an unknown op may define.
pub(crate) struct Guess {
    pub(super) definition: Definition,
    cue: Cue,
}

impl Guess {
    pub(crate) fn new(span: Span, name: String, cue: Cue) -> Self {
        let meaning = if name.starts_with('@') {
            Meaning::Symbol
        } else {
            Meaning::Value
        };
        let definition = Definition {
            span,
            name,
            meaning,
            types: Vec::new(),
            item: None,
            region: 0,
            is_guess: true,
        };
        Self { definition, cue }
    }
}

/// Adds to the definitions of `record` those of its guesses that stand.
pub(super) fn settle(record: &mut Record) {
    let mut guesses = std::mem::take(&mut record.guesses);
    // A region that is too deep is never started.
    guesses.retain(|guess| guess.definition.region < record.regions.len());
    if guesses.is_empty() {
        return;
    }
    // What is further out goes first, since it may be what an inner name refers to.
    guesses.sort_by_key(|guess| record.regions[guess.definition.region].depth);
    let mut known = Known::of(record);
    let mut verdicts = Vec::new();
    for guess in &guesses {
        let stands = match guess.definition.meaning {
            Meaning::Symbol => known.is_new_symbol(guess),
            _ => known.is_new_argument(guess),
        };
        if stands {
            known.add(&guess.definition);
        }
        verdicts.push(stands);
    }
    for (guess, stands) in guesses.into_iter().zip(verdicts) {
        if stands {
            record.add_definition(guess.definition);
        }
    }
}

/// The definitions so far.
struct Known<'a> {
    record: &'a Record,
    /// Where each name of each region is defined.
    starts: FxHashMap<(usize, &'a str), u32>,
    /// The arguments of each unknown op, which all its regions see.
    arguments: FxHashSet<(usize, &'a str)>,
    regions_with_values: FxHashSet<usize>,
    items_with_regions: FxHashSet<usize>,
}

impl<'a> Known<'a> {
    fn of(record: &'a Record) -> Self {
        let owners = record.regions.iter().filter_map(|region| region.owner);
        let mut known = Self {
            record,
            starts: FxHashMap::default(),
            arguments: FxHashSet::default(),
            regions_with_values: FxHashSet::default(),
            items_with_regions: owners.collect(),
        };
        for definition in &record.definitions {
            known.add(definition);
        }
        known
    }

    fn add(&mut self, definition: &'a Definition) {
        let key = (definition.region, definition.name.as_str());
        self.starts.entry(key).or_insert(definition.span.start);
        if definition.meaning == Meaning::Value {
            self.regions_with_values.insert(definition.region);
        }
        if let Some(item) = definition.shared_by() {
            self.arguments.insert((item, &definition.name));
        }
    }

    /// Where the definition starts that `name` refers to in `region`.
    fn find(&self, meaning: Meaning, region: usize, name: &str) -> Option<u32> {
        for region in self.record.reach(meaning, region) {
            if let Some(&start) = self.starts.get(&(region, name)) {
                return Some(start);
            }
            if let Some(owner) = self.record.regions[region].owner
                && self.arguments.contains(&(owner, name))
            {
                return Some(0);
            }
        }
        None
    }

    fn is_new_argument(&self, Guess { definition, cue }: &Guess) -> bool {
        let name = definition.name.as_str();
        if self.starts.contains_key(&(definition.region, name)) {
            return false;
        }
        let region = &self.record.regions[definition.region];
        let outside = self.find(Meaning::Value, region.parent.unwrap_or(0), name);
        let is_repeated = region
            .owner
            .is_some_and(|op| self.arguments.contains(&(op, name)));
        match cue {
            Cue::Certain => true,
            Cue::Likely => outside.is_none_or(|start| start > definition.span.start),
            // In a graph, a value may be used before it is defined.
            Cue::Possible => outside.is_none() && !is_repeated,
        }
    }

    fn is_new_symbol(&self, Guess { definition, cue }: &Guess) -> bool {
        let name = definition.name.as_str();
        let region = definition.region;
        if *cue == Cue::Certain {
            return !self.starts.contains_key(&(region, name));
        }
        let owner = self.record.regions[region].owner;
        let is_among_code = self.regions_with_values.contains(&region)
            || owner
                .is_some_and(|owner| self.record.items[owner].traits.contains(Traits::FUNCTION));
        let has_region = definition
            .item
            .is_some_and(|op| self.items_with_regions.contains(&op));
        self.find(Meaning::Symbol, region, name).is_none() && (has_region || !is_among_code)
    }
}
