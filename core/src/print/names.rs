//! Gives every value and block of one body the name that it prints with.
//!
//! The readable style keeps given names and numbers the rest in the order they are read. MLIR
//! numbers a region before the regions inside it, and lets sibling regions reuse numbers, except
//! in the generic form, where it takes the last sibling first and reuses nothing.

use super::{Options, Style};
use crate::limits::with_stack;
use crate::syntax::{given_block_name, given_value_name, is_value_name};
use crate::{Block, Body, Op, OpId, Region, Value};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Cow;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

/// A name: a run of [`Names::text`], and a number after it. Most are only a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Spelling {
    start: u32,
    end: u32,
    number: Option<u32>,
}

/// A name that is ready to print.
#[derive(Clone, Copy)]
pub(super) struct Spelled<'a> {
    text: &'a str,
    spelling: Spelling,
}

impl Spelled<'_> {
    /// The name of what nothing defines.
    pub(super) const NOTHING: Self = Self { text: "", spelling: Spelling { start: 0, end: 0, number: None } };

    #[inline(always)]
    pub(super) fn write(self, sigil: char, out: &mut String) {
        out.push(sigil);
        if self.spelling.start != self.spelling.end {
            out.push_str(self.spelling.of(self.text));
        } else if self.spelling.number.is_none() {
            out.push_str("<undefined>");
        }
        self.spelling.number.into_iter().for_each(|number| push_number(number, out));
    }
}

/// Digit by digit, which is faster than a call to copy so few.
#[inline]
fn push_number(number: u32, out: &mut String) {
    let digit = |place: u32| char::from(b'0' + (number / place % 10) as u8);
    match number {
        0..10 => out.push(digit(1)),
        10..100 => [digit(10), digit(1)].into_iter().for_each(|digit| out.push(digit)),
        _ => out.push_str(itoa::Buffer::new().format(number)),
    }
}

/// The prefixes of automatic names. [`Names::text`] starts with them.
const ARGUMENT: &str = "arg";
const BLOCK: &str = "bb";

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    spelling: Spelling,
    /// The position in a group of results that share one name, as in `%0#1`.
    member: Option<u32>,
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
    text: String,
    values: Vec<Label>,
    blocks: Vec<Spelling>,
    /// Each name in scope that is not a number, with how many values have asked for it.
    taken: HashTable<(Spelling, u32)>,
    /// Where the numbering of each isolated op inside starts.
    starts: FxHashMap<OpId, Counters>,
    counters: Counters,
    scratch: String,
}

/// Fills `name` with what the definition of `op` suggests for its first result, or with nothing.
pub(crate) fn suggest_result_name(op: Op<'_>, name: &mut String) {
    name.clear();
    if let Some(suggest) = op.def().and_then(|def| def.result_name).filter(|_| !op.results().is_empty()) {
        suggest(op, name);
        if let Cow::Owned(clean) = sanitized(name) {
            *name = clean;
        }
    }
}

/// Makes a name that can follow `%`, as MLIR does.
fn sanitized(name: &str) -> Cow<'_, str> {
    if name.is_empty() || is_value_name(name) {
        return name.into();
    }
    let mut clean = String::new();
    for byte in name.bytes() {
        match byte {
            b' ' => clean.push('_'),
            _ if byte.is_ascii_alphanumeric() || b"_$.-".contains(&byte) => clean.push(char::from(byte)),
            _ => _ = write!(clean, "{byte:X}"),
        }
    }
    if clean.starts_with(|c: char| c.is_ascii_digit()) { format!("_{clean}").into() } else { clean.into() }
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name.as_bytes())
}

impl Spelling {
    #[inline]
    fn new(run: Range<usize>, number: Option<u32>) -> Self {
        Self { start: run.start as u32, end: run.end as u32, number }
    }

