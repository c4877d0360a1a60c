//! Short ways to insert Metal's ops.

use koine_core::ops::Constant;
use koine_core::types::Scalar;
use koine_core::{Build, Number};
use koine_ir::{Builder, Diagnostic, ValueId};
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

    fn cast(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let shape = self.shape(value);
        let view = self.value(value);
        let ty = shape.with_scalar(scalar).ty(self.context());
        let keeps_integers = shape.scalar.is_integer() && scalar.is_integer();
        let source = Cast::defining(view)
            .map(Cast::value)
            .filter(|source| source.ty() == ty && view.name().is_none());
        match (Constant::number(view), source) {
            _ if shape.scalar == scalar => value,
            (Some(number), _) if keeps_integers => {
                self.constant(Number::from_int(scalar, number.as_int()))
            }
            (_, Some(source)) if keeps_integers && shape.scalar.width() == scalar.width() => {
                source.id()
            }
            _ => Cast::build(self, value, ty),
        }
    }
}
