//! Reading a block or a region.

use super::{Block, Op, Region};
use crate::BlockId;
use crate::ir::arena::Span;
use crate::ir::values::Source;
use crate::{Text, Values};

impl<'a> Block<'a> {
    /// The name that someone gave the block, without its `^`.
    #[inline]
    pub fn name(self) -> Option<Text> {
        self.body.blocks[self.id].name
    }

    /// The arguments.
    #[inline]
    pub fn arguments(self) -> Values<'a> {
        let span = Span::new(0..self.body.blocks[self.id].arguments.len());
        Values::new(self.body, Source::Arguments(self.id), span)
    }

    /// The ops, in order.
    #[inline]
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        std::iter::successors(self.first_op(), |op| op.next())
    }

    /// The first op.
    #[inline]
    pub fn first_op(self) -> Option<Op<'a>> {
        self.body.blocks[self.id]
            .ops
            .first
            .map(|op| Op::new(self.body, op))
    }

    /// The last op, which is the terminator where the block needs one.
    #[inline]
    pub fn last_op(self) -> Option<Op<'a>> {
        self.body.blocks[self.id]
            .ops
            .last
            .map(|op| Op::new(self.body, op))
    }

    /// The blocks that the last op may branch to.
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block<'a>> + Clone {
        self.last_op().into_iter().flat_map(Op::successors)
    }

    /// The region that the block is in.
    #[inline]
    pub fn region(self) -> Option<Region<'a>> {
        self.body.blocks[self.id]
            .region
            .map(|region| Region::new(self.body, region))
    }

    /// Whether control enters its region here.
    #[inline]
    pub fn is_entry(self) -> bool {
        self.region().and_then(Region::entry) == Some(self)
    }

    /// The block before this one in its region.
    pub fn previous(self) -> Option<Block<'a>> {
        self.body.blocks[self.id]
            .links
            .previous
            .map(|id| Block { id, ..self })
    }

    /// The block after this one in its region.
    #[inline]
    pub fn next(self) -> Option<Block<'a>> {
        self.body.blocks[self.id]
            .links
            .next
            .map(|id| Block { id, ..self })
    }
}

impl<'a> Region<'a> {
    /// The blocks, in order.
    #[inline]
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> + Clone {
        std::iter::successors(self.entry(), |block| block.next())
    }

    /// The first block. A declaration's region has none.
    #[inline]
    pub fn entry(self) -> Option<Block<'a>> {
        self.end_block(self.body.regions[self.id].blocks.first)
    }

    /// The last block.
    pub fn last_block(self) -> Option<Block<'a>> {
        self.end_block(self.body.regions[self.id].blocks.last)
    }

    #[inline]
    fn end_block(self, block: Option<BlockId>) -> Option<Block<'a>> {
        if block.is_none() {
            self.body.note_empty_read();
        }
        Some(Block::new(self.body, block?))
    }

    /// Whether there are two or more blocks.
    pub fn has_many_blocks(self) -> bool {
        self.entry() != self.last_block()
    }

    /// The op that has the region, unless that is isolated.
    pub fn op(self) -> Option<Op<'a>> {
        self.body.regions[self.id]
            .op
            .map(|op| Op::new(self.body, op))
    }
}
