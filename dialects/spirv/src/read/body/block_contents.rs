//! Reads what a block holds: its name, its phis and its instructions.

use super::function::FunctionReader;
use crate::attributes::Position;
use crate::binary::{Fault, Inst, instructions};
use crate::grammar::op;
use crate::ops::Decorate;
use crate::read::layout::blocks::Stray;
use crate::read::notes::{Notes, name_value};
use koine_ir::syntax::{given_block_name, is_value_name};
use koine_ir::{Attr, BlockId, NewOp, Text, ValueId};
fn is_plain_block_name(name: &str) -> bool {
    is_value_name(name) && given_block_name(name) == Some(name)
}

impl<'a> FunctionReader<'a, '_> {
    /// Reads all of a block but its terminator. `start` is the block of the IR that takes its name.
    pub(crate) fn read_contents(
        &mut self,
        start: BlockId,
        position: usize,
        phis: &[ValueId],
    ) -> Result<(), Fault> {
        let context = self.context;
        let blocks = &self.plan.blocks;
        let block = &blocks.all[position];
        if let Some(notes) = self.notes(block.label.id)? {
            // A signature leaves no place for the label of the block that has the parameters.
            let has_label = position != 0 || phis.is_empty();
            let is_implied = has_label && notes.plain_name(context, is_plain_block_name).is_some();
            if has_label && let Some(name) = notes.shown_name(context, is_plain_block_name) {
                self.cursor
                    .body
                    .set_block_name(start, Some(Text::new(context, name)));
            }
            self.decorate(block.label, None, &notes, is_implied);
        }
        for (&inst, &value) in blocks.arguments_of(position).iter().zip(phis) {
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
}
