//! Encodes blocks, branches, and the regions that stand for selections and loops.

use super::Written;
use super::annotations::{has_empty_name, notes_of, refuse_notes};
use super::code::{Request, Word};
use super::constants::number_words;
use super::function::Encoder;
use super::roles::Role;
use crate::attributes::{NAME, Position};
use crate::block_order::{after_a_predecessor, is_in_order};
use crate::grammar::{Opcode, op};
use crate::ops::{self, CONTROL_PARAMETERS, DIRECT, Merges};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Block, Body, Location, Op, Region, Text, Value, Values};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A merge instruction that waits for its branch.
pub(super) struct Merge(Opcode, Vec<Word>, Location);

/// Where a phi goes among the words, once the branches to its block are known.
struct Phi {
    position: usize,
    label: u32,
    index: usize,
    ty: Word,
    id: u32,
    location: Location,
}

#[derive(Default)]
pub(super) struct Flow {
    /// By block.
    labels: Vec<Option<u32>>,
    /// By block: its place in its region.
    positions: Vec<usize>,
    /// The label of the block being written.
    current: u32,
    phis: Vec<Phi>,
    /// The first of the current block's phis that has no position yet.
    unplaced: usize,
    /// By label: each block that branches to it, with the ids that it passes.
    incoming: FxHashMap<u32, Vec<(u32, Vec<u32>)>>,
    /// The merge instruction of the loop whose header is being written.
    loop_merge: Option<Merge>,
    /// Whether the function's variables have all been written.
    pub(super) has_hoisted: bool,
    /// The labels and phis that have the name which the text gives them.
    named: FxHashSet<u32>,
}

impl Flow {
    pub(super) fn new(body: &Body) -> Self {
        Self {
            labels: vec![None; body.block_capacity()],
            positions: vec![0; body.block_capacity()],
            ..Self::default()
        }
    }
}

