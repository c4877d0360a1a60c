//! Moves a function's variables to its start.

use super::encoder::Encoder;
use super::roles::Role;
use koine_ir::{Block, Diagnostic, Op};
impl<'a> Encoder<'a> {
    /// Writes every variable from `first` on, wherever it stands, since a binary has them all at the start.
    pub(crate) fn hoist_variables(&mut self, first: Op<'a>) -> Result<(), Diagnostic> {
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
}
