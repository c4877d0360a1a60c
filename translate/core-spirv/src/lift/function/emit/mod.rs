//! Inserts core ops whose operands may be of any type. What does not fit is an error, now or when it is verified.

pub(super) mod ballots;
pub(super) mod blocks;
pub(super) mod integers;
pub(super) mod lanes;
mod scopes;
pub(super) mod volatile;

pub(super) use scopes::LocalId;

use crate::lift::float_modes::FloatModes;
use crate::lift::globals::{Globals, VariableId};
use crate::lift::refusal::invalid;
use crate::lift::surroundings::{Implicit, Surroundings};
use crate::lift::types::Types;
use koine_core::attributes::FloatControls;
use koine_core::builtins::{Binary, Builtin, Math, Unary};
use koine_core::ops::{
    AddressOf, Constant, Construct, Convert, Extract, Load, OverrideValue, Swizzle,
};
use koine_core::types::{Matrix, Pointer, Scalar, Shape};
use koine_core::{Build, ConstantValue, Number};
use koine_ir::{Attr, Builder, Context, Diagnostic, InsertPoint, Op, Text, Type, ValueId};
use scopes::Scopes;
use std::fmt::Display;

/// One instruction can stand for many ops, as when it copies nested structs. These bound how many.
const OPS_FOR_EACH: usize = 256;
const SPARE_OPS: usize = 1 << 16;

/// A value of the source that is no pointer or handle. All but the first kind are built again at each use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Data {
    Value(ValueId),
    Constant(Attr, Type),
    Override(Text, Type),
    /// A phi: what its variable holds.
    Phi(LocalId),
    /// It has not been reached, or has no meaning in core.
    Missing,
}

impl Data {
    /// The scalar constant that this is.
    pub(super) fn number(self, context: &Context) -> Option<Number> {
        match self {
            Self::Constant(value, _) => Number::of(context, value),
            _ => None,
        }
    }
}

/// Builds one body of the result.
pub(crate) struct Emitter<'a, 'w> {
    pub(super) context: &'a Context,
    pub(super) surroundings: &'a Surroundings<'a>,
    pub(super) types: &'w mut Types<'a>,
    pub(super) builder: Builder<'w>,
    pub(super) scopes: Scopes,
    /// The op that is being lifted. Errors are reported there, and new ops get its float controls.
    pub(super) source: Op<'a>,
    /// An initializer has none.
    float_modes: Option<FloatModes>,
    /// How many ops the new body may have.
    budget: usize,
}

impl<'a, 'w> Emitter<'a, 'w> {
    pub(super) fn for_function(
        mut builder: Builder<'w>,
        types: &'w mut Types<'a>,
        function: Op<'a>,
    ) -> Self {
        let source_ops = function.region(0).body().op_capacity();
        builder.body_mut().reserve(source_ops);
        Self {
            float_modes: Some(types.surroundings.float_modes),
            budget: SPARE_OPS + OPS_FOR_EACH * source_ops,
            ..Self::for_initializer(builder, types, function)
        }
    }

    pub(super) fn for_initializer(
        mut builder: Builder<'w>,
        types: &'w mut Types<'a>,
        symbol: Op<'a>,
    ) -> Self {
        Self {
            context: symbol.context(),
            surroundings: types.surroundings,
            types,
            scopes: Scopes::new(&mut builder),
            builder,
            source: symbol,
            float_modes: None,
            budget: SPARE_OPS,
        }
    }

    /// Erases the copies that have been traced past, and the end of the prelude.
    pub(super) fn finish(mut self) {
        let copies = [
            Constant::DEF,
            Construct::DEF,
            Extract::DEF,
            Swizzle::DEF,
            Convert::DEF,
        ];
        for id in self.builder.body().all_ops().into_iter().rev() {
            let op = self.builder.op(id);
            let is_unused = op.results().next().is_some_and(|first| !first.is_used());
            if is_unused && copies.iter().any(|def| op.is(def)) {
                self.builder.body_mut().erase(id);
            }
        }
    }

    /// Makes `source` the op that is being lifted.
    pub(super) fn enter(&mut self, source: Op<'a>) {
        self.builder.set_location(source.location());
        self.source = source;
    }

    pub(super) fn error(&self, why: impl Display) -> Diagnostic {
        self.source.error(why)
    }

    /// The error for a `mistake` that valid SPIR-V cannot have.
    pub(super) fn invalid(&self, mistake: &str) -> Diagnostic {
        self.error(invalid(mistake))
    }

