//! Inserts instructions and constants.

use super::{Lowerer, Num};
use crate::lower::constants::number;
use crate::lower::types::shape_type;
use crate::types::Shape;
use koine_ir::{Attr, Builder, InsertPoint, OpId, Type, ValueId};
use koine_spirv::attributes::TypedConstant;
use koine_spirv::grammar::{Opcode, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::{AddressOf, Constant, ReferenceOf};

impl Lowerer<'_, '_> {
    /// `None` if the grammar does not allow these operands.
    pub(super) fn try_insert(
        &mut self,
        opcode: Opcode,
        result: Option<Type>,
        operands: &[Operand],
    ) -> Option<OpId> {
        let op = self
            .shared
            .instructions
            .build(&mut self.builder, opcode, result, operands)?;
        self.newest = self.builder.op(op).results().ids().next();
        Some(op)
    }

    fn insert(&mut self, opcode: Opcode, result: Option<Type>, operands: &[Operand]) -> OpId {
        self.try_insert(opcode, result, operands)
            .expect("the grammar allows the operands that the lowering gives")
    }

    /// Inserts an instruction that gives no value. An extended one has a result all the same.
    pub(super) fn act(&mut self, opcode: Opcode, operands: &[Operand]) {
        self.insert(opcode, opcode.has_result().then_some(Type::NONE), operands);
    }

    pub(super) fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Operand]) -> ValueId {
        let op = self.insert(opcode, Some(ty), operands);
        self.builder.body().result(op, 0)
    }

    pub(super) fn emit_number(
        &mut self,
        opcode: Opcode,
        shape: Shape,
        operands: &[Operand],
    ) -> Num {
        Num {
            id: self.emit(opcode, shape_type(self.context, shape), operands),
            shape,
        }
    }

    pub(super) fn apply(&mut self, opcode: Opcode, shape: Shape, operands: &[Num]) -> Num {
        self.emit_number(
            opcode,
            shape,
            &Vec::from_iter(operands.iter().map(|operand| operand.id.into())),
        )
    }

    /// An instruction whose result is of the shape of its operands.
    pub(super) fn binary(&mut self, opcode: Opcode, first: Num, second: Num) -> Num {
        self.apply(opcode, first.shape, &[first, second])
    }

    /// `condition` has as many lanes as the others, or one.
    pub(super) fn select(&mut self, condition: Num, if_true: Num, if_false: Num) -> Num {
        let condition = self.broadcast(condition, if_true.shape.lanes);
        self.apply(op::Select, if_true.shape, &[condition, if_true, if_false])
    }

    pub(super) fn type_of(&self, value: ValueId) -> Type {
        self.builder.body().value_type(value)
    }

    /// Gives an attribute to the op that defines `value`.
    pub(super) fn annotate(&mut self, value: ValueId, key: &str, attr: Attr) {
        if let Some(op) = self.builder.value(value).defining_op().map(|op| op.id()) {
            self.builder
                .body_mut()
                .set_attr(self.context, op, key, Some(attr));
        }
    }

    /// The value that `build` puts at the start of the function, once for each `key` and `ty`.
    fn hoist(
        &mut self,
        key: Attr,
        ty: Type,
        build: impl FnOnce(&mut Builder<'_>) -> ValueId,
    ) -> ValueId {
        *self.hoisted.entry((key, ty)).or_insert_with(|| {
            self.builder
                .visiting(InsertPoint::Before(self.anchor), build)
        })
    }

    /// The pointer that the global variable `symbol` is.
    pub(super) fn address_of(&mut self, symbol: Attr, ty: Type) -> ValueId {
        self.hoist(symbol, ty, |builder| {
            builder.insert_value(
                builder
                    .start(AddressOf::DEF)
                    .attr("variable", symbol)
                    .result(ty),
            )
        })
    }

    /// A constant with this value, which may be the symbol of one.
    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> ValueId {
        let is_symbol = value.as_symbol(self.context).is_some();
        self.hoist(value, ty, |builder| {
            if is_symbol {
                builder.insert_value(
                    builder
                        .start(ReferenceOf::DEF)
                        .attr("spec_const", value)
                        .result(ty),
                )
            } else {
                Constant::materialize(
                    builder,
                    TypedConstant {
                        value,
                        ty,
                        names: None,
                    },
                )
            }
        })
    }

    /// A constant with the low bits of `bits` in every lane.
    pub(super) fn splat(&mut self, shape: Shape, bits: u64) -> Num {
        Num {
            id: self.constant(
                number(self.context, shape, &[bits & shape.mask()]),
                shape_type(self.context, shape),
            ),
            shape,
        }
    }

    pub(super) fn word(&mut self, value: u32) -> Num {
        self.splat(Shape::WORD, value.into())
    }

    /// The value of `id`, if it is a scalar constant.
    pub(super) fn known_value(&self, id: ValueId) -> Option<Attr> {
        Constant::defining(self.builder.value(id))
            .map(Constant::value)
            .filter(|value| value.as_bits(self.context).is_some())
    }

    /// The bits of `id`, if it is a scalar constant.
    pub(super) fn known(&self, id: ValueId) -> Option<u64> {
        Some(self.known_value(id)?.as_bits(self.context)?.low_word())
    }

    /// Some constants end up as literals or properties.
    pub(super) fn erase_unused_constants(&mut self) {
        for value in std::mem::take(&mut self.hoisted).into_values() {
            self.erase_if_unused(value);
        }
    }

    pub(super) fn erase_if_unused(&mut self, value: ValueId) {
        let value = self.builder.value(value);
        if let Some(op) = value
            .defining_op()
            .filter(|_| value.users().next().is_none())
            .map(|op| op.id())
        {
            self.builder.body_mut().erase(op);
        }
    }
}
