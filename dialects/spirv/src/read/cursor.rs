//! Appends ops to a function's body, among them those that stand for globals.

use super::globals::{Global, Globals};
use super::notes::{Notes, name_value};
use crate::ops::{AddressOf, Constant, IdOf, ReferenceOf};
use koine_ir::{Attr, BlockId, Body, Location, NewOp, OpId, OpName, Type, Value, ValueId};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The name, attributes and type of the op that stands for each reference to a global.
pub(super) type GlobalOps = FxHashMap<Attr, (OpName, Attr, Type)>;

/// The body, and the block that ops are added to.
pub(super) struct Cursor<'a> {
    globals: &'a Globals<'a>,
    pub(super) body: Body,
    pub(super) block: BlockId,
    /// The value that last stood for each reference, and the block that it is in. Ids would not do
    /// as keys: a binary may declare one constant twice, and the text must not show that.
    materialized: FxHashMap<Attr, (BlockId, ValueId)>,
    global_ops: &'a mut GlobalOps,
}

impl<'a> Cursor<'a> {
    /// A cursor at a block that is in no region yet, for a function that uses `count` globals.
    pub(super) fn new(
        globals: &'a Globals<'a>,
        mut body: Body,
        count: usize,
        global_ops: &'a mut GlobalOps,
    ) -> Self {
        let block = body.create_block();
        let materialized = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
        Self {
            globals,
            body,
            block,
            materialized,
            global_ops,
        }
    }

    #[inline]
    pub(super) fn append(&mut self, op: &mut NewOp<'_>) -> OpId {
        op.append(&mut self.body, self.block)
    }

    /// Appends an op whose dictionary is known.
    #[inline]
    pub(super) fn append_parts(
        &mut self,
        name: OpName,
        at: Location,
        operands: &[ValueId],
        results: &[Type],
        attrs: Attr,
    ) -> OpId {
        self.body
            .append_op(self.block, name, at, operands, results, attrs)
    }

    pub(super) fn append_value(&mut self, op: &mut NewOp<'_>) -> ValueId {
        let op = self.append(op);
        self.body.result(op, 0)
    }

    /// A value for the global `id`. One op serves all its uses in a block.
    #[inline(never)]
    pub(super) fn materialize(&mut self, id: u32, (global, reference): (Global, Attr)) -> ValueId {
        match self.materialized.get(&reference) {
            Some(&(block, value)) if block == self.block && !self.globals.options.is_like_mlir => {
                value
            }
            _ => {
                let value = self.new_value(global, reference, self.globals.location_of(id));
                self.materialized.insert(reference, (self.block, value));
                value
            }
        }
    }

    fn new_value(&mut self, global: Global, reference: Attr, location: Location) -> ValueId {
        if let Some(&(name, attributes, ty)) = self.global_ops.get(&reference) {
            let op = self.append_parts(name, location, &[], &[ty], attributes);
            return self.body.result(op, 0);
        }
        let value = self.first_value(global, reference, location);
        let unnamed = Some(self.body.value(self.globals.context, value))
            .filter(|value| value.name().is_none());
        if let Some(op) = unnamed.and_then(Value::defining_op) {
            self.global_ops.insert(
                reference,
                (op.op_name(), op.attributes(), op.result(0).ty()),
            );
        }
        value
    }

    fn first_value(&mut self, global: Global, reference: Attr, location: Location) -> ValueId {
        let context = self.globals.context;
        let (def, property, ty) = match global {
            Global::Constant(constant, _) => {
                let value = self.append_value(&mut Constant::start(context, constant, location));
                if let Some(names) = constant
                    .names
                    .and_then(|names| crate::names::explicit(context, names))
                {
                    name_value(
                        context,
                        &mut self.body,
                        value,
                        &Notes {
                            names: names.into(),
                            decorations: Attr::EMPTY_DICTIONARY,
                        },
                    );
                }
                return value;
            }
            Global::Variable(ty) => (AddressOf::DEF, "variable", ty),
            Global::Symbol(Some(ty)) if ty != Type::NONE => (ReferenceOf::DEF, "spec_const", ty),
            Global::Symbol(_) | Global::Type(_) | Global::String => {
                (IdOf::DEF, "target", Type::NONE)
            }
        };
        self.append_value(
            NewOp::new(context, def, location)
                .attr(property, reference)
                .result(ty),
        )
    }
}
