//! Which values may still be used, at the start and the end of each block.

use super::ControlFlow;
use crate::{Block, BlockId, Op, Region, Value, ValueId};
use rustc_hash::FxHashMap;

/// The live values of each block of one region. A use inside an op counts as a use by that op.
///
/// Each list is in the order in which the values were made. Time and memory grow with their total length.
#[derive(Clone, Debug, Default)]
pub struct Liveness {
    at_start: FxHashMap<BlockId, Vec<ValueId>>,
    at_end: FxHashMap<BlockId, Vec<ValueId>>,
}

/// A use of a value that comes from outside the block.
struct Import<'a> {
    value: Value<'a>,
    block: BlockId,
}

impl Liveness {
    /// That of `region`.
    pub fn of(region: Region<'_>) -> Self {
        let flow = ControlFlow::of(region);
        let mut imports = Vec::new();
        for block in region.blocks() {
            find_imports(block, &mut imports);
        }
        imports.sort_by_key(|import| import.value.id().index());

        let mut liveness = Self::default();
        for Import { value, block } in imports {
            let home = value.block().map(Block::id);
            let mut pending = vec![block];
            while let Some(block) = pending.pop() {
                if Some(block) == home || !add(&mut liveness.at_start, block, value.id()) {
                    continue;
                }
                for predecessor in flow.predecessors(block) {
                    add(&mut liveness.at_end, predecessor, value.id());
                    pending.push(predecessor);
                }
            }
        }
        liveness
    }

    /// The values from elsewhere that are used in `block` or after it.
    pub fn live_in(&self, block: BlockId) -> &[ValueId] {
        self.at_start.get(&block).map_or(&[], Vec::as_slice)
    }

    /// The values that are used after `block`, in its region.
    pub fn live_out(&self, block: BlockId) -> &[ValueId] {
        self.at_end.get(&block).map_or(&[], Vec::as_slice)
    }
}

/// Says whether it was missing. The values come one at a time, so only the last can be the same.
fn add(lists: &mut FxHashMap<BlockId, Vec<ValueId>>, block: BlockId, value: ValueId) -> bool {
    let list = lists.entry(block).or_default();
    let is_new = list.last() != Some(&value);
    if is_new {
        list.push(value);
    }
    is_new
}

fn find_imports<'a>(block: Block<'a>, imports: &mut Vec<Import<'a>>) {
    let body = block.body();
    let mut ops: Vec<Op<'a>> = Vec::new();
    for op in block.ops() {
        ops.push(op);
        let inside = body.ops_inside(op.id()).into_iter();
        ops.extend(inside.map(|id| body.op(block.context(), id)));
    }
    let own_blocks: rustc_hash::FxHashSet<_> =
        ops.iter().filter_map(|op| Some(op.block()?.id())).collect();
    for value in ops.into_iter().flat_map(Op::operands) {
        if value
            .block()
            .is_some_and(|home| !own_blocks.contains(&home.id()))
        {
            imports.push(Import {
                value,
                block: block.id(),
            });
        }
    }
}
