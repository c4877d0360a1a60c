//! Short ways to write the formulas and loops of a polyfill.

use crate::Build;
use crate::builtins::{Binary, Builtin, Compare, Math};
use crate::ops::{Continue, ExitLoop, Load, Loop};
use crate::types::{Scalar, Shape};
use koine_ir::{Builder, Type, ValueId};

/// The unsigned integers of as many bits and lanes as `shape` has.
pub fn unsigned(shape: Shape) -> Shape {
    shape.with_scalar(Scalar::integer(shape.scalar.width(), false).unwrap_or(shape.scalar))
}

/// More ways to insert ops, on top of [`Build`].
pub trait Shorthand {
    /// The shape of a value that the verifier has shown to be a scalar or a vector.
    fn shape(&self, value: ValueId) -> Shape;

    /// A builtin with two operands.
    fn apply(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: ValueId) -> ValueId;

    /// Applies `builtin` to `left` and a constant of its type.
    fn with(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: i128) -> ValueId;

    /// A `core.select`.
    fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId;

    /// `min(max(value, low), high)`
    fn between(&mut self, value: ValueId, low: ValueId, high: ValueId) -> ValueId;

    /// The bits of `value`, as unsigned integers.
    fn bits(&mut self, value: ValueId) -> ValueId;

    /// A `core.load`.
    fn load(&mut self, pointer: ValueId) -> ValueId;

    /// Runs `body` for the `ui32` values `start`, `start + step` and so on, while they are below `end`.
    fn count(
        &mut self,
        start: ValueId,
        end: ValueId,
        step: ValueId,
        body: impl FnOnce(&mut Self, ValueId),
    );
}

impl Shorthand for Builder<'_> {
    fn shape(&self, value: ValueId) -> Shape {
        self.shape_of(value)
            .expect("the op takes only scalars and vectors")
    }

    fn apply(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: ValueId) -> ValueId {
        self.builtin(builtin, &[left, right])
    }

    fn with(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: i128) -> ValueId {
        let right = self.splat_int(self.shape(left), right);
        self.apply(builtin, left, right)
    }

    fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        self.builtin(Math::Select, &[condition, if_true, if_false])
    }

    fn between(&mut self, value: ValueId, low: ValueId, high: ValueId) -> ValueId {
        let raised = self.apply(Math::Max, value, low);
        self.apply(Math::Min, raised, high)
    }

    fn bits(&mut self, value: ValueId) -> ValueId {
        self.bitcast(value, unsigned(self.shape(value)))
    }

    fn load(&mut self, pointer: ValueId) -> ValueId {
        Load::build(self, pointer)
    }

    fn count(
        &mut self,
        start: ValueId,
        end: ValueId,
        step: ValueId,
        body: impl FnOnce(&mut Self, ValueId),
    ) {
        let op = Loop::build(self, &[start], &[]);
        self.fill_region(op, 0, &[Type::UI32], |builder, arguments| {
            let is_done = builder.apply(Compare::Ge, arguments[0], end);
            builder.if_then(is_done, |builder| {
                ExitLoop::build(builder, &[]);
            });
            body(builder, arguments[0]);
            let next = builder.apply(Binary::Add, arguments[0], step);
            Continue::build(builder, &[next]);
        });
    }
}
