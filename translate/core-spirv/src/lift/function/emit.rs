//! Inserting ops whose operands may be of any type. What does not fit is an error, now or when it is verified.

use super::Lifter;
use super::items::Item;
use crate::lift::Lifted;
use crate::lift::notes::Notes;
use koine_core::attributes::FloatControls;
use koine_core::builtins::{Binary, Builtin, Math};
use koine_core::ops::{Convert, Load};
use koine_core::types::{Matrix, Pointer, Scalar, Shape};
use koine_core::{Build, ConstantValue, Number};
use koine_ir::{InsertPoint, Type, ValueId};

impl Lifter<'_, '_> {
    /// Runs `build` with new ops going to `point`, and then comes back.
    pub(super) fn at<T>(&mut self, point: InsertPoint, build: impl FnOnce(&mut Self) -> T) -> T {
        let here = self.builder.point();
        self.builder.at(point);
        let built = build(self);
        self.builder.at(here);
        built
    }

    pub(super) fn in_prelude<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.at(InsertPoint::Before(self.prelude_end), build)
    }

    pub(super) fn check_budget(&self) -> Lifted {
        let rule = format_args!("makes its function grow past {} ops", self.budget);
        self.current
            .op
            .require(self.builder.body().op_capacity() <= self.budget, rule)
    }

    pub(super) fn type_of(&self, value: ValueId) -> Type {
        self.builder.type_of(value)
    }

    pub(super) fn shape(&self, value: ValueId) -> Lifted<Shape> {
        self.expect(
            self.builder.shape_of(value),
            "an operand is no scalar or vector",
        )
    }

    pub(super) fn load(&mut self, pointer: ValueId) -> Lifted<ValueId> {
        let pointee = self
            .expect(
                Pointer::of(self.context, self.type_of(pointer)),
                "an operand is no pointer",
            )?
            .pointee;
        Ok(self.builder.emit(Load::DEF, &[pointer], pointee))
    }

    /// A builtin with one result. It gets the float controls of the current instruction.
    pub(super) fn apply(&mut self, builtin: impl Into<Builtin>, operands: &[ValueId]) -> ValueId {
        let builtin = builtin.into();
        let value = self.builder.builtin(builtin, operands);
        // Vulkan's modes do not reach the ops that it lets be inexact.
        let is_exact = !matches!(
            builtin,
            Builtin::Binary(Binary::Div) | Builtin::Math(Math::Fma)
        );
        // Nor does it promise that GLSL's `Fma` rounds once.
        self.control(value, is_exact, builtin != Builtin::Math(Math::Fma));
        value
    }

    pub(super) fn control(&mut self, value: ValueId, may_round: bool, may_be_precise: bool) {
        let context = self.context;
        let modes = self.surroundings.float_modes;
        let source = self.current.op;
        if source.attrs().is_empty() && modes == Default::default() || self.instance.is_none() {
            return;
        }
        let scalar = self.builder.shape_of(value).map(|shape| shape.scalar);
        let scalar = scalar.or_else(|| Some(Matrix::of(context, self.type_of(value))?.scalar));
        let (Some(scalar), Some(op)) = (
            scalar.filter(|scalar| scalar.is_float()),
            self.builder.value(value).defining_op(),
        ) else {
            return;
        };
        let wanted = modes.controls(context, Notes::of(source), scalar);
        let takes = |name| op.def().is_some_and(|def| def.is_property(name));
        let controls = FloatControls {
            no_contraction: wanted.no_contraction && may_be_precise && takes("no_contraction"),
            rounding: wanted.rounding.filter(|_| may_round && takes("rounding")),
            flush_denormals: wanted.flush_denormals && takes("flush_denormals"),
        };
        if controls != FloatControls::default() {
            let op = op.id();
            controls.apply(context, self.builder.body_mut(), op);
        }
    }

    /// Applies `builtin` to `left` and a constant of its type.
    pub(super) fn apply_with(
        &mut self,
        builtin: impl Into<Builtin>,
        left: ValueId,
        right: i128,
    ) -> Lifted<ValueId> {
        let right = self.builder.splat_int(self.shape(left)?, right);
        Ok(self.apply(builtin, &[left, right]))
    }

    /// `value` with lanes of `scalar`. A change of signedness that undoes another is left out.
    pub(super) fn convert(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let Some(own) = self
            .builder
            .shape_of(value)
            .map(|shape| shape.scalar)
            .filter(|&own| own != scalar)
        else {
            return value;
        };
        let has_same_bits =
            own.is_integer() && scalar.is_integer() && own.width() == scalar.width();
        let original =
            Convert::defining(self.builder.value(value)).map(|convert| convert.value().id());
        let is_wanted = |&original: &ValueId| {
            self.builder
                .shape_of(original)
                .is_some_and(|shape| shape.scalar == scalar)
        };
        original
            .filter(|_| has_same_bits)
            .filter(is_wanted)
            .unwrap_or_else(|| self.builder.convert(value, scalar))
    }

    /// The same for an item. An integer constant is converted at once.
    pub(super) fn converted(&mut self, item: Item, scalar: Scalar) -> Lifted<ValueId> {
        let context = self.context;
        if let Item::Constant(value, ty) = item
            && let Some(shape) =
                Shape::of(context, ty).filter(|own| own.scalar != scalar && own.scalar.is_integer())
        {
            let lanes = match ConstantValue::of(context, value, ty) {
                Some(ConstantValue::Vector(lanes)) => lanes,
                _ => Number::of(context, value).into_iter().collect(),
            };
            let lanes: Vec<_> = lanes
                .into_iter()
                .map(|lane| Number::from_int(scalar, lane.as_int()))
                .collect();
            return self.materialize(Item::Constant(
                ConstantValue::lanes(context, &lanes),
                shape.with_scalar(scalar).ty(context),
            ));
        }
        self.materialize(item)
            .map(|value| self.convert(value, scalar))
    }

    /// Operand `index`, converted to `scalar`.
    pub(super) fn value_as(&mut self, index: usize, scalar: Scalar) -> Lifted<ValueId> {
        let item = self.item(index)?;
        self.converted(item, scalar)
    }

    /// Operand `index`. If it is of integers, its bits are read as signed or as unsigned.
    pub(super) fn value_read_as(&mut self, index: usize, is_signed: bool) -> Lifted<ValueId> {
        let (item, ty) = self.typed(index)?;
        let scalar = crate::lift::types::shape_of(self.context, ty).map(|shape| shape.scalar);
        match scalar.filter(|scalar| scalar.is_integer()) {
            Some(own) => self.converted(item, with_sign(own, is_signed)),
            None => self.materialize(item),
        }
    }

    /// `value` with the scalar type of the current instruction's result.
    pub(super) fn as_result(&mut self, value: ValueId) -> Lifted<ValueId> {
        let ty = self.result_type()?;
        Ok(self.adapt(value, ty))
    }

    /// `value` with the scalars of the core type `ty`, if both are scalars or vectors.
    pub(super) fn adapt(&mut self, value: ValueId, ty: Type) -> ValueId {
        let wanted = Some(ty)
            .filter(|&ty| ty != self.type_of(value))
            .and_then(|ty| Shape::of(self.context, ty));
        wanted.map_or(value, |shape| self.convert(value, shape.scalar))
    }
}

/// The integer type of the width of `scalar`, or `scalar` itself if there is none.
pub(super) fn with_sign(scalar: Scalar, is_signed: bool) -> Scalar {
    Scalar::integer(scalar.width(), is_signed).unwrap_or(scalar)
}
