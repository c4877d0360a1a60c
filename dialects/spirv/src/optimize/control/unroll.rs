//! Unrolls a loop that asks for it, if constants fix its number of trips and only its header leaves it.

use super::Structure;
use super::branches::{end_of, jumps, plain_target, replace_by_jump, retarget};
use crate::attributes::TypedConstant;
use crate::grammar::LoopControl;
use crate::ops::{BranchConditional, Merges};
use crate::optimize::floats;
use crate::optimize::properties::Properties;
use koine_ir::definition::Folded;
use koine_ir::transform::{Mapping, Rewriter};
use koine_ir::{Attr, BlockId, Op, Value, ValueId};
use rustc_hash::FxHashMap;

/// The copies of one loop may have this many ops in all.
const MOST_OPS: usize = 16_384;

/// A function is not grown past this many ops.
const MOST_OPS_IN_FUNCTION: usize = 1 << 20;

/// A loop that can be unrolled.
struct Counted<'s> {
    header: BlockId,
    /// Its blocks, from the header to the one that leads back.
    blocks: &'s [BlockId],
    way_in: BlockId,
    /// The position of the header's edge that stays in the loop.
    staying: usize,
    trips: usize,
}

/// Only the innermost are unrolled at one go, since the others then have new blocks.
pub(super) fn unroll_loops(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    properties: &Properties,
) -> bool {
    // The position of the earliest block that has changed.
    let mut changed_from = usize::MAX;
    for (position, &header) in structure.order().iter().enumerate().rev() {
        if properties.is_structured
            && structure[header].is_reachable
            && function.body().op_capacity() < MOST_OPS_IN_FUNCTION
            && let Some(counted) =
                Counted::of(function, structure, header, changed_from, properties)
        {
            counted.unroll(function);
            changed_from = position;
        }
    }
    changed_from != usize::MAX
}

impl<'s> Counted<'s> {
    fn of(
        function: &Rewriter<'_>,
        structure: &'s Structure,
        header: BlockId,
        changed_from: usize,
        properties: &Properties,
    ) -> Option<Self> {
        let branch = BranchConditional::of(end_of(function, header))?;
        let Merges::Loop {
            merge,
            continue_target,
            control,
        } = Merges::of(*branch)?
        else {
            return None;
        };
        let end = structure[merge].position?;
        if control.0 & LoopControl::Unroll.0 == 0
            || changed_from <= end
            || structure[header].is_named()
        {
            return None;
        }
        let blocks = structure.order().get(structure[header].position?..end)?;
        let [first, second] = structure[header].predecessors[..] else {
            return None;
        };
        let (way_in, way_back) = if structure.is_back_edge(first, header) {
            (second, first)
        } else {
            (first, second)
        };
        let is_plain = |from: BlockId| plain_target(function.block(from)).is_some();
        let falls_through = match structure[continue_target].predecessors[..] {
            [from] => from == header || structure[from].header == Some(header) && is_plain(from),
            _ => false,
        };
        if structure[merge].predecessors[..] != [header]
            || !falls_through
            || !is_plain(way_in)
            || !is_plain(way_back)
        {
            return None;
        }
        let mut counted = Self {
            header,
            blocks,
            way_in,
            staying: usize::from(branch.if_true().id() == merge),
            trips: 0,
        };
        counted.trips = counted.count_trips(function, way_back, properties)?;
        Some(counted)
    }

    /// Runs the loop on what is constant.
    fn count_trips(
        &self,
        function: &Rewriter<'_>,
        way_back: BlockId,
        properties: &Properties,
    ) -> Option<usize> {
        let header = function.block(self.header);
        let ops: Vec<Op<'_>> = self
            .blocks
            .iter()
            .flat_map(|&block| function.block(block).ops())
            .collect();
        let mut known = Known::default();
        let mut arriving = known.operands(end_of(function, self.way_in));
        for trip in 0..MOST_OPS / ops.len() {
            known.values.clear();
            for (argument, constant) in header.arguments().zip(arriving) {
                known
                    .values
                    .extend(constant.map(|constant| (argument.id(), constant)));
            }
            for &op in &ops {
                known.evaluate(op, properties);
            }
            let branch = header.last_op()?;
            if branch.chosen_edge(&known.operands(branch))? != self.staying {
                return Some(trip);
            }
            arriving = known.operands(end_of(function, way_back));
        }
        None
    }

    /// The copies come first. The header itself then runs once more, for the values that are used after the loop.
    fn unroll(&self, function: &mut Rewriter<'_>) -> Option<()> {
        let branch = end_of(function, self.header);
        let id = branch.id();
        let [staying, leaving] =
            [self.staying, 1 - self.staying].map(|position| jumps(branch).swap_remove(position));
        let around = function.block(self.header).region()?.id();

        let pattern = function.body_mut().create_region();
        for &block in self.blocks {
            function.body_mut().insert_block(block, pattern, None);
        }
        let id = replace_by_jump(function, id, &staying);
        let way_back = self
            .blocks
            .iter()
            .find(|&&block| plain_target(function.block(block)) == Some(self.header))?;
        let mut previous = self.way_in;
        let mut previous_target = self.header;
        for _ in 0..self.trips {
            let mut mapping = Mapping::new();
            let copy = function.clone_region(pattern, &mut mapping);
            function.inline_region(copy, around, None);
            let header = mapping.block(self.header)?;
            retarget(
                function,
                end_of(function, previous).id(),
                previous_target,
                header,
            );
            previous = mapping.block(*way_back)?;
            previous_target = header;
        }
        retarget(
            function,
            end_of(function, previous).id(),
            previous_target,
            self.header,
        );
        function.inline_region(pattern, around, None);
        replace_by_jump(function, id, &leaving);
        Some(())
    }
}

/// The values that are constant on one trip.
#[derive(Default)]
struct Known {
    values: FxHashMap<ValueId, Attr>,
}

impl Known {
    fn operands(&self, op: Op<'_>) -> Vec<Option<Attr>> {
        let constant = |operand: Value<'_>| {
            self.values
                .get(&operand.id())
                .copied()
                .or_else(|| operand.constant())
        };
        op.operands().map(constant).collect()
    }

    fn evaluate(&mut self, op: Op<'_>, properties: &Properties) -> Option<()> {
        let result = op.results().next()?;
        let operands = self.operands(op);
        let value = match op.fold_given(&operands).as_deref() {
            Some(&[Folded::Constant(value)]) => value,
            Some(&[Folded::Value(same)]) => {
                operands[op.operands().position(|operand| operand.id() == same)?]?
            }
            _ => {
                let mut constants = Vec::new();
                for (operand, value) in op.operands().zip(operands) {
                    constants.push(TypedConstant {
                        value: value?,
                        ty: operand.ty(),
                        names: None,
                    });
                }
                floats::evaluate(op, &constants, properties)?
            }
        };
        self.values.insert(result.id(), value);
        Some(())
    }
}
