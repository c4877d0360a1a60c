//! Describes ops, regions and blocks.

use super::Tables;
use crate::json::schema::{self, Id};
use crate::json::wrappers::{Deep, Placed};
use koine_ir::limits::with_stack;
use koine_ir::{Block, Body, Location, Op, Region, Value};

pub(super) fn describe(top: Op<'_>, tables: &mut Tables<'_>) -> schema::Op {
    Walk {
        tables,
        next_id: 0,
        numbers: Numbers::of(top.body()),
    }
    .op(top)
}

/// The id of each value and the position of each block, by index in one body.
struct Numbers {
    values: Vec<Option<Id>>,
    blocks: Vec<usize>,
}

impl Numbers {
    fn of(body: &Body) -> Self {
        Self {
            values: vec![None; body.value_capacity()],
            blocks: vec![0; body.block_capacity()],
        }
    }
}

struct Walk<'w, 'a> {
    tables: &'w mut Tables<'a>,
    next_id: u64,
    numbers: Numbers,
}

impl Walk<'_, '_> {
    fn op(&mut self, op: Op<'_>) -> schema::Op {
        schema::Op {
            name: String::from(op.name()).into(),
            results: op
                .results()
                .map(|result| self.definition(result, Location::Unknown))
                .collect(),
            operands: op.operands().map(|operand| self.id(operand)).collect(),
            successors: op
                .successors()
                .map(|block| self.numbers.blocks[block.id().index()])
                .collect(),
            attributes: match op.attrs() {
                [] => None,
                entries => Some(self.tables.dictionary(entries).into()),
            },
            properties: op
                .opaque_properties()
                .map(|properties| self.tables.attr(properties)),
            location: Some(self.tables.location(op.location()).into()),
            regions: self.regions(op),
        }
    }

    fn id(&mut self, value: Value<'_>) -> Id {
        *self.numbers.values[value.id().index()].get_or_insert_with(|| {
            self.next_id += 1;
            Id(self.next_id - 1)
        })
    }

    fn definition(&mut self, value: Value<'_>, location: Location) -> Placed<schema::Value> {
        let id = self.id(value);
        let ty = self.tables.ty(value.ty());
        let name = value.name().map(|name| self.tables.bytes(name));
        let location = match location {
            Location::Unknown => None,
            known => Some(self.tables.location(known)),
        };
        schema::Value {
            id,
            ty,
            name,
            location,
        }
        .into()
    }

    fn regions(&mut self, op: Op<'_>) -> Deep<schema::Region> {
        let outer = op
            .body()
            .inner(op.id())
            .map(|inner| std::mem::replace(&mut self.numbers, Numbers::of(inner)));
        let regions = op
            .regions()
            .map(|region| with_stack(|| self.region(region)))
            .collect();
        if let Some(outer) = outer {
            self.numbers = outer;
        }
        Deep(regions)
    }

    fn region(&mut self, region: Region<'_>) -> schema::Region {
        for (position, block) in region.blocks().enumerate() {
            self.numbers.blocks[block.id().index()] = position;
        }
        schema::Region {
            blocks: described(region.blocks(), |block| self.block(block)),
        }
    }

    fn block(&mut self, block: Block<'_>) -> schema::Block {
        schema::Block {
            name: block.name().map(|name| self.tables.bytes(name).into()),
            arguments: block
                .arguments()
                .map(|argument| self.definition(argument, argument.location()))
                .collect(),
            ops: described(block.ops(), |op| self.op(op)),
        }
    }
}

/// With no spare room, which would be most of the memory where blocks are short.
fn described<T, D>(items: impl Iterator<Item = T> + Clone, describe: impl FnMut(T) -> D) -> Vec<D> {
    let mut all = Vec::with_capacity(items.clone().count());
    all.extend(items.map(describe));
    all
}
