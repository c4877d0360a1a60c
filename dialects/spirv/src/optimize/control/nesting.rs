//! Makes regions again of the constructs that have one way in and one way out, so that the text is
//! as the reader would give it. The binary is the same either way.

use super::Structure;
use super::branches::{end_of, plain_target, retarget};
use crate::ops::{Branch, CONTROL_PARAMETERS, DIRECT, Loop, Merge, Merges, Selection};
use koine_ir::limits::REGION_DEPTH;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Block, BlockId, InsertPoint, Op, OpId, Type, Use, ValueId};
use std::ops::Range;

/// A construct that can become a region.
struct Construct {
    /// The branch of its header.
    branch: OpId,
    merges: Merges,
    /// The positions of the blocks that go inside, without the merge block.
    inside: Range<usize>,
    /// For a loop, the branch that enters it.
    way_in: Option<WayIn>,
}

#[derive(Clone, Copy)]
struct WayIn {
    branch: OpId,
    /// Whether it does nothing else, and so can be the region's first.
    is_plain: bool,
}

/// The blocks must be in the order of `structure`.
pub(in crate::optimize) fn nest(function: &mut Rewriter<'_>, structure: &Structure) {
    let mut depths = vec![0; function.body().block_capacity()];
    let mut constructs = Vec::new();
    for &block in structure.order() {
        let depth = structure[block]
            .header
            .map_or(0, |header| depths[header.index()] + 1);
        depths[block.index()] = depth;
        if structure[block].is_reachable && depth < REGION_DEPTH / 2 {
            constructs.extend(Construct::at(function, structure, block));
        }
    }
    // Outer and earlier ones first, so that the ops after each are moved once.
    for construct in constructs {
        construct.make_region(function, structure);
    }
}

