//! Encodes the ops of a batch of units.

use super::attributes::file_point;
use super::buffer::Buffer;
use super::entries::{Entries, Stored};
use super::properties::{Blob, Split, is_native};
use super::survey::{FilePoint, Survey};
use super::tables::{BUILTIN_DIALECT, Tables};
use super::units::{Mark, Piece, Unit, starts_unit};
use crate::Numbered;
use crate::bytecode::format::has;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Block, Location, Op, Region, Text, Value, Values};
use std::hash::Hash;

/// A little more than an ordinary op takes.
const BYTES_PER_OP: usize = 12;

/// The indices that nearly every op needs, by the index of each handle in the context.
pub(super) struct Indices {
    op_names: Vec<u32>,
    types: Vec<u32>,
    attrs: Vec<u32>,
}

impl Indices {
    pub(super) fn of(tables: &Tables<'_>) -> Self {
        Self {
            op_names: inverted(tables.op_names.iter().map(|name| name.index())),
            types: inverted(tables.types.iter().map(|ty| ty.index())),
            attrs: inverted(tables.attrs.iter().map(|attr| attr.index())),
        }
    }

    #[inline]
    fn attr(&self, attr: Attr) -> usize {
        self.attrs[attr.index()] as usize
    }
}

fn inverted(handles: impl Iterator<Item = usize> + Clone) -> Vec<u32> {
    let mut indices = vec![0; handles.clone().max().map_or(0, |last| last + 1)];
    for (handle, index) in handles.zip(0..) {
        indices[handle] = index;
    }
    indices
}

pub(super) struct EncodedBatch {
    /// One for each unit.
    pub(super) pieces: Vec<Piece>,
    /// The entries for the points in files that its ops are at.
    pub(super) points: Entries,
}

/// `first_point` is the attribute index that the first of the batch's points will have.
pub(super) fn encode(
    units: &[Unit<'_>],
    survey: &Survey,
    tables: &Tables<'_>,
    indices: &Indices,
    first_point: usize,
) -> EncodedBatch {
    let mut encoder = Encoder {
        tables,
        indices,
        survey,
        first_point,
        points_used: 0,
        unknown_location: Location::Unknown.to_attr(tables.context),
        piece: Piece::default(),
        values: Vec::new(),
        blocks: Vec::new(),
        next_value: 0,
    };
    let mut entries = Entries::default();
    let mut entry = Buffer::default();
    for run in survey
        .points
        .chunk_by(|left, right| left.file == right.file)
    {
        let file = indices.attr(Attr::text(tables.context, run[0].file));
        for &FilePoint { line, column, .. } in run {
            entries.push(
                Stored::Encoded(BUILTIN_DIALECT),
                file_point(file, line, column, entry.clear()).as_bytes(),
            );
        }
    }
    EncodedBatch {
        pieces: units.iter().map(|&unit| encoder.unit(unit)).collect(),
        points: entries,
    }
}

fn index<T: Eq + Hash>(table: &Numbered<T>, item: T) -> usize {
    table
        .get_index_of(&item)
        .expect("the survey finds all that ops refer to")
}

struct StoredAttributes {
    dictionary: Attr,
    /// The op's properties, if those are not in the dictionary.
    blob: Option<Blob>,
}

struct Encoder<'a> {
    tables: &'a Tables<'a>,
    indices: &'a Indices,
    survey: &'a Survey,
    first_point: usize,
    /// Locations are written in the order that the survey saw them.
    points_used: usize,
    unknown_location: Attr,
    piece: Piece,
    /// The number of each value, and the position of each block in its region, by index in the body.
    values: Vec<u32>,
    blocks: Vec<u32>,
    next_value: u32,
}

