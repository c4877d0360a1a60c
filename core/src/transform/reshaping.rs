//! Changes to how many operands, results and block arguments there are. Segment sizes follow.

use super::Rewriter;
use crate::definition::{Arity, OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::interfaces::{BranchLike, Edge, RegionFlow};
use crate::{Attr, BlockId, InsertPoint, Op, OpId, Type, ValueId};

/// Operands.
impl Rewriter<'_> {
    /// Replaces all the operands of `op`. If their number changes, so does the size of the group in
    /// which the old and the new differ. Where empty groups meet there, the last variadic one grows:
    /// [`set_operand_group`](Self::set_operand_group) can pick another.
    pub fn set_operands(&mut self, op: OpId, values: &[ValueId]) {
        if let Some(sizes) = resized_groups(self.op(op), values) {
            self.set_sizes(op, OPERAND_SEGMENTS, &sizes);
        }
        self.write_operands(op, values);
    }

    /// Replaces the operands that stand for operand `group` of the definition.
    pub fn set_operand_group(&mut self, op: OpId, group: usize, values: &[ValueId]) {
        let mut groups = operand_groups(self.op(op));
        groups[group] = values.to_vec();
        self.write_groups(op, &groups);
    }

    /// Lets `edit` change what each of the [edges](Op::edges) of `op` passes, given the edge's position.
    /// A list that several edges share is given once, for the first. The targets are left alone.
    pub fn edit_passed(&mut self, op: OpId, mut edit: impl FnMut(usize, &Edge, &mut Vec<ValueId>)) {
        let view = self.op(op);
        let edges = view.edges().unwrap_or_default();
        let mut groups = operand_groups(view);
        let mut is_edited = vec![false; groups.len()];
        let mut case_sizes = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            let Some(group) = edge.group else { continue };
            if !is_edited[group] {
                is_edited[group] = true;
                groups[group].clear();
            } else if edge.case.is_none() {
                continue;
            }
            let mut passed = view.operands().slice(edge.operands.clone()).ids().collect();
            edit(index, edge, &mut passed);
            if edge.case.is_some() {
                case_sizes.push(passed.len());
            }
            groups[group].append(&mut passed);
        }
        if let Some(&BranchLike {
            case_sizes: Some(name),
            ..
        }) = view.interface()
        {
            self.set_sizes(op, name, &case_sizes);
        }
        self.write_groups(op, &groups);
    }

    /// Replaces the values that the branch `op` passes to the successor at `position`.
    pub fn set_successor_operands(&mut self, op: OpId, position: usize, values: &[ValueId]) {
        self.edit_passed(op, |index, _, passed| {
            if index == position {
                *passed = values.to_vec();
            }
        });
    }

    /// Makes `block` the successor of `op` at `position`.
    pub fn set_successor(&mut self, op: OpId, position: usize, block: BlockId) {
        let mut successors: Vec<_> = self.op(op).successors().map(|old| old.id()).collect();
        successors[position] = block;
        self.touch(op);
        self.body_mut().set_successors(op, &successors);
    }

    fn write_groups(&mut self, op: OpId, groups: &[Vec<ValueId>]) {
        if self
            .op(op)
            .def()
            .is_some_and(|def| def.has_operand_segments())
        {
            let sizes: Vec<_> = groups.iter().map(Vec::len).collect();
            self.set_sizes(op, OPERAND_SEGMENTS, &sizes);
        }
        self.write_operands(op, &groups.concat());
    }

    fn write_operands(&mut self, op: OpId, values: &[ValueId]) {
        self.touch_sources(op);
        self.touch(op);
        self.body_mut().set_operands(op, values);
    }

    fn set_sizes(&mut self, op: OpId, name: &str, sizes: &[usize]) {
        let sizes = Attr::i32_array(self.context(), sizes.iter().map(|&size| size as i32));
        self.set_attr(op, name, sizes);
    }
}

