//! Finds what a function uses: the globals, in order, and the values that must leave their region.

use super::ReadOptions;
use super::blocks::Blocks;
use super::notes::for_each_parameter;
use super::structure::{Structure, Tree};
use crate::binary::{Fault, FunctionSpan, Index, Inst, Piece, instructions};
use crate::block_order::reachable;
use crate::grammar::op;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many types, constants and other globals most functions stay under.
const USUAL_GLOBALS: usize = 32;

/// All that must be known of a function before its body can be built.
pub(super) struct Plan<'w> {
    pub(super) span: FunctionSpan<'w>,
    pub(super) blocks: Blocks<'w>,
    pub(super) structure: Structure,
    /// Each global id that it uses, after the offset of its first user.
    pub(super) globals: Vec<(usize, u32)>,
    /// By offset from the function's start: whether the result there is used.
    is_used: Vec<bool>,
}

impl<'w> Plan<'w> {
    pub(super) fn new(index: &Index<'w>, span: FunctionSpan<'w>, options: ReadOptions) -> Result<Self, Fault> {
        let blocks = if span.head.opcode == op::Function { Blocks::new(index, span)? } else { Blocks::default() };
        let structure = Structure::new(&blocks, options.is_like_mlir);
        let mut plan =
            Self { span, blocks, structure, globals: Vec::new(), is_used: vec![false; span.end - span.head.offset] };
        if !plan.scan(index)? {
            plan.structure = Structure::flat(&plan.blocks);
            plan.scan(index)?;
        }
        Ok(plan)
    }

    /// Where the result `id` is, counted from the function's start, if it is one of the function's own.
    #[inline]
    pub(super) fn local(&self, index: &Index<'_>, id: u32) -> Option<usize> {
        let offset = Some(index.offset_of(id)).filter(|offset| (self.span.head.end..self.span.end).contains(offset))?;
        (index.words[offset] as u16 != op::Undef.number()).then(|| offset - self.span.head.offset)
    }

    #[inline]
    pub(super) fn is_used(&self, inst: Inst<'_>) -> bool {
        self.is_used.get(inst.offset - self.span.head.offset) == Some(&true)
    }

    /// Returns false if a value is used where the regions would hide it.
    fn scan(&mut self, index: &Index<'w>) -> Result<bool, Fault> {
        let order = self.structure.in_order(&self.blocks);
        let seen = FxHashSet::with_capacity_and_hasher(USUAL_GLOBALS, Default::default());
        let (globals, locals) = (Vec::with_capacity(USUAL_GLOBALS), Vec::with_capacity(self.is_used.len() / 3));
        let mut scan = Scan { index, seen, globals, locals, plan: self };
        if self.span.head.opcode == op::GraphARM {
            scan.id(self.span.head, self.span.head.type_id, 0);
            instructions(index.words, self.span.head.end, self.span.end)
                .try_for_each(|inst| scan.instruction(inst?, 0))?;
        }
        self.blocks.parameters.iter().try_for_each(|&parameter| scan.instruction(parameter, 0))?;
        order.into_iter().try_for_each(|block| scan.block(block))?;
        let Scan { globals, locals, .. } = scan;
        self.globals = globals;
        locals.iter().for_each(|&(_, place, _)| self.is_used[place] = true);
        Ok(self.structure.constructs.iter().all(Option::is_none) || self.find_escapes(&locals))
    }

    /// The dominator tree as the regions would have it, if that can differ from the binary's: an op
    /// goes on to what follows it even if its merge block is unreachable.
    fn tree_of_regions(&self) -> Option<Tree> {
        let blocks = &self.blocks.all;
        let is_reachable = reachable(blocks.len(), |block| blocks[block].targets.iter().copied());
        let edges = blocks.iter().enumerate().flat_map(|(from, block)| {
            let merge = self.structure.constructs[from]
                .as_ref()
                .map(|construct| construct.merge)
                .filter(|&merge| !is_reachable[merge]);
            block.targets.iter().copied().chain(merge).map(move |to| (from, to))
        });
        is_reachable.contains(&false).then(|| Tree::new(&self.blocks, edges))
    }

