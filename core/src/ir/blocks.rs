//! Making and arranging regions, blocks and block arguments.

use super::body::{ArgumentData, BlockData, RegionData, StoredOrigin};
use super::{BlockId, Body, InsertPoint, OpId, RegionId, ValueId};
use crate::{Location, Text, Type};

impl Body {
    /// An empty region, to give to a [`NewOp`](super::NewOp).
    pub fn create_region(&mut self) -> RegionId {
        self.regions.push(RegionData::default())
    }

    /// An empty block that is in no region yet.
    pub fn create_block(&mut self) -> BlockId {
        self.blocks.push(BlockData::default())
    }

    /// An empty block at the end of `region`.
    pub fn add_block(&mut self, region: RegionId) -> BlockId {
        let block = self.create_block();
        self.insert_block(block, region, None);
        block
    }

    /// Puts `block` in `region`, before `next` or else last, taking it from wherever it was.
    pub fn insert_block(&mut self, block: BlockId, region: RegionId, next: Option<BlockId>) {
        debug_assert!(
            next.is_none_or(|next| next != block && self.blocks[next].region == Some(region))
        );
        self.detach_block(block);
        self.blocks[block].region = Some(region);
        self.regions[region]
            .blocks
            .insert(&mut self.blocks, block, next);
    }

    /// Takes `block` out of its region. It keeps its ops and can be inserted again.
    pub fn detach_block(&mut self, block: BlockId) {
        if let Some(region) = self.blocks[block].region.take() {
            self.regions[region].blocks.remove(&mut self.blocks, block);
        }
    }

    /// Removes `block` and its ops. The verifier reports any branch left to it.
    pub fn erase_block(&mut self, block: BlockId) {
        while let Some(op) = self.blocks[block].ops.last {
            self.erase(op);
        }
        self.detach_block(block);
    }

    /// Moves `first` and the ops after it in its block to the end of `target`, another block.
    pub fn move_tail(&mut self, first: OpId, target: BlockId) {
        debug_assert_ne!(self.ops[first].block, Some(target));
        let mut next = Some(first);
        while let Some(op) = next {
            next = self.ops[op].links.next;
            self.insert(op, InsertPoint::End(target));
        }
    }

    /// The blocks of `region`, in order.
    #[inline]
    pub fn block_ids(&self, region: RegionId) -> impl Iterator<Item = BlockId> + Clone {
        std::iter::successors(self.regions[region].blocks.first, |&block| {
            self.blocks[block].links.next
        })
    }

    /// Names `block`, or leaves its name to the printer. Names need not be unique.
    pub fn set_block_name(&mut self, block: BlockId, name: Option<Text>) {
        self.blocks[block].name = name;
    }

    /// Gives `block` one more argument.
    pub fn add_argument(&mut self, block: BlockId, ty: Type, location: Location) -> ValueId {
        let position = self.blocks[block].arguments.len() as u32;
        let value = self.create_value(ty, StoredOrigin::Argument(block, position));
        self.blocks[block]
            .arguments
            .push(ArgumentData { value, location });
        value
    }

    /// Changes the location of a block argument. A result has the location of its op.
    pub fn set_argument_location(&mut self, argument: ValueId, location: Location) {
        if let StoredOrigin::Argument(block, position) = self.values[argument].origin {
            self.blocks[block].arguments[position as usize].location = location;
        }
    }

    /// Removes the arguments of `block` that `keep` refuses. Branches to the block are left alone.
    pub fn retain_arguments(&mut self, block: BlockId, mut keep: impl FnMut(ValueId) -> bool) {
        let mut position = 0;
        self.blocks[block].arguments.retain(|argument| {
            let value = argument.value;
            if !keep(value) {
                self.values[value].origin = StoredOrigin::UNDEFINED;
                return false;
            }
            self.values[value].origin = StoredOrigin::Argument(block, position);
            position += 1;
            true
        });
    }
}
