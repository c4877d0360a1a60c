//! The variables and constants that stand before the functions of the module.

use koine_ir::definition::SYMBOL_NAME;
use koine_ir::{Attr, NewOp, OpName, Text};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Declarations<'a> {
    ops: Vec<NewOp<'a>>,
    /// The symbol of each constant, by its op's name and attributes.
    constants: FxHashMap<(OpName, Attr), Attr>,
    /// Built-in ones do not count.
    variable_count: usize,
}

impl<'a> Declarations<'a> {
    pub(super) fn add_variable(&mut self, op: NewOp<'a>) {
        self.ops.push(op);
        self.variable_count += 1;
    }

    pub(super) fn add_built_in(&mut self, op: NewOp<'a>) {
        self.ops.push(op);
    }

    pub(super) fn variable_count(&self) -> usize {
        self.variable_count
    }

    /// The symbol of the constant `op`, which has no name yet. Each is declared once.
    pub(super) fn constant(&mut self, mut op: NewOp<'a>) -> Attr {
        let key = (op.name(), op.attributes());
        if let Some(&known) = self.constants.get(&key) {
            return known;
        }
        let context = op.context();
        let name = Text::new(
            context,
            format!("spirv_spec_const_{}", self.constants.len()),
        );
        op.attr(SYMBOL_NAME, Attr::text(context, name));
        self.ops.push(op);
        let symbol = Attr::symbol(context, name);
        self.constants.insert(key, symbol);
        symbol
    }

    pub(super) fn into_ops(self) -> Vec<NewOp<'a>> {
        self.ops
    }
}