/// Results and arguments.
impl Rewriter<'_> {
    /// Gives `op` more results, in its last group, and returns them.
    /// Those that it had keep their uses and names, but get new ids.
    pub fn add_results(&mut self, op: OpId, types: &[Type]) -> Vec<ValueId> {
        if let Some(mut sizes) = group_sizes(self.op(op), RESULT_SEGMENTS)
            && let Some(last) = sizes.last_mut()
        {
            *last += types.len();
            self.set_sizes(op, RESULT_SEGMENTS, &sizes);
        }
        let kept = self.results(op);
        self.touch(op);
        self.body_mut().renew_results(op, &kept, types);
        self.results(op).split_off(kept.len())
    }

    /// Removes the results of `op` at the positions that `keep` refuses. They must be unused. The others get new ids.
    pub fn retain_results(&mut self, op: OpId, mut keep: impl FnMut(usize) -> bool) {
        let results = self.results(op);
        let mut kept = Vec::new();
        let is_kept: Vec<bool> = (0..results.len()).map(&mut keep).collect();
        for (&result, &is_kept) in results.iter().zip(&is_kept) {
            if is_kept {
                kept.push(result);
            }
        }
        if let Some(mut sizes) = group_sizes(self.op(op), RESULT_SEGMENTS) {
            let mut rest = is_kept.iter();
            for size in &mut sizes {
                *size = rest.by_ref().take(*size).filter(|&&kept| kept).count();
            }
            self.set_sizes(op, RESULT_SEGMENTS, &sizes);
        }
        self.touch(op);
        self.body_mut().renew_results(op, &kept, &[]);
    }

    /// Gives `block` one more argument. What leads to the block is left alone.
    pub fn add_argument(&mut self, block: BlockId, ty: Type) -> ValueId {
        let location = self.location();
        self.body_mut().add_argument(block, ty, location)
    }

    /// Removes the arguments of `block` at the positions that `keep` refuses. What leads to the block is left alone.
    pub fn retain_arguments(&mut self, block: BlockId, mut keep: impl FnMut(usize) -> bool) {
        let mut position = 0;
        self.body_mut().retain_arguments(block, |_| {
            position += 1;
            keep(position - 1)
        });
    }

    /// Gives the empty region of `op` at `position` a block that only yields, and returns that
    /// terminator. `None` if the op does not [say how](RegionFlow::filling).
    pub fn fill_region(&mut self, op: OpId, position: usize) -> Option<OpId> {
        let build_yield = self.op(op).interface::<RegionFlow>()?.build_yield?;
        let region = self.op(op).region(position).id();
        let location = self.op(op).location();
        let block = self.add_block(region, &[]);
        self.visiting(InsertPoint::End(block), |builder| {
            build_yield(builder.set_location(location));
        });
        Some(self.block(block).last_op()?.id())
    }
}

fn operand_groups(op: Op<'_>) -> Vec<Vec<ValueId>> {
    let count = op.def().map_or(0, |def| def.operand_defs().len());
    let group = |index| op.operand_group(index).ids().collect();
    (0..count).map(group).collect()
}

/// The sizes in the property `name`, if the definition of `op` calls for it.
fn group_sizes(op: Op<'_>, name: &str) -> Option<Vec<usize>> {
    let sizes = op.attr(name)?.as_i32_array(op.context())?;
    if !op.def()?.is_property(name) {
        return None;
    }
    Some(sizes.map(|size| size.max(0) as usize).collect())
}

/// The segment sizes that fit `op` once it has the operands `new`, if those that it has do not.
fn resized_groups(op: Op<'_>, new: &[ValueId]) -> Option<Vec<usize>> {
    let old = op.operands().ids();
    if old.len() == new.len() {
        return None;
    }
    let mut sizes = group_sizes(op, OPERAND_SEGMENTS)?;
    if sizes.iter().sum::<usize>() != old.len() {
        return None;
    }
    let defs = op.def()?.operand_defs();
    let is_same = |pair: &(ValueId, &ValueId)| pair.0 == *pair.1;
    let prefix = old.clone().zip(new).take_while(is_same).count();
    let from_end = old.clone().rev().zip(new[prefix..].iter().rev());
    let suffix = from_end
        .take(old.len() - prefix)
        .take_while(is_same)
        .count();
    let changed = prefix..old.len() - suffix;

    let mut surplus = new.len() as isize - old.len() as isize;
    let mut end = old.len();
    for (size, def) in sizes.iter_mut().zip(defs).rev() {
        let start = end - *size;
        if def.arity != Arity::One && start <= changed.end && changed.start <= end {
            let overlap = end.min(changed.end) - start.max(changed.start);
            let mut step = surplus.max(-(overlap as isize));
            if def.arity == Arity::Optional {
                step = step.min(1 - *size as isize);
            }
            *size = size.saturating_add_signed(step);
            surplus -= step;
        }
        end = start;
    }
    Some(sizes)
}
