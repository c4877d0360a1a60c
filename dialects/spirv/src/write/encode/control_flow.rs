//! Encodes blocks, and the regions that stand for selections and loops.

use super::block_names::{is_block_renamed, phi_name};
use super::branches::control_parameters;
use super::encoder::Encoder;
use super::flow::{Merge, Phi};
use super::roles::{Role, precedes_variables};
use crate::attributes::{NAME, Position};
use crate::block_order::{after_a_predecessor, is_in_order};
use crate::grammar::op;
use crate::ops::{self, DIRECT};
use crate::write::code::{Request, Word};
use crate::write::notes::{has_empty_name, notes_of, refuse_notes};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Block, Diagnostic, Location, Op, Region, Text};
use smallvec::SmallVec;

/// The header of the loop that `block` starts with, if branches to `block` go straight to it.
fn direct_loop(block: Block<'_>) -> Option<Block<'_>> {
    let first = block.first_op()?;
    if !first.is(ops::Loop::DEF) || block.is_entry() || block.name().is_some() {
        return None;
    }
    let entry = first.region(0).entry()?.first_op()?;
    let is_direct = entry.attr(DIRECT).is_some()
        && entry.operands().eq(block.arguments())
        && block
            .arguments()
            .all(|argument| argument.users().count() == 1);
    if is_direct {
        entry.successors().next()
    } else {
        None
    }
}

impl<'a> Encoder<'a> {
    pub(crate) fn encode_blocks(&mut self) -> Result<(), Diagnostic> {
        for block in self.in_order(self.function.region(0)) {
            self.encode_block(block)?;
        }
        self.insert_phis();
        Ok(())
    }

    /// The blocks of `region` in an order that a binary allows. A merge block stays last.
    fn in_order(&mut self, region: Region<'a>) -> SmallVec<[Block<'a>; 6]> {
        let mut blocks = SmallVec::<[Block<'a>; 6]>::new();
        for block in region.blocks() {
            self.flow.positions[block.id().index()] = blocks.len();
            blocks.push(block);
        }
        let targets = |block: usize| {
            let targets = blocks[block]
                .last_op()
                .into_iter()
                .flat_map(Op::branch_targets);
            targets.map(|target| self.flow.positions[target.id().index()])
        };
        if blocks.len() <= 2 || is_in_order(blocks.len(), targets) {
            return blocks;
        }
        let mut order = after_a_predecessor(blocks.len(), targets);
        order.sort_by_key(|&block| region.op().is_some() && block == blocks.len() - 1);
        order.into_iter().map(|block| blocks[block]).collect()
    }

    pub(crate) fn label(&mut self, block: Block<'_>) -> u32 {
        if let Some(label) = self.flow.labels[block.id().index()] {
            return label;
        }
        let label = match direct_loop(block) {
            Some(header) => with_stack(|| self.label(header)),
            None => self.code.local(),
        };
        self.flow.labels[block.id().index()] = Some(label);
        label
    }

    pub(crate) fn begin(&mut self, label: u32, location: Location) {
        self.code.emit(op::Label, [Word::Id(label)], location);
        self.flow.current = label;
        self.flow.unplaced = self.flow.phis.len();
    }

    fn encode_block(&mut self, block: Block<'a>) -> Result<(), Diagnostic> {
        if direct_loop(block).is_none() {
            self.begin_block(block)?;
        }
        self.encode_ops(block, None)
    }

    fn begin_block(&mut self, block: Block<'a>) -> Result<(), Diagnostic> {
        self.encode_strays_after_terminator()?;
        let label = self.label(block);
        let location = block
            .first_op()
            .map_or(self.function.location(), Op::location);
        self.begin(label, location);
        if let Some(name) = block.name()
            && !is_block_renamed(block)
        {
            self.give_name(label, self.without_suffix(name), location);
        }
        if block.is_entry() {
            return Ok(());
        }
        for (index, argument) in block.arguments().enumerate() {
            let ty = self.type_word(argument.ty(), argument.location());
            let id = self.id(argument)?;
            let location = argument.location();
            self.flow.phis.push(Phi {
                position: 0,
                label,
                index,
                ty,
                id,
                location,
            });
            if let Some(name) = phi_name(block, argument) {
                self.give_name(id, self.without_suffix(name), location);
            }
        }
        Ok(())
    }

    fn give_name(&mut self, id: u32, name: Text, location: Location) {
        self.flow.named.insert(id);
        self.code
            .note(id, Attr::EMPTY_DICTIONARY, Some(name), location);
    }

    /// Gives positions to the current block's phis, but for the last `later`.
    #[inline]
    pub(crate) fn place_phis(&mut self, later: usize) {
        while self.flow.unplaced + later < self.flow.phis.len() {
            self.flow.phis[self.flow.unplaced].position = self.code.words.len();
            self.flow.unplaced += 1;
        }
    }

    fn insert_phis(&mut self) {
        if self.flow.phis.is_empty() {
            return;
        }
        let rest = std::mem::take(&mut self.code.words);
        let mut start = 0;
        for phi in &self.flow.phis {
            self.code
                .words
                .extend_from_slice(&rest[start..phi.position]);
            start = phi.position;
            self.code.words.extend([phi.ty, Word::Id(phi.id)]);
            for edge in self.flow.incoming.get(&phi.label).into_iter().flatten() {
                self.code
                    .words
                    .extend([Word::Id(edge.ids[phi.index]), Word::Id(edge.parent)]);
            }
            self.code.end(op::Phi, phi.location);
        }
        self.code.words.extend_from_slice(&rest[start..]);
    }

    /// Encodes the ops of `block`. Its terminator carries `merge`.
    pub(crate) fn encode_ops(
        &mut self,
        block: Block<'a>,
        mut merge: Option<Merge>,
    ) -> Result<(), Diagnostic> {
        for op in block.ops() {
            let role = self.role(op);
            if !self.flow.has_hoisted && !precedes_variables(role) {
                self.hoist_variables(op)?;
            }
            match role {
                Role::Instruction(form) if form.opcode.is_variable() && self.flow.has_hoisted => {}
                Role::Instruction(form) if self.take_if_stray(op, form) => {}
                Role::Instruction(form) => {
                    if self.flow.unplaced != self.flow.phis.len() {
                        match Position::of(op) {
                            Position::BeforePhis(later) => self.place_phis(later as usize),
                            _ => self.place_phis(0),
                        }
                    }
                    let is_terminator = op.next().is_none();
                    if is_terminator {
                        self.leave_loop_header(op.location());
                    }
                    self.encode_instruction(op, form)?;
                    if is_terminator {
                        self.line = None;
                    }
                }
                // One that says more than what it stands for is written, or refused, even if nothing uses it.
                Role::Global
                    if op.other_attrs().next().is_some() && ops::Constant::has_decorations(op) =>
                {
                    self.global_id(op)?;
                }
                Role::Global => {}
                Role::Merge => refuse_notes(op, notes_of(op))?,
                Role::Decorate => self.encode_decorate(op)?,
                Role::Branch => self.encode_branch(op, merge.take())?,
                Role::Selection | Role::Loop => {
                    with_stack(|| self.encode_construct(op, matches!(role, Role::Loop)))?
                }
                Role::GraphOutputs => self.encode_graph_outputs(op)?,
                Role::Foreign => {
                    return Err(
                        op.error("is not an instruction, so it cannot be written as SPIR-V")
                    );
                }
            }
        }
        Ok(())
    }

    fn encode_decorate(&mut self, op: Op<'a>) -> Result<(), Diagnostic> {
        let id = if let Some(value) = op.operands().next() {
            self.id(value)?
        } else if let Some(target) = ops::Decorate::TARGET_KEY.get(op) {
            self.code.request(Request::Reference(target), op.location())
        } else {
            self.flow.current
        };
        let mut notes = notes_of(op);
        if has_empty_name(self.context, notes) && self.flow.named.contains(&id) {
            notes = notes.with_entry(self.context, NAME, None);
        }
        self.code.note(id, notes, None, op.location());
        Ok(())
    }

    fn encode_construct(&mut self, op: Op<'a>, is_loop: bool) -> Result<(), Diagnostic> {
        refuse_notes(op, notes_of(op))?;
        let [entry, ref rest @ ..] = *self.in_order(op.region(0)) else {
            return Ok(());
        };
        let location = op.location();
        let Some(last) = op.region(0).last_block() else {
            return Ok(());
        };
        let mut words = vec![Word::Id(self.label(last))];
        if let Some(op) = ops::Loop::of(op)
            && let Some(continue_target) = last.previous()
        {
            words.extend([
                Word::Id(self.label(continue_target)),
                Word::Literal(op.loop_control().0),
            ]);
            words.extend(control_parameters(*op));
            if op.block().and_then(direct_loop).is_none() || op.previous().is_some() {
                self.encode_ops(entry, None)?;
            }
            self.begin_block(rest[0])?;
            self.flow.loop_merge = Some(Merge {
                opcode: op::LoopMerge,
                words,
                location,
            });
            self.encode_ops(rest[0], None)?;
        } else {
            if let Some(selection) = ops::Selection::of(op) {
                words.push(Word::Literal(selection.selection_control().0));
            }
            let merge = Merge {
                opcode: op::SelectionMerge,
                words,
                location,
            };
            self.encode_ops(entry, Some(merge))?;
        }
        for &block in rest[usize::from(is_loop)..].iter() {
            self.encode_block(block)?;
        }
        Ok(())
    }
}
