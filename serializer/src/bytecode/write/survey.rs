//! Finds what a batch of units refers to, and how often.

use super::properties::{Blob, Split, is_native};
use super::tally::Tally;
use super::units::{Unit, starts_unit};
use crate::Numbered;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Location, Op, OpName, Text, Type, Value};
use rustc_hash::FxHashMap;

/// A point in a file. Nearly every op has its own, so each batch has entries for those that it
/// uses, and they never become attributes in the context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FilePoint {
    pub(super) file: Text,
    pub(super) line: u32,
    pub(super) column: u32,
}

impl FilePoint {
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
    pub(super) blobs: Tally<Blob>,
    /// Whether any op [needs MLIR's layout](is_native). Few do, so this saves asking of each.
    pub(super) has_native_ops: bool,
    pub(super) points: Vec<FilePoint>,
    /// The position among those of each one that is used, in the order of the ops.
    pub(super) point_uses: Vec<u32>,
    /// The one dictionary for the attributes and the `<...>` of an unregistered op, if there is one.
    pub(super) merged: FxHashMap<(Attr, Attr), Option<Attr>>,
    /// Of each point, while the survey runs.
    positions: Numbered<FilePoint>,
    unknown_locations: u32,
}

impl Survey {
    pub(super) fn of(units: &[Unit<'_>]) -> Self {
        let mut survey = Self::default();
        let ops = units.iter().map(|unit| unit.body().op_capacity()).sum();
        survey.positions.reserve(ops);
        survey.point_uses.reserve(ops);
        for &unit in units {
            match unit {
                Unit::Top(op) => survey.op(op),
                Unit::Inside(op) => survey.regions(op),
            }
        }
        survey.points = std::mem::take(&mut survey.positions).into_iter().collect();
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
        for run in self.points.chunk_by(|left, right| left.file == right.file) {
            self.attrs
                .add(Attr::text(context, run[0].file), run.len() as u32);
        }
    }

    fn op(&mut self, op: Op<'_>) {
        let names_before = self.op_names.len();
        self.op_names.add(op.op_name(), 1);
        if self.op_names.len() != names_before {
            self.has_native_ops |= is_native(op.context(), op.op_name());
        }
        self.location(op.location());
        let mut dictionary = op
            .opaque_properties()
            .and_then(|properties| self.merge(op, properties));
        if self.has_native_ops && is_native(op.context(), op.op_name()) {
            let Split { properties, others } = Split::of(op);
            for entry in properties.as_dictionary(op.context()).unwrap_or_default() {
                self.attrs.add(entry.value, 1);
            }
            self.blobs.add(Blob::Native(op.op_name(), properties), 1);
            dictionary = Some(others);
        }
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
                let shares_no_name =
                    merged.as_dictionary(context)?.len() == op.attrs().len() + entries.len();
                if shares_no_name { Some(merged) } else { None }
            });
        self.attrs.add(properties, 1);
        if merged.is_none() {
            self.blobs.add(Blob::Opaque(properties), 1);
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
        if let Some(point) = FilePoint::of(location) {
            let (position, _) = self.positions.insert_full(point);
            self.point_uses.push(position as u32);
        } else if let Location::Compound(attr) = location {
            self.attrs.add(attr, 1);
        } else {
            self.unknown_locations += 1;
        }
    }
}