    /// What was `found`, which in valid SPIR-V is something.
    pub(super) fn expect<T>(&self, found: Option<T>, mistake: &str) -> Result<T, Diagnostic> {
        found.ok_or_else(|| self.invalid(mistake))
    }

    pub(super) fn check_budget(&self) -> Result<(), Diagnostic> {
        if self.builder.body().op_capacity() > self.budget {
            return Err(self.error(format_args!(
                "makes its function grow past {} ops",
                self.budget
            )));
        }
        Ok(())
    }

    pub(super) fn lift_type(&mut self, ty: Type) -> Result<Type, Diagnostic> {
        self.types.lift(ty).map_err(|why| self.error(why))
    }

    pub(super) fn type_of(&self, value: ValueId) -> Type {
        self.builder.type_of(value)
    }

    pub(super) fn shape(&self, value: ValueId) -> Result<Shape, Diagnostic> {
        self.expect(
            self.builder.shape_of(value),
            "an operand is no scalar or vector",
        )
    }

    /// The type of `value`, if that is a pointer.
    pub(super) fn pointer_type(&self, value: ValueId) -> Option<Pointer> {
        Pointer::of(self.context, self.type_of(value))
    }

    /// Runs `build` with new ops going to `point`, and then comes back.
    pub(super) fn at<T>(&mut self, point: InsertPoint, build: impl FnOnce(&mut Self) -> T) -> T {
        let here = self.builder.point();
        self.builder.at(point);
        let built = build(self);
        self.builder.at(here);
        built
    }

    /// A value for `data` that can be used where ops are being inserted.
    pub(super) fn materialize(&mut self, data: Data) -> Result<ValueId, Diagnostic> {
        match data {
            Data::Value(value) if self.scopes.is_in_scope(&self.builder, value) => Ok(value),
            Data::Value(value) => {
                let variable = self.scopes.spill(&mut self.builder, value);
                self.load(variable)
            }
            Data::Constant(value, ty) => Ok(Constant::build(&mut self.builder, ty, value)),
            Data::Override(name, ty) => Ok(OverrideValue::build(&mut self.builder, ty, name)),
            Data::Phi(local) => {
                let variable = self.scopes.variable_of(&mut self.builder, local);
                self.load(variable)
            }
            Data::Missing => {
                Err(self.invalid("it uses what is no value, or is not defined before it"))
            }
        }
    }

    /// The same, with lanes of `scalar`. An integer constant is converted at once.
    pub(super) fn materialize_as(
        &mut self,
        data: Data,
        scalar: Scalar,
    ) -> Result<ValueId, Diagnostic> {
        let context = self.context;
        if let Data::Constant(value, ty) = data
            && let Some(shape) = Shape::of(context, ty)
            && shape.scalar != scalar
            && shape.scalar.is_integer()
        {
            let mut lanes = match ConstantValue::of(context, value, ty) {
                Some(ConstantValue::Vector(lanes)) => lanes,
                _ => Vec::from_iter(Number::of(context, value)),
            };
            for lane in &mut lanes {
                *lane = Number::from_int(scalar, lane.as_int());
            }
            let value = ConstantValue::lanes(context, &lanes);
            let ty = shape.with_scalar(scalar).ty(context);
            return Ok(Constant::build(&mut self.builder, ty, value));
        }
        let value = self.materialize(data)?;
        Ok(self.convert(value, scalar))
    }

    /// A variable that is no local of the source. Without an `initial` value it is uninitialized.
    pub(super) fn temporary(&mut self, pointee: Type, initial: Option<ValueId>) -> ValueId {
        scopes::new_variable(&mut self.builder, pointee, initial, None)
    }

    pub(super) fn load(&mut self, pointer: ValueId) -> Result<ValueId, Diagnostic> {
        let ty = self.expect(self.pointer_type(pointer), "an operand is no pointer")?;
        Ok(self.builder.emit(Load::DEF, &[pointer], ty.pointee))
    }

    pub(super) fn globals(&self) -> Result<&'a Globals<'a>, Diagnostic> {
        self.expect(
            self.surroundings.globals,
            "a constant depends on a variable",
        )
    }

    pub(super) fn implicit(&self) -> Result<Implicit, Diagnostic> {
        self.expect(
            self.surroundings.implicit,
            "a constant depends on a variable",
        )
    }

    /// A pointer to a global, which thereby enters the result.
    pub(super) fn global(&mut self, id: VariableId) -> Result<ValueId, Diagnostic> {
        let variable = &self.globals()?[id];
        variable.mark_used();
        Ok(AddressOf::build(
            &mut self.builder,
            variable.ty,
            variable.new.name,
        ))
    }

