//! Reads the body of a graph.

use super::function::FunctionReader;
use crate::attributes::Position;
use crate::binary::{Fault, Inst, instructions};
use crate::grammar::op;
use crate::ops::GraphOutputs;
use crate::read::notes::{is_plain_value_name, name_value};
use crate::word::word_attr;
use koine_ir::{Attr, NewOp, RegionId};

impl<'a> FunctionReader<'a, '_> {
    pub(crate) fn read_graph(&mut self, region: RegionId) -> Result<(), Fault> {
        let context = self.context;
        let index = self.globals.index;
        let span = self.plan.span;
        let block = self.cursor.block;
        self.cursor.body.insert_block(block, region, None);
        let all = instructions(index.words, span.head.end, span.end).collect::<Vec<_>>();
        if let Some(variable) = all.iter().find(|inst| inst.opcode.is_variable()) {
            return Err(variable.fault("it cannot stand in a graph"));
        }
        let (input_types, output_types) = self.globals.graph_types[&span.head.type_id]
            .as_function(context)
            .unwrap_or_default();
        let (inputs, rest) = all.split_at(input_types.len().min(all.len()));
        let (middle, outputs) = rest.split_at(rest.len().saturating_sub(output_types.len()));
        let is_usual = inputs.len() == input_types.len()
            && outputs.len() == output_types.len()
            && inputs.iter().enumerate().all(|(position, &inst)| {
                inst.opcode == op::GraphInputARM && self.is_plain(inst, 0, position)
            })
            && outputs.iter().enumerate().all(|(position, &inst)| {
                inst.opcode == op::GraphSetOutputARM && self.is_plain(inst, 1, position)
            });
        let end = Inst::at(index.words, span.end)?;
        if !is_usual {
            for &inst in &all {
                self.instruction(inst, Position::InPlace)?;
            }
            return self.instruction(end, Position::InPlace);
        }
        for &input in inputs {
            let value = self.cursor.body.add_argument(
                block,
                self.globals.ty(input, input.type_id)?,
                self.globals.location(input),
            );
            if let Some(notes) = self.notes(input.id)? {
                name_value(context, &mut self.cursor.body, value, &notes);
            }
            self.define(input.id, value);
        }
        for &inst in middle.iter() {
            self.instruction(inst, Position::InPlace)?;
        }
        let values = outputs
            .iter()
            .map(|&output| self.value(output, output.operands[0]))
            .collect::<Result<Vec<_>, _>>()?;
        self.cursor.append(
            NewOp::new(context, GraphOutputs::DEF, self.globals.location(end)).operands(values),
        );
        Ok(())
    }

    /// Whether the last operand of `inst` is at `operand` and is the constant `position`, and an
    /// argument could carry all its notes.
    fn is_plain(&self, inst: Inst<'_>, operand: usize, position: usize) -> bool {
        let wanted = word_attr(self.context, position as u32);
        let fits = |notes: crate::read::notes::Notes| {
            notes.decorations == Attr::EMPTY_DICTIONARY
                && notes
                    .plain_name(self.context, is_plain_value_name)
                    .is_some()
        };
        inst.operands.len() == operand + 1
            && self
                .globals
                .get(inst, inst.operands[operand])
                .is_ok_and(|found| found.reference == wanted)
            && self
                .notes(inst.id)
                .is_ok_and(|notes| notes.is_none_or(fits))
    }
}