impl Encoder<'_> {
    fn unit(&mut self, unit: Unit<'_>) -> Piece {
        self.values.resize(unit.body().value_capacity(), 0);
        self.blocks.resize(unit.body().block_capacity(), 0);
        self.next_value = 0;
        self.piece
            .bytes
            .reserve(unit.body().op_capacity() * BYTES_PER_OP);
        match unit {
            Unit::Top(op) => {
                self.number(op.results());
                self.piece.bytes.flagged(1, false);
                self.op(op);
            }
            Unit::Inside(op) => {
                for region in op.regions() {
                    self.region(region);
                }
            }
        }
        std::mem::take(&mut self.piece)
    }

    #[inline]
    fn number(&mut self, values: Values<'_>) {
        for value in values.ids() {
            self.values[value.index()] = self.next_value;
            self.next_value += 1;
        }
    }

    /// A region's values are numbered before those of the regions inside it, and siblings reuse numbers.
    fn region(&mut self, region: Region<'_>) {
        let first_value = self.next_value;
        let mut op_counts = Vec::new();
        for block in region.blocks() {
            self.blocks[block.id().index()] = op_counts.len() as u32;
            self.number(block.arguments());
            let mut op_count = 0;
            for op in block.ops() {
                self.number(op.results());
                op_count += 1;
            }
            op_counts.push(op_count);
        }
        self.piece.bytes.index(op_counts.len());
        if !op_counts.is_empty() {
            self.piece
                .bytes
                .number((self.next_value - first_value).into());
        }
        for (block, op_count) in region.blocks().zip(op_counts) {
            self.block(block, op_count);
        }
        self.next_value = first_value;
    }

    fn block(&mut self, block: Block<'_>, op_count: usize) {
        let arguments = block.arguments();
        self.name(block.name());
        self.piece.bytes.flagged(op_count, !arguments.is_empty());
        if !arguments.is_empty() {
            self.piece.bytes.index(arguments.len());
            for argument in arguments {
                let ty = self.definition(argument);
                let has_location = argument.location() != Location::Unknown;
                self.piece.bytes.flagged(ty, has_location);
                if has_location {
                    self.location(argument.location());
                }
            }
            // No orders of uses follow.
            self.piece.bytes.byte(0);
        }
        for op in block.ops() {
            self.op(op);
        }
    }

    fn op(&mut self, op: Op<'_>) {
        let StoredAttributes { dictionary, blob } = self.attributes(op);
        let results = op.results();
        let operands = op.operands();
        let successors = op.successors();
        let regions = op.regions();
        let bit = |is_there: bool, bit: u8| if is_there { bit } else { 0 };
        let parts = bit(dictionary != Attr::EMPTY_DICTIONARY, has::ATTRIBUTES)
            | bit(blob.is_some(), has::PROPERTIES)
            | bit(!results.is_empty(), has::RESULTS)
            | bit(!operands.is_empty(), has::OPERANDS)
            | bit(successors.len() != 0, has::SUCCESSORS)
            | bit(regions.len() != 0, has::REGIONS);
        self.piece
            .bytes
            .number(self.indices.op_names[op.op_name().index()].into())
            .byte(parts);
        self.location(op.location());
        if parts & has::ATTRIBUTES != 0 {
            self.piece.bytes.index(self.indices.attr(dictionary));
        }
        if let Some(blob) = blob {
            self.piece.bytes.index(index(&self.tables.blobs, blob));
        }
        if parts & has::RESULTS != 0 {
            self.piece.bytes.index(results.len());
            for result in results {
                let ty = self.definition(result);
                self.piece.bytes.index(ty);
            }
        }
        list(
            operands.ids().map(|operand| self.values[operand.index()]),
            &mut self.piece.bytes,
        );
        list(
            successors.map(|successor| self.blocks[successor.id().index()]),
            &mut self.piece.bytes,
        );
        if parts & has::REGIONS != 0 {
            self.piece.bytes.flagged(regions.len(), starts_unit(op));
            if starts_unit(op) {
                self.piece.holes.push(self.piece.bytes.len());
            } else {
                with_stack(|| {
                    for region in regions {
                        self.region(region);
                    }
                });
            }
        }
    }

    /// A `<...>` that goes into the dictionary gets a mark.
    #[inline]
    fn attributes(&mut self, op: Op<'_>) -> StoredAttributes {
        if self.survey.has_native_ops && is_native(op.context(), op.op_name()) {
            let Split { properties, others } = Split::of(op);
            return StoredAttributes {
                dictionary: others,
                blob: Some(Blob::Native(op.op_name(), properties)),
            };
        }
        let mut stored = StoredAttributes {
            dictionary: op.attributes(),
            blob: op.opaque_properties().map(Blob::Opaque),
        };
        if let Some(properties) = op.opaque_properties()
            && let Some(merged) = self.survey.merged[&(stored.dictionary, properties)]
        {
            self.mark(self.indices.attr(properties));
            stored.dictionary = merged;
            stored.blob = None;
        }
        stored
    }

    /// Marks the name of `value`, and gives the index of its type, which must be written next.
    #[inline]
    fn definition(&mut self, value: Value<'_>) -> usize {
        self.name(value.name());
        self.indices.types[value.ty().index()] as usize
    }

    #[inline]
    fn name(&mut self, name: Option<Text>) {
        if let Some(name) = name {
            self.mark(index(&self.tables.strings, name));
        }
    }

    fn mark(&mut self, index: usize) {
        self.piece.marks.push(Mark {
            offset: self.piece.bytes.len(),
            index,
        });
    }

    #[inline]
    fn location(&mut self, location: Location) {
        let index = if FilePoint::of(location).is_some() {
            let position = self.survey.point_uses[self.points_used];
            self.points_used += 1;
            self.first_point + position as usize
        } else if let Location::Compound(attr) = location {
            self.indices.attr(attr)
        } else {
            self.indices.attr(self.unknown_location)
        };
        self.piece.bytes.index(index);
    }
}

/// An empty list is left out.
#[inline]
fn list(numbers: impl ExactSizeIterator<Item = u32>, out: &mut Buffer) {
    if numbers.len() != 0 {
        out.index(numbers.len());
        for number in numbers {
            out.number(number.into());
        }
    }
}
