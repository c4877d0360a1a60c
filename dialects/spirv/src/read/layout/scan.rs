//! Finds what a function uses: the globals, in order, and the results of other blocks.

use super::blocks::{Blocks, Stray};
use crate::binary::{Fault, FunctionSpan, Index, Inst, Piece, instructions};
use crate::grammar::op;
use crate::instruction::has_only_values;
use crate::read::notes::for_each_parameter;
use std::ops::Range;
/// How many of the globals that it has met a scan remembers.
const RECENT: usize = 128;

#[derive(Clone, Copy)]
pub(crate) struct GlobalUse {
    /// The offset of the instruction that uses it.
    pub(crate) user: u32,
    pub(crate) id: u32,
}

/// A use of a result from another block.
pub(crate) struct Crossing {
    pub(crate) id: u32,
    pub(crate) place: usize,
    /// The block that uses it.
    pub(crate) user: usize,
}

pub(crate) struct Uses {
    pub(crate) globals: Vec<GlobalUse>,
    /// By place.
    pub(crate) is_used: Vec<bool>,
    pub(crate) crossing: Vec<Crossing>,
}

/// The offset of the result `id` from the function's start, if it is one of the function's own.
#[inline]
pub(crate) fn local_place(index: &Index<'_>, span: &FunctionSpan<'_>, id: u32) -> Option<usize> {
    let offset = index.offset_of(id);
    let is_inside = (span.head.end..span.end).contains(&offset);
    if !is_inside || index.words[offset] as u16 == op::Undef.number() {
        return None;
    }
    Some(offset - span.head.offset)
}

/// Goes through the blocks in `order`.
pub(crate) fn find_uses<'w>(
    index: &Index<'w>,
    span: FunctionSpan<'w>,
    blocks: &Blocks<'w>,
    order: &[usize],
) -> Result<Uses, Fault> {
    let uses = Uses {
        globals: Vec::with_capacity(RECENT / 4),
        is_used: vec![false; span.end - span.head.offset],
        crossing: Vec::with_capacity(RECENT / 4),
    };
    let mut scan = Scan {
        index,
        span,
        blocks,
        recent: [None; RECENT],
        own_places: 0..0,
        uses,
    };
    if span.head.opcode == op::GraphARM {
        for inst in instructions(index.words, span.head.end, span.end) {
            scan.instruction(inst, 0)?;
        }
    }
    for &parameter in &blocks.parameters {
        scan.instruction(parameter, 0)?;
    }
    scan.strays(&blocks.before_first_label, 0)?;
    for &block in order {
        scan.block(block)?;
    }
    Ok(scan.uses)
}

struct Scan<'a, 'w> {
    index: &'a Index<'w>,
    span: FunctionSpan<'w>,
    blocks: &'a Blocks<'w>,
    recent: [Option<u32>; RECENT],
    /// The places of the block being scanned.
    own_places: Range<usize>,
    uses: Uses,
}

impl<'w> Scan<'_, 'w> {
    fn block(&mut self, position: usize) -> Result<(), Fault> {
        let blocks = self.blocks;
        let block = &blocks.all[position];
        let start = self.span.head.offset;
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
        // An extended instruction that no grammar describes has its set as its first operand.
        let mut is_at_set = index.resolve(inst)?.opcode == op::ExtInst;
        let mut visit = |piece| {
            match piece {
                Piece::Id(_) if is_at_set => is_at_set = false,
                Piece::Id(id) => self.id(inst, id, block),
                _ => {}
            }
            Ok(())
        };
        match inst.opcode {
            op::Phi | op::SelectionMerge | op::LoopMerge => {}
            op::Branch | op::BranchConditional | op::Switch => {
                index.for_each_piece(inst, &mut |_| Ok(()))?;
                if inst.opcode != op::Branch {
                    visit(Piece::Id(inst.operands[0]))?;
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
        if let Some(place) = local_place(self.index, &self.span, id) {
            self.uses.is_used[place] = true;
            if !self.own_places.contains(&place) {
                self.uses.crossing.push(Crossing {
                    id,
                    place,
                    user: block,
                });
            }
            return;
        }
        let recent = &mut self.recent[id as usize % RECENT];
        if *recent != Some(id) {
            *recent = Some(id);
            self.uses.globals.push(GlobalUse {
                user: user.offset as u32,
                id,
            });
        }
    }
}
