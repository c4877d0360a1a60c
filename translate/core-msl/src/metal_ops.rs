//! Short ways to insert Metal's ops.

use koine_core::ops::{Constant, Continue, ExitLoop, Loop};
use koine_core::types::Scalar;
use koine_core::{Build, Number};
use koine_ir::{Builder, Diagnostic, InsertPoint, ValueId};
use koine_msl::Function;
use koine_msl::ops::Cast;

pub(crate) trait Metal {
    /// A call that has a result.
    fn call(&mut self, function: Function, operands: &[ValueId]) -> Result<ValueId, Diagnostic>;

    /// A call, with its result if it has one.
    fn act(&mut self, function: Function, operands: &[ValueId])
    -> Result<Vec<ValueId>, Diagnostic>;

    /// Applies `function` to `left` and a constant of its type.
    fn call_with(
        &mut self,
        function: Function,
        left: ValueId,
        right: i128,
    ) -> Result<ValueId, Diagnostic>;

    /// A loop that ends once the condition holds that `body` gives.
    fn repeat_until(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<ValueId, Diagnostic>,
    ) -> Result<(), Diagnostic>;

    /// Converts each lane as Metal does, unless it has that type. A change of signedness is undone where it can be.
    fn cast(&mut self, value: ValueId, scalar: Scalar) -> ValueId;
}

impl Metal for Builder<'_> {
    fn call(&mut self, function: Function, operands: &[ValueId]) -> Result<ValueId, Diagnostic> {
        let op = function.insert(self, operands)?;
        Ok(self.body().result(op, 0))
    }

    fn act(
        &mut self,
        function: Function,
        operands: &[ValueId],
    ) -> Result<Vec<ValueId>, Diagnostic> {
        let op = function.insert(self, operands)?;
        Ok(self.op(op).results().ids().collect())
    }

    fn call_with(
        &mut self,
        function: Function,
        left: ValueId,
        right: i128,
    ) -> Result<ValueId, Diagnostic> {
        let right = self.splat_int(self.shape(left), right);
        self.call(function, &[left, right])
    }

    fn repeat_until(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<ValueId, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let repeat = Loop::build(self, &[], &[]);
        let block = self.add_block(self.op(repeat).region(0).id(), &[]);
        self.visiting(InsertPoint::End(block), |builder| {
            let is_done = body(builder)?;
            builder.if_then(is_done, |builder| {
                ExitLoop::build(builder, &[]);
            });
            Continue::build(builder, &[]);
            Ok(())
        })
    }

    fn cast(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let shape = self.shape(value);
        if shape.scalar == scalar {
            return value;
        }
        let view = self.value(value);
        let ty = shape.with_scalar(scalar).ty(self.context());
        if shape.scalar.is_integer() && scalar.is_integer() {
            if let Some(number) = Constant::number(view) {
                return self.constant(Number::from_int(scalar, number.as_int()));
            }
            if shape.scalar.width() == scalar.width()
                && !view.has_name()
                && let Some(earlier) = Cast::defining(view)
                && earlier.value().ty() == ty
            {
                return earlier.value().id();
            }
        }
        Cast::build(self, value, ty)
    }
}
