//! Finds the cycles of declarations that cannot be written again.

use super::constants::is_constant;
use super::globals::is_spec_constant;
use crate::binary::{Fault, Index, Inst, Item, Piece};
use crate::grammar::Class;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

fn is_value(inst: Inst<'_>) -> bool {
    let opcode = inst.opcode;
    is_constant(opcode) || is_spec_constant(opcode) || opcode.is_variable()
}

/// Types may lead back to themselves through a pointer, but not through a value, such as an array's length.
pub(super) fn check(index: &Index<'_>) -> Result<(), Fault> {
    let mut uses = Vec::new();
    for &item in &index.items {
        let Item::Global(inst, _) = item else { continue };
        if is_value(inst) || inst.opcode.row().class == Class::Type {
            uses.push((inst.id, inst.type_id));
            index.for_each_piece(inst, &mut |piece| {
                uses.extend(if let Piece::Id(id) = piece { Some((inst.id, id)) } else { None });
                Ok(())
            })?;
        }
    }
    uses.retain(|&(user, used)| index.offset_of(user) != 0 && index.offset_of(used) != 0);
    let in_cycles =
        kosaraju_scc(&DiGraph::<(), ()>::from_edges(uses)).into_iter().filter(|ids| ids.len() > 1).flatten();
    let values = in_cycles.filter_map(|id| index.definition(id.index() as u32)).filter(|&inst| is_value(inst));
    values.min_by_key(|inst| inst.offset).map_or(Ok(()), |inst| Err(inst.fault("it is defined in terms of itself")))
}
