//! Resolves the ids that a function uses, and decides which are written out in place.

use super::resolver::Resolver;
use crate::binary::{Fault, Index, Inst, Piece};
use crate::grammar::op;
use crate::ops::can_wrap;
use crate::read::globals::Global;
use crate::read::layout::Plan;
use crate::read::layout::scan::GlobalUse;

/// The most instructions that an `OpSpecConstantOp` may expand to where it is written in a function.
const INLINE_LIMIT: usize = 64;

impl<'a> Resolver<'a> {
    /// Resolves the ids that a function uses.
    pub(crate) fn resolve_uses(&mut self, plan: &Plan<'_>) -> Result<(), Fault> {
        if plan.span.head.opcode == op::GraphARM {
            self.graph_type(plan.span.head)?;
        }
        for &GlobalUse { user, id } in &plan.globals {
            // Only what is known as a symbol may still be written out in place.
            let known = self.globals.resolved.get(id);
            if known.is_none_or(|known| matches!(known.global, Global::Symbol(_))) {
                self.resolve_for_function(Inst::at(self.index.words, user as usize)?, id)?;
            }
        }
        Ok(())
    }

    fn resolve_for_function(&mut self, user: Inst<'_>, id: u32) -> Result<(), Fault> {
        let inst = self.index.require(user, id)?;
        if self.globals.inlined.contains(&id) {
            self.ty(inst, inst.type_id)?;
            return Ok(());
        }
        let mut budget = INLINE_LIMIT;
        if inst.opcode != op::SpecConstantOp || !self.can_inline(inst, &mut budget) {
            self.resolve(user, id)?;
            return Ok(());
        }
        self.globals.inlined.insert(id);
        self.ty(inst, inst.type_id)?;
        let index = self.index;
        index.for_each_piece(inst, &mut |piece| {
            if let Piece::Id(operand) = piece {
                self.resolve_for_function(inst, operand)
            } else {
                Ok(())
            }
        })
    }

    fn can_inline(&self, inst: Inst<'a>, budget: &mut usize) -> bool {
        let Ok((opcode, _)) = Index::wrapped(inst) else {
            return false;
        };
        *budget = budget.saturating_sub(1);
        let mut fits = *budget > 0 && can_wrap(opcode) && !self.is_root(inst);
        let visited = self.index.for_each_piece(inst, &mut |piece| {
            if fits
                && let Piece::Id(id) = piece
                && let Some(operand) = self.index.definition(id)
                && operand.opcode == op::SpecConstantOp
            {
                // One that stays a symbol is a fine operand, but a long or cyclic chain must not be followed for ever.
                fits = self.can_inline(operand, budget) || *budget > 0;
            }
            Ok(())
        });
        fits && visited.is_ok()
    }

    /// A graph constant is written where a graph uses it, unless it has names or decorations.
    pub(crate) fn inline_graph_constants(&mut self, plan: &Plan<'_>) {
        if plan.span.head.opcode != op::GraphARM {
            return;
        }
        for &GlobalUse { id, .. } in &plan.globals {
            if self.index.notes(id).is_empty()
                && let Some(inst) = self.index.definition(id)
                && inst.opcode == op::GraphConstantARM
            {
                self.globals.inlined.insert(id);
            }
        }
    }
}
