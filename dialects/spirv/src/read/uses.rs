//! Finds what a function uses: the globals, in order, and the values that must leave their region.

use super::ReadOptions;
use super::blocks::{Blocks, Stray};
use super::notes::for_each_parameter;
use super::structure::{Structure, Tree};
use crate::binary::{Fault, FunctionSpan, Index, Inst, Piece, instructions};
use crate::block_order::{is_in_order, reachable};
use crate::grammar::op;
use crate::instruction::has_only_values;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How many of the globals that it has met a scan remembers.
const RECENT: usize = 128;

/// All that must be known of a function before its body can be built.
pub(super) struct Plan<'w> {
    pub(super) span: FunctionSpan<'w>,
    pub(super) blocks: Blocks<'w>,
    pub(super) structure: Structure,
    /// Each global id that it uses, after the offset of its user. The first use is here, and some later ones.
    pub(super) globals: Vec<(u32, u32)>,
    /// By offset from the function's start: whether the result there is used.
    is_used: Vec<bool>,
}

impl<'w> Plan<'w> {
    pub(super) fn new(
        index: &Index<'w>,
        span: FunctionSpan<'w>,
        options: ReadOptions,
    ) -> Result<Self, Fault> {
        let blocks = if span.head.opcode == op::Function {
            Blocks::new(index, span)?
        } else {
            Blocks::default()
        };
        let mut structure = Structure::new(&blocks, options.is_like_mlir);
        // What stands between two blocks must stay between them, so the regions may not change their order.
        let has_strays = blocks
            .all
            .iter()
            .any(|block| !block.after_terminator.is_empty());
        if has_strays && !structure.in_order(&blocks).is_sorted() {
            structure = Structure::flat(&blocks);
        }
        let mut plan = Self {
            span,
            blocks,
            structure,
            globals: Vec::new(),
            is_used: Vec::new(),
        };
        if !plan.scan(index)? {
            plan.structure = Structure::flat(&plan.blocks);
            plan.scan(index)?;
        }
        Ok(plan)
    }

    /// Where the result `id` is, counted from the function's start, if it is one of the function's own.
    #[inline]
    pub(super) fn local(&self, index: &Index<'_>, id: u32) -> Option<usize> {
        let offset = Some(index.offset_of(id))
            .filter(|offset| (self.span.head.end..self.span.end).contains(offset))?;
        (index.words[offset] as u16 != op::Undef.number()).then(|| offset - self.span.head.offset)
    }

    #[inline]
    pub(super) fn is_used(&self, inst: Inst<'_>) -> bool {
        self.is_used.get(inst.offset - self.span.head.offset) == Some(&true)
    }

    /// Returns false if a value is used where the regions would hide it.
    fn scan(&mut self, index: &Index<'w>) -> Result<bool, Fault> {
        let order = self.structure.in_order(&self.blocks);
        let globals = Vec::with_capacity(RECENT / 4);
        let is_used = vec![false; self.span.end - self.span.head.offset];
        let mut scan = Scan {
            index,
            plan: self,
            recent: [None; RECENT],
            globals,
            is_used,
            own_places: 0..0,
            crossing: Vec::with_capacity(RECENT / 4),
        };
        if self.span.head.opcode == op::GraphARM {
            for inst in instructions(index.words, self.span.head.end, self.span.end) {
                scan.instruction(inst, 0)?;
            }
        }
        for &parameter in self.blocks.parameters.iter() {
            scan.instruction(parameter, 0)?;
        }
        scan.strays(&self.blocks.before_first_label, 0)?;
        for block in order {
            scan.block(block)?;
        }
        let Scan {
            globals,
            is_used,
            crossing,
            ..
        } = scan;
        self.globals = globals;
        self.is_used = is_used;
        Ok(self.structure.constructs.iter().all(Option::is_none) || self.find_escapes(&crossing))
    }

