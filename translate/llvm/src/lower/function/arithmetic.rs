//! Arithmetic and comparisons on integers of any width.
//!
//! SPIR-V computes only in 8, 16, 32 and 64 bits, so any other width is extended to the next of those and the
//! result is cut back. The bits above an odd width are always zeros.

use super::{Lowerer, Num};
use crate::lower::Lowered;
use crate::tree::{Instruction, Sign};
use koine_spirv::grammar::{Opcode, op};

impl<'a> Lowerer<'_, 'a> {
    /// Truncates or extends integers to `width` bits.
    pub(super) fn resize(&mut self, value: Num, width: u32, sign: Sign) -> Num {
        let from = value.shape;
        let to = value.shape.ints(width);
        if from == to {
            return value;
        }
        if from.is_bool() {
            let one = self.splat(to, sign.pick(u64::MAX, 1));
            let zero = self.splat(to, 0);
            return self.select(value, one, zero);
        }
        if to.is_bool() {
            let lowest = self.arithmetic_with(op::BitwiseAnd, value, 1);
            return self.compare_with(op::INotEqual, lowest, 0);
        }
        if let Some(bits) = self.known(value.id) {
            return self.splat(to, sign.pick(from.signed(bits).cast_unsigned(), bits));
        }
        let mut whole = Num {
            shape: from.ints(from.native_width()),
            ..value
        };
        let copies_sign = sign == Sign::Signed && width > from.width();
        if copies_sign && !from.is_native() {
            let spare = (from.native_width() - from.width()).into();
            whole = self.arithmetic_with(op::ShiftLeftLogical, whole, spare);
            whole = self.arithmetic_with(op::ShiftRightArithmetic, whole, spare);
        }
        if from.native_width() != to.native_width() {
            whole = self.apply(
                if copies_sign {
                    op::SConvert
                } else {
                    op::UConvert
                },
                to.ints(to.native_width()),
                &[whole],
            );
        }
        if !to.is_native() && (copies_sign || width < from.width()) {
            whole = self.arithmetic_with(op::BitwiseAnd, whole, to.mask());
        }
        Num { shape: to, ..whole }
    }

    /// `value` in a width that SPIR-V computes in.
    pub(super) fn native(&mut self, value: Num, sign: Sign) -> Num {
        self.resize(value, value.shape.native_width(), sign)
    }

    /// Applies `opcode` to integers of one shape, read as `sign` says.
    pub(super) fn in_native_width(&mut self, opcode: Opcode, sign: Sign, operands: &[Num]) -> Num {
        let wide: Vec<_> = operands
            .iter()
            .map(|&operand| self.native(operand, sign))
            .collect();
        let result = self.apply(opcode, wide[0].shape, &wide);
        self.resize(result, operands[0].shape.width(), Sign::Unsigned)
    }

    pub(super) fn arithmetic(&mut self, opcode: Opcode, first: Num, second: Num) -> Num {
        match (opcode, first.shape.is_bool()) {
            (op::BitwiseAnd | op::IMul, true) => self.binary(op::LogicalAnd, first, second),
            (op::BitwiseOr, true) => self.binary(op::LogicalOr, first, second),
            (op::BitwiseXor | op::IAdd | op::ISub, true) => {
                self.binary(op::LogicalNotEqual, first, second)
            }
            // These set no bit above the width.
            (
                op::BitwiseAnd
                | op::BitwiseOr
                | op::BitwiseXor
                | op::ShiftRightLogical
                | op::UDiv
                | op::UMod,
                false,
            ) => self.binary(opcode, first, second),
            (op::SDiv | op::SRem | op::ShiftRightArithmetic, _) => {
                self.in_native_width(opcode, Sign::Signed, &[first, second])
            }
            _ => self.in_native_width(opcode, Sign::Unsigned, &[first, second]),
        }
    }

    /// An instruction of the input. A shift that is too long gives an undefined value, which a `freeze` must not meet.
    pub(super) fn int_binary(&mut self, opcode: Opcode, first: Num, mut second: Num) -> Num {
        let is_shift = matches!(
            opcode,
            op::ShiftLeftLogical | op::ShiftRightLogical | op::ShiftRightArithmetic
        );
        let longest = u64::from(first.shape.native_width() - 1);
        if self.shared.has_freeze
            && is_shift
            && self.known(second.id).is_none_or(|amount| amount > longest)
        {
            second = self.arithmetic_with(op::BitwiseAnd, second, longest);
        }
        self.arithmetic(opcode, first, second)
    }

    pub(super) fn arithmetic_with(&mut self, opcode: Opcode, first: Num, bits: u64) -> Num {
        let second = self.splat(first.shape, bits);
        self.arithmetic(opcode, first, second)
    }

    pub(super) fn compare(&mut self, opcode: Opcode, first: Num, second: Num) -> Num {
        let sign = match (opcode, first.shape.is_bool()) {
            (op::IEqual, true) => return self.binary(op::LogicalEqual, first, second),
            (op::INotEqual, true) => return self.binary(op::LogicalNotEqual, first, second),
            (op::SLessThan | op::SLessThanEqual | op::SGreaterThan | op::SGreaterThanEqual, _) => {
                Sign::Signed
            }
            _ => Sign::Unsigned,
        };
        let operands = [first, second].map(|operand| self.native(operand, sign));
        self.apply(opcode, first.shape.bools(), &operands)
    }

    pub(super) fn compare_with(&mut self, opcode: Opcode, first: Num, bits: u64) -> Num {
        let second = self.splat(first.shape, bits);
        self.compare(opcode, first, second)
    }

    pub(super) fn compare_floats(&mut self, opcode: Opcode, first: Num, second: Num) -> Num {
        match opcode {
            op::ConstantTrue | op::ConstantFalse => {
                self.splat(first.shape.bools(), (opcode == op::ConstantTrue).into())
            }
            _ => self.apply(opcode, first.shape.bools(), &[first, second]),
        }
    }

    /// `icmp`, which compares pointers by their addresses.
    pub(super) fn int_comparison(
        &mut self,
        opcode: Opcode,
        instruction: &'a Instruction,
    ) -> Lowered<Num> {
        let [first, second] = self.pair(instruction)?.map(|value| {
            if value.ty.is_pointer() {
                Ok(self.address_bits(value))
            } else {
                self.as_ints(value)
            }
        });
        Ok(self.compare(opcode, first?, second?))
    }
}