    #[inline]
    fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

impl Names {
    fn empty(body: &Body, outer: Option<Arc<Names>>, options: Options, counters: Counters) -> Self {
        Self {
            body: std::ptr::from_ref(body).addr(),
            outer,
            options,
            text: [ARGUMENT, BLOCK].concat(),
            values: vec![Label::default(); body.value_capacity()],
            blocks: vec![Spelling::default(); body.block_capacity()],
            taken: HashTable::with_capacity(body.value_capacity() / 4),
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
            names.regions(body.roots().iter().map(|&region| body.region(op.context(), region)));
        } else {
            names.results(op);
            names.inside(op);
        }
        names
    }

    /// The names of `inner`, the body of the isolated `op`.
    pub(super) fn of_inner(op: Op<'_>, inner: &Body, outer: Arc<Names>) -> Self {
        let (options, start) = (outer.options, outer.starts.get(&op.id()).copied().unwrap_or_default());
        let mut names = Self::empty(inner, Some(outer), options, start);
        names.regions(op.regions());
        names
    }

    #[inline]
    fn holding(&self, body: &Body) -> Option<&Self> {
        std::iter::successors(Some(self), |names| names.outer.as_deref())
            .find(|names| names.body == std::ptr::from_ref(body).addr())
    }

    /// The name of `value`, and its position in its group.
    #[inline]
    pub(super) fn value(&self, value: Value<'_>) -> (Spelled<'_>, Option<u32>) {
        self.holding(value.body()).map_or((Spelled::NOTHING, None), |names| {
            let label = names.values[value.id().index()];
            (Spelled { text: &names.text, spelling: label.spelling }, label.member)
        })
    }

    pub(super) fn block(&self, block: Block<'_>) -> Spelled<'_> {
        self.holding(block.body())
            .map_or(Spelled::NOTHING, |names| Spelled { text: &names.text, spelling: names.blocks[block.id().index()] })
    }

    fn is_readable(&self) -> bool {
        self.options.style == Style::Readable
    }

    fn regions<'a>(&mut self, regions: impl DoubleEndedIterator<Item = Region<'a>>) {
        match (self.options.style, self.options.is_generic) {
            (Style::Readable, _) => regions.for_each(|region| self.region(region)),
            (Style::Mlir, true) => regions.rev().for_each(|region| self.region(region)),
            (Style::Mlir, false) => regions.for_each(|region| self.scoped_region(region)),
        }
    }

    /// Names a region, and then frees its names and numbers for its siblings.
    fn scoped_region(&mut self, region: Region<'_>) {
        let counters = self.counters;
        self.region(region);
        self.counters = counters;
        if region.op().is_none() {
            return;
        }
        for result in region.blocks().flat_map(Block::ops).filter_map(|op| op.results().next()) {
            let spelling = self.values[result.id().index()].spelling;
            if let Ok(entry) = self.taken.find_entry(hash(spelling.of(&self.text)), |&(seen, _)| seen == spelling) {
                entry.remove();
            }
        }
    }

    fn region(&mut self, region: Region<'_>) {
        let mut block_names = FxHashMap::default();
        let mut postponed = Vec::new();
        for (position, block) in region.blocks().enumerate() {
            self.name_block(block, position, &mut block_names);
            for argument in block.arguments() {
                let spelling = self.given(argument).unwrap_or_else(|| self.numbered(position == 0));
                self.values[argument.id().index()].spelling = spelling;
            }
            for op in block.ops() {
                self.results(op);
                match op.regions().len() {
                    0 => {}
                    _ if self.is_readable() => self.inside(op),
                    _ => postponed.push(op),
                }
            }
        }
        postponed.into_iter().rev().for_each(|op| self.inside(op));
    }

    fn inside(&mut self, op: Op<'_>) {
        if op.body().inner(op.id()).is_none() {
            return with_stack(|| self.regions(op.regions()));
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
            let counter = if block.is_entry() { &mut self.counters.argument } else { &mut self.counters.value };
            *counter += block.arguments().len() as u32;
        }
    }