    pub(super) fn load_global(&mut self, id: VariableId) -> Result<ValueId, Diagnostic> {
        let pointer = self.global(id)?;
        self.load(pointer)
    }

    /// A builtin with one result. It gets the float controls of the op that is being lifted.
    pub(super) fn apply(&mut self, builtin: impl Into<Builtin>, operands: &[ValueId]) -> ValueId {
        let builtin = builtin.into();
        let value = self.builder.builtin(builtin, operands);
        if let Some(mut controls) = self.float_controls(value) {
            // Vulkan's modes do not reach the ops that it lets be inexact.
            if matches!(
                builtin,
                Builtin::Binary(Binary::Div) | Builtin::Math(Math::Fma)
            ) {
                controls.rounding = None;
            }
            // Nor does it promise that GLSL's `Fma` rounds once.
            if builtin == Builtin::Math(Math::Fma) {
                controls.no_contraction = false;
            }
            self.set_float_controls(value, controls);
        }
        value
    }

    /// Applies `builtin` to `left` and a constant of its type.
    pub(super) fn apply_with(
        &mut self,
        builtin: impl Into<Builtin>,
        left: ValueId,
        right: i128,
    ) -> Result<ValueId, Diagnostic> {
        let right = self.builder.splat_int(self.shape(left)?, right);
        Ok(self.apply(builtin, &[left, right]))
    }

    /// What the op that is being lifted asks of the floats in `value`, if it has any.
    pub(super) fn float_controls(&self, value: ValueId) -> Option<FloatControls> {
        let modes = self.float_modes?;
        if self.source.attrs().is_empty() && modes == FloatModes::default() {
            return None;
        }
        let scalar = match self.builder.shape_of(value) {
            Some(shape) => shape.scalar,
            None => Matrix::of(self.context, self.type_of(value))?.scalar,
        };
        if !scalar.is_float() {
            return None;
        }
        Some(modes.controls(self.source, scalar))
    }

    /// Gives the op of `value` those of `controls` that it takes.
    pub(super) fn set_float_controls(&mut self, value: ValueId, controls: FloatControls) {
        let Some(op) = self.builder.value(value).defining_op() else {
            return;
        };
        let controls = controls.taken_by(op);
        if controls != FloatControls::default() {
            let op = op.id();
            controls.apply(self.context, self.builder.body_mut(), op);
        }
    }

    /// `value` with lanes of `scalar`. A change of signedness that undoes another is left out.
    pub(super) fn convert(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let Some(Shape { scalar: own, .. }) = self.builder.shape_of(value) else {
            return value;
        };
        if own == scalar {
            return value;
        }
        let has_same_bits =
            own.is_integer() && scalar.is_integer() && own.width() == scalar.width();
        if has_same_bits
            && let Some(earlier) = Convert::defining(self.builder.value(value))
            && let Some(original) = self.builder.shape_of(earlier.value().id())
            && original.scalar == scalar
        {
            return earlier.value().id();
        }
        self.builder.convert(value, scalar)
    }

    /// `value` with the scalars of the core type `ty`, if both are scalars or vectors.
    pub(super) fn adapt(&mut self, value: ValueId, ty: Type) -> ValueId {
        if ty == self.type_of(value) {
            return value;
        }
        match Shape::of(self.context, ty) {
            Some(shape) => self.convert(value, shape.scalar),
            None => value,
        }
    }

    /// The opposite of `condition`. Two negations cancel.
    pub(super) fn not(&mut self, condition: ValueId) -> ValueId {
        if let Some(op) = self.builder.value(condition).defining_op()
            && Unary::of(op) == Some(Unary::Not)
        {
            return op.operand(0).id();
        }
        self.builder.builtin(Unary::Not, &[condition])
    }

    /// A builtin with two results. It has another number only if its operands have the given `mistake`.
    pub(super) fn apply_for_pair(
        &mut self,
        builtin: impl Into<Builtin>,
        operands: &[ValueId],
        mistake: &str,
    ) -> Result<[ValueId; 2], Diagnostic> {
        let op = self.builder.builtin_op(builtin.into(), operands);
        if self.builder.op(op).results().len() != 2 {
            return Err(self.invalid(mistake));
        }
        Ok([
            self.builder.body().result(op, 0),
            self.builder.body().result(op, 1),
        ])
    }
}

/// The integer type of the width of `scalar`, or `scalar` itself if there is none.
pub(super) fn with_sign(scalar: Scalar, is_signed: bool) -> Scalar {
    Scalar::integer(scalar.width(), is_signed).unwrap_or(scalar)
}
