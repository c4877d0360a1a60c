//! Reads ops, regions and blocks.

use super::cursor::Cursor;
use super::data::Data;
use super::extras::{Mark, Marks};
use super::properties::{OpAttributes, Stored};
use super::tables::{OpKind, Tables};
use super::values::Values;
use crate::bytecode::format::{Section, has, since};
use crate::checked;
use koine_ir::limits::with_stack;
use koine_ir::{
    Attr, BlockId, Body, Diagnostic, Location, OpId, RegionId, Text, Type, ValueId, threads,
};
use rustc_hash::FxHashMap;

/// A little less than an ordinary op takes in the file.
const BYTES_PER_OP: usize = 8;
/// The bytes of a module are mostly those of the bodies inside it.
const MOST_OPS_EXPECTED: usize = 1024;

/// The top-level op, and the body that stores it.
pub(super) fn read<'a>(
    mut input: Cursor<'a>,
    tables: &'a Tables<'a>,
    data: &'a Data<'a>,
    marks: &'a [Mark],
) -> Result<(Body, OpId), Diagnostic> {
    let start = input;
    if input.flagged()? != (1, false) {
        return Err(start.error("expected exactly one top-level op"));
    }
    let mut scratch = Scratch::default();
    let file = File {
        tables,
        data,
        marks,
    };
    let mut reader = Reader::new(file, &input, 0, &mut scratch);
    let holder = reader.body.create_block();
    let top = reader.op(&mut input, holder, &[])?;
    reader.body.detach(top);
    input.finish("the top-level op")?;
    Ok((reader.finish()?, top))
}

#[derive(Clone, Copy)]
struct File<'a> {
    tables: &'a Tables<'a>,
    data: &'a Data<'a>,
    marks: &'a [Mark],
}

/// What one thread keeps from op to op and from body to body.
#[derive(Default)]
struct Scratch {
    attributes: FxHashMap<Stored, OpAttributes>,
    results: Vec<Type>,
    result_names: Vec<Option<Text>>,
    operands: Vec<ValueId>,
    successors: Vec<BlockId>,
}

/// The regions of an op, as the file announces them.
#[derive(Clone, Copy)]
struct Regions {
    count: usize,
    /// Whether they number their values from 0.
    restart: bool,
}

/// The section with the inside of an isolated op, which can be read on any thread.
struct Postponed<'a> {
    op: OpId,
    input: Cursor<'a>,
    regions: Regions,
    depth: usize,
}

/// Reads the ops of one body.
struct Reader<'a, 's> {
    file: File<'a>,
    marks: Marks<'a>,
    scratch: &'s mut Scratch,
    body: Body,
    values: Values,
    postponed: Vec<Postponed<'a>>,
    depth: usize,
    /// How many more regions, blocks and values the input has room for, at a byte each.
    room: usize,
}

impl<'a, 's> Reader<'a, 's> {
    fn new(file: File<'a>, input: &Cursor<'_>, depth: usize, scratch: &'s mut Scratch) -> Self {
        let marks = Marks(file.marks);
        let body = Body::new();
        let values = Values::default();
        Self {
            file,
            marks,
            scratch,
            body,
            values,
            postponed: Vec::new(),
            depth,
            room: input.rest().len(),
        }
    }

