//! Gives every value and block of one body the name that it prints with.
//!
//! The readable style keeps given names and numbers the rest in the order they are read. MLIR
//! numbers a region before the regions inside it, and lets sibling regions reuse numbers, except
//! in the generic form, where it takes the last sibling first and reuses nothing.
//!
//! Blocks get their names from a [`Namer`]. Values cannot: it interns each name that it makes, which here would
//! mean an allocation and a lock for nearly every constant, on all threads. MLIR also numbers suggested names
//! with one counter for all stems, and frees them at the end of a region.

use super::spelling::{Spelled, Spelling, sanitized, suggest_result_name, suggest_result_stem};
use super::taken::TakenNames;
use super::{Options, Style};
use crate::definition::Traits;
use crate::limits::with_stack;
use crate::syntax::{given_block_name, given_value_name};
use crate::{Block, Body, NameStyle, Namer, Op, OpId, Region, Value};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The prefixes of automatic names. They are the first things to be spelled.
const ARGUMENT: &str = "arg";
const BLOCK: &str = "bb";

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    spelling: Spelling,
    /// The position in a group of results that share one name, as in `%0#1`.
    member: Option<u32>,
}

/// The name of a value, ready to print.
pub(super) struct ValueName<'a> {
    pub(super) spelled: Spelled<'a>,
    /// The value's position in its group of results.
    pub(super) member: Option<u32>,
}

impl ValueName<'_> {
    pub(super) const NOTHING: Self = Self {
        spelled: Spelled::NOTHING,
        member: None,
    };
}

#[derive(Clone, Copy, Debug, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

pub(super) struct Names {
    /// The address of the body, which tells its values from those of the bodies around it.
    body: usize,
    pub(super) outer: Option<Arc<Names>>,
    options: Options,
    values: Vec<Label>,
    blocks: Vec<Spelling>,
    taken: TakenNames,
    /// Whether a region around the one being named could use a value before its definition.
    may_look_ahead: bool,
    has_isolated_ops: bool,
    /// Where the numbering of each isolated op inside starts.
    starts: FxHashMap<OpId, Counters>,
    counters: Counters,
    scratch: String,
}

impl Names {
    fn empty(body: &Body, outer: Option<Arc<Names>>, options: Options, counters: Counters) -> Self {
        let values = body.value_capacity();
        let free_numbers_from = match &outer {
            Some(outer) => outer.taken.free_numbers_from().max(outer.counters.value),
            None => 0,
        };
        let mut taken = TakenNames::new(values, free_numbers_from);
        taken.spell(ARGUMENT, 1);
        taken.spell(BLOCK, 1);
        Self {
            body: std::ptr::from_ref(body).addr(),
            outer,
            options,
            values: vec![Label::default(); values],
            blocks: vec![Spelling::default(); body.block_capacity()],
            taken,
            may_look_ahead: false,
            has_isolated_ops: body.inner_count() != 0,
            starts: FxHashMap::default(),
            counters,
            scratch: String::new(),
        }
    }

    /// The names of the body that stores `op`.
    pub(super) fn around(op: Op<'_>, options: Options) -> Self {
        let body = op.body();
        let mut names = Self::empty(body, None, options, Counters::default());
        if op.block().is_some() {
            names.regions(
                None,
                body.roots()
                    .iter()
                    .map(|&region| body.region(op.context(), region)),
            );
        } else {
            names.results(op);
            names.inside(op);
        }
        names
    }

    /// The names of `inner`, the body of the isolated `op`.
    pub(super) fn of_inner(op: Op<'_>, inner: &Body, outer: Arc<Names>) -> Self {
        let options = outer.options;
        let mut start = outer.starts.get(&op.id()).copied().unwrap_or_default();
        // Otherwise each body would count up past all the numbered names around it.
        if outer.is_readable() {
            start.conflict = outer.counters.conflict;
        }
        inner.fetch_ops_and_values();
        let mut names = Self::empty(inner, Some(outer), options, start);
        names.regions(Some(op), op.regions());
        names
    }

    #[inline(always)]
    fn holding(&self, body: &Body) -> Option<&Self> {
        let mut names = self;
        while names.body != std::ptr::from_ref(body).addr() {
            names = names.outer.as_deref()?;
        }
        Some(names)
    }

