//! Erases the selections and loops that nothing observable depends on, however many depend on each other.
//!
//! Need spreads backward through values, and from each needed op to the constructs around it. A
//! shader's loop that does nothing observable may be assumed to end.

use super::branches::{end_of, jumps, replace_by_jump, undefined_jump};
use super::{Structure, has_one_block, prune};
use crate::ops::{Branch, Merges, Undef, Unreachable};
use koine_ir::transform::Rewriter;
use koine_ir::{BlockId, InsertPoint, Op, Value, ValueId};
use rustc_hash::FxHashMap;

/// Says whether there were any.
pub(in crate::optimize) fn erase_dead_constructs(function: &mut Rewriter<'_>) -> bool {
    if has_one_block(function) {
        return false;
    }
    let Some(structure) = prune(function) else {
        return false;
    };
    let is_needed = find_needed_constructs(function, &structure);
    let mut has_changed = false;
    let mut position = 0;
    while let Some(&header) = structure.order().get(position) {
        position += 1;
        let branch = end_of(function, header);
        if let Some(merges) = Merges::of(branch)
            && !is_needed[header.index()]
            && let Some(end) = structure[merges.merge_block()]
                .position
                .filter(|&end| end >= position)
        {
            let branch = branch.id();
            forget_values(function, &structure.order()[position..end]);
            function.before(branch);
            let jump = undefined_jump(function, merges.merge_block());
            replace_by_jump(function, branch, &jump);
            position = end;
            has_changed = true;
        }
    }
    if has_changed {
        prune(function);
        function.erase_dead_values();
    }
    has_changed
}

/// What uses the values of `blocks` is dead too, but must have operands until it is erased.
fn forget_values(function: &mut Rewriter<'_>, blocks: &[BlockId]) {
    let Some(entry) = function.entry() else {
        return;
    };
    let mut values: Vec<ValueId> = Vec::new();
    for &block in blocks {
        let block = function.block(block);
        values.extend(
            block
                .arguments()
                .chain(block.ops().flat_map(Op::results))
                .map(Value::id),
        );
    }
    let mut stand_ins = FxHashMap::default();
    function.at(InsertPoint::Start(entry));
    for value in values {
        let ty = function.value(value).ty();
        let stand_in = *stand_ins
            .entry(ty)
            .or_insert_with(|| Undef::build(function, ty));
        function.body_mut().replace_uses(value, stand_in);
    }
}

/// By header.
fn find_needed_constructs(function: &Rewriter<'_>, structure: &Structure) -> Vec<bool> {
    let mut search = Search {
        function,
        structure,
        is_needed: vec![false; function.body().block_capacity()],
        must_run: vec![false; function.body().block_capacity()],
        is_value_needed: vec![false; function.body().value_capacity()],
        deciders: FxHashMap::default(),
        passed: FxHashMap::default(),
        pending: Vec::new(),
    };
    for &block in structure
        .order()
        .iter()
        .filter(|&&block| structure[block].is_reachable)
    {
        search.add_block(block);
    }
    while let Some(need) = search.pending.pop() {
        match need {
            Need::Value(value) => search.visit_value(value),
            Need::Block(block) => search.visit_block(block),
            Need::Branch(block) => search.visit_branch(block),
        }
    }
    search.is_needed
}

#[derive(Clone, Copy)]
enum Need<'a> {
    Value(Value<'a>),
    /// The block must run as often as it does.
    Block(BlockId),
    /// So must its branch, and go the same way.
    Branch(BlockId),
}

struct Search<'a> {
    function: &'a Rewriter<'a>,
    structure: &'a Structure,
    /// By block: whether its branch is needed.
    is_needed: Vec<bool>,
    must_run: Vec<bool>,
    is_value_needed: Vec<bool>,
    /// By header: the blocks whose branches decide the way through its construct.
    deciders: FxHashMap<BlockId, Vec<BlockId>>,
    /// By block: what each edge to it passes.
    passed: FxHashMap<BlockId, Vec<Vec<ValueId>>>,
    pending: Vec<Need<'a>>,
}

impl<'a> Search<'a> {
    fn add_block(&mut self, block: BlockId) {
        for op in self.function.block(block).ops() {
            let is_dead_end = Unreachable::of(op).is_some();
            if op.is_observable() && !is_dead_end {
                self.pending.push(Need::Block(block));
                self.pending.extend(op.operands().map(Need::Value));
            }
        }
        let end = end_of(self.function, block);
        let merges = Merges::of(end);
        let is_unstructured =
            merges.is_none() && !end.is(Branch::DEF) && end.successors().len() > 0;
        let never_ends =
            merges.is_some_and(|merges| !self.structure[merges.merge_block()].is_reachable);
        if is_unstructured || never_ends {
            match self.structure[block].header {
                Some(header) => self.deciders.entry(header).or_default().push(block),
                None => self.pending.push(Need::Branch(block)),
            }
        }
        for jump in jumps(end) {
            let target = &self.structure[jump.target];
            for header in [target.merge_of, target.continue_of].into_iter().flatten() {
                self.deciders.entry(header).or_default().push(block);
            }
            if !jump.arguments.is_empty() {
                self.passed
                    .entry(jump.target)
                    .or_default()
                    .push(jump.arguments);
            }
        }
    }

    fn visit_value(&mut self, value: Value<'a>) {
        if std::mem::replace(&mut self.is_value_needed[value.id().index()], true) {
            return;
        }
        let Some(block) = value.block().map(|block| block.id()) else {
            return;
        };
        if let Some(op) = value.defining_op() {
            self.pending.extend(
                op.operands()
                    .chain(op.children().flat_map(Op::operands))
                    .map(Need::Value),
            );
        } else {
            for passed in self.passed.get(&block).into_iter().flatten() {
                self.pending
                    .push(Need::Value(self.function.value(passed[value.position()])));
            }
            self.pending.extend(
                self.structure[block]
                    .predecessors
                    .iter()
                    .map(|&from| Need::Branch(from)),
            );
        }
        // An op inside an expression over constants is in no block of the function.
        if self.structure[block].position.is_some() {
            self.pending.push(Need::Block(block));
        }
    }

    fn visit_block(&mut self, block: BlockId) {
        if std::mem::replace(&mut self.must_run[block.index()], true) {
            return;
        }
        if matches!(
            Merges::of(end_of(self.function, block)),
            Some(Merges::Loop { .. })
        ) {
            self.pending.push(Need::Branch(block));
        } else if let Some(header) = self.structure[block].header {
            self.pending.push(Need::Branch(header));
        }
    }

    fn visit_branch(&mut self, block: BlockId) {
        if std::mem::replace(&mut self.is_needed[block.index()], true) {
            return;
        }
        let end = end_of(self.function, block);
        if !end.is(Branch::DEF) {
            self.pending.extend(end.operands().next().map(Need::Value));
        }
        self.pending
            .extend(self.structure[block].header.map(Need::Branch));
        self.pending.extend(
            self.deciders
                .remove(&block)
                .into_iter()
                .flatten()
                .map(Need::Branch),
        );
    }
}
