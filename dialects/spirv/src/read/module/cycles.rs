//! Finds the cycles among declarations, and refuses those that cannot be written again.

use super::opcodes::{is_constant, is_spec_expression};
use crate::binary::{Fault, Index, Inst, Item, Piece};
use crate::grammar::Class;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

fn is_value(inst: Inst<'_>) -> bool {
    let opcode = inst.opcode;
    is_constant(opcode) || is_spec_expression(opcode) || opcode.is_variable()
}

/// The ids of the types that lead back to themselves.
///
/// They may do that through a pointer, but not through a value, such as an array's length.
pub(crate) fn cyclic_types(index: &Index<'_>) -> Result<FxHashSet<u32>, Fault> {
    let mut uses = DiGraph::<Inst<'_>, ()>::new();
    let mut nodes = FxHashMap::default();
    for item in &index.items {
        if let Item::Global(inst, _) = *item
            && inst.id != 0
            && (is_value(inst) || inst.opcode.row().class == Class::Type)
        {
            nodes.insert(inst.id, uses.add_node(inst));
        }
    }
    for user in uses.node_indices() {
        let inst = uses[user];
        let mut add_use = |id| {
            if let Some(&used) = nodes.get(&id) {
                uses.add_edge(user, used, ());
            }
        };
        add_use(inst.type_id);
        index.for_each_piece(inst, &mut |piece| {
            if let Piece::Id(id) = piece {
                add_use(id);
            }
            Ok(())
        })?;
    }
    let mut in_cycles = Vec::new();
    for component in kosaraju_scc(&uses) {
        if component.len() > 1 {
            in_cycles.extend(component.into_iter().map(|node| uses[node]));
        }
    }
    match in_cycles
        .iter()
        .filter(|&&inst| is_value(inst))
        .min_by_key(|inst| inst.offset)
    {
        Some(value) => Err(value.fault("it is defined in terms of itself")),
        None => Ok(in_cycles.iter().map(|inst| inst.id).collect()),
    }
}
