//! Makes the op of the branch that ends a block.

use super::control_flow::Targets;
use super::function::FunctionReader;
use crate::binary::Fault;
use crate::grammar::{LoopControl, SelectionControl, op};
use crate::ops::{self, CONTROL_PARAMETERS, Merges};
use crate::read::layout::blocks::Header;
use crate::read::numbers::bits;
use crate::word::word_attr;
use koine_ir::{Attr, BlockId, NewOp, Type};

impl<'a> FunctionReader<'a, '_> {
    /// The op of the branch that ends `from`, after those of the globals that it passes.
    pub(crate) fn branch(&mut self, targets: &Targets, from: usize) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let blocks = &self.plan.blocks;
        let block = &blocks.all[from];
        let inst = blocks.all[from].terminator;
        let def = match inst.opcode {
            op::Branch => ops::Branch::DEF,
            op::BranchConditional => ops::BranchConditional::DEF,
            _ => ops::Switch::DEF,
        };
        let mut op = NewOp::new(context, def, self.globals.location(inst));
        let mut condition_type = Type::NONE;
        if inst.opcode != op::Branch {
            let condition = self.value(inst, inst.operands[0])?;
            op.operand(condition);
            condition_type = self.cursor.body.value_type(condition);
        }
        let mut cases = Vec::new();
        for (position, &to) in block.targets.iter().enumerate() {
            let mut arguments = Vec::new();
            for &id in blocks.arguments(from, to)? {
                arguments.push(self.value(inst, id)?);
            }
            let target = self.target(targets, from, to);
            if inst.opcode == op::Switch && position != 0 {
                cases.push((target, arguments));
            } else {
                op.successor(target).operands(arguments);
            }
        }
        if inst.opcode == op::Switch {
            let mut with_literals = Vec::with_capacity(cases.len());
            for ((words, _), (target, arguments)) in self.globals.index.cases(inst)?.zip(cases) {
                with_literals.push((
                    bits(context, inst, condition_type, words)?,
                    target,
                    arguments,
                ));
            }
            ops::Switch::add_cases(&mut op, condition_type, &with_literals);
        }
        if inst.opcode == op::BranchConditional && inst.operands.len() > 3 {
            let weights = inst.operands[3..]
                .iter()
                .map(|&weight| word_attr(context, weight));
            ops::BranchConditional::BRANCH_WEIGHTS_KEY
                .set_on(&mut op, Some(Attr::array(context, weights)));
        }
        if let Some(header) = block.header
            && self.plan.structure.constructs[from].is_none()
        {
            op.attr(CONTROL_PARAMETERS, self.control_parameters(header));
            self.merges(targets, from, header).add_to(&mut op);
        }
        self.globals.add_line(&mut op, inst, self.line)?;
        Ok(op)
    }

    /// What the branch of a header carries if its construct is no region.
    fn merges(&self, targets: &Targets, from: usize, header: Header<'_>) -> Merges {
        let merge = self.target(targets, from, header.merge);
        match header.continue_target {
            Some(target) => Merges::Loop {
                merge,
                continue_target: self.target(targets, from, target),
                control: LoopControl(header.inst.operands[2]),
            },
            None => Merges::Selection {
                merge,
                control: SelectionControl(header.inst.operands[1]),
            },
        }
    }

    fn target(&self, targets: &Targets, from: usize, to: usize) -> BlockId {
        let is_back_edge = self.plan.structure.constructs[to]
            .as_ref()
            .is_some_and(|construct| construct.back_edge == Some(from));
        match targets.holders.get(&to) {
            Some(&holder) if !is_back_edge => holder,
            _ => targets.blocks[to],
        }
    }

    pub(crate) fn control_parameters(&self, header: Header<'_>) -> Option<Attr> {
        let words = header.inst.operands.get(3..)?;
        if words.is_empty() {
            return None;
        }
        Some(Attr::array(
            self.context,
            words.iter().map(|&word| word_attr(self.context, word)),
        ))
    }
}
