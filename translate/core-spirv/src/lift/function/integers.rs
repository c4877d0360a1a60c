//! Functions of integers whose results are wide, saturated or exact, which core spells out.

use super::Lifter;
use super::emit::with_sign;
use crate::lift::Lifted;
use koine_core::Build;
use koine_core::builtins::{Binary, Bits, Builtin, Compare, Flag, Geometry, Math, Pack};
use koine_ir::ValueId;
use koine_spirv::grammar::op;

impl Lifter<'_, '_> {
    pub(super) fn integer_function(&mut self) -> Lifted<Option<ValueId>> {
        let value = match self.current.opcode {
            op::IAddCarry => self.extended(Binary::Add, Flag::AddCarry.into(), false)?,
            op::ISubBorrow => self.extended(Binary::Sub, Flag::SubCarry.into(), false)?,
            op::UMulExtended => self.extended(Binary::Mul, Bits::MulHigh.into(), false)?,
            op::SMulExtended => self.extended(Binary::Mul, Bits::MulHigh.into(), true)?,
            op::SDot | op::SDotAccSat => self.integer_dot([true, true])?,
            op::UDot | op::UDotAccSat => self.integer_dot([false, false])?,
            op::SUDot | op::SUDotAccSat => self.integer_dot([true, false])?,
            op::AbsISubINTEL => self.of_two(true, Self::absolute_difference)?,
            op::AbsUSubINTEL => self.of_two(false, Self::absolute_difference)?,
            op::IAddSatINTEL => self.of_two(true, Self::saturating_add)?,
            op::UAddSatINTEL => self.of_two(false, Self::saturating_add)?,
            op::ISubSatINTEL => self.of_two(true, Self::saturating_sub)?,
            op::USubSatINTEL => self.of_two(false, Self::saturating_sub)?,
            op::IAverageINTEL => self.of_two(true, Self::average_down)?,
            op::UAverageINTEL => self.of_two(false, Self::average_down)?,
            op::IAverageRoundedINTEL => self.of_two(true, Self::average_up)?,
            op::UAverageRoundedINTEL => self.of_two(false, Self::average_up)?,
            op::IMul32x16INTEL => self.of_two(true, Self::times_low_half)?,
            op::UMul32x16INTEL => self.of_two(false, Self::times_low_half)?,
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    fn of_two(
        &mut self,
        is_signed: bool,
        function: fn(&mut Self, ValueId, ValueId) -> Lifted<ValueId>,
    ) -> Lifted<ValueId> {
        let a = self.value_read_as(0, is_signed)?;
        let b = self.value_read_as(1, is_signed)?;
        let value = function(self, a, b)?;
        self.as_result(value)
    }

    /// A struct of the low half of a result, and of what does not fit there.
    fn extended(&mut self, low: Binary, high: Builtin, is_signed: bool) -> Lifted<ValueId> {
        let scalar = self.operand_shape(0)?.scalar;
        let operands = [
            self.value_read_as(0, is_signed)?,
            self.value_read_as(1, is_signed)?,
        ];
        let halves = [low.into(), high].map(|builtin| {
            let half = self.apply(builtin, &operands);
            self.convert(half, scalar)
        });
        self.compose(self.current.ty, &halves)
    }

    fn integer_dot(&mut self, are_signed: [bool; 2]) -> Lifted<ValueId> {
        let scalar = with_sign(self.result_shape()?.scalar, are_signed[0]);
        let mut operands = Vec::new();
        for (index, is_signed) in are_signed.into_iter().enumerate() {
            let lanes = if self.operand_shape(index)?.lanes == 1 {
                let packed = self.value_read_as(index, false)?;
                self.apply(
                    if is_signed {
                        Pack::Unpack4xI8
                    } else {
                        Pack::Unpack4xU8
                    },
                    &[packed],
                )
            } else {
                self.value_read_as(index, is_signed)?
            };
            operands.push(self.convert(lanes, scalar));
        }
        let mut dot = self.apply(Geometry::Dot, &operands);
        if matches!(
            self.current.opcode,
            op::SDotAccSat | op::UDotAccSat | op::SUDotAccSat
        ) {
            dot = self
                .value_as(2, scalar)
                .and_then(|accumulator| self.saturating_add(dot, accumulator))?;
        }
        self.as_result(dot)
    }

    fn saturating_add(&mut self, a: ValueId, b: ValueId) -> Lifted<ValueId> {
        let is_signed = self.shape(a)?.scalar.is_signed();
        let bound = self.bound_on_the_side_of(a)?;
        let sum = self.apply(Binary::Add, &[a, b]);
        let wraps = self.apply(
            if is_signed {
                Flag::AddOverflow
            } else {
                Flag::AddCarry
            },
            &[a, b],
        );
        Ok(self.apply(Math::Select, &[wraps, bound, sum]))
    }

    fn saturating_sub(&mut self, a: ValueId, b: ValueId) -> Lifted<ValueId> {
        if !self.shape(a)?.scalar.is_signed() {
            let at_least_b = self.apply(Math::Max, &[a, b]);
            return Ok(self.apply(Binary::Sub, &[at_least_b, b]));
        }
        let bound = self.bound_on_the_side_of(a)?;
        let difference = self.apply(Binary::Sub, &[a, b]);
        let wraps = self.apply(Flag::SubOverflow, &[a, b]);
        Ok(self.apply(Math::Select, &[wraps, bound, difference]))
    }

    /// The least integer where `a` is negative, and else the greatest.
    fn bound_on_the_side_of(&mut self, a: ValueId) -> Lifted<ValueId> {
        let shape = self.shape(a)?;
        let (least, greatest) = shape.scalar.range();
        let [least, greatest] = [least, greatest].map(|bound| self.builder.splat_int(shape, bound));
        let is_negative = self.apply_with(Compare::Lt, a, 0)?;
        Ok(self.apply(Math::Select, &[is_negative, least, greatest]))
    }

    fn absolute_difference(&mut self, a: ValueId, b: ValueId) -> Lifted<ValueId> {
        let greater = self.apply(Math::Max, &[a, b]);
        let lesser = self.apply(Math::Min, &[a, b]);
        Ok(self.apply(Binary::Sub, &[greater, lesser]))
    }

    /// A bit that both have counts fully, and one that only one has counts half, so nothing overflows.
    fn average_down(&mut self, a: ValueId, b: ValueId) -> Lifted<ValueId> {
        let both = self.apply(Binary::And, &[a, b]);
        let half = self.half_of_lone_bits(a, b)?;
        Ok(self.apply(Binary::Add, &[both, half]))
    }

    fn average_up(&mut self, a: ValueId, b: ValueId) -> Lifted<ValueId> {
        let either = self.apply(Binary::Or, &[a, b]);
        let half = self.half_of_lone_bits(a, b)?;
        Ok(self.apply(Binary::Sub, &[either, half]))
    }

    fn half_of_lone_bits(&mut self, a: ValueId, b: ValueId) -> Lifted<ValueId> {
        let lone = self.apply(Binary::Xor, &[a, b]);
        self.apply_with(Binary::Shr, lone, 1)
    }

    fn times_low_half(&mut self, a: ValueId, b: ValueId) -> Lifted<ValueId> {
        let high = self.apply_with(Binary::Shl, b, 16)?;
        let low = self.apply_with(Binary::Shr, high, 16)?;
        Ok(self.apply(Binary::Mul, &[a, low]))
    }
}
