//! Placing, changing and erasing ops.

use super::arena::Span;
use super::body::{OpData, StoredOrigin};
use super::{BlockId, Body, OpId, RegionId, ValueId};
use crate::limits::with_stack;
use crate::{Attr, Context, Location, OpName, Type};

/// A place between the ops of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// Before every op of the block.
    Start(BlockId),
    /// After every op of the block.
    End(BlockId),
    /// Just before an op that is in a block.
    Before(OpId),
    /// Just after an op that is in a block.
    After(OpId),
}

impl Body {
    /// Creates an op with no regions or successors at the end of `block`. This is for a reader that has met the
    /// like of the op before, and kept the dictionary that [`NewOp::attributes`](super::NewOp::attributes) gave.
    #[inline]
    pub fn append_op(
        &mut self,
        block: BlockId,
        name: OpName,
        location: Location,
        operands: &[ValueId],
        results: &[Type],
        attributes: Attr,
    ) -> OpId {
        let op = self.create_op(name, location, operands, results, attributes);
        self.link(op, block, None);
        op
    }

    #[inline(always)]
    pub(crate) fn create_op(
        &mut self,
        name: OpName,
        location: Location,
        operands: &[ValueId],
        results: &[Type],
        attributes: Attr,
    ) -> OpId {
        let op = self.ops.id(self.ops.len());
        let first_result = self.values.len();
        for &ty in results {
            self.create_value(ty, StoredOrigin::Op(Some(op)));
        }
        let operands = self.add_uses(op, operands);
        let results = Span::new(first_result..self.values.len());
        let links = Default::default();
        self.locations.items.push(location);
        self.ops.items.push(OpData {
            name,
            attributes,
            block: None,
            links,
            operands,
            results,
            extra: None,
        });
        op
    }

    /// Puts `op` at `point`, taking it from wherever it was.
    ///
    /// # Panics
    /// If `point` is beside `op` itself, or beside an op that is in no block.
    #[inline]
    pub fn insert(&mut self, op: OpId, point: InsertPoint) {
        self.detach(op);
        let block_of = |beside: OpId| {
            self.ops[beside]
                .block
                .expect("cannot insert beside an op that is in no block")
        };
        let block = match point {
            InsertPoint::Start(block) | InsertPoint::End(block) => block,
            InsertPoint::Before(beside) | InsertPoint::After(beside) => block_of(beside),
        };
        let next = match point {
            InsertPoint::Start(_) => self.blocks[block].ops.first,
            InsertPoint::End(_) => None,
            InsertPoint::Before(next) => Some(next),
            InsertPoint::After(previous) => self.ops[previous].links.next,
        };
        self.link(op, block, next);
    }

    #[inline(always)]
    fn link(&mut self, op: OpId, block: BlockId, next: Option<OpId>) {
        self.ops[op].block = Some(block);
        self.blocks[block].ops.insert(&mut self.ops, op, next);
    }

    /// Takes `op` out of its block. It keeps its operands and can be inserted again.
    #[inline]
    pub fn detach(&mut self, op: OpId) {
        if let Some(block) = self.ops[op].block.take() {
            self.blocks[block].ops.remove(&mut self.ops, op);
        }
    }

    /// Removes `op` and all that is inside it. The verifier reports any use left of its results.
    pub fn erase(&mut self, op: OpId) {
        let mut pending = smallvec::SmallVec::<[OpId; 8]>::from_elem(op, 1);
        while let Some(op) = pending.pop() {
            self.detach(op);
            self.set_operands(op, &[]);
            let Some(extra) = self.ops[op].extra else {
                continue;
            };
            for region in std::mem::take(&mut self.extras[extra]).regions {
                pending.extend(self.block_ids(region).flat_map(|block| self.op_ids(block)));
            }
        }
    }

    /// The ops of `block`, in order.
    #[inline]
    pub fn op_ids(&self, block: BlockId) -> impl Iterator<Item = OpId> + Clone {
        std::iter::successors(self.blocks[block].ops.first, |&op| self.ops[op].links.next)
    }

    /// Every op of this body's regions, in order, each before those inside it.
    pub fn all_ops(&self) -> Vec<OpId> {
        self.fetch_ops();
        let mut found = Vec::with_capacity(self.ops.len());
        self.add_ops_under(&self.roots, &mut found);
        found
    }

