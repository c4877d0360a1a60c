//! Builds ops, regions and blocks.

use super::tables::Tables;
use crate::checked::{self, Mistake};
use crate::json::schema::{self, Id};
use crate::json::wrappers::{Placed, TextAddress};
use indexmap::IndexMap;
use koine_ir::limits::with_stack;
use koine_ir::{
    Attr, BlockId, Body, Diagnostic, InsertPoint, Location, NewOp, OpId, RegionId, Type, ValueId,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The top-level op, and the body that stores it.
pub(super) fn read(top: &schema::Op, tables: &mut Tables<'_>) -> Result<(Body, OpId), Diagnostic> {
    let mut reader = Reader::new(tables);
    let top = reader.op(top, &[], 0)?;
    Ok((reader.finish()?, top))
}

/// Builds the ops of one body.
struct Reader<'r, 'a> {
    tables: &'r mut Tables<'a>,
    body: Body,
    values: FxHashMap<Id, ValueId>,
    early: IndexMap<Id, EarlyUse, FxBuildHasher>,
}

/// A value that is used before it is defined.
struct EarlyUse {
    placeholder: ValueId,
    /// Of the first op to use it.
    place: TextAddress,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(tables: &'r mut Tables<'a>) -> Self {
        Self {
            tables,
            body: Body::new(),
            values: FxHashMap::default(),
            early: IndexMap::default(),
        }
    }

    fn finish(mut self) -> Result<Body, Diagnostic> {
        for (id, early) in self.early {
            let Some(&value) = self.values.get(&id) else {
                let message = format!("no value in reach has the id {}", id.0);
                return Err(self.tables.source.error(early.place, message));
            };
            self.body.replace_uses(early.placeholder, value);
        }
        Ok(self.body)
    }

    /// Builds an op that can branch to `blocks` and is inside `depth` regions. It is in no block yet.
    fn op(
        &mut self,
        given: &schema::Op,
        blocks: &[BlockId],
        depth: usize,
    ) -> Result<OpId, Diagnostic> {
        let source = self.tables.source;
        let located = |mistake: Mistake| source.error(given.name.place, mistake);
        let mut new = self.parts(given, blocks).map_err(located)?;
        let op = new.create(&mut self.body);
        for (index, result) in given.results.iter().enumerate() {
            if result.value.location.is_some() {
                return Err(source.error(result.place, "a result has the location of its op"));
            }
            self.define(result, self.body.result(op, index))?;
        }
        if given.regions.is_empty() {
            return Ok(op);
        }
        let regions = &given.regions.0;
        let depth = checked::deeper(depth).map_err(located)?;
        if new.is_isolated() {
            let mut inner = Reader::new(self.tables);
            inner.regions(regions, depth, Body::add_root)?;
            self.body.replace_inner(op, inner.finish()?);
        } else {
            self.regions(regions, depth, |body| body.add_region(op))?;
        }
        Ok(op)
    }

    /// All of an op but its regions.
    fn parts(&mut self, given: &schema::Op, blocks: &[BlockId]) -> Result<NewOp<'a>, Mistake> {
        let context = self.tables.builder.context;
        let place = given.name.place;
        let location = match &given.location {
            Some(location) => self.tables.location(&location.value)?,
            None => self.tables.source.location(place),
        };
        let name = checked::op_name(context, &given.name.value)?;
        let mut new = NewOp::named(context, name, location);
        for result in &given.results {
            new.results([self.tables.ty(result.value.ty)?]);
        }
        new.operands(given.operands.iter().map(|&id| self.operand(id, place)));
        for &position in &given.successors {
            let Some(&block) = blocks.get(position) else {
                return Err(format!("the op's region has no block {position}").into());
            };
            new.successor(block);
        }
        let mut dictionary = Attr::EMPTY_DICTIONARY;
        if let Some(attributes) = &given.attributes {
            dictionary = self.tables.dictionary(&attributes.value)?;
            let entries = dictionary.as_dictionary(context).unwrap_or_default();
            new.attrs(entries.iter().copied());
        }
        let Some(properties) = self.tables.optional_attr(given.properties)? else {
            return Ok(new);
        };
        if name.def(context).is_none() {
            new.opaque_properties(properties);
        } else {
            // The writer did not know the op.
            let entries = properties
                .as_dictionary(context)
                .ok_or("the properties must be a dictionary")?;
            checked::one_value_each(context, dictionary, entries)?;
            new.attrs(entries.iter().copied());
        }
        Ok(new)
    }

    fn operand(&mut self, id: Id, place: TextAddress) -> ValueId {
        if let Some(&value) = self.values.get(&id) {
            return value;
        }
        let early = self.early.entry(id).or_insert_with(|| EarlyUse {
            placeholder: self.body.create_placeholder(Type::NONE),
            place,
        });
        early.placeholder
    }

    fn define(&mut self, given: &Placed<schema::Value>, value: ValueId) -> Result<(), Diagnostic> {
        let schema::Value { id, name, .. } = &given.value;
        self.body.set_value_name(
            value,
            name.as_ref()
                .map(|name| name.to_text(self.tables.builder.context)),
        );
        match self.values.insert(*id, value) {
            Some(_) => Err(self.tables.source.error(
                given.place,
                format_args!("another value has the id {}", id.0),
            )),
            None => Ok(()),
        }
    }

    fn regions(
        &mut self,
        regions: &[schema::Region],
        depth: usize,
        add: impl Fn(&mut Body) -> RegionId,
    ) -> Result<(), Diagnostic> {
        for given in regions {
            let region = add(&mut self.body);
            let blocks: Vec<_> = given
                .blocks
                .iter()
                .map(|_| self.body.add_block(region))
                .collect();
            for (given, &block) in given.blocks.iter().zip(&blocks) {
                with_stack(|| self.block(given, block, &blocks, depth))?;
            }
        }
        Ok(())
    }

    fn block(
        &mut self,
        given: &schema::Block,
        block: BlockId,
        blocks: &[BlockId],
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let context = self.tables.builder.context;
        self.body.set_block_name(
            block,
            given.name.as_ref().map(|name| name.value.to_text(context)),
        );
        for argument in &given.arguments {
            let ty = self
                .tables
                .at(argument, |tables, given| tables.ty(given.ty))?;
            let location = match &argument.value.location {
                Some(location) => self
                    .tables
                    .at(argument, |tables, _| tables.location(location))?,
                None => Location::Unknown,
            };
            let value = self.body.add_argument(block, ty, location);
            self.define(argument, value)?;
        }
        for op in &given.ops {
            let op = self.op(op, blocks, depth)?;
            self.body.insert(op, InsertPoint::End(block));
        }
        Ok(())
    }
}
