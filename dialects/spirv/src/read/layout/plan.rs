//! Lays a function out, and finds the values that must leave their region.

use super::blocks::Blocks;
use super::scan::{Crossing, GlobalUse, Uses, find_uses, local_place};
use super::structure::Structure;
use crate::binary::{Fault, FunctionSpan, Index, Inst};
use crate::block_order::{is_in_order, reachable};
use crate::grammar::op;
use crate::read::options::ReadOptions;
use koine_ir::analysis::DominatorTree;
use rustc_hash::FxHashMap;

/// All that must be known of a function before its body can be built.
pub(crate) struct Plan<'w> {
    pub(crate) span: FunctionSpan<'w>,
    pub(crate) blocks: Blocks<'w>,
    pub(crate) structure: Structure,
    /// The first use of each global id, and some later ones.
    pub(crate) globals: Vec<GlobalUse>,
    /// By offset from the function's start: whether the result there is used.
    is_used: Vec<bool>,
}

impl<'w> Plan<'w> {
    pub(crate) fn new(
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
    pub(crate) fn local(&self, index: &Index<'_>, id: u32) -> Option<usize> {
        local_place(index, &self.span, id)
    }

    #[inline]
    pub(crate) fn is_used(&self, inst: Inst<'_>) -> bool {
        self.is_used.get(inst.offset - self.span.head.offset) == Some(&true)
    }

    /// Returns false if a value is used where the regions would hide it.
    fn scan(&mut self, index: &Index<'w>) -> Result<bool, Fault> {
        let order = self.structure.in_order(&self.blocks);
        let Uses {
            globals,
            is_used,
            crossing,
        } = find_uses(index, self.span, &self.blocks, &order)?;
        self.globals = globals;
        self.is_used = is_used;
        Ok(self.structure.constructs.iter().all(Option::is_none) || self.find_escapes(&crossing))
    }

    /// The dominator tree as the regions would have it, if that can differ from the binary's: an op
    /// goes on to what follows it even if its merge block is unreachable.
    fn tree_of_regions(&self) -> Option<DominatorTree> {
        let blocks = &self.blocks.all;
        let targets = |block: usize| blocks[block].targets.iter().copied();
        if is_in_order(blocks.len(), targets) {
            return None;
        }
        let is_reachable = reachable(blocks.len(), targets);
        if !is_reachable.contains(&false) {
            return None;
        }
        let mut edges = Vec::new();
        for from in 0..blocks.len() {
            edges.extend(targets(from).map(|to| (from, to)));
            if let Some(construct) = &self.structure.constructs[from]
                && !is_reachable[construct.merge]
            {
                edges.push((from, construct.merge));
            }
        }
        Some(DominatorTree::new(blocks.len(), edges))
    }

    fn find_escapes(&mut self, crossing: &[Crossing]) -> bool {
        let tree = self.tree_of_regions();
        let mut escaped_to = FxHashMap::default();
        for &Crossing { id, place, user } in crossing {
            let definer = self.blocks.at(self.span.head.offset + place);
            let first_home = self.structure.home(definer);
            if let Some(tree) = &tree {
                let is_visible = if tree.is_reachable(user) {
                    tree.dominates(definer, user)
                } else {
                    first_home.is_none_or(|header| self.structure.holds(header, user))
                };
                if !is_visible {
                    return false;
                }
            }
            if first_home.is_none() {
                continue;
            }
            let mut home = escaped_to.get(&id).copied().unwrap_or(first_home);
            while let Some(header) = home
                && !self.structure.holds(header, user)
            {
                if let Some(construct) = &mut self.structure.constructs[header] {
                    construct.escapes.push(id);
                }
                home = self.structure.outer[header];
                escaped_to.insert(id, home);
            }
        }
        true
    }
}
