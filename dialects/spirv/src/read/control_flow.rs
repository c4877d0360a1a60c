//! Builds the blocks, branches and regions of a function.

use super::blocks::{Header, Stray};
use super::constants::bits;
use super::function::FunctionReader;
use super::notes::{Notes, name_value};
use crate::attributes::Position;
use crate::binary::{Fault, Inst, instructions};
use crate::grammar::{LoopControl, SelectionControl, op};
use crate::ops::{self, CONTROL_PARAMETERS, DIRECT, Decorate, Merges};
use crate::word::word_attr;
use koine_ir::limits::with_stack;
use koine_ir::syntax::{given_block_name, is_value_name};
use koine_ir::{Attr, BlockId, NewOp, RegionId, Text, ValueId};
use rustc_hash::FxHashMap;

/// The block of the IR that each block of the binary starts.
struct Targets {
    blocks: Vec<BlockId>,
    /// By header: the block that holds a loop's op and nothing before it, for branches from outside.
    holders: FxHashMap<usize, BlockId>,
}

fn is_plain_block_name(name: &str) -> bool {
    is_value_name(name) && given_block_name(name) == Some(name)
}

impl<'a> FunctionReader<'a, '_> {
    pub(super) fn read_blocks(&mut self, region: RegionId) -> Result<(), Fault> {
        let blocks = &self.plan.blocks;
        let structure = &self.plan.structure;
        self.cursor
            .body
            .reserve_blocks(blocks.all.len() + structure.constructs.iter().flatten().count());
        let mut targets = Targets {
            blocks: Vec::with_capacity(blocks.all.len()),
            holders: FxHashMap::default(),
        };
        let mut needs_holder: Vec<bool> = structure
            .constructs
            .iter()
            .map(|construct| {
                construct
                    .as_ref()
                    .is_some_and(|found| found.back_edge.is_some())
            })
            .collect();
        for header in
            (0..blocks.all.len()).filter_map(|block| structure.loop_entered_by(blocks, block))
        {
            needs_holder[header] = false;
        }
        for (position, block) in blocks.all.iter().enumerate() {
            targets.blocks.push(self.create_block(if position == 0 {
                &blocks.parameters
            } else {
                &block.phis
            })?);
            if needs_holder[position] {
                targets
                    .holders
                    .insert(position, self.create_block(&block.phis)?);
            }
        }
        if let Some(&entry) = targets.blocks.first() {
            self.add_omitted_parameters(entry)?;
        }
        for &start in structure.top.iter() {
            self.read_member(&targets, region, start)?;
        }
        Ok(())
    }

    /// Gives the first block an argument for each parameter that only the function's type has.
    fn add_omitted_parameters(&mut self, entry: BlockId) -> Result<(), Fault> {
        let head = self.plan.span.head;
        let (inputs, _) = self
            .globals
            .ty(head, head.operands[1])?
            .as_function(self.context)
            .unwrap_or_default();
        for &ty in inputs.iter().skip(self.plan.blocks.parameters.len()) {
            self.cursor
                .body
                .add_argument(entry, ty, self.globals.location(head));
        }
        Ok(())
    }

    fn create_block(&mut self, arguments: &[Inst<'a>]) -> Result<BlockId, Fault> {
        let block = self.cursor.body.create_block();
        for &argument in arguments {
            self.cursor.body.add_argument(
                block,
                self.globals.ty(argument, argument.type_id)?,
                self.globals.location(argument),
            );
        }
        Ok(block)
    }

    fn arguments_of(&self, block: BlockId) -> Vec<ValueId> {
        self.cursor
            .body
            .block(self.context, block)
            .arguments()
            .ids()
            .collect()
    }

    fn enter(&mut self, block: BlockId, region: RegionId) -> Vec<ValueId> {
        self.cursor.body.insert_block(block, region, None);
        self.cursor.block = block;
        self.arguments_of(block)
    }

    /// Reads the block of `region` that `start` starts.
    fn read_member(
        &mut self,
        targets: &Targets,
        region: RegionId,
        start: usize,
    ) -> Result<(), Fault> {
        let Some(&holder) = targets.holders.get(&start) else {
            let phis = self.enter(targets.blocks[start], region);
            return self.read_from(targets, start, phis, false);
        };
        let arguments = self.enter(holder, region);
        let label = self.plan.blocks.all[start].label;
        let mut entry = NewOp::new(self.context, ops::Branch::DEF, self.globals.location(label));
        entry
            .operands(arguments)
            .successor(targets.blocks[start])
            .attr(DIRECT, Attr::UNIT);
        let (merge, phis) = self.read_construct(targets, start, entry)?;
        self.read_from(targets, merge, phis, false)
    }

    /// Reads `block`, whose phis are `phis`, and those that go on from it in the same block of the IR.
    fn read_from(
        &mut self,
        targets: &Targets,
        mut block: usize,
        mut phis: Vec<ValueId>,
        mut is_loop_header: bool,
    ) -> Result<(), Fault> {
        let blocks = &self.plan.blocks;
        let structure = &self.plan.structure;
        loop {
            self.read_contents(targets, block, &phis)?;
            let terminator = blocks.all[block].terminator;
            if blocks.all[block].targets.is_empty() {
                return self.instruction(terminator, Position::InPlace);
            }
            let mut branch = self.branch(targets, block)?;
            let is_selection =
                structure.constructs[block].is_some() && !std::mem::take(&mut is_loop_header);
            match is_selection
                .then_some(block)
                .or_else(|| structure.loop_entered_by(blocks, block))
            {
                Some(header) => (block, phis) = self.read_construct(targets, header, branch)?,
                None => {
                    self.cursor.append(&mut branch);
                    return Ok(());
                }
            }
        }
    }

    /// Appends the op of a construct whose region starts with `entry`. Returns its merge block, and that block's phis.
    fn read_construct(
        &mut self,
        targets: &Targets,
        position: usize,
        mut entry: NewOp<'a>,
    ) -> Result<(usize, Vec<ValueId>), Fault> {
        let context = self.context;
        let outer = self.cursor.block;
        let (Some(construct), Some(header)) = (
            &self.plan.structure.constructs[position],
            self.plan.blocks.all[position].header,
        ) else {
            unreachable!("only a header has a construct")
        };
        let location = self.globals.location(header.inst);
        let region = self.cursor.body.create_region();
        let first = self.cursor.body.add_block(region);
        entry.append(&mut self.cursor.body, first);
        with_stack(|| {
            if construct.back_edge.is_some() {
                let phis = self.enter(targets.blocks[position], region);
                self.read_from(targets, position, phis, true)?;
            }
            construct
                .members
                .iter()
                .try_for_each(|&member| self.read_member(targets, region, member))
        })?;
        let mut outputs = self.enter(targets.blocks[construct.merge], region);
        let phi_count = outputs.len();
        for &id in construct.escapes.iter() {
            self.value(header.inst, id)
                .map(|value| outputs.push(value))?;
        }
        self.cursor.append(
            NewOp::new(context, ops::Merge::DEF, location).operands(outputs.iter().copied()),
        );

        self.cursor.block = outer;
        let (def, name, control) = match header.continue_target {
            Some(_) => (
                ops::Loop::DEF,
                "loop_control",
                LoopControl(header.inst.operands[2]).to_attr(context),
            ),
            None => (
                ops::Selection::DEF,
                "selection_control",
                SelectionControl(header.inst.operands[1]).to_attr(context),
            ),
        };
        let mut op = NewOp::new(context, def, location);
        op.attr(name, control)
            .attr(CONTROL_PARAMETERS, self.control_parameters(header))
            .region(region);
        let op = self.cursor.append(
            op.results(
                outputs
                    .iter()
                    .map(|&value| self.cursor.body.value_type(value)),
            ),
        );
        let mut results: Vec<_> = self.cursor.body.op(context, op).results().ids().collect();
        for (&id, result) in construct.escapes.iter().zip(results.split_off(phi_count)) {
            self.define(id, result);
        }
        Ok((construct.merge, results))
    }

    fn control_parameters(&self, header: Header<'_>) -> Option<Attr> {
        let words = header
            .inst
            .operands
            .get(3..)
            .filter(|words| !words.is_empty())?;
        Some(Attr::array(
            self.context,
            words.iter().map(|&word| word_attr(self.context, word)),
        ))
    }

    /// Reads all of a block but its terminator.
    fn read_contents(
        &mut self,
        targets: &Targets,
        position: usize,
        phis: &[ValueId],
    ) -> Result<(), Fault> {
        let context = self.context;
        let blocks = &self.plan.blocks;
        let block = &blocks.all[position];
        if let Some(notes) = self.notes(block.label.id)? {
            // A signature leaves no place for the label of the block that has the parameters.
            let has_label = position != 0 || phis.is_empty();
            let plain = notes
                .plain_name(context, is_plain_block_name)
                .filter(|_| has_label)
                .map(String::from);
            let is_implied = plain.is_some();
            let name = plain.or_else(|| {
                notes
                    .hint(context)
                    .filter(|hint| has_label && is_plain_block_name(hint))
            });
            self.cursor.body.set_block_name(
                targets.blocks[position],
                name.map(|name| Text::new(context, name)),
            );
            self.decorate(block.label, None, &notes, is_implied);
        }
        for (&inst, &value) in if position == 0 {
            &blocks.parameters
        } else {
            &block.phis
        }
        .iter()
        .zip(phis)
        {
            self.define(inst.id, value);
            let Some(notes) = self.notes(inst.id)? else {
                continue;
            };
            let is_implied = name_value(context, &mut self.cursor.body, value, &notes);
            if position != 0 {
                self.decorate(inst, Some(value), &notes, is_implied);
            }
        }
        if position == 0 {
            for &stray in &blocks.before_first_label {
                let earlier = blocks
                    .parameters
                    .partition_point(|parameter| parameter.offset < stray.inst.offset);
                self.read_stray(
                    stray,
                    Position::BeforeParameters((blocks.parameters.len() - earlier) as u32),
                )?;
            }
        }
        self.line = block.line;
        let mut phis_after = block.phis.len() as u32;
        for inst in instructions(
            self.globals.index.words,
            block.label.end,
            block.terminator.offset,
        ) {
            match inst.opcode {
                op::Phi => phis_after -= 1,
                op::SelectionMerge | op::LoopMerge => {}
                _ if phis_after == 0 => self.instruction(inst, Position::InPlace)?,
                _ => self.instruction(inst, Position::BeforePhis(phis_after))?,
            }
        }
        for &stray in &block.after_terminator {
            self.read_stray(stray, Position::AfterTerminator)?;
        }
        Ok(())
    }

    fn read_stray(&mut self, stray: Stray<'a>, position: Position) -> Result<(), Fault> {
        let line = std::mem::replace(&mut self.line, stray.line);
        self.instruction(stray.inst, position)?;
        self.line = line;
        Ok(())
    }

    fn decorate(
        &mut self,
        inst: Inst<'_>,
        value: Option<ValueId>,
        notes: &Notes,
        are_names_implied: bool,
    ) {
        if notes.to_dictionary(self.context, are_names_implied) != Attr::EMPTY_DICTIONARY {
            let mut op = NewOp::new(self.context, Decorate::DEF, self.globals.location(inst));
            notes.apply(op.operands(value), are_names_implied);
            self.cursor.append(&mut op);
        }
    }

    fn target(&self, targets: &Targets, from: usize, to: usize) -> BlockId {
        let is_back_edge = self.plan.structure.constructs[to]
            .as_ref()
            .is_some_and(|construct| construct.back_edge == Some(from));
        targets
            .holders
            .get(&to)
            .copied()
            .filter(|_| !is_back_edge)
            .unwrap_or(targets.blocks[to])
    }

    /// The op of the branch that ends `from`, after those of the globals that it passes.
    fn branch(&mut self, targets: &Targets, from: usize) -> Result<NewOp<'a>, Fault> {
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
        let condition = (inst.opcode != op::Branch)
            .then(|| self.value(inst, inst.operands[0]))
            .transpose()?;
        if let Some(condition) = condition {
            op.operand(condition);
        }
        let mut cases = Vec::new();
        for (position, &to) in block.targets.iter().enumerate() {
            let mut arguments = Vec::new();
            for &id in blocks.arguments(from, to)? {
                arguments.push(self.value(inst, id)?);
            }
            match self.target(targets, from, to) {
                target if inst.opcode == op::Switch && position != 0 => {
                    cases.push((target, arguments))
                }
                target => {
                    op.successor(target).operands(arguments);
                }
            }
        }
        match (
            inst.opcode,
            condition.map(|condition| self.cursor.body.value_type(condition)),
        ) {
            (op::Switch, Some(ty)) => {
                let literals = self
                    .globals
                    .index
                    .cases(inst)?
                    .map(|(words, _)| bits(context, inst, ty, words));
                let cases = literals
                    .zip(cases)
                    .map(|(literal, (target, arguments))| Ok((literal?, target, arguments)));
                ops::Switch::add_cases(&mut op, ty, &cases.collect::<Result<Vec<_>, Fault>>()?);
            }
            (op::BranchConditional, _) if inst.operands.len() > 3 => {
                op.attr(
                    "branch_weights",
                    Attr::array(
                        context,
                        inst.operands[3..]
                            .iter()
                            .map(|&weight| word_attr(context, weight)),
                    ),
                );
            }
            _ => {}
        }
        if let Some(header) = block
            .header
            .filter(|_| self.plan.structure.constructs[from].is_none())
        {
            let merge = self.target(targets, from, header.merge);
            match header
                .continue_target
                .map(|target| self.target(targets, from, target))
            {
                Some(continue_target) => Merges::Loop {
                    merge,
                    continue_target,
                    control: LoopControl(header.inst.operands[2]),
                },
                None => Merges::Selection {
                    merge,
                    control: SelectionControl(header.inst.operands[1]),
                },
            }
            .add_to(op.attr(CONTROL_PARAMETERS, self.control_parameters(header)));
        }
        self.globals.add_line(&mut op, inst, self.line).map(|()| op)
    }
}
