//! Where in a body each kind of memory is written.

use crate::analysis::{Memory, PrivateMemory};
use crate::interfaces::Access;
use crate::transform::Rewriter;
use crate::{Block, Op, OpId, Region};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The ops of a body are numbered in order, each before those inside it.
pub(super) struct Writes {
    /// By op.
    spans: Vec<Range<u32>>,
    memory: PrivateMemory,
    /// The positions of the ops that may change each memory, in order.
    positions: FxHashMap<Memory, Vec<u32>>,
}

impl Writes {
    pub(super) fn of(rewriter: &Rewriter<'_>) -> Self {
        let ops = rewriter.ops();
        let mut writes = Self {
            spans: vec![0..0; rewriter.body().op_capacity()],
            memory: PrivateMemory::of(rewriter.context(), rewriter.body(), &ops),
            positions: FxHashMap::default(),
        };
        for (&id, position) in ops.iter().zip(0..) {
            writes.spans[id.index()] = position..position + 1;
            writes.add(rewriter.op(id), position);
        }
        for &id in ops.iter().rev() {
            let op = rewriter.op(id);
            if op.next().is_none()
                && let Some(parent) = op.parent()
            {
                let end = writes.spans[id.index()].end;
                let outer = &mut writes.spans[parent.id().index()];
                outer.end = outer.end.max(end);
            }
        }
        writes
    }

    fn add(&mut self, op: Op<'_>, position: u32) {
        // After a barrier, what others have written can be seen, so it counts too.
        if !op.is_observable() {
            return;
        }
        let Some(access) = Access::of(op) else {
            return self
                .positions
                .entry(Memory::Shared)
                .or_default()
                .push(position);
        };
        for pointer in access.written(op) {
            let memory = self.memory.behind(pointer);
            self.positions.entry(memory).or_default().push(position);
        }
    }

    /// The positions of `op` and of all that is inside it.
    pub(super) fn span(&self, op: OpId) -> Range<u32> {
        self.spans[op.index()].clone()
    }

    pub(super) fn block_span(&self, block: Block<'_>) -> Range<u32> {
        self.between(block.first_op(), block.last_op())
    }

    pub(super) fn region_span(&self, region: Region<'_>) -> Range<u32> {
        let first = region.entry().and_then(Block::first_op);
        self.between(first, region.last_block().and_then(Block::last_op))
    }

    fn between(&self, first: Option<Op<'_>>, last: Option<Op<'_>>) -> Range<u32> {
        match (first, last) {
            (Some(first), Some(last)) => self.span(first.id()).start..self.span(last.id()).end,
            _ => 0..0,
        }
    }

    /// Whether an op at one of `positions` may change what `reader` reads.
    pub(super) fn may_change(&self, reader: Op<'_>, positions: Range<u32>) -> bool {
        let is_written = |memory| {
            let writes = self.positions.get(&memory).map_or(&[][..], Vec::as_slice);
            let next = writes.partition_point(|&write| write < positions.start);
            writes.get(next).is_some_and(|&write| write < positions.end)
        };
        match Access::of(reader) {
            Some(access) => access
                .read(reader)
                .any(|pointer| is_written(self.memory.behind(pointer))),
            None => is_written(Memory::Shared),
        }
    }
}