/// The header of the loop that `block` starts with, if branches to `block` go straight to it.
fn direct_loop(block: Block<'_>) -> Option<Block<'_>> {
    let first = block
        .first_op()
        .filter(|first| first.is(ops::Loop::DEF) && !block.is_entry() && block.name().is_none())?;
    let entry = first
        .region(0)
        .entry()?
        .first_op()
        .filter(|entry| entry.attr(DIRECT).is_some())?;
    let only_forwards = entry.operands().eq(block.arguments())
        && block
            .arguments()
            .all(|argument| argument.users().count() == 1);
    entry.successors().next().filter(|_| only_forwards)
}

impl<'a> Encoder<'a> {
    pub(super) fn encode_blocks(&mut self) -> Written<()> {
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

    fn label(&mut self, block: Block<'_>) -> u32 {
        if let Some(label) = self.flow.labels[block.id().index()] {
            return label;
        }
        let label = match direct_loop(block) {
            Some(header) => with_stack(|| self.label(header)),
            None => self.code.local(),
        };
        *self.flow.labels[block.id().index()].insert(label)
    }

    fn begin(&mut self, label: u32, location: Location) {
        self.code.emit(op::Label, [Word::Id(label)], location);
        (self.flow.current, self.flow.unplaced) = (label, self.flow.phis.len());
    }

    fn encode_block(&mut self, block: Block<'a>) -> Written<()> {
        if direct_loop(block).is_none() {
            self.begin_block(block)?;
        }
        self.encode_ops(block, None)
    }

    fn begin_block(&mut self, block: Block<'a>) -> Written<()> {
        self.encode_strays_after_terminator()?;
        let owner = block.region().and_then(Region::op);
        let label = self.label(block);
        let location = block
            .first_op()
            .map_or(self.function.location(), Op::location);
        self.begin(label, location);
        let name = block.name().map(|name| self.without_suffix(name));
        let name = name.filter(|_| self.keeps_name(block, None));
        self.give_name(label, name, location);
        for (index, argument) in block.arguments().enumerate().filter(|_| !block.is_entry()) {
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
            // A merge block's phi is seen outside, and named there, as a result of its op.
            let output = owner.filter(|_| block.next().is_none()).and_then(|owner| {
                owner
                    .results()
                    .get(argument.body().uses(argument.id()).next()?.index)
            });
            let named = [Some(argument), output]
                .into_iter()
                .flatten()
                .find(|value| value.name().is_some());
            let name = named
                .filter(|&named| self.keeps_name(block, Some(named)))
                .and_then(|named| self.name_of(named));
            self.give_name(id, name, location);
        }
        Ok(())
    }

    fn give_name(&mut self, id: u32, name: Option<Text>, location: Location) {
        if name.is_some() {
            self.flow.named.insert(id);
            self.code.note(id, Attr::EMPTY_DICTIONARY, name, location);
        }
    }

    /// Whether the name in the text holds for `value`, or else for `block`: no `spirv.mlir.decorate` overrides it.
    fn keeps_name(&self, block: Block<'a>, value: Option<Value<'a>>) -> bool {
        let renames = |op: &Op<'_>| {
            op.is(ops::Decorate::DEF)
                && op.attr(NAME).is_some()
                && !has_empty_name(self.context, op.attributes())
        };
        match value {
            Some(value) => !value.users().any(|user| renames(&user)),
            None => {
                let is_merge = block
                    .first_op()
                    .is_some_and(|first| first.is(ops::Merge::DEF));
                let first = if is_merge {
                    block.region().and_then(Region::op).and_then(Op::next)
                } else {
                    block.first_op()
                };
                let mut ops = std::iter::successors(first, |op| op.next())
                    .take_while(|op| op.regions().len() == 0);
                !ops.any(|op| {
                    renames(&op) && op.operands().is_empty() && op.attr("target").is_none()
                })
            }
        }
    }

    /// Gives positions to the current block's phis, but for the last `later`.
    #[inline]
    fn place_phis(&mut self, later: usize) {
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
            self.code.words.extend_from_slice(
                &rest[std::mem::replace(&mut start, phi.position)..phi.position],
            );
            let pairs = self
                .flow
                .incoming
                .get(&phi.label)
                .into_iter()
                .flatten()
                .flat_map(|(parent, ids)| [ids[phi.index], *parent]);
            self.code.emit(
                op::Phi,
                [phi.ty, Word::Id(phi.id)]
                    .into_iter()
                    .chain(pairs.map(Word::Id)),
                phi.location,
            );
        }
        self.code.words.extend_from_slice(&rest[start..]);
    }

    /// Encodes the ops of `block`. Its terminator carries `merge`.
    pub(super) fn encode_ops(&mut self, block: Block<'a>, mut merge: Option<Merge>) -> Written<()> {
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

    /// Writes every variable from `first` on, wherever it stands, since a binary has them all at the start.
    fn hoist_variables(&mut self, first: Op<'a>) -> Written<()> {
        self.flow.has_hoisted = true;
        // Compilers put them all at the start, and counting is much faster than looking.
        let is_variable_name = |name| matches!(self.roles.of(name), Role::Instruction(form) if form.opcode.is_variable());
        let before = std::iter::successors(first.previous(), |op| op.previous())
            .filter(|op| is_variable_name(op.op_name()))
            .count();
        if first
            .body()
            .op_names()
            .filter(|&name| is_variable_name(name))
            .count()
            == before
        {
            return Ok(());
        }
        let mut later = Vec::new();
        let blocks = self
            .function
            .region(0)
            .blocks()
            .skip(1)
            .flat_map(Block::ops);
        let mut find = |op: Op<'a>| match self.role(op) {
            Role::Instruction(form) if form.opcode.is_variable() => later.push((op, form)),
            _ => {}
        };
        for op in std::iter::successors(Some(first), |op| op.next()).chain(blocks) {
            op.walk(&mut find);
        }
        for (op, form) in later {
            self.encode_instruction(op, form)?;
        }
        Ok(())
    }

    fn encode_decorate(&mut self, op: Op<'a>) -> Written<()> {
        let id = match (op.operands().next(), op.attr("target")) {
            (Some(value), _) => self.id(value)?,
            (_, Some(target)) => self.code.request(Request::Reference(target), op.location()),
            _ => self.flow.current,
        };
        let mut notes = notes_of(op);
        if has_empty_name(self.context, notes) && self.flow.named.contains(&id) {
            notes = notes.with_entry(self.context, NAME, None);
        }
        self.code.note(id, notes, None, op.location());
        Ok(())
    }

    fn encode_construct(&mut self, op: Op<'a>, is_loop: bool) -> Written<()> {
        refuse_notes(op, notes_of(op))?;
        let [entry, ref rest @ ..] = *self.in_order(op.region(0)) else {
            return Ok(());
        };
        let (Some(last), location) = (op.region(0).last_block(), op.location()) else {
            return Ok(());
        };
        let mut words = vec![Word::Id(self.label(last))];
        if let (Some(op), Some(continue_target)) =
            (ops::Loop::of(op), last.previous().filter(|_| is_loop))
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
            self.flow.loop_merge = Some(Merge(op::LoopMerge, words, location));
            self.encode_ops(rest[0], None)?;
        } else {
            words.extend(ops::Selection::of(op).map(|op| Word::Literal(op.selection_control().0)));
            self.encode_ops(entry, Some(Merge(op::SelectionMerge, words, location)))?;
        }
        for &block in rest[usize::from(is_loop)..].iter() {
            self.encode_block(block)?;
        }
        Ok(())
    }

    /// Ends a loop's header with a branch to a new block, because what comes next cannot carry its merge instruction.
    fn leave_loop_header(&mut self, location: Location) {
        if let Some(Merge(opcode, words, merge_location)) = self.flow.loop_merge.take() {
            let label = self.code.local();
            self.code.emit(opcode, words, merge_location);
            self.code.emit(op::Branch, [Word::Id(label)], location);
            self.line = None;
            self.begin(label, location);
        }
    }

    fn carried_merge(&mut self, op: Op<'a>) -> Option<Merge> {
        let mut label = |block| Word::Id(self.label(op.body().block(op.context(), block)));
        Some(match Merges::of(op)? {
            Merges::Selection { merge, control } => Merge(
                op::SelectionMerge,
                vec![label(merge), Word::Literal(control.0)],
                op.location(),
            ),
            Merges::Loop {
                merge,
                continue_target,
                control,
            } => {
                let words = [
                    label(merge),
                    label(continue_target),
                    Word::Literal(control.0),
                ];
                Merge(
                    op::LoopMerge,
                    words.into_iter().chain(control_parameters(op)).collect(),
                    op.location(),
                )
            }
        })
    }

    fn encode_branch(&mut self, op: Op<'a>, selection: Option<Merge>) -> Written<()> {
        refuse_notes(op, notes_of(op))?;
        self.place_phis(0);
        let opcode = [
            (ops::Branch::DEF, op::Branch),
            (ops::Switch::DEF, op::Switch),
        ]
        .into_iter()
        .find(|(def, _)| op.is(def))
        .map_or(op::BranchConditional, |(_, opcode)| opcode);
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
        if let Some(Merge(opcode, words, location)) = own.or_else(|| self.flow.loop_merge.take()) {
            self.code.emit(opcode, words, location);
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
        self.code
            .emit(opcode, words_in(op, "branch_weights"), op.location());
        self.line = None;
        Ok(())
    }

    /// Records what the current block passes to `target`, and returns its label.
    fn edge(&mut self, op: Op<'a>, target: Block<'a>, arguments: Values<'a>) -> Written<u32> {
        let label = self.label(target);
        let parent = self.flow.current;
        if arguments.is_empty() {
            return Ok(label);
        }
        let ids = arguments
            .map(|argument| self.id(argument))
            .collect::<Written<Vec<_>>>()?;
        let incoming = self.flow.incoming.entry(label).or_default();
        match incoming.last() {
            Some((last, earlier)) if *last == parent => op.require(
                *earlier == ids,
                "passes different values to one block, which a phi cannot tell apart",
            )?,
            _ => incoming.push((parent, ids)),
        }
        Ok(label)
    }
}

/// Whether an op of this role can stand before a function's variables.
pub(super) fn precedes_variables(role: Role<'_>) -> bool {
    match role {
        Role::Instruction(form) => form.opcode.may_precede_variables(),
        role => matches!(role, Role::Global | Role::Decorate),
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

fn control_parameters(op: Op<'_>) -> impl Iterator<Item = Word> {
    words_in(op, CONTROL_PARAMETERS)
}