    /// The dominator tree as the regions would have it, if that can differ from the binary's: an op
    /// goes on to what follows it even if its merge block is unreachable.
    fn tree_of_regions(&self) -> Option<Tree> {
        let blocks = &self.blocks.all;
        let targets = |block: usize| blocks[block].targets.iter().copied();
        let is_reachable =
            (!is_in_order(blocks.len(), targets)).then(|| reachable(blocks.len(), targets))?;
        let edges = blocks.iter().enumerate().flat_map(|(from, block)| {
            let merge = self.structure.constructs[from]
                .as_ref()
                .map(|construct| construct.merge)
                .filter(|&merge| !is_reachable[merge]);
            block
                .targets
                .iter()
                .copied()
                .chain(merge)
                .map(move |to| (from, to))
        });
        is_reachable
            .contains(&false)
            .then(|| Tree::new(&self.blocks, edges))
    }

    fn find_escapes(&mut self, crossing: &[(u32, usize, usize)]) -> bool {
        let tree = self.tree_of_regions();
        let mut escaped_to = FxHashMap::default();
        for &(id, place, user) in crossing {
            let definer = self.blocks.at(self.span.head.offset + place);
            if tree.is_none() && self.structure.home(definer).is_none() {
                continue;
            }
            let mut home = escaped_to
                .get(&id)
                .copied()
                .unwrap_or_else(|| self.structure.home(definer));
            let is_hidden = |home: Option<usize>, structure: &Structure| {
                home.filter(|&header| !structure.holds(header, user))
            };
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
                for construct in self.structure.constructs[header].iter_mut() {
                    construct.escapes.push(id);
                }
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
    recent: [Option<u32>; RECENT],
    globals: Vec<(u32, u32)>,
    is_used: Vec<bool>,
    /// The places of the block being scanned.
    own_places: Range<usize>,
    /// Each use of a result from another block: the id, its place, and the block that uses it.
    crossing: Vec<(u32, usize, usize)>,
}

impl<'w> Scan<'_, 'w> {
    fn block(&mut self, position: usize) -> Result<(), Fault> {
        let blocks = &self.plan.blocks;
        let block = &self.plan.blocks.all[position];
        let start = self.plan.span.head.offset;
        self.own_places = block.label.offset - start..block.terminator.offset - start;
        if let Some([file, ..]) = block.line {
            self.id(block.label, file, position);
        }
        for inst in instructions(self.index.words, block.label.offset, block.terminator.end) {
            self.instruction(inst, position)?;
        }
        self.strays(&block.after_terminator, position)?;
        for &target in &block.targets {
            for &id in blocks.arguments(position, target)?.iter() {
                self.id(block.terminator, id, position);
            }
        }
        Ok(())
    }

    fn strays(&mut self, strays: &[Stray<'w>], block: usize) -> Result<(), Fault> {
        for stray in strays {
            if let Some([file, ..]) = stray.line {
                self.id(stray.inst, file, block);
            }
            self.any_instruction(stray.inst, block)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, inst: Inst<'w>, block: usize) -> Result<(), Fault> {
        if !has_only_values(inst.opcode, inst.operands.len())
            || !self.index.notes(inst.id).is_empty()
        {
            return self.any_instruction(inst, block);
        }
        if inst.type_id != 0 {
            self.id(inst, inst.type_id, block);
        }
        for &id in inst.operands {
            self.id(inst, id, block);
        }
        Ok(())
    }

    #[inline(never)]
    fn any_instruction(&mut self, inst: Inst<'w>, block: usize) -> Result<(), Fault> {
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
                for &id in inst.operands[..usize::from(inst.opcode != op::Branch)].iter() {
                    visit(Piece::Id(id))?;
                }
            }
            _ => index.for_each_piece(inst, &mut visit)?,
        }
        for note in index.notes(inst.id).iter().filter(|note| !note.is_name()) {
            for_each_parameter(note, &mut visit)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn id(&mut self, user: Inst<'_>, id: u32, block: usize) {
        match self.plan.local(self.index, id) {
            Some(place) => {
                self.is_used[place] = true;
                if !self.own_places.contains(&place) {
                    self.crossing.push((id, place, block));
                }
            }
            None if self.recent[id as usize % RECENT].replace(id) == Some(id) => {}
            None => self.globals.push((user.offset as u32, id)),
        }
    }
}
