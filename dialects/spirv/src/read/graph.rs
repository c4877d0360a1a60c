//! Reads the body of a graph.

use super::function::FunctionReader;
use super::globals::Resolver;
use super::notes::{is_plain_value_name, name_value};
use super::uses::Plan;
use crate::attributes::Position;
use crate::binary::{Fault, Inst, instructions};
use crate::grammar::op;
use crate::ops::GraphOutputs;
use crate::word::word_attr;
use koine_ir::{Attr, NewOp, Node, RegionId, Type};

impl Resolver<'_> {
    pub(super) fn graph_type(&mut self, graph: Inst<'_>) -> Result<Type, Fault> {
        if let Some(&ty) = self.globals.graph_types.get(&graph.type_id) {
            return Ok(ty);
        }
        let inst = self.index.require(graph, graph.type_id)?;
        if inst.opcode != op::TypeGraphARM {
            return Err(graph.fault(format_args!("%{} is not the type of a graph", inst.id)));
        }
        let ty = self.read_type(inst)?;
        Node::from(ty)
            .check_limits(self.context)
            .map_err(|limit| inst.fault(limit))?;
        Ok(*self.globals.graph_types.entry(inst.id).or_insert(ty))
    }

    /// A graph constant is written where a graph uses it, unless it has names or decorations.
    pub(super) fn inline_graph_constants(&mut self, plan: &Plan<'_>) {
        let index = self.index;
        let is_plain = |&id: &u32| {
            index.notes(id).is_empty()
                && index
                    .definition(id)
                    .is_some_and(|inst| inst.opcode == op::GraphConstantARM)
        };
        if plan.span.head.opcode == op::GraphARM {
            self.globals
                .inlined
                .extend(plan.globals.iter().map(|&(_, id)| id).filter(is_plain));
        }
    }
}

impl<'a> FunctionReader<'a, '_> {
    pub(super) fn read_graph(&mut self, region: RegionId) -> Result<(), Fault> {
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
            return all
                .iter()
                .chain([&end])
                .try_for_each(|&inst| self.instruction(inst, Position::InPlace));
        }
        for &input in inputs {
            let value = self.cursor.body.add_argument(
                block,
                self.globals.ty(input, input.type_id)?,
                self.globals.location(input),
            );
            self.notes(input.id)?.inspect(|notes| {
                name_value(context, &mut self.cursor.body, value, notes);
            });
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
        let fits = |notes: super::notes::Notes| {
            notes.decorations == Attr::EMPTY_DICTIONARY
                && notes
                    .plain_name(self.context, is_plain_value_name)
                    .is_some()
        };
        inst.operands.len() == operand + 1
            && self
                .globals
                .get(inst, inst.operands[operand])
                .is_ok_and(|(_, reference)| reference == wanted)
            && self
                .notes(inst.id)
                .is_ok_and(|notes| notes.is_none_or(fits))
    }
}