    fn name_block(&mut self, block: Block<'_>, position: usize, seen: &mut FxHashMap<String, u32>) {
        let name = block.name().filter(|_| self.is_readable()).map(|name| sanitized(name.as_str(block.context())));
        self.blocks[block.id().index()] = match name.as_deref().and_then(given_block_name) {
            None => Spelling::new(ARGUMENT.len()..ARGUMENT.len() + BLOCK.len(), Some(position as u32)),
            Some(name) => {
                let count = *seen.entry(name.into()).and_modify(|count| *count += 1).or_insert(1);
                self.spell(name, count)
            }
        };
    }

    /// A result with a name starts a group, which takes in the results after it that have none.
    #[inline]
    fn results(&mut self, op: Op<'_>) {
        let mut leader: Option<Value<'_>> = None;
        for result in op.results() {
            match (self.given(result), leader) {
                (None, Some(leader)) => {
                    let label = &mut self.values[leader.id().index()];
                    label.member = Some(0);
                    let member = Some((result.position() - leader.position()) as u32);
                    self.values[result.id().index()] = Label { member, ..*label };
                }
                (given, _) => {
                    let spelling = given.or_else(|| self.suggested(op)).unwrap_or_else(|| self.numbered(false));
                    self.values[result.id().index()].spelling = spelling;
                    leader = Some(result);
                }
            }
        }
    }

    #[inline]
    fn given(&mut self, value: Value<'_>) -> Option<Spelling> {
        let name = value.name().filter(|_| self.is_readable())?;
        self.unique(given_value_name(&sanitized(name.as_str(value.context())))?).into()
    }

    fn unique(&mut self, name: &str) -> Spelling {
        let outside = self.outer.as_ref().map_or(0, |outer| outer.times_taken(name));
        let count = match self.taken.find_mut(hash(name), |(seen, _)| seen.of(&self.text) == name) {
            Some((_, count)) => {
                *count += 1;
                *count
            }
            None if outside == 0 => return self.take(name, 1),
            None => {
                self.take(name, outside + 1);
                outside + 1
            }
        };
        self.spell(name, count)
    }

    #[inline]
    fn suggested(&mut self, op: Op<'_>) -> Option<Spelling> {
        if self.options.is_generic || op.def()?.result_name.is_none() { None } else { self.take_suggestion(op) }
    }

    fn take_suggestion(&mut self, op: Op<'_>) -> Option<Spelling> {
        let mut name = std::mem::take(&mut self.scratch);
        suggest_result_name(op, &mut name);
        let base = name.len();
        while base != 0 && self.times_taken(&name) != 0 {
            name.truncate(base);
            name.push('_');
            name.push_str(itoa::Buffer::new().format(self.counters.conflict));
            self.counters.conflict += 1;
        }
        let spelling = (base != 0).then(|| self.take(&name, 1));
        self.scratch = name;
        spelling
    }

    #[inline]
    fn numbered(&mut self, is_entry_argument: bool) -> Spelling {
        let (prefix, counter) =
            if is_entry_argument { (ARGUMENT, &mut self.counters.argument) } else { ("", &mut self.counters.value) };
        Spelling::new(0..prefix.len(), Some(std::mem::replace(counter, *counter + 1)))
    }

    fn times_taken(&self, name: &str) -> u32 {
        let mut scopes =
            std::iter::successors(Some(self), |names| names.outer.as_deref()).filter(|names| !names.taken.is_empty());
        scopes
            .find_map(|names| names.taken.find(hash(name), |(seen, _)| seen.of(&names.text) == name))
            .map_or(0, |&(_, count)| count)
    }

    fn take(&mut self, name: &str, count: u32) -> Spelling {
        let spelling = self.spell(name, 1);
        self.taken.insert_unique(hash(name), (spelling, count), |(seen, _)| hash(seen.of(&self.text)));
        spelling
    }

    /// `name`, with a suffix unless this is the first time that it is asked for.
    fn spell(&mut self, name: &str, time: u32) -> Spelling {
        let start = self.text.len();
        self.text.push_str(name);
        if time > 1 {
            self.text.push('$');
        }
        Spelling::new(start..self.text.len(), (time > 1).then_some(time))
    }
}
