//! Builds the blocks and regions of a function.

use super::function::FunctionReader;
use crate::attributes::Position;
use crate::binary::{Fault, Inst};
use crate::grammar::{LoopControl, SelectionControl};
use crate::ops::{self, CONTROL_PARAMETERS, DIRECT};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, BlockId, NewOp, RegionId, ValueId};
use rustc_hash::FxHashMap;

/// The block of the IR that each block of the binary starts.
pub(crate) struct Targets {
    pub(crate) blocks: Vec<BlockId>,
    /// By header: the block that holds a loop's op and nothing before it, for branches from outside.
    pub(crate) holders: FxHashMap<usize, BlockId>,
}

impl<'a> FunctionReader<'a, '_> {
    pub(crate) fn read_blocks(&mut self, region: RegionId) -> Result<(), Fault> {
        let blocks = &self.plan.blocks;
        let structure = &self.plan.structure;
        self.cursor
            .body
            .reserve_blocks(blocks.all.len() + structure.constructs.iter().flatten().count());
        let mut targets = Targets {
            blocks: Vec::with_capacity(blocks.all.len()),
            holders: FxHashMap::default(),
        };
        let mut needs_holder: Vec<bool> = (0..blocks.all.len())
            .map(|block| structure.is_loop(block))
            .collect();
        for block in 0..blocks.all.len() {
            if let Some(header) = structure.loop_entered_by(blocks, block) {
                needs_holder[header] = false;
            }
        }
        for (position, block) in blocks.all.iter().enumerate() {
            targets
                .blocks
                .push(self.create_block(blocks.arguments_of(position))?);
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
            self.read_contents(targets.blocks[block], block, &phis)?;
            let terminator = blocks.all[block].terminator;
            if blocks.all[block].targets.is_empty() {
                return self.instruction(terminator, Position::InPlace);
            }
            let mut branch = self.branch(targets, block)?;
            let is_selection = structure.constructs[block].is_some() && !is_loop_header;
            is_loop_header = false;
            let header = if is_selection {
                Some(block)
            } else {
                structure.loop_entered_by(blocks, block)
            };
            let Some(header) = header else {
                self.cursor.append(&mut branch);
                return Ok(());
            };
            (block, phis) = self.read_construct(targets, header, branch)?;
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
            for &member in &construct.members {
                self.read_member(targets, region, member)?;
            }
            Ok::<(), Fault>(())
        })?;
        let mut outputs = self.enter(targets.blocks[construct.merge], region);
        let phi_count = outputs.len();
        for &id in construct.escapes.iter() {
            outputs.push(self.value(header.inst, id)?);
        }
        self.cursor.append(
            NewOp::new(context, ops::Merge::DEF, location).operands(outputs.iter().copied()),
        );

        self.cursor.block = outer;
        let mut op;
        if header.continue_target.is_some() {
            op = NewOp::new(context, ops::Loop::DEF, location);
            ops::Loop::LOOP_CONTROL_KEY.set_on(&mut op, LoopControl(header.inst.operands[2]));
        } else {
            op = NewOp::new(context, ops::Selection::DEF, location);
            ops::Selection::SELECTION_CONTROL_KEY
                .set_on(&mut op, SelectionControl(header.inst.operands[1]));
        }
        op.attr(CONTROL_PARAMETERS, self.control_parameters(header));
        op.region(region);
        op.results(
            outputs
                .iter()
                .map(|&value| self.cursor.body.value_type(value)),
        );
        let op = self.cursor.append(&mut op);
        let mut results: Vec<_> = self.cursor.body.op(context, op).results().ids().collect();
        for (&id, result) in construct.escapes.iter().zip(results.split_off(phi_count)) {
            self.define(id, result);
        }
        Ok((construct.merge, results))
    }
}
