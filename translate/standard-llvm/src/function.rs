//! Writes the blocks of one function, and keeps what each of its values has become.

use crate::code::{Code, Label, Operand};
use crate::convention::Signature;
use crate::descriptor::MemRef;
use crate::ops::Rules;
use crate::symbols::Symbols;
use crate::types::{LlvmType, lowered};
use koine_ir::limits::with_stack;
use koine_ir::{Block, BlockId, Diagnostic, Op, Value, ValueId, Values};
use koine_standard::common::Shaped;
use koine_standard::common::mixed::Mixed;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A function that is being written.
pub(crate) struct Function<'a, 'n> {
    pub(crate) code: Code<'n>,
    pub(crate) signature: &'a Signature<'a>,
    pub(crate) symbols: &'a Symbols<'a>,
    pub(crate) rules: &'a Rules,
    values: FxHashMap<ValueId, Operand>,
    labels: FxHashMap<BlockId, Label>,
    /// The blocks that a branch has led to, which are yet to be written. Each comes after those that dominate it.
    pending: VecDeque<Block<'a>>,
}

impl<'a, 'n> Function<'a, 'n> {
    pub(crate) fn new(
        code: Code<'n>,
        signature: &'a Signature<'a>,
        symbols: &'a Symbols<'a>,
        rules: &'a Rules,
    ) -> Self {
        Self {
            code,
            signature,
            symbols,
            rules,
            values: FxHashMap::default(),
            labels: FxHashMap::default(),
            pending: VecDeque::new(),
        }
    }

    /// Writes `entry`, whose arguments are `arguments`, and every block that it leads to.
    pub(crate) fn write(
        mut self,
        entry: Block<'a>,
        arguments: Vec<Operand>,
    ) -> Result<Code<'n>, Diagnostic> {
        self.define(entry.arguments(), arguments);
        self.write_ops(entry.ops())?;
        while let Some(block) = self.pending.pop_front() {
            let arguments = self.code.enter(self.labels[&block.id()]);
            self.define(block.arguments(), arguments);
            self.write_ops(block.ops())?;
        }
        Ok(self.code)
    }

    /// Writes the one block of the region of `op` in place, and gives what its terminator takes.
    pub(crate) fn inline(
        &mut self,
        op: Op<'a>,
        arguments: Vec<Operand>,
    ) -> Result<Vec<Operand>, Diagnostic> {
        let Some(block) = op.region(0).entry() else {
            return Ok(Vec::new());
        };
        self.define(block.arguments(), arguments);
        with_stack(|| self.write_ops(block.ops().filter(|inner| inner.next().is_some())))?;
        Ok(block
            .last_op()
            .map(|end| self.all(end.operands()))
            .unwrap_or_default())
    }

    fn write_ops(&mut self, ops: impl Iterator<Item = Op<'a>>) -> Result<(), Diagnostic> {
        for op in ops {
            for ty in op.results().types() {
                lowered(op, ty)?;
            }
            let results = self.rules.write(self, op)?;
            self.define(op.results(), results);
        }
        Ok(())
    }

    fn define(&mut self, values: Values<'_>, operands: Vec<Operand>) {
        self.values.extend(values.ids().zip(operands));
    }

    /// The block that `target` is written as. `branch` leads there.
    pub(crate) fn label(&mut self, branch: Op<'_>, target: Block<'a>) -> Result<Label, Diagnostic> {
        if let Some(&label) = self.labels.get(&target.id()) {
            return Ok(label);
        }
        let types: Result<Vec<_>, _> = target
            .arguments()
            .types()
            .map(|ty| lowered(branch, ty))
            .collect();
        let label = self.code.block(types?);
        self.labels.insert(target.id(), label);
        self.pending.push_back(target);
        Ok(label)
    }

    pub(crate) fn get(&self, value: Value<'_>) -> Operand {
        self.values[&value.id()].clone()
    }

    pub(crate) fn all(&self, values: Values<'_>) -> Vec<Operand> {
        values.map(|value| self.get(value)).collect()
    }

    pub(crate) fn mixed(&self, entry: Mixed<'_>) -> Operand {
        match entry {
            Mixed::Static(number) => Operand::index(number),
            Mixed::Dynamic(value) => self.get(value),
        }
    }

    /// An operand of `op` that must be a ranked memref.
    pub(crate) fn memref(&self, op: Op<'_>, value: Value<'_>) -> Result<MemRef, Diagnostic> {
        MemRef::new(op.context(), &Shaped::of_value(value), self.get(value)).ok_or_else(|| {
            op.error("can be written as LLVM IR only for a ranked memref")
                .with_help("give it a rank with `memref.cast`")
        })
    }
}

/// What holds the first result of `op`.
pub(crate) fn result_type(op: Op<'_>) -> Result<LlvmType, Diagnostic> {
    lowered(op, op.result(0).ty())
}