    fn find_escapes(&mut self, locals: &[(u32, usize, usize)]) -> bool {
        let (tree, mut escaped_to) = (self.tree_of_regions(), FxHashMap::default());
        for &(id, place, user) in locals {
            let (offset, block) = (self.span.head.offset + place, &self.blocks.all[user]);
            if (block.label.offset..block.terminator.offset).contains(&offset) {
                continue;
            }
            let definer = self.blocks.at(offset);
            if tree.is_none() && self.structure.home(definer).is_none() {
                continue;
            }
            let mut home = escaped_to.get(&id).copied().unwrap_or_else(|| self.structure.home(definer));
            let is_hidden =
                |home: Option<usize>, structure: &Structure| home.filter(|&header| !structure.holds(header, user));
            if tree.as_ref().is_some_and(|tree| {
                if tree.has(user) {
                    !tree.dominates(definer, user)
                } else {
                    is_hidden(self.structure.home(definer), &self.structure).is_some()
                }
            }) {
                return false;
            }
            while let Some(header) = is_hidden(home, &self.structure) {
                self.structure.constructs[header].iter_mut().for_each(|construct| construct.escapes.push(id));
                home = self.structure.outer[header];
                escaped_to.insert(id, home);
            }
        }
        true
    }
}

struct Scan<'a, 'w> {
    index: &'a Index<'w>,
    plan: &'a Plan<'w>,
    seen: FxHashSet<u32>,
    globals: Vec<(usize, u32)>,
    /// Each use of one of the function's own ids: the id, its place, and the block that uses it.
    locals: Vec<(u32, usize, usize)>,
}

impl<'w> Scan<'_, 'w> {
    fn block(&mut self, position: usize) -> Result<(), Fault> {
        let (blocks, block) = (&self.plan.blocks, &self.plan.blocks.all[position]);
        block.line.into_iter().for_each(|[file, ..]| self.id(block.label, file, position));
        for inst in instructions(self.index.words, block.label.offset, block.terminator.end) {
            self.instruction(inst?, position)?;
        }
        for &target in &block.targets {
            blocks.arguments(position, target)?.iter().for_each(|&id| self.id(block.terminator, id, position));
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, inst: Inst<'w>, block: usize) -> Result<(), Fault> {
        let index = self.index;
        if inst.opcode == op::Undef {
            return Ok(());
        }
        if inst.type_id != 0 {
            self.id(inst, inst.type_id, block);
        }
        let is_extended = matches!(inst.opcode, op::ExtInst | op::ExtInstWithForwardRefsKHR);
        let mut visit = |piece| {
            match piece {
                Piece::Id(id) if is_extended && inst.operands.first() == Some(&id) => {}
                Piece::Id(id) => self.id(inst, id, block),
                _ => {}
            }
            Ok(())
        };
        match inst.opcode {
            op::Phi | op::SelectionMerge | op::LoopMerge => {}
            op::Branch | op::BranchConditional | op::Switch => {
                index.for_each_piece(inst, &mut |_| Ok(()))?;
                inst.operands[..usize::from(inst.opcode != op::Branch)]
                    .iter()
                    .try_for_each(|&id| visit(Piece::Id(id)))?;
            }
            _ => index.for_each_piece(inst, &mut visit)?,
        }
        index
            .notes(inst.id)
            .iter()
            .filter(|note| !note.is_name())
            .try_for_each(|note| for_each_parameter(note, &mut visit))
    }

    #[inline(always)]
    fn id(&mut self, user: Inst<'_>, id: u32, block: usize) {
        match self.plan.local(self.index, id) {
            Some(place) => self.locals.push((id, place, block)),
            None if self.seen.contains(&id) => {}
            None => self.first_use(user.offset, id),
        }
    }

    fn first_use(&mut self, user: usize, id: u32) {
        self.seen.insert(id);
        self.globals.push((user, id));
    }
}
