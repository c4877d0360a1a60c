//! Finds what a batch of units refers to, and how often.

use super::units::{Unit, starts_unit};
use crate::Numbered;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Location, Op, OpName, Text, Type, Value};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::hash::Hash;

/// For each item, how many others were seen before it, and how often it is used.
pub(super) struct Tally<T>(FxHashMap<T, (u32, u32)>);

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy + Eq + Hash> Tally<T> {
    #[inline]
    fn add(&mut self, item: T, uses: u32) {
        match self.0.get_mut(&item) {
            Some((_, total)) => *total += uses,
            None => {
                self.0.insert(item, (self.0.len() as u32, uses));
            }
        }
    }

    /// The items of all the tallies: the most used first, so that those get the shortest numbers,
    /// and otherwise in the order of their first uses.
    pub(super) fn ranked<'t>(tallies: impl Iterator<Item = &'t Self>) -> Numbered<T>
    where
        T: 't,
    {
        let mut totals = FxHashMap::default();
        for (batch, tally) in tallies.enumerate() {
            for (&item, &(position, uses)) in &tally.0 {
                totals.entry(item).or_insert((0, batch, position)).0 += u64::from(uses);
            }
        }
        let mut items: Vec<_> = totals.into_iter().collect();
        items
            .sort_unstable_by_key(|&(_, (uses, batch, position))| (Reverse(uses), batch, position));
        items.into_iter().map(|(item, _)| item).collect()
    }
}

/// A point in a file. Nearly every op has its own, so each batch has entries for those that it
/// uses, and they never become attributes in the context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) file: Text,
    pub(super) line: u32,
    pub(super) column: u32,
}

impl Place {
    #[inline]
    pub(super) fn of(location: Location) -> Option<Self> {
        match location {
            Location::Point { file, line, column } => Some(Self { file, line, column }),
            Location::Offset { file, byte } => Some(Self {
                file,
                line: 0,
                column: byte,
            }),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) op_names: Tally<OpName>,
    pub(super) types: Tally<Type>,
    pub(super) attrs: Tally<Attr>,
    /// The names of values and blocks.
    pub(super) names: Tally<Text>,
    /// The `<...>` that cannot go into their op's dictionary.
    pub(super) blobs: Tally<Attr>,
    pub(super) places: Vec<Place>,
    /// The position among those of each one that is used, in the order of the ops.
    pub(super) place_uses: Vec<u32>,
    /// The one dictionary for the attributes and the `<...>` of an unregistered op, if there is one.
    pub(super) merged: FxHashMap<(Attr, Attr), Option<Attr>>,
    /// Of each place, while the survey runs.
    positions: Numbered<Place>,
    unknown_locations: u32,
}

impl Survey {
    pub(super) fn of(units: &[Unit<'_>]) -> Self {
        let mut survey = Self::default();
        let ops = units.iter().map(|unit| unit.body().op_capacity()).sum();
        survey.positions.reserve(ops);
        survey.place_uses.reserve(ops);
        for &unit in units {
            match unit {
                Unit::Top(op) => survey.op(op),
                Unit::Inside(op) => survey.regions(op),
            }
        }
        survey.places = std::mem::take(&mut survey.positions).into_iter().collect();
        if let Some(Unit::Top(op) | Unit::Inside(op)) = units.first() {
            survey.count_location_parts(op.context());
        }
        survey
    }

    fn count_location_parts(&mut self, context: &Context) {
        if self.unknown_locations != 0 {
            self.attrs
                .add(Location::Unknown.to_attr(context), self.unknown_locations);
        }
        for run in self.places.chunk_by(|left, right| left.file == right.file) {
            self.attrs
                .add(Attr::text(context, run[0].file), run.len() as u32);
        }
    }

    fn op(&mut self, op: Op<'_>) {
        self.op_names.add(op.op_name(), 1);
        self.location(op.location());
        let dictionary = op
            .opaque_properties()
            .and_then(|properties| self.merge(op, properties));
        match dictionary.unwrap_or(op.attributes()) {
            Attr::EMPTY_DICTIONARY => {}
            dictionary => self.attrs.add(dictionary, 1),
        }
        for result in op.results() {
            self.value(result);
        }
        if op.regions().len() != 0 && !starts_unit(op) {
            with_stack(|| self.regions(op));
        }
    }

    /// MLIR may know an op that we do not, and then takes its properties only from its dictionary.
    fn merge(&mut self, op: Op<'_>, properties: Attr) -> Option<Attr> {
        let context = op.context();
        let merged = *self
            .merged
            .entry((op.attributes(), properties))
            .or_insert_with(|| {
                let entries = properties.as_dictionary(context)?;
                let merged = Attr::dictionary(context, op.attrs().iter().chain(entries).copied());
                (merged.as_dictionary(context)?.len() == op.attrs().len() + entries.len())
                    .then_some(merged)
            });
        self.attrs.add(properties, 1);
        if merged.is_none() {
            self.blobs.add(properties, 1);
        }
        merged
    }

    fn regions(&mut self, op: Op<'_>) {
        for block in op.regions().flat_map(|region| region.blocks()) {
            self.name(block.name());
            for argument in block.arguments() {
                self.value(argument);
                self.location(argument.location());
            }
            for op in block.ops() {
                self.op(op);
            }
        }
    }

    #[inline]
    fn value(&mut self, value: Value<'_>) {
        self.types.add(value.ty(), 1);
        self.name(value.name());
    }

    #[inline]
    fn name(&mut self, name: Option<Text>) {
        if let Some(name) = name {
            self.names.add(name, 1);
        }
    }

    #[inline]
    fn location(&mut self, location: Location) {
        match (location, Place::of(location)) {
            (_, Some(place)) => self
                .place_uses
                .push(self.positions.insert_full(place).0 as u32),
            (Location::Compound(attr), _) => self.attrs.add(attr, 1),
            _ => self.unknown_locations += 1,
        }
    }
}