    /// Reads what was postponed, and gives the whole body.
    fn finish(self) -> Result<Body, Diagnostic> {
        let Self {
            file,
            mut body,
            postponed,
            ..
        } = self;
        let read = |scratch: &mut Scratch, job: &Postponed<'a>| {
            let mut input = job.input;
            let mut reader = Reader::new(file, &input, job.depth, scratch);
            let size = input.rest().len() / BYTES_PER_OP;
            reader.body.reserve(size.min(MOST_OPS_EXPECTED));
            reader.regions(&mut input, job.regions, Body::add_root)?;
            input.finish("an op's regions")?;
            reader.body.trim();
            with_stack(|| reader.finish())
        };
        let inners = threads::map_with(&postponed, Scratch::default, read);
        for (job, inner) in postponed.iter().zip(inners) {
            body.replace_inner(job.op, inner?);
        }
        Ok(body)
    }

    /// `count`, which was read at `place`, if the input has room for so many more things.
    fn claim(&mut self, count: u64, place: &Cursor<'_>) -> Result<usize, Diagnostic> {
        let count = place.bounded(count, self.room)?;
        self.room -= count;
        Ok(count)
    }

    fn regions(
        &mut self,
        input: &mut Cursor<'a>,
        regions: Regions,
        add: impl Fn(&mut Body) -> RegionId,
    ) -> Result<(), Diagnostic> {
        for _ in 0..regions.count {
            let region = add(&mut self.body);
            with_stack(|| self.region(input, region, regions.restart))?;
        }
        Ok(())
    }

    fn region(
        &mut self,
        input: &mut Cursor<'a>,
        region: RegionId,
        restarts: bool,
    ) -> Result<(), Diagnostic> {
        let start = *input;
        let block_count = self.claim(input.number()?, &start)?;
        if block_count == 0 {
            return Ok(());
        }
        let start = *input;
        let value_count = self.claim(input.number()?, &start)?;
        let blocks: Vec<_> = (0..block_count)
            .map(|_| self.body.add_block(region))
            .collect();
        let outer = self.values.open(value_count, restarts);
        for &block in &blocks {
            self.block(input, block, &blocks)?;
        }
        self.values.close(outer, input)
    }

    fn block(
        &mut self,
        input: &mut Cursor<'a>,
        block: BlockId,
        blocks: &[BlockId],
    ) -> Result<(), Diagnostic> {
        let start = *input;
        let name = self.name(input)?;
        let (op_count, has_arguments) = input.flagged()?;
        self.body.set_block_name(block, name);
        if has_arguments {
            self.arguments(input, block)?;
        }
        for _ in 0..start.bounded(op_count, input.rest().len())? {
            self.op(input, block, blocks)?;
        }
        Ok(())
    }

    fn arguments(&mut self, input: &mut Cursor<'a>, block: BlockId) -> Result<(), Diagnostic> {
        let File { tables, data, .. } = self.file;
        let count = input.count()?;
        for _ in 0..count {
            let start = *input;
            let name = self.name(input)?;
            let (ty, has_location) =
                input.flagged_if(tables.version >= since::OPTIONAL_ARGUMENT_LOCATIONS)?;
            let location = if has_location == Some(false) {
                Location::Unknown
            } else {
                data.location(input)?
            };
            let argument = self
                .body
                .add_argument(block, data.type_at(ty, &start)?, location);
            self.body.set_value_name(argument, name);
            self.values.define(argument, &mut self.body, &start)?;
        }
        if tables.version >= since::USE_ORDERS && input.byte()? != 0 {
            skip_use_orders(input, count)?;
        }
        Ok(())
    }

    /// The name of what stands at `input`.
    #[inline]
    fn name(&mut self, input: &Cursor<'_>) -> Result<Option<Text>, Diagnostic> {
        let Some(index) = self.marks.at(input) else {
            return Ok(None);
        };
        let strings = &self.file.tables.strings;
        Ok(Some(strings[input.within(index, strings.len(), "string")?]))
    }

    /// Reads the next op of `block`. It can branch to `blocks`.
    fn op(
        &mut self,
        input: &mut Cursor<'a>,
        block: BlockId,
        blocks: &[BlockId],
    ) -> Result<OpId, Diagnostic> {
        let File { tables, data, .. } = self.file;
        let start = *input;
        let merged = match self.marks.at(input) {
            Some(index) => Some(data.attr_at(index, input)?),
            None => None,
        };
        let kind = tables.op_kind(input)?;
        let parts = input.byte()?;
        let has = |part: u8| parts & part != 0;
        if has(has::UNKNOWN) {
            return Err(start.error("this op has a part of no known kind"));
        }
        let location = data.location(input)?;
        let dictionary = if has(has::ATTRIBUTES) {
            data.attr(input)?
        } else {
            Attr::EMPTY_DICTIONARY
        };
        let blob = if has(has::PROPERTIES) {
            Some(input.index(tables.properties.len(), "set of properties")? as u32)
        } else {
            None
        };
        self.results(input, has(has::RESULTS))?;
        self.scratch.operands.clear();
        for _ in 0..count_if(input, has(has::OPERANDS))? {
            self.scratch
                .operands
                .push(self.values.operand(input, &mut self.body)?);
        }
        self.scratch.successors.clear();
        for _ in 0..count_if(input, has(has::SUCCESSORS))? {
            self.scratch.successors.push(input.pick(blocks, "block")?);
        }
        if has(has::USE_ORDERS) {
            skip_use_orders(input, self.scratch.results.len())?;
        }
        let attributes = if has(has::ATTRIBUTES | has::PROPERTIES) || merged.is_some() {
            let stored = Stored {
                kind,
                dictionary,
                blob,
                merged,
            };
            self.attributes(stored, &start)?
        } else {
            OpAttributes {
                dictionary: kind.defaults,
                opaque_properties: None,
            }
        };
        let Scratch {
            results,
            result_names,
            operands,
            successors,
            ..
        } = &self.scratch;
        let op = self.body.append_op(
            block,
            kind.name,
            location,
            operands,
            results,
            attributes.dictionary,
        );
        if !successors.is_empty() {
            self.body.set_successors(op, successors);
        }
        if let Some(properties) = attributes.opaque_properties {
            self.body.set_opaque_properties(op, properties);
        }
        for (index, &name) in result_names.iter().enumerate() {
            let result = self.body.result(op, index);
            self.body.set_value_name(result, name);
            self.values.define(result, &mut self.body, &start)?;
        }
        if has(has::REGIONS) {
            self.inside(input, op, kind)?;
        }
        Ok(op)
    }

    #[inline]
    fn results(&mut self, input: &mut Cursor<'a>, has_any: bool) -> Result<(), Diagnostic> {
        self.scratch.results.clear();
        self.scratch.result_names.clear();
        for _ in 0..count_if(input, has_any)? {
            let start = *input;
            let name = self.name(input)?;
            self.scratch
                .results
                .push(self.file.data.type_at(input.number()?, &start)?);
            self.scratch.result_names.push(name);
        }
        if self.depth == 0 {
            self.values.declare(self.scratch.results.len());
        }
        Ok(())
    }

    /// The dictionary and the `<...>` of an op, which are worked out once for all ops that store the same.
    fn attributes(
        &mut self,
        stored: Stored,
        place: &Cursor<'_>,
    ) -> Result<OpAttributes, Diagnostic> {
        if let Some(&known) = self.scratch.attributes.get(&stored) {
            return Ok(known);
        }
        let File { tables, data, .. } = self.file;
        let attributes = stored.unpack(tables, data, place)?;
        self.scratch.attributes.insert(stored, attributes);
        Ok(attributes)
    }

    fn inside(&mut self, input: &mut Cursor<'a>, op: OpId, kind: OpKind) -> Result<(), Diagnostic> {
        let start = *input;
        let (count, restart) = input.flagged()?;
        let regions = Regions {
            count: self.claim(count, &start)?,
            restart,
        };
        if regions.count == 0 {
            return Ok(());
        }
        let depth = checked::deeper(self.depth).map_err(|mistake| start.error(mistake))?;
        if !restart || self.file.tables.version < since::NESTED_SECTIONS {
            return self.inside_now(input, op, kind, regions);
        }
        let mut section = input.nested_section(Section::Ops)?;
        if kind.is_isolated {
            self.postponed.push(Postponed {
                op,
                input: section,
                regions,
                depth,
            });
            return Ok(());
        }
        self.inside_now(&mut section, op, kind, regions)?;
        section.finish("an op's regions")
    }

    fn inside_now(
        &mut self,
        input: &mut Cursor<'a>,
        op: OpId,
        kind: OpKind,
        regions: Regions,
    ) -> Result<(), Diagnostic> {
        if !kind.is_isolated {
            self.depth += 1;
            self.regions(input, regions, |body| body.add_region(op))?;
            self.depth -= 1;
            return Ok(());
        }
        let mut reader = Reader::new(self.file, input, self.depth + 1, self.scratch);
        reader.values = self.values.following();
        reader.room = self.room;
        reader.regions(input, regions, Body::add_root)?;
        self.room = reader.room;
        self.body.replace_inner(op, reader.finish()?);
        Ok(())
    }
}

#[inline]
fn count_if(input: &mut Cursor<'_>, is_stored: bool) -> Result<usize, Diagnostic> {
    if is_stored { input.count() } else { Ok(0) }
}

/// MLIR records the order in which each value got its uses. That has no meaning in Koine.
fn skip_use_orders(input: &mut Cursor<'_>, values: usize) -> Result<(), Diagnostic> {
    let orders = if values > 1 { input.count()? } else { 1 };
    for _ in 0..orders {
        if values > 1 {
            input.number()?;
        }
        let (uses, _) = input.flagged()?;
        for _ in 0..uses {
            input.number()?;
        }
    }
    Ok(())
}
