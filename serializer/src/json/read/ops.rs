//! Builds ops, regions and blocks.

use super::tables::Tables;
use crate::checked::{self, Checked, Mistake};
use crate::json::schema::{self, Id};
use crate::json::wrappers::{Place, Placed};
use indexmap::IndexMap;
use koine_ir::limits::with_stack;
use koine_ir::{
    Attr, BlockId, Body, Diagnostic, InsertPoint, NewOp, OpId, RegionId, Type, ValueId,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

type Read<T> = Result<T, Diagnostic>;

/// The top-level op, and the body that stores it.
pub(super) fn read(top: &schema::Op, tables: &mut Tables<'_>) -> Read<(Body, OpId)> {
    let mut reader = Reader::new(tables);
    let top = reader.op(top, &[], 0)?;
    Ok((reader.finish()?, top))
}

/// Builds the ops of one body.
struct Reader<'r, 'a> {
    tables: &'r mut Tables<'a>,
    body: Body,
    values: FxHashMap<Id, ValueId>,
    /// The values that were used before they were defined: a placeholder, and the first op to use it.
    early: IndexMap<Id, (ValueId, Place), FxBuildHasher>,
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

    fn finish(mut self) -> Read<Body> {
        for (id, (placeholder, place)) in self.early {
            let undefined = || {
                self.tables
                    .source
                    .error(place, format_args!("no value in reach has the id {}", id.0))
            };
            self.body
                .replace_uses(placeholder, *self.values.get(&id).ok_or_else(undefined)?);
        }
        Ok(self.body)
    }

    /// Builds an op that can branch to `blocks` and is inside `depth` regions. It is in no block yet.
    fn op(&mut self, given: &schema::Op, blocks: &[BlockId], depth: usize) -> Read<OpId> {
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
    fn parts(&mut self, given: &schema::Op, blocks: &[BlockId]) -> Checked<NewOp<'a>> {
        let context = self.tables.builder.context;
        let place = given.name.place;
        let location = match &given.location {
            Some(location) => self.tables.location(&location.value)?,
            None => self.tables.source.location(place),
        };
        let mut new = NewOp::named(
            context,
            checked::op_name(context, &given.name.value)?,
            location,
        );
        new.results(
            given
                .results
                .iter()
                .map(|result| self.tables.ty(result.value.ty))
                .collect::<Checked<Vec<_>>>()?,
        );
        new.operands(given.operands.iter().map(|&id| self.operand(id, place)));
        for &position in &given.successors {
            new.successor(
                *blocks
                    .get(position)
                    .ok_or_else(|| format!("the op's region has no block {position}"))?,
            );
        }
        let attributes = given
            .attributes
            .as_ref()
            .map(|given| self.tables.dictionary(&given.value))
            .transpose()?;
        let entries = |dictionary: Attr| {
            dictionary
                .as_dictionary(context)
                .map(|entries| entries.iter().copied())
        };
        new.attrs(attributes.and_then(entries).into_iter().flatten());
        match self.tables.optional_attr(given.properties)? {
            None => &mut new,
            Some(properties) if new.name().def(context).is_none() => {
                new.opaque_properties(properties)
            }
            // The writer did not know the op.
            Some(properties) => {
                new.attrs(entries(properties).ok_or("the properties must be a dictionary")?)
            }
        };
        Ok(new)
    }

    fn operand(&mut self, id: Id, place: Place) -> ValueId {
        let placeholder = || (self.body.create_placeholder(Type::NONE), place);
        self.values
            .get(&id)
            .copied()
            .unwrap_or_else(|| self.early.entry(id).or_insert_with(placeholder).0)
    }

    fn define(&mut self, given: &Placed<schema::Value>, value: ValueId) -> Read<()> {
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
    ) -> Read<()> {
        for given in regions {
            let region = add(&mut self.body);
            let blocks: Vec<_> = given
                .blocks
                .iter()
                .map(|_| self.body.add_block(region))
                .collect();
            let mut pairs = given.blocks.iter().zip(&blocks);
            with_stack(|| {
                pairs.try_for_each(|(given, &block)| self.block(given, block, &blocks, depth))
            })?;
        }
        Ok(())
    }

    fn block(
        &mut self,
        given: &schema::Block,
        block: BlockId,
        blocks: &[BlockId],
        depth: usize,
    ) -> Read<()> {
        let context = self.tables.builder.context;
        self.body.set_block_name(
            block,
            given.name.as_ref().map(|name| name.value.to_text(context)),
        );
        for argument in &given.arguments {
            let (ty, location) = self.tables.at(argument, |tables, given| {
                Ok((
                    tables.ty(given.ty)?,
                    tables.location(
                        given
                            .location
                            .as_ref()
                            .unwrap_or(&schema::Location::Unknown),
                    )?,
                ))
            })?;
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
