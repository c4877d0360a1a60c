//! Constants, composites and conversions.

use super::emit::shape_of;
use super::{Lowerer, unsupported};
use crate::lower::{Lowered, constants, opcodes, types};
use koine_core::builtins::Compare;
use koine_core::ops::{Constant, Convert, Let, OverrideValue};
use koine_core::types::{Scalar, Shape};
use koine_ir::{Type, Value, ValueId};
use koine_spirv::grammar::{Opcode, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::ReferenceOf;

impl Lowerer<'_, '_> {
    pub(super) fn constant(&mut self, source: Constant<'_>) -> Lowered<ValueId> {
        let ty = self.ty(source.result().ty())?;
        Ok(self.materialize(
            constants::lower(self.context, source.value(), source.result().ty()),
            ty,
        ))
    }

    pub(super) fn override_value(&mut self, source: OverrideValue<'_>) -> Lowered<ValueId> {
        let reference = self
            .bench
            .surroundings
            .overrides
            .reference(source.source())
            .ok_or_else(|| unsupported(*source))?;
        let ty = self.result_type()?;
        Ok(match reference.as_symbol(self.context) {
            Some(name) => ReferenceOf::build(&mut self.builder, ty, name),
            None => self.materialize(reference, ty),
        })
    }

    pub(super) fn alias(&mut self, source: Let<'_>) -> Lowered {
        if let Some(value) = self.values[source.value().id().index()] {
            self.define(source.result(), value);
        }
        Ok(())
    }

    pub(super) fn construct(&mut self) -> Lowered<ValueId> {
        let ty = self.result_type()?;
        let elements = self.operands()?;
        Ok(match (ty.as_vector(self.context), &elements[..]) {
            (Some((lanes, _)), &[only]) => self.broadcast(only, lanes),
            _ => self.apply(op::CompositeConstruct, ty, &elements),
        })
    }

    /// A vector with `value` in each lane, or `value` itself if it has that many lanes.
    pub(super) fn broadcast(&mut self, value: ValueId, lanes: u32) -> ValueId {
        let ty = self.type_of(value);
        if lanes == 1 || ty.as_vector(self.context).is_some() {
            return value;
        }
        self.apply(
            op::CompositeConstruct,
            Type::vector(self.context, lanes, ty),
            &[value; 4][..lanes as usize],
        )
    }

    /// For an instruction that needs a constant from 0 to 3: builds it with each, and picks a result by `index`.
    pub(super) fn pick_of_four(
        &mut self,
        index: ValueId,
        mut build: impl FnMut(&mut Self, Operand) -> ValueId,
    ) -> ValueId {
        let results = [0, 1, 2, 3].map(|choice| build(self, self.unsigned(choice)));
        let ty = self.type_of(results[0]);
        let lanes = shape_of(self.op.result(0)).lanes;
        (1..4).fold(results[0], |picked, choice| {
            let is_wanted = self.emit(op::IEqual, Type::I1, &[index.into(), self.unsigned(choice)]);
            let is_wanted = self.broadcast(is_wanted, lanes);
            self.apply(
                op::Select,
                ty,
                &[is_wanted, results[choice as usize], picked],
            )
        })
    }

    /// An instruction that takes the operands at `positions`, and then `path` as literals.
    pub(super) fn at_path(
        &mut self,
        opcode: Opcode,
        positions: &[usize],
        path: &[u32],
    ) -> Lowered<ValueId> {
        let ty = self.result_type()?;
        let values = self.all(positions.iter().map(|&position| self.op.operand(position)))?;
        let operands: Vec<_> = values
            .into_iter()
            .map(Operand::Value)
            .chain(path.iter().copied().map(Operand::Literal))
            .collect();
        Ok(self.emit(opcode, ty, &operands))
    }

    pub(super) fn lower_bitcast(&mut self) -> Lowered<ValueId> {
        let value = self.value(self.op.operand(0))?;
        let ty = self.result_type()?;
        Ok(self.bitcast(value, ty))
    }

    fn bitcast(&mut self, value: ValueId, ty: Type) -> ValueId {
        if self.type_of(value) == ty {
            value
        } else {
            self.apply(op::Bitcast, ty, &[value])
        }
    }

    pub(super) fn lower_convert(&mut self, source: Convert<'_>) -> Lowered<ValueId> {
        self.ask_for_float_modes()?;
        self.converted(source.value(), shape_of(source.result()).scalar)
    }

    /// The lowered `source`, with each lane converted to `to`. A float must be in range.
    pub(super) fn converted(&mut self, source: Value<'_>, to: Scalar) -> Lowered<ValueId> {
        let value = self.value(source)?;
        let shape = shape_of(source);
        let from = shape.scalar;
        let ty = types::shape(self.context, shape.with_scalar(to));
        Ok(match () {
            _ if from == to => value,
            _ if from.is_bool() => {
                let [one, zero] = [1, 0].map(|number| self.splat(shape.with_scalar(to), number));
                self.apply(op::Select, ty, &[value, one, zero])
            }
            _ if to.is_bool() => {
                let zero = self.splat(shape, 0);
                self.apply(opcodes::compare(Compare::Ne, from), ty, &[value, zero])
            }
            _ if from.is_float() => self.apply(
                opcodes::by_kind(to, op::FConvert, op::ConvertFToS, op::ConvertFToU),
                ty,
                &[value],
            ),
            _ if to.is_float() => self.apply(
                if from.is_signed() {
                    op::ConvertSToF
                } else {
                    op::ConvertUToF
                },
                ty,
                &[value],
            ),
            _ => {
                let resized = self.resize(value, shape, to.width());
                self.bitcast(resized, ty)
            }
        })
    }

    /// Extends or cuts integers, which keep their signedness.
    fn resize(&mut self, value: ValueId, shape: Shape, width: u32) -> ValueId {
        let is_signed = shape.scalar.is_signed();
        let Some(to) = Scalar::integer(width, is_signed).filter(|&to| to != shape.scalar) else {
            return value;
        };
        self.apply(
            if is_signed {
                op::SConvert
            } else {
                op::UConvert
            },
            types::shape(self.context, shape.with_scalar(to)),
            &[value],
        )
    }
}
