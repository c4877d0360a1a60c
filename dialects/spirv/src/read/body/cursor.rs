//! Appends ops to a function's body, among them those that stand for globals.

use crate::names;
use crate::ops::{AddressOf, Constant, IdOf, ReferenceOf};
use crate::read::globals::{Global, Globals, Referent};
use crate::read::notes::{Notes, name_value};
use koine_ir::{Attr, BlockId, Body, Location, NewOp, OpId, OpName, Type, ValueId};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// All that it takes to repeat the op that stands for a global.
#[derive(Clone, Copy)]
pub(crate) struct GlobalOp {
    name: OpName,
    attributes: Attr,
    ty: Type,
}

/// By the reference to each global.
pub(crate) type GlobalOps = FxHashMap<Attr, GlobalOp>;

/// The body, and the block that ops are added to.
pub(crate) struct Cursor<'a> {
    globals: &'a Globals<'a>,
    pub(crate) body: Body,
    pub(crate) block: BlockId,
    /// The value that last stood for each reference, and the block that it is in. Ids would not do
    /// as keys: a binary may declare one constant twice, and the text must not show that.
    materialized: FxHashMap<Attr, (BlockId, ValueId)>,
    global_ops: &'a mut GlobalOps,
}

impl<'a> Cursor<'a> {
    /// A cursor at a block that is in no region yet, for a function that uses `count` globals.
    pub(crate) fn new(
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
    pub(crate) fn append(&mut self, op: &mut NewOp<'_>) -> OpId {
        op.append(&mut self.body, self.block)
    }

    /// Appends an op whose dictionary is known.
    #[inline]
    pub(crate) fn append_parts(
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

    pub(crate) fn append_value(&mut self, op: &mut NewOp<'_>) -> ValueId {
        let op = self.append(op);
        self.body.result(op, 0)
    }

    /// A value for the global `id`. One op serves all its uses in a block.
    #[inline(never)]
    pub(crate) fn materialize(
        &mut self,
        id: u32,
        Referent { global, reference }: Referent,
    ) -> ValueId {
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
        if let Some(&GlobalOp {
            name,
            attributes,
            ty,
        }) = self.global_ops.get(&reference)
        {
            let op = self.append_parts(name, location, &[], &[ty], attributes);
            return self.body.result(op, 0);
        }
        let value = self.first_value(global, reference, location);
        let result = self.body.value(self.globals.context, value);
        if !result.has_name()
            && let Some(op) = result.defining_op()
        {
            let global_op = GlobalOp {
                name: op.op_name(),
                attributes: op.attributes(),
                ty: result.ty(),
            };
            self.global_ops.insert(reference, global_op);
        }
        value
    }

    fn first_value(&mut self, global: Global, reference: Attr, location: Location) -> ValueId {
        let context = self.globals.context;
        let (def, property, ty) = match global {
            Global::Constant(constant, _) => {
                let value = self.append_value(&mut Constant::start(context, constant, location));
                if let Some(names) = constant.names
                    && let Some(names) = names::explicit(context, names)
                {
                    name_value(
                        context,
                        &mut self.body,
                        value,
                        &Notes::of_names(names.into()),
                    );
                }
                return value;
            }
            Global::Variable(ty) => (AddressOf::DEF, AddressOf::VARIABLE_KEY.name(), ty),
            Global::Symbol(Some(ty)) if ty != Type::NONE => {
                (ReferenceOf::DEF, ReferenceOf::SPEC_CONST_KEY.name(), ty)
            }
            Global::Symbol(_) | Global::Type(_) | Global::Name => {
                (IdOf::DEF, IdOf::TARGET_KEY.name(), Type::NONE)
            }
        };
        self.append_value(
            NewOp::new(context, def, location)
                .attr(property, reference)
                .result(ty),
        )
    }
}