impl Construct {
    fn at(function: &Rewriter<'_>, structure: &Structure, header: BlockId) -> Option<Self> {
        let branch = end_of(function, header);
        let merges = Merges::of(branch)?;
        let merge = merges.merge_block();
        let start = structure[header].position?;
        let end = structure[merge].position?;
        if end <= start {
            return None;
        }
        let blocks = &structure.order()[start..end];
        let is_within = |block: BlockId| {
            structure[block]
                .position
                .is_some_and(|position| (start..end).contains(&position))
        };
        let mut construct = Self {
            branch: branch.id(),
            merges,
            inside: start + 1..end,
            way_in: None,
        };
        if let Merges::Loop {
            continue_target, ..
        } = merges
        {
            construct.inside.start = start;
            construct.way_in = Some(way_into_loop(function, structure, blocks, continue_target)?);
        }

        let stays = |target: Block<'_>| {
            let position = structure[target.id()].position;
            target.id() == merge
                || position.is_some_and(|position| construct.inside.contains(&position))
        };
        let is_closed = blocks
            .iter()
            .all(|&block| function.block(block).successors().all(stays));
        let is_entered_once = blocks[1..].iter().chain([&merge]).all(|&block| {
            let standing = &structure[block];
            let mut sources = standing.predecessors.iter().chain(&standing.named_by);
            sources.all(|&from| is_within(from))
        });
        let starts_loop = matches!(
            Merges::of(end_of(function, merge)),
            Some(Merges::Loop { .. })
        );
        if !is_closed
            || !is_entered_once
            || starts_loop
            || structure[merge].continue_of.is_some()
            || branch.is(Branch::DEF) && construct.way_in.is_none()
        {
            return None;
        }
        Some(construct)
    }

    fn make_region(&self, function: &mut Rewriter<'_>, structure: &Structure) -> Option<()> {
        let blocks = &structure.order()[self.inside.clone()];
        let merge = self.merges.merge_block();
        let parameters = function.op(self.branch).attr(CONTROL_PARAMETERS);
        Merges::set(function, self.branch, None);
        let first = match self.way_in {
            None => self.branch,
            Some(WayIn {
                branch,
                is_plain: true,
            }) => branch,
            Some(WayIn { branch, .. }) => add_block_before(function, branch, blocks[0])?,
        };

        let outer = function.op(first).block()?.id();
        let rest = function.block(merge).first_op()?.id();
        function.body_mut().move_tail(rest, outer);
        let escapes = self.find_escapes(function, structure, blocks);
        let outputs: Vec<ValueId> = escapes.iter().map(|escape| escape.value).collect();
        let types: Vec<Type> = outputs
            .iter()
            .map(|&value| function.value(value).ty())
            .collect();

        let region = function.body_mut().create_region();
        let entry = function.add_block(region, &[]);
        for &block in blocks.iter().chain([&merge]) {
            function.body_mut().insert_block(block, region, None);
        }
        let mut new = match self.merges {
            Merges::Selection { control, .. } => {
                let mut new = function.before(first).start(Selection::DEF);
                Selection::SELECTION_CONTROL_KEY.set_on(&mut new, control);
                new
            }
            Merges::Loop { control, .. } => {
                let mut new = function.before(first).start(Loop::DEF);
                Loop::LOOP_CONTROL_KEY.set_on(&mut new, control);
                new.attr(CONTROL_PARAMETERS, parameters);
                new
            }
        };
        let holder = function.insert(new.results(types).region(region));
        function.body_mut().insert(first, InsertPoint::End(entry));
        Merge::build(function.at(InsertPoint::End(merge)), &outputs);
        for (escape, result) in escapes.into_iter().zip(function.results(holder)) {
            for used in escape.uses {
                function.set_operand(used.op, used.index, result);
            }
        }
        Some(())
    }

    /// The values of `blocks` and the arguments of the merge block that are used after the construct.
    fn find_escapes(
        &self,
        function: &Rewriter<'_>,
        structure: &Structure,
        blocks: &[BlockId],
    ) -> Vec<Escape> {
        let is_outside = |used: &Use| {
            let block = function.op(used.op).block();
            let position = block.and_then(|block| structure.position_of(block.id()));
            position.is_none_or(|position| !self.inside.contains(&position))
        };
        let mut values: Vec<_> = function
            .block(self.merges.merge_block())
            .arguments()
            .collect();
        for &block in blocks {
            let block = function.block(block);
            values.extend(block.arguments().chain(block.ops().flat_map(Op::results)));
        }
        let mut escapes = Vec::new();
        for value in values {
            let uses: Vec<Use> = function
                .body()
                .uses(value.id())
                .filter(is_outside)
                .collect();
            if !uses.is_empty() {
                escapes.push(Escape {
                    value: value.id(),
                    uses,
                });
            }
        }
        escapes
    }
}

struct Escape {
    value: ValueId,
    uses: Vec<Use>,
}

/// The one branch into the loop of `blocks`, if its last block is its continue target, and leads back.
fn way_into_loop(
    function: &Rewriter<'_>,
    structure: &Structure,
    blocks: &[BlockId],
    continue_target: BlockId,
) -> Option<WayIn> {
    let [header, .., last] = *blocks else {
        return None;
    };
    let mut entries = structure[header]
        .predecessors
        .iter()
        .filter(|&&from| from != continue_target);
    let from = *entries.next()?;
    let leads_back = function
        .block(last)
        .successors()
        .any(|target| target.id() == header);
    if last != continue_target
        || !leads_back
        || entries.next().is_some()
        || structure[header].is_named()
    {
        return None;
    }
    Some(WayIn {
        branch: end_of(function, from).id(),
        is_plain: plain_target(function.block(from)).is_some(),
    })
}

/// Sends `branch` to `header` by way of a block that the binary will not have, and returns the branch of that.
fn add_block_before(function: &mut Rewriter<'_>, branch: OpId, header: BlockId) -> Option<OpId> {
    let types: Vec<Type> = function.block(header).arguments().types().collect();
    let region = function.block(header).region()?.id();
    let block = function.before(branch).add_block(region, &types);
    function
        .body_mut()
        .insert_block(block, region, Some(header));
    retarget(function, branch, header, block);
    let mut jump = function.start(Branch::DEF);
    jump.operands(function.block(block).arguments().ids())
        .successor(header)
        .attr(DIRECT, Attr::UNIT);
    Some(function.at(InsertPoint::End(block)).insert(&mut jump))
}
