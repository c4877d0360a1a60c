//! Finding the lowered values and types, and inserting instructions.

use super::Lowerer;
use crate::lower::{Lowered, constants, types};
use koine_core::Number;
use koine_core::ops::Let;
use koine_core::types::Shape;
use koine_ir::{Attr, OpId, Type, Value, ValueId};
use koine_spirv::attributes::{TypedConstant, decoration_key};
use koine_spirv::grammar::{Decoration, Opcode, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::Constant;
use smallvec::SmallVec;

pub(super) type Ids = SmallVec<[ValueId; 4]>;

/// The value that `value` names, past any `core.let`.
pub(super) fn origin(mut value: Value<'_>) -> Value<'_> {
    while let Some(alias) = Let::defining(value) {
        value = alias.value();
    }
    value
}

pub(super) fn shape_of(value: Value<'_>) -> Shape {
    Shape::of(value.context(), value.ty()).expect("the op takes only scalars and vectors")
}

impl Lowerer<'_, '_> {
    /// Records what `source` has become, which takes its name unless it has one.
    pub(super) fn define(&mut self, source: Value<'_>, value: ValueId) {
        self.values[source.id().index()] = Some(value);
        if source.name().is_some() && self.builder.value(value).name().is_none() {
            self.builder.body_mut().set_value_name(value, source.name());
        }
    }

    pub(super) fn value(&self, source: Value<'_>) -> Lowered<ValueId> {
        // It is the one value that has no counterpart.
        let rule = "uses the sampler of a combined texture apart from that texture, which SPIR-V cannot do";
        self.values[source.id().index()].ok_or_else(|| self.op.error(rule))
    }

    pub(super) fn all<'v>(&self, sources: impl IntoIterator<Item = Value<'v>>) -> Lowered<Ids> {
        sources
            .into_iter()
            .map(|source| self.value(source))
            .collect()
    }

    pub(super) fn operands(&self) -> Lowered<Ids> {
        self.all(self.op.operands())
    }

    pub(super) fn ty(&mut self, source: Type) -> Lowered<Type> {
        self.bench
            .types
            .lower(source)
            .map_err(|why| self.op.error(why))
    }

    pub(super) fn types(&mut self, sources: impl IntoIterator<Item = Type>) -> Lowered<Vec<Type>> {
        sources.into_iter().map(|source| self.ty(source)).collect()
    }

    pub(super) fn result_type(&mut self) -> Lowered<Type> {
        self.ty(self.op.result(0).ty())
    }

    pub(super) fn type_of(&self, value: ValueId) -> Type {
        self.builder.body().value_type(value)
    }

    pub(super) fn insert(
        &mut self,
        opcode: Opcode,
        result: Option<Type>,
        operands: &[Operand],
    ) -> OpId {
        let op = self
            .bench
            .instructions
            .build(&mut self.builder, opcode, result, operands);
        op.expect("the grammar allows the operands that the lowering gives")
    }

    /// Inserts an instruction that has no result.
    pub(super) fn act(&mut self, opcode: Opcode, operands: &[Operand]) {
        self.insert(opcode, None, operands);
    }

    pub(super) fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Operand]) -> ValueId {
        let op = self.insert(opcode, Some(ty), operands);
        self.builder.body().result(op, 0)
    }

    /// Inserts an instruction whose operands are all values.
    pub(super) fn apply(&mut self, opcode: Opcode, ty: Type, operands: &[ValueId]) -> ValueId {
        self.emit(
            opcode,
            ty,
            &SmallVec::<[Operand; 4]>::from_iter(operands.iter().copied().map(Operand::Value)),
        )
    }

    pub(super) fn extract(&mut self, composite: ValueId, index: u32, ty: Type) -> ValueId {
        self.emit(
            op::CompositeExtract,
            ty,
            &[composite.into(), Operand::Literal(index)],
        )
    }

    pub(super) fn materialize(&mut self, value: Attr, ty: Type) -> ValueId {
        Constant::materialize(
            &mut self.builder,
            TypedConstant {
                value,
                ty,
                names: None,
            },
        )
    }

    /// A constant with `value` in each lane.
    pub(super) fn splat(&mut self, shape: Shape, value: i128) -> ValueId {
        let lanes = [Number::from_int(shape.scalar, value); 4];
        self.materialize(
            constants::lanes(self.context, &lanes[..shape.lanes as usize]),
            types::shape(self.context, shape),
        )
    }

    /// A scope, memory semantics or other unsigned constant.
    pub(super) fn unsigned(&self, value: u32) -> Operand {
        Operand::unsigned(self.context, value)
    }

    pub(super) fn has(&self, value: ValueId, decoration: Decoration) -> bool {
        self.builder
            .value(value)
            .defining_op()
            .is_some_and(|op| op.attr(decoration_key(decoration)).is_some())
    }

    pub(super) fn decorate(&mut self, value: ValueId, decoration: Decoration) {
        if let Some(op) = self.builder.value(value).defining_op().map(|op| op.id()) {
            self.builder.body_mut().set_attr(
                self.context,
                op,
                decoration_key(decoration),
                Some(Attr::UNIT),
            );
        }
    }

    /// Marks `value` as differing between invocations if one of the resources that it is made from does.
    pub(super) fn inherit_non_uniform(&mut self, value: ValueId, sources: &[ValueId]) -> ValueId {
        if sources
            .iter()
            .any(|&source| self.has(source, Decoration::NonUniform))
        {
            self.decorate(value, Decoration::NonUniform);
        }
        value
    }
}
