//! Which global variables a function uses, itself or through the functions, constants and variables that it names.

use super::{Fault, Index, Inst, Item, Piece, instructions};
use crate::grammar::{StorageClass, op};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxBuildHasher;

pub(crate) struct Reach<'w> {
    index: &'w Index<'w>,
    uses: Uses,
}

/// What names what, by their ids. It has only those that [can lead to a variable](may_lead_to_variable).
type Uses = DiGraphMap<u32, (), FxBuildHasher>;

impl<'w> Reach<'w> {
    pub(crate) fn new(index: &'w Index<'w>) -> Result<Self, Fault> {
        let mut uses = DiGraphMap::default();
        for span in index.functions() {
            uses.add_node(span.head.id);
            for inst in instructions(index.words, span.head.end, span.end) {
                // Debug information names a variable without using it.
                if index.resolve(inst)?.opcode.is_non_semantic() {
                    continue;
                }
                add_uses(index, span.head.id, inst, &mut uses)?;
            }
        }
        for item in &index.items {
            if let Item::Global(inst, _) = *item
                && may_lead_to_variable(inst)
            {
                add_uses(index, inst.id, inst, &mut uses)?;
            }
        }
        Ok(Self { index, uses })
    }

    /// The global variables that `function` reaches and those among `others`, each once, in the order of the module.
    pub(crate) fn variables(&self, function: u32, others: &[u32]) -> Vec<Inst<'w>> {
        let reached = Dfs::new(&self.uses, function).iter(&self.uses);
        let mut found = Vec::new();
        for id in reached.chain(others.iter().copied()) {
            if let Some(inst) = self.index.definition(id)
                && is_global_variable(inst)
            {
                found.push(inst);
            }
        }
        found.sort_by_key(|variable| variable.offset);
        found.dedup_by_key(|variable| variable.offset);
        found
    }
}

/// Makes `user` use the operands of `inst`.
fn add_uses<'w>(
    index: &Index<'w>,
    user: u32,
    inst: Inst<'w>,
    uses: &mut Uses,
) -> Result<(), Fault> {
    index.for_each_piece(inst, &mut |piece| {
        if let Piece::Id(id) = piece
            && let Some(used) = index.definition(id)
            && may_lead_to_variable(used)
        {
            uses.add_edge(user, id, ());
        }
        Ok(())
    })
}

/// A spec constant or an initializer may hold the address of a variable.
pub(crate) fn may_lead_to_variable(inst: Inst<'_>) -> bool {
    is_global_variable(inst)
        || matches!(
            inst.opcode,
            op::Function | op::SpecConstantOp | op::SpecConstantComposite
        )
}

fn is_global_variable(inst: Inst<'_>) -> bool {
    inst.opcode.is_variable() && StorageClass(inst.word(0)) != StorageClass::Function
}

/// Whether an entry point of version 1.`minor` lists the variables in `class` that it reaches.
pub(crate) fn must_be_listed(class: StorageClass, minor: u32) -> bool {
    minor >= 4 || matches!(class, StorageClass::Input | StorageClass::Output)
}