    /// The ops of this body that are inside `op`, in the order of [`all_ops`](Self::all_ops).
    pub fn ops_inside(&self, op: OpId) -> Vec<OpId> {
        let mut found = Vec::new();
        if let Some(extra) = self.extra(op) {
            self.add_ops_under(&extra.regions, &mut found);
        }
        found
    }

    /// The name of each op that this body has ever had, erased ones included. It is much faster than a walk.
    pub fn op_names(&self) -> impl Iterator<Item = OpName> {
        self.ops.items.iter().map(|op| op.name)
    }

    /// The ops created since the [capacity](Self::op_capacity) was `first`, erased ones included.
    pub(crate) fn ops_since(&self, first: usize) -> impl DoubleEndedIterator<Item = OpId> {
        (first..self.ops.len()).map(|index| self.ops.id(index))
    }

    fn add_ops_under(&self, regions: &[RegionId], found: &mut Vec<OpId>) {
        for &region in regions {
            for block in self.block_ids(region) {
                for op in self.op_ids(block) {
                    found.push(op);
                    if let Some(extra) = self.extra(op) {
                        with_stack(|| self.add_ops_under(&extra.regions, found));
                    }
                }
            }
        }
    }

    /// Result `index` of `op`.
    ///
    /// # Panics
    /// If the op has no such result.
    #[inline]
    pub fn result(&self, op: OpId, index: usize) -> ValueId {
        let position = self.ops[op].results.range().nth(index);
        self.values
            .id(position.expect("the op has no result at this index"))
    }

    /// Gives `op` new results: one that takes the uses and name of each of `kept`, and then one of each `added` type.
    pub(crate) fn renew_results(&mut self, op: OpId, kept: &[ValueId], added: &[Type]) {
        for position in self.ops[op].results.range() {
            self.values.items[position].origin = StoredOrigin::UNDEFINED;
        }
        let first = self.values.len();
        for &old in kept {
            let new = self.create_value(self.values[old].ty, StoredOrigin::Op(Some(op)));
            self.copy_value_name(new, old);
            self.replace_uses(old, new);
        }
        for &ty in added {
            self.create_value(ty, StoredOrigin::Op(Some(op)));
        }
        self.ops[op].results = Span::new(first..self.values.len());
    }

    /// Sets the property or attribute `name` of `op`, or removes it if `value` is `None`.
    pub fn set_attr(&mut self, context: &Context, op: OpId, name: &str, value: Option<Attr>) {
        self.ops[op].attributes = self.ops[op].attributes.with_entry(context, name, value);
    }

    /// Replaces every property and attribute of `op` by those in `dictionary`.
    pub fn set_attributes(&mut self, op: OpId, dictionary: Attr) {
        self.ops[op].attributes = dictionary;
    }

    /// Sets the `<...>` of `op`, which is not registered.
    pub fn set_opaque_properties(&mut self, op: OpId, properties: Attr) {
        self.extra_mut(op).opaque_properties = Some(properties);
    }

    /// Changes the location of `op`.
    pub fn set_location(&mut self, op: OpId, location: Location) {
        self.locations[op] = location;
    }

    /// Replaces the successors of `op`.
    pub fn set_successors(&mut self, op: OpId, successors: &[BlockId]) {
        self.extra_mut(op).successors = successors.into();
    }

    /// Gives `op`, which is not isolated, a new empty region after those it has.
    pub fn add_region(&mut self, op: OpId) -> RegionId {
        let region = self.create_region();
        self.give_region(op, region);
        region
    }

    /// Gives `op`, which is not isolated, a region that no op has, after those it has.
    pub(crate) fn give_region(&mut self, op: OpId, region: RegionId) {
        self.regions[region].op = Some(op);
        self.extra_mut(op).regions.push(region);
    }

    /// Takes the regions from `op`, which is not isolated, so that a [`NewOp`](super::NewOp) can have them.
    pub fn take_regions(&mut self, op: OpId) -> Vec<RegionId> {
        let regions = std::mem::take(&mut self.extra_mut(op).regions);
        for &region in regions.iter() {
            self.regions[region].op = None;
        }
        regions.into_vec()
    }
}
