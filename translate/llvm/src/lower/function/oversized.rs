//! Values that SPIR-V has no type for, but that LLVM's optimizer makes out of ordinary code.
//!
//! It sums a loop over 64-bit integers in 65 bits or more, and truncates a lane of `<8 x i32>` by taking one from
//! `<32 x i8>`. Such a value is followed through the few instructions that those rewrites use.

use super::{Binding, Lowerer, Num};
use crate::lower::Lowered;
use crate::tree::{Cast, Instruction, Kind, Operand, Sign, Value};
use crate::types::{Definition, Shape, Ty};
use koine_spirv::grammar::{Opcode, op, opencl as cl};

const HALF: Shape = Shape::int(64);

#[derive(Clone, Copy, Debug)]
pub(super) enum Oversized {
    /// The low and the high 64 bits, with zeros above the width.
    Int([Num; 2]),
    /// A vector of fewer and wider lanes, which has the same bits.
    Vector(Num),
}

impl<'a> Lowerer<'_, 'a> {
    /// The result of `instruction`, if it is one of those that make or use an oversized value.
    pub(super) fn oversized(&mut self, instruction: &'a Instruction) -> Lowered<Option<Binding<'a>>> {
        let [first, rest @ ..] = &instruction.operands[..] else { return Ok(None) };
        let (from, to) = (self.types.definition(first.ty), self.types.definition(instruction.ty));
        Ok(Some(match (instruction.kind, from, to, rest) {
            (Kind::Cast(Cast::Extend(sign)), None, Some(&Definition::WideInt(width)), _) => {
                let low = self.int(first).map(|value| self.resize(value, 64, sign))?;
                let high = match sign {
                    Sign::Signed => self.arithmetic_with(op::ShiftRightArithmetic, low, 63),
                    Sign::Unsigned => self.splat(HALF, 0),
                };
                self.wide_result([low, high], width, instruction.ty)
            }
            (Kind::Cast(Cast::Truncate), Some(Definition::WideInt(_)), None, _) => {
                let shape = instruction.ty.shape().filter(|shape| *shape == Shape::int(shape.width()));
                let (shape, [low, _]) =
                    (shape.ok_or_else(|| self.mismatch(instruction.ty, "one integer"))?, self.halves(first)?);
                Binding::Value(self.resize(low, shape.width(), Sign::Unsigned).into())
            }
            (Kind::IntBinary(opcode), Some(&Definition::WideInt(width)), _, [second]) => {
                let Some(halves) = self.wide_arithmetic(opcode, first, second)? else { return Ok(None) };
                self.wide_result(halves, width, first.ty)
            }
            (Kind::Cast(Cast::Bits), None, Some(&Definition::LongVector { lane, lanes }), _) => {
                let source = self.number(first)?;
                let width = source.shape.width();
                let fits = width.is_multiple_of(lane.width()) && source.shape.bits() / lane.width() == lanes;
                if !fits {
                    return Ok(None);
                }
                Binding::Oversized(Oversized::Vector(self.bitcast(source, source.shape.ints(width))), instruction.ty)
            }
            (Kind::ExtractElement, Some(&Definition::LongVector { lane, lanes }), _, [index]) => {
                let position = index.bits().filter(|&position| position < lanes.into());
                let (Some(Oversized::Vector(source)), Some(position)) = (self.bound(first), position) else {
                    return Ok(None);
                };
                let (offset, width) = (position as u32 * lane.width(), source.shape.width());
                let holder = self.lane(source, offset / width);
                let bits = self.bit_field(holder, offset % width, lane.width());
                Binding::Value(self.bitcast(bits, lane).into())
            }
            _ => return Ok(None),
        }))
    }

    fn bound(&self, operand: &Operand) -> Option<Oversized> {
        let Value::Local(local) = operand.value else { return None };
        match self.bindings[local.0]? {
            Binding::Oversized(value, ty) if ty == operand.ty => Some(value),
            _ => None,
        }
    }

    fn halves(&mut self, operand: &Operand) -> Lowered<[Num; 2]> {
        match (&operand.value, self.bound(operand)) {
            (Value::Wide(halves), _) => Ok(halves.map(|bits| self.splat(HALF, bits))),
            (_, Some(Oversized::Int(halves))) => Ok(halves),
            _ => {
                Err(self.error(format!("this value of the type {} is not supported", self.types.describe(operand.ty))))
            }
        }
    }

    fn wide_result(&mut self, [low, high]: [Num; 2], width: u32, ty: Ty) -> Binding<'a> {
        let is_clean = width == 128 || self.known(high.id) == Some(0);
        let high =
            if is_clean { high } else { self.arithmetic_with(op::BitwiseAnd, high, Shape::int(width - 64).mask()) };
        Binding::Oversized(Oversized::Int([low, high]), ty)
    }

    fn wide_arithmetic(&mut self, opcode: Opcode, first: &Operand, second: &Operand) -> Lowered<Option<[Num; 2]>> {
        let ([low, high], [other_low, other_high]) = (self.halves(first)?, self.halves(second)?);
        Ok(Some(match (opcode, &second.value) {
            (op::IAdd, _) => {
                let (sum, upper) = (self.binary(op::IAdd, low, other_low), self.binary(op::IAdd, high, other_high));
                let carries = self.compare(op::ULessThan, sum, low);
                let carry = self.resize(carries, 64, Sign::Unsigned);
                [sum, self.binary(op::IAdd, upper, carry)]
            }
            (op::IMul, _) => {
                let mut upper = self.binary(cl::u_mul_hi, low, other_low);
                for (one, other) in [(low, other_high), (high, other_low)] {
                    let product = self.binary(op::IMul, one, other);
                    upper = self.binary(op::IAdd, upper, product);
                }
                [self.binary(op::IMul, low, other_low), upper]
            }
            (op::ShiftRightLogical, &Value::Wide([amount @ 1..64, 0])) => {
                let kept = self.arithmetic_with(op::ShiftRightLogical, low, amount);
                let lowered = self.arithmetic_with(op::ShiftLeftLogical, high, 64 - amount);
                [self.binary(op::BitwiseOr, kept, lowered), self.arithmetic_with(op::ShiftRightLogical, high, amount)]
            }
            (op::ShiftRightLogical, &Value::Wide([amount @ 64..128, 0])) => {
                [self.arithmetic_with(op::ShiftRightLogical, high, amount - 64), self.splat(HALF, 0)]
            }
            _ => return Ok(None),
        }))
    }
}
