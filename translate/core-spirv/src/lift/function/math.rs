//! The functions of `GLSL.std.450` that are not one builtin.

use super::Lifter;
use crate::lift::Lifted;
use koine_core::Build;
use koine_core::builtins::{Geometry, Math};
use koine_ir::{Type, ValueId};
use koine_spirv::grammar::glsl;
use koine_spirv::types::constituent;

impl Lifter<'_, '_> {
    pub(super) fn math(&mut self) -> Lifted<Option<ValueId>> {
        Ok(Some(match self.current.opcode {
            glsl::NClamp => {
                let [x, low, high] = self.values()?;
                let raised = self.apply(Math::Max, &[x, low]);
                self.apply(Math::Min, &[raised, high])
            }
            glsl::ModfStruct | glsl::FrexpStruct => {
                let second = self.expect(
                    constituent(self.context, self.current.ty, 1),
                    "its result is no pair",
                )?;
                let parts = self.split(second)?;
                self.compose(self.current.ty, &parts)?
            }
            _ => return Ok(None),
        }))
    }

    /// The two results of `modf` or `frexp`. The second has the type `second` in the source.
    fn split(&mut self, second: Type) -> Lifted<[ValueId; 2]> {
        let function = if matches!(self.current.opcode, glsl::Modf | glsl::ModfStruct) {
            Math::Modf
        } else {
            Math::Frexp
        };
        let x = self.value(0)?;
        let second = self.lift_type(second)?;
        let op = self.builder.builtin_op(function, &[x]);
        let results = Vec::from_iter(self.builder.op(op).results().ids())
            .try_into()
            .ok();
        let [fraction, rest] = self.expect(results, "its operand is not of floats")?;
        Ok([fraction, self.adapt(rest, second)])
    }

    pub(super) fn split_to_pointer(&mut self) -> Lifted<ValueId> {
        let place = self.place(1)?;
        let (_, pointer) = self.typed(1)?;
        let [fraction, rest] = self.split(self.pointee(pointer)?)?;
        self.store_place(&place, rest).map(|()| fraction)
    }

    /// Core has these functions only for vectors. A scalar is a vector that lies along the first axis.
    pub(super) fn of_scalars(
        &mut self,
        function: Geometry,
        operands: &[ValueId],
    ) -> Lifted<ValueId> {
        let vectors = if function == Geometry::Refract {
            2
        } else {
            operands.len()
        };
        let widened = |(index, &operand)| {
            if index < vectors {
                self.padded(operand, 2)
            } else {
                Ok(operand)
            }
        };
        let operands = operands
            .iter()
            .enumerate()
            .map(widened)
            .collect::<Lifted<Vec<_>>>()?;
        let result = self.apply(function, &operands);
        self.lanes(result, 0, 1)
    }
}