    #[inline]
    pub(super) fn value(&self, value: Value<'_>) -> ValueName<'_> {
        let Some(names) = self.holding(value.body()) else {
            return ValueName::NOTHING;
        };
        let Label { spelling, member } = names.values[value.id().index()];
        let spelled = Spelled {
            text: names.taken.text(),
            spelling,
        };
        ValueName { spelled, member }
    }

    pub(super) fn block(&self, block: Block<'_>) -> Spelled<'_> {
        let Some(names) = self.holding(block.body()) else {
            return Spelled::NOTHING;
        };
        Spelled {
            text: names.taken.text(),
            spelling: names.blocks[block.id().index()],
        }
    }

    fn is_readable(&self) -> bool {
        self.options.style == Style::Readable
    }

    fn regions<'a>(
        &mut self,
        owner: Option<Op<'_>>,
        regions: impl DoubleEndedIterator<Item = Region<'a>>,
    ) {
        match (self.options.style, self.options.is_generic) {
            (Style::Readable, _) => {
                for region in regions {
                    self.readable_region(owner, region);
                }
            }
            (Style::Mlir, true) => {
                for region in regions.rev() {
                    self.region(owner, region);
                }
            }
            (Style::Mlir, false) => {
                for region in regions {
                    let counters = self.counters;
                    self.scoped_region(owner, region);
                    self.counters = counters;
                }
            }
        }
    }

    /// Two loops in a row can both count with `%i`, unless a use from before could be taken for either.
    fn readable_region(&mut self, owner: Option<Op<'_>>, region: Region<'_>) {
        let looked_ahead = self.may_look_ahead;
        let def = owner.and_then(Op::def);
        self.may_look_ahead |= region.has_many_blocks() || owner.is_none_or(Op::holds_graphs);
        if !looked_ahead && def.is_some_and(|def| def.has(Traits::SINGLE_BLOCK)) {
            self.scoped_region(owner, region);
        } else {
            self.region(owner, region);
        }
        self.may_look_ahead = looked_ahead;
    }

    /// Names a region, and then frees its names for what comes after it.
    fn scoped_region(&mut self, owner: Option<Op<'_>>, region: Region<'_>) {
        let mark = self.taken.mark();
        self.region(owner, region);
        // An isolated op inside is named later, and must see the names around it.
        if region.op().is_none() || self.is_readable() && self.has_isolated_ops {
            return;
        }
        self.taken.free_since(mark);
    }

    fn region(&mut self, owner: Option<Op<'_>>, region: Region<'_>) {
        let mut block_names = Namer::new(NameStyle::suffixed(2));
        let mut postponed = Vec::new();
        for (position, block) in region.blocks().enumerate() {
            let given = self.given_to_block(block, &mut block_names);
            let prefix = ARGUMENT.len()..ARGUMENT.len() + BLOCK.len();
            self.blocks[block.id().index()] =
                given.unwrap_or(Spelling::new(prefix, Some(position as u32)));
            for argument in block.arguments() {
                let mut named = self.given(argument);
                if named.is_none() && position == 0 {
                    named = self.suggested_for_argument(owner, argument);
                }
                let spelling = named.unwrap_or_else(|| self.numbered(position == 0));
                self.values[argument.id().index()].spelling = spelling;
            }
            for op in block.ops() {
                self.results(op);
                if op.is_plain() || op.regions().len() == 0 {
                    continue;
                }
                if self.is_readable() {
                    self.inside(op);
                } else {
                    postponed.push(op);
                }
            }
        }
        for op in postponed.into_iter().rev() {
            self.inside(op);
        }
    }

    fn inside(&mut self, op: Op<'_>) {
        if op.body().inner(op.id()).is_none() {
            return with_stack(|| self.regions(Some(op), op.regions()));
        }
        self.starts.insert(op.id(), self.counters);
        if !self.is_readable() && self.options.is_generic {
            op.walk(&mut |nested| self.count(nested, nested != op));
        }
    }

    /// Steps past the numbers that another body's op will use.
    fn count(&mut self, op: Op<'_>, with_results: bool) {
        self.counters.value += u32::from(with_results && !op.results().is_empty());
        for block in op.regions().flat_map(Region::blocks) {
            let counter = if block.is_entry() {
                &mut self.counters.argument
            } else {
                &mut self.counters.value
            };
            *counter += block.arguments().len() as u32;
        }
    }

    fn given_to_block(&mut self, block: Block<'_>, namer: &mut Namer<'_>) -> Option<Spelling> {
        if !self.is_readable() {
            return None;
        }
        let context = block.context();
        let name = sanitized(block.name()?.as_str(context));
        let unique = namer.fresh(context, given_block_name(&name)?);
        Some(self.taken.spell(unique.as_str(context), 1))
    }

    #[inline(always)]
    fn results(&mut self, op: Op<'_>) {
        match op.results().len() {
            0 => {}
            1 => {
                let result = op.result(0);
                let given = self.given(result);
                self.values[result.id().index()].spelling = self.leader(op, given);
            }
            _ => self.groups(op),
        }
    }

    #[inline(always)]
    fn leader(&mut self, op: Op<'_>, given: Option<Spelling>) -> Spelling {
        let named = if given.is_some() {
            given
        } else {
            self.suggested(op)
        };
        named.unwrap_or_else(|| self.numbered(false))
    }

    /// A result with a name starts a group, which takes in the results after it that have none.
    fn groups(&mut self, op: Op<'_>) {
        let mut leader: Option<Value<'_>> = None;
        for result in op.results() {
            let mut named = self.given(result);
            // After a result that somebody has named, the rest were written as its group.
            let joins_given = self.is_readable() && leader.is_some_and(Value::has_name);
            if named.is_none() && leader.is_some() && !joins_given && !self.options.is_generic {
                named = self.take_suggestion(op, result.position());
            }
            match (named, leader) {
                (None, Some(leader)) => {
                    let label = &mut self.values[leader.id().index()];
                    label.member = Some(0);
                    let member = Some((result.position() - leader.position()) as u32);
                    self.values[result.id().index()] = Label { member, ..*label };
                }
                (given, _) => {
                    self.values[result.id().index()].spelling = self.leader(op, given);
                    leader = Some(result);
                }
            }
        }
    }

    #[inline(always)]
    fn given(&mut self, value: Value<'_>) -> Option<Spelling> {
        let name = value.name_str()?;
        if !self.is_readable() {
            return None;
        }
        self.unique(name)
    }

    fn unique(&mut self, name: &str) -> Option<Spelling> {
        let name = sanitized(name);
        let name = given_value_name(&name)?;
        if let Some(again) = self.taken.take_again(name) {
            return Some(again);
        }
        let elsewhere = match &self.outer {
            _ if self.taken.has_stem_name(name) => 1,
            Some(outer) => outer.times_taken(name),
            None => 0,
        };
        let plain = self.taken.take(name, elsewhere + 1);
        if elsewhere == 0 {
            return Some(plain);
        }
        Some(self.taken.spell(name, elsewhere + 1))
    }

    #[inline(always)]
    fn suggested(&mut self, op: Op<'_>) -> Option<Spelling> {
        let def = op.def()?;
        if self.options.is_generic {
            None
        } else if def.result_names.is_some() {
            self.take_suggestion(op, 0)
        } else if def.result_stem.is_some() && self.is_readable() {
            self.take_stem(op)
        } else {
            None
        }
    }

    /// The suggested stem and the next number, unless some other value is called that.
    #[inline(never)]
    fn take_stem(&mut self, op: Op<'_>) -> Option<Spelling> {
        suggest_result_stem(op, &mut self.scratch);
        if self.scratch.is_empty() {
            return None;
        }
        let number = self.counters.value;
        if number < self.taken.free_numbers_from() {
            let length = self.scratch.len();
            self.scratch.push('_');
            self.scratch.push_str(itoa::Buffer::new().format(number));
            if self.times_taken(&self.scratch) != 0 {
                return None;
            }
            self.scratch.truncate(length);
        }
        self.counters.value += 1;
        Some(self.taken.take_stem(&self.scratch, number))
    }

    #[inline(never)]
    fn take_suggestion(&mut self, op: Op<'_>, position: usize) -> Option<Spelling> {
        suggest_result_name(op, position, &mut self.scratch);
        self.take_scratch()
    }

    fn suggested_for_argument(
        &mut self,
        owner: Option<Op<'_>>,
        argument: Value<'_>,
    ) -> Option<Spelling> {
        if self.is_readable() || self.options.is_generic {
            return None;
        }
        let name = owner?.def()?.argument_name?(owner?, argument)?;
        name.clone_into(&mut self.scratch);
        self.take_scratch()
    }

    /// Takes the name in `scratch`, with a number after it if it is in use.
    fn take_scratch(&mut self) -> Option<Spelling> {
        let mut name = std::mem::take(&mut self.scratch);
        let base = name.len();
        while base != 0 && self.times_taken(&name) != 0 {
            name.truncate(base);
            name.push('_');
            name.push_str(itoa::Buffer::new().format(self.counters.conflict));
            self.counters.conflict += 1;
        }
        let spelling = if base == 0 {
            None
        } else {
            Some(self.taken.take(&name, 1))
        };
        self.scratch = name;
        spelling
    }

    #[inline]
    fn numbered(&mut self, is_entry_argument: bool) -> Spelling {
        if is_entry_argument {
            let number = self.counters.argument;
            self.counters.argument += 1;
            return Spelling::new(0..ARGUMENT.len(), Some(number));
        }
        let number = self.counters.value;
        self.counters.value += 1;
        Spelling::new(0..0, Some(number))
    }

    fn times_taken(&self, name: &str) -> u32 {
        let mut scope = Some(self);
        while let Some(names) = scope {
            match names.taken.count(name) {
                0 => scope = names.outer.as_deref(),
                count => return count,
            }
        }
        0
    }
}
