//! Reads the type of a graph.

use super::resolver::Resolver;
use crate::binary::{Fault, Inst};
use crate::grammar::op;
use koine_ir::{Node, Type};
impl Resolver<'_> {
    pub(crate) fn graph_type(&mut self, graph: Inst<'_>) -> Result<Type, Fault> {
        if let Some(&ty) = self.globals.graph_types.get(&graph.type_id) {
            return Ok(ty);
        }
        let inst = self.index.require(graph, graph.type_id)?;
        if inst.opcode != op::TypeGraphARM {
            return Err(graph.fault(format_args!("%{} is not the type of a graph", inst.id)));
        }
        let ty = self.read_type(inst)?;
        Node::from(ty)
            .check_limits(self.context)
            .map_err(|limit| inst.fault(limit))?;
        Ok(*self.globals.graph_types.entry(inst.id).or_insert(ty))
    }
}
