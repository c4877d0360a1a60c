//! Blocks, phis and terminators. Blocks that control cannot reach are left out.

use super::order::{may_repeat, reverse_postorder};
use super::{Binding, Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::tree::{Block, Instruction, Kind, Local, Operand, Sign};
use crate::types::{Shape, Ty};
use koine_ir::{Attr, BlockId, InsertPoint, IntBits, Location, RegionId, Type, ValueId};
use koine_spirv::attributes::NAME;
use koine_spirv::grammar::op;
use koine_spirv::ops::{Branch, BranchConditional, Decorate, Switch};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;

pub(super) struct Flow<'a> {
    region: RegionId,
    result: Option<Type>,
    /// By label.
    blocks: FxHashMap<Local, BlockId>,
    /// By the labels of a branch's block and its target: what the target's phis take, with their locations.
    edges: FxHashMap<(Local, Local), Vec<(&'a Operand, Location)>>,
    /// Whether the block being lowered may be in a loop.
    pub(super) may_repeat: bool,
}

impl Flow<'_> {
    pub(super) fn new(region: RegionId, result: Option<Type>) -> Self {
        Self {
            region,
            result,
            blocks: FxHashMap::default(),
            edges: FxHashMap::default(),
            may_repeat: false,
        }
    }
}

/// The phis of `block`, its other instructions, and its terminator.
fn parts(block: &Block) -> (&[Instruction], &[Instruction], &Instruction) {
    let (terminator, rest) = block
        .instructions
        .split_last()
        .expect("a block has a terminator");
    let (phis, others) = rest.split_at(
        rest.iter()
            .take_while(|instruction| instruction.kind == Kind::Phi)
            .count(),
    );
    (phis, others, terminator)
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn blocks(&mut self) -> Lowered {
        let blocks = &self.source.blocks;
        let targets = self.targets()?;
        let order = reverse_postorder(&targets);
        let mut edge_counts = vec![0; blocks.len()];
        for &target in targets.iter().flatten() {
            edge_counts[target] += 1;
        }
        let mut as_written = order.clone();
        as_written.sort_unstable();
        for position in as_written {
            let id = if position == 0 {
                self.block
            } else {
                self.builder.body_mut().add_block(self.flow.region)
            };
            self.declare_block(&blocks[position], id, edge_counts[position])?;
        }
        for (&position, may_repeat) in order.iter().zip(may_repeat(&order, &targets)) {
            let (_, others, terminator) = parts(&blocks[position]);
            let label = blocks[position].label;
            self.enter(self.flow.blocks[&label]);
            self.flow.may_repeat = may_repeat;
            for instruction in others {
                self.move_to(instruction.location);
                self.instruction(instruction)?;
            }
            self.move_to(terminator.location);
            self.terminator(label, terminator)?;
        }
        Ok(())
    }

    /// By block: the positions of those that it branches to.
    fn targets(&mut self) -> Lowered<Vec<Vec<usize>>> {
        let source = self.source;
        let positions: FxHashMap<_, _> = source
            .blocks
            .iter()
            .enumerate()
            .map(|(position, block)| (block.label, position))
            .collect();
        let of_block = |block| {
            let (.., terminator) = parts(block);
            self.move_to(terminator.location);
            let position = |label: &Local| match positions.get(label) {
                Some(0) => Err(self.error("nothing can branch to the first block")),
                Some(&position) => Ok(position),
                None => Err(self.error(format!(
                    "`%{}` is not a block",
                    source.names[label.0].spelled(self.context)
                ))),
            };
            terminator.labels.iter().map(position).collect()
        };
        source.blocks.iter().map(of_block).collect()
    }

    fn enter(&mut self, block: BlockId) {
        self.block = block;
        self.builder.at(InsertPoint::End(block));
    }

    fn declare_block(&mut self, block: &'a Block, id: BlockId, edge_count: usize) -> Lowered {
        let name = self.source.names[block.label.0];
        self.enter(id);
        self.move_to(block.instructions[0].location);
        self.flow.blocks.insert(block.label, id);
        // The usual syntax of a function has no place for the name of its first block.
        let plain = self.shared.plain_name(name).filter(|_| edge_count != 0);
        self.builder.body_mut().set_block_name(id, plain);
        self.decorate(
            None,
            name.given(self.context)
                .filter(|_| plain.is_none())
                .map(|name| Attr::string(self.context, name)),
        );
        for (position, phi) in parts(block).0.iter().enumerate() {
            self.move_to(phi.location);
            self.check_choosable(phi.ty)?;
            let mistake = "a `phi` needs one value for each branch to its block";
            self.shared
                .require(edge_count != 0 && phi.operands.len() == edge_count, mistake)?;
            for (operand, &from) in phi.operands.iter().zip(&phi.labels) {
                let passed = self.flow.edges.entry((from, block.label)).or_default();
                if passed.len() == position {
                    passed.push((operand, phi.location));
                }
            }
            let ty = self.shared.deduced(phi.ty, self.node(phi))?;
            let local = phi.result.expect("a phi has a result");
            let argument = self.builder.body_mut().add_argument(id, ty, phi.location);
            let name = self.source.names[local.0];
            self.builder
                .body_mut()
                .set_value_name(argument, self.shared.plain_name(name));
            self.decorate(Some(argument), self.shared.explicit_name(name));
            self.bindings[local.0] = Some(Binding::Value(Val {
                id: argument,
                ty: phi.ty,
            }));
        }
        Ok(())
    }

    /// Names a phi, or else the current block.
    fn decorate(&mut self, phi: Option<ValueId>, name: Option<Attr>) {
        if name.is_some() {
            self.builder.insert(
                self.builder
                    .start(Decorate::DEF)
                    .operands(phi)
                    .attr(NAME, name),
            );
        }
    }

    /// The block of `to`, and what a branch from `from` passes to it.
    fn edge(&mut self, from: Local, to: Local) -> Lowered<(BlockId, Vec<ValueId>)> {
        let target = self.flow.blocks[&to];
        let branch = self.shared.location;
        let passed = self.flow.edges.remove(&(from, to)).unwrap_or_default();
        let types: Vec<_> = self.builder.block(target).arguments().types().collect();
        self.shared.require(
            passed.len() == types.len(),
            "a `phi` in the target has no value for this branch",
        )?;
        let mut arguments = Vec::new();
        for ((operand, location), ty) in passed.into_iter().zip(types) {
            self.move_to(location);
            let value = self.operand(operand)?;
            arguments.push(self.coerce(value, ty));
        }
        self.move_to(branch);
        Ok((target, arguments))
    }

    fn jump(&mut self, (target, arguments): (BlockId, Vec<ValueId>)) {
        self.builder.insert(
            self.builder
                .start(Branch::DEF)
                .operands(arguments)
                .successor(target),
        );
    }

    fn fork(
        &mut self,
        condition: Num,
        if_true: (BlockId, Vec<ValueId>),
        if_false: (BlockId, Vec<ValueId>),
    ) {
        let mut op = self.builder.start(BranchConditional::DEF);
        op.operand(condition.id)
            .operands(if_true.1)
            .operands(if_false.1)
            .successors([if_true.0, if_false.0]);
        self.builder.insert(&mut op);
    }

    fn terminator(&mut self, from: Local, terminator: &'a Instruction) -> Lowered {
        match (
            terminator.kind,
            &terminator.operands[..],
            &terminator.labels[..],
        ) {
            (Kind::Return, operands, _) => {
                self.expect(terminator.ty, self.source.result)?;
                match (operands, self.flow.result) {
                    ([], None) => self.act(op::Return, &[]),
                    ([operand], Some(ty)) => {
                        let value = self.operand(operand).map(|value| self.coerce(value, ty))?;
                        self.act(op::ReturnValue, &[value.into()]);
                    }
                    _ => {
                        return Err(self
                            .error("`ret` needs a value exactly where the function has a result"));
                    }
                }
            }
            (Kind::Branch, [condition], &[if_true, if_false]) if if_true != if_false => {
                self.expect(condition.ty, Ty::Number(Shape::BOOL))?;
                let condition = self.number(condition)?;
                let if_true = self.edge(from, if_true)?;
                let if_false = self.edge(from, if_false)?;
                self.fork(condition, if_true, if_false);
            }
            (Kind::Branch, _, &[target, ..]) => {
                self.edge(from, target).map(|edge| self.jump(edge))?
            }
            (Kind::Switch, [selector, cases @ ..], labels) => {
                self.switch(from, selector, cases, labels)?
            }
            _ => self.act(op::Unreachable, &[]),
        }
        Ok(())
    }

    /// The first of `labels` is the default.
    fn switch(
        &mut self,
        from: Local,
        selector: &'a Operand,
        cases: &[Operand],
        labels: &[Local],
    ) -> Lowered {
        self.shared.limit(cases.len(), 16_383, "cases")?;
        let value = self
            .int(selector)
            .map(|value| self.native(value, Sign::Unsigned))?;
        let mut edges = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut lowered = Vec::new();
        for &label in labels {
            if let Entry::Vacant(entry) = edges.entry(label) {
                entry.insert(self.edge(from, label)?);
            }
        }
        for (case, label) in cases.iter().zip(&labels[1..]) {
            self.expect(case.ty, selector.ty)?;
            let bits = case.bits().filter(|&bits| seen.insert(bits));
            let bits = bits.ok_or_else(|| {
                self.error("the cases of a `switch` must be constants that differ")
            })?;
            let (block, arguments) = edges[label].clone();
            lowered.push((
                IntBits::from_words([bits], value.shape.width()),
                block,
                arguments,
            ));
        }
        let (default, arguments) = edges[&labels[0]].clone();
        let mut op = self.builder.start(Switch::DEF);
        Switch::add_cases(
            op.operand(value.id).operands(arguments).successor(default),
            self.type_of(value.id),
            &lowered,
        );
        self.builder.insert(&mut op);
        Ok(())
    }

    /// Blocks for an instruction that needs control flow of its own. They follow the current one.
    fn new_blocks<const N: usize>(&mut self) -> [BlockId; N] {
        let next = self
            .builder
            .block(self.block)
            .next()
            .map(|block| block.id());
        std::array::from_fn(|_| {
            let block = self.builder.body_mut().create_block();
            self.builder
                .body_mut()
                .insert_block(block, self.flow.region, next);
            block
        })
    }

    fn add_argument(&mut self, block: BlockId, ty: Type) -> ValueId {
        self.builder
            .body_mut()
            .add_argument(block, ty, self.shared.location)
    }

    /// Runs what `step` emits once for each number below `count`.
    pub(super) fn repeat(
        &mut self,
        count: Num,
        step: impl FnOnce(&mut Self, Num) -> Lowered,
    ) -> Lowered {
        let [header, body, after] = self.new_blocks();
        let zero = self.splat(count.shape, 0);
        let index = Num {
            id: self.add_argument(header, self.type_of(count.id)),
            ..count
        };
        self.jump((header, vec![zero.id]));
        self.enter(header);
        let goes_on = self.compare(op::ULessThan, index, count);
        self.fork(goes_on, (body, Vec::new()), (after, Vec::new()));
        self.enter(body);
        step(self, index)?;
        let next = self.arithmetic_with(op::IAdd, index, 1);
        self.jump((header, vec![next.id]));
        self.enter(after);
        Ok(())
    }

    /// A choice between values that a phi can take but `OpSelect` cannot.
    pub(super) fn select_by_branching(
        &mut self,
        condition: Num,
        if_true: Val,
        if_false: Val,
    ) -> Val {
        let [other, after] = self.new_blocks();
        let id = self.add_argument(after, self.type_of(if_true.id));
        self.fork(condition, (after, vec![if_true.id]), (other, Vec::new()));
        self.enter(other);
        self.jump((after, vec![if_false.id]));
        self.enter(after);
        Val { id, ..if_true }
    }
}
