//! Encodes branches, and the merge instructions that come before them.

use super::encoder::Encoder;
use super::flow::{Incoming, Merge};
use crate::grammar::op;
use crate::ops::{self, CONTROL_PARAMETERS, Merges};
use crate::write::code::Word;
use crate::write::constants::number_words;
use crate::write::notes::{notes_of, refuse_notes};
use koine_ir::{Block, Diagnostic, Location, Op, Values};
impl<'a> Encoder<'a> {
    pub(crate) fn encode_branch(
        &mut self,
        op: Op<'a>,
        selection: Option<Merge>,
    ) -> Result<(), Diagnostic> {
        refuse_notes(op, notes_of(op))?;
        self.place_phis(0);
        let opcode = if op.is(ops::Branch::DEF) {
            op::Branch
        } else if op.is(ops::Switch::DEF) {
            op::Switch
        } else {
            op::BranchConditional
        };
        let selection = selection.filter(|_| opcode != op::Branch);
        let carried = self.carried_merge(op);
        op.require(
            selection.is_none() || carried.is_none(),
            "ends the header of a `spirv.mlir.selection`, so it cannot have a merge of its own",
        )?;
        let own = selection.or(carried);
        if own.is_some() || opcode == op::Switch {
            self.leave_loop_header(op.location());
        }
        self.set_line(op)?;
        if let Some(merge) = own.or_else(|| self.flow.loop_merge.take()) {
            self.code.emit(merge.opcode, merge.words, merge.location);
        }
        if opcode != op::Branch {
            let condition = self.id(op.operand(0))?;
            self.code.words.push(Word::Id(condition));
        }
        let literals = ops::Switch::of(op)
            .map(ops::Switch::case_literals)
            .unwrap_or_default();
        for (position, (target, arguments)) in op
            .successors()
            .zip(op.successor_operands().unwrap_or_default())
            .enumerate()
        {
            if let Some(literal) = position.checked_sub(1).and_then(|case| literals.get(case)) {
                let words = number_words(self.context, op.operand(0).ty(), literal);
                self.code.words.extend(words.into_iter().map(Word::Literal));
            }
            let label = self.edge(op, target, arguments)?;
            self.code.words.push(Word::Id(label));
        }
        self.code.emit(
            opcode,
            words_in(op, ops::BranchConditional::BRANCH_WEIGHTS_KEY.name()),
            op.location(),
        );
        self.line = None;
        Ok(())
    }

    /// Ends a loop's header with a branch to a new block, because what comes next cannot carry its merge instruction.
    pub(crate) fn leave_loop_header(&mut self, location: Location) {
        if let Some(merge) = self.flow.loop_merge.take() {
            let label = self.code.local();
            self.code.emit(merge.opcode, merge.words, merge.location);
            self.code.emit(op::Branch, [Word::Id(label)], location);
            self.line = None;
            self.begin(label, location);
        }
    }

    fn carried_merge(&mut self, op: Op<'a>) -> Option<Merge> {
        let mut label = |block| Word::Id(self.label(op.body().block(op.context(), block)));
        let location = op.location();
        match Merges::of(op)? {
            Merges::Selection { merge, control } => {
                let words = vec![label(merge), Word::Literal(control.0)];
                Some(Merge {
                    opcode: op::SelectionMerge,
                    words,
                    location,
                })
            }
            Merges::Loop {
                merge,
                continue_target,
                control,
            } => {
                let mut words = vec![
                    label(merge),
                    label(continue_target),
                    Word::Literal(control.0),
                ];
                words.extend(control_parameters(op));
                Some(Merge {
                    opcode: op::LoopMerge,
                    words,
                    location,
                })
            }
        }
    }

    /// Records what the current block passes to `target`, and returns its label.
    fn edge(
        &mut self,
        op: Op<'a>,
        target: Block<'a>,
        arguments: Values<'a>,
    ) -> Result<u32, Diagnostic> {
        let label = self.label(target);
        let parent = self.flow.current;
        if arguments.is_empty() {
            return Ok(label);
        }
        let ids = arguments
            .map(|argument| self.id(argument))
            .collect::<Result<Vec<_>, Diagnostic>>()?;
        let incoming = self.flow.incoming.entry(label).or_default();
        match incoming.last() {
            Some(last) if last.parent == parent => op.require(
                last.ids == ids,
                "passes different values to one block, which a phi cannot tell apart",
            )?,
            _ => incoming.push(Incoming { parent, ids }),
        }
        Ok(label)
    }
}

fn words_in<'a>(op: Op<'a>, attribute: &str) -> impl Iterator<Item = Word> + use<'a> {
    let items = op
        .attr(attribute)
        .and_then(|items| items.as_array(op.context()))
        .unwrap_or(&[]);
    items
        .iter()
        .filter_map(move |item| item.as_int(op.context()))
        .map(|number| Word::Literal(number as u32))
}

pub(crate) fn control_parameters(op: Op<'_>) -> impl Iterator<Item = Word> {
    words_in(op, CONTROL_PARAMETERS)
}
