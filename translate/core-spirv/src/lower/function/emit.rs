//! Finds the lowered values and types, and inserts instructions.

use crate::lower::constants;
use crate::lower::types::{self, Types};
use koine_core::Number;
use koine_core::ops::{Constant, Func, Let};
use koine_core::types::{Pointer, Shape};
use koine_ir::{Attr, Builder, Context, Diagnostic, Op, OpId, Type, Value, ValueId};
use koine_spirv::attributes::{TypedConstant, decoration_key};
use koine_spirv::grammar::{Decoration, Opcode, op};
use koine_spirv::instruction::{Instructions, Operand};
use koine_spirv::ops as spirv;
use smallvec::SmallVec;

pub(super) type Ids = SmallVec<[ValueId; 4]>;

/// Builds the body of one `spirv.func`.
pub(super) struct Emitter<'a, 'w> {
    pub(super) context: &'a Context,
    pub(super) builder: Builder<'w>,
    pub(super) types: &'w mut Types<'a>,
    instructions: &'w mut Instructions<'a>,
    /// The op that is being lowered. Errors are reported there.
    pub(super) source: Op<'a>,
    /// By the index of a value of the source.
    values: Vec<Option<ValueId>>,
}

impl<'a, 'w> Emitter<'a, 'w> {
    pub(super) fn new(
        builder: Builder<'w>,
        types: &'w mut Types<'a>,
        instructions: &'w mut Instructions<'a>,
        function: Func<'a>,
    ) -> Self {
        Self {
            context: function.context(),
            builder,
            types,
            instructions,
            source: *function,
            values: vec![None; function.block().body().value_capacity()],
        }
    }

    /// Makes `source` the op that is being lowered.
    pub(super) fn enter(&mut self, source: Op<'a>) {
        self.builder.set_location(source.location());
        self.source = source;
    }

    /// Records what `source` has become, which takes its name unless it has one.
    pub(super) fn define(&mut self, source: Value<'_>, value: ValueId) {
        self.values[source.id().index()] = Some(value);
        if source.has_name() && !self.builder.value(value).has_name() {
            self.builder.body_mut().set_value_name(value, source.name());
        }
    }

    /// Makes the result of `source` what its operand is, if that is anything.
    pub(super) fn define_alias(&mut self, source: Let<'_>) {
        if let Some(value) = self.values[source.value().id().index()] {
            self.define(source.result(), value);
        }
    }

    pub(super) fn value(&self, source: Value<'_>) -> Result<ValueId, Diagnostic> {
        // It is the one value that has no counterpart.
        let rule = "uses the sampler of a combined texture apart from that texture, which SPIR-V cannot do";
        self.values[source.id().index()].ok_or_else(|| self.source.error(rule))
    }

    pub(super) fn values<'v>(
        &self,
        sources: impl IntoIterator<Item = Value<'v>>,
    ) -> Result<Ids, Diagnostic> {
        sources
            .into_iter()
            .map(|source| self.value(source))
            .collect()
    }

    /// Those of the op that is being lowered.
    pub(super) fn operands(&self) -> Result<Ids, Diagnostic> {
        self.values(self.source.operands())
    }

    pub(super) fn lower_type(&mut self, source: Type) -> Result<Type, Diagnostic> {
        self.types
            .lower(source)
            .map_err(|why| self.source.error(why))
    }

    /// That of the op that is being lowered.
    pub(super) fn result_type(&mut self) -> Result<Type, Diagnostic> {
        self.lower_type(self.source.result(0).ty())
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
    pub(super) fn apply(&mut self, opcode: Opcode, ty: Type, values: &[ValueId]) -> ValueId {
        self.apply_with_literals(opcode, ty, values, &[])
    }

    pub(super) fn apply_with_literals(
        &mut self,
        opcode: Opcode,
        ty: Type,
        values: &[ValueId],
        literals: &[u32],
    ) -> ValueId {
        let mut operands = SmallVec::<[Operand; 6]>::new();
        operands.extend(values.iter().copied().map(Operand::Value));
        operands.extend(literals.iter().copied().map(Operand::Literal));
        self.emit(opcode, ty, &operands)
    }

    pub(super) fn extract(&mut self, composite: ValueId, index: u32, ty: Type) -> ValueId {
        self.apply_with_literals(op::CompositeExtract, ty, &[composite], &[index])
    }

    /// `value` and `ty` are of the spirv dialect.
    pub(super) fn materialize(&mut self, value: Attr, ty: Type) -> ValueId {
        spirv::Constant::materialize(
            &mut self.builder,
            TypedConstant {
                value,
                ty,
                names: None,
            },
        )
    }

    pub(super) fn constant(&mut self, source: Constant<'_>) -> Result<ValueId, Diagnostic> {
        let ty = self.lower_type(source.result().ty())?;
        let value = constants::lower(self.context, source.value(), source.result().ty());
        Ok(self.materialize(value, ty))
    }

    /// A constant with `value` in each lane.
    pub(super) fn splat(&mut self, shape: Shape, value: i128) -> ValueId {
        let lanes = [Number::from_int(shape.scalar, value); 4];
        let value = constants::lanes(self.context, &lanes[..shape.lanes as usize]);
        self.materialize(value, types::shape(self.context, shape))
    }

    /// A scope, memory semantics or other unsigned constant.
    pub(super) fn unsigned(&self, value: u32) -> Operand {
        Operand::unsigned(self.context, value)
    }

    pub(super) fn decorate(&mut self, value: ValueId, decoration: Decoration) {
        if let Some(op) = self.builder.value(value).defining_op() {
            let op = op.id();
            self.builder.body_mut().set_attr(
                self.context,
                op,
                decoration_key(decoration),
                Some(Attr::UNIT),
            );
        }
    }

    /// Marks `value` as differing between invocations if one of the resources that it is made from does.
    pub(super) fn inherit_non_uniform(&mut self, value: ValueId, resources: &[ValueId]) {
        for &resource in resources {
            if let Some(op) = self.builder.value(resource).defining_op()
                && op.attr(decoration_key(Decoration::NonUniform)).is_some()
            {
                self.decorate(value, Decoration::NonUniform);
            }
        }
    }
}

/// The value that `value` names, past any `core.let`.
pub(super) fn origin(mut value: Value<'_>) -> Value<'_> {
    while let Some(alias) = Let::defining(value) {
        value = alias.value();
    }
    value
}

/// The scalar constant that `value` names.
pub(super) fn known_number(value: Value<'_>) -> Option<Number> {
    Constant::number(origin(value))
}

pub(super) fn shape_of(value: Value<'_>) -> Shape {
    Shape::of(value.context(), value.ty()).expect("the op takes only scalars and vectors")
}

pub(super) fn pointer_of(value: Value<'_>) -> Pointer {
    Pointer::of(value.context(), value.ty()).expect("the op takes a pointer")
}
