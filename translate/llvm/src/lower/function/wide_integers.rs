//! Integers of 65 to 128 bits, which SPIR-V has no type for.
//!
//! LLVM's optimizer sums a loop over 64-bit integers in 65 bits or more. Such a value is followed through the few
//! instructions that this rewrite uses.

use super::{Binding, Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::tree::{Cast, Instruction, Kind, Operand, Sign, Value};
use crate::types::{Definition, Shape, Ty};
use koine_spirv::grammar::{Opcode, op, opencl as cl};

impl<'a> Lowerer<'_, 'a> {
    /// The result of `instruction`, if it is one of those that make or use a wide integer.
    pub(super) fn wide_integer(
        &mut self,
        instruction: &'a Instruction,
    ) -> Lowered<Option<Binding<'a>>> {
        let [first, rest @ ..] = &instruction.operands[..] else {
            return Ok(None);
        };
        let from = self.types.definition(first.ty);
        let to = self.types.definition(instruction.ty);
        Ok(Some(match (instruction.kind, from, to, rest) {
            (
                Kind::Cast(Cast::Extend(sign)),
                None,
                Some(&Definition::WideInt { width, lanes }),
                _,
            ) => {
                let value = self.number(first)?;
                self.expect(
                    first.ty,
                    Ty::Number(Shape::int(value.shape.width()).times(lanes)),
                )?;
                let low = self.resize(value, 64, sign);
                let high = match sign {
                    Sign::Signed => self.arithmetic_with(op::ShiftRightArithmetic, low, 63),
                    Sign::Unsigned => self.splat(low.shape, 0),
                };
                self.wide_result([low, high], width, instruction.ty)
            }
            (Kind::Cast(Cast::Truncate), Some(Definition::WideInt { .. }), None, _) => {
                let Some(shape) = instruction.ty.shape() else {
                    return Ok(None);
                };
                let result = self
                    .halves(first)
                    .map(|[low, _]| Val::from(self.resize(low, shape.width(), Sign::Unsigned)))?;
                self.expect(instruction.ty, result.ty)
                    .map(|()| Binding::Value(result))?
            }
            (
                Kind::InsertElement,
                Some(&Definition::WideInt {
                    width,
                    lanes: lanes @ 2..,
                }),
                _,
                [lane, index],
            ) => {
                let is_lane = self.types.definition(lane.ty)
                    == Some(&Definition::WideInt { width, lanes: 1 });
                let Some(position) = index
                    .bits()
                    .filter(|&position| is_lane && position < lanes.into())
                else {
                    return Ok(None);
                };
                let vectors = self.halves(first)?;
                let lanes = self.halves(lane)?;
                let halves =
                    [0, 1].map(|half| self.with_lane(vectors[half], position as u32, lanes[half]));
                Binding::Wide(halves, first.ty)
            }
            (Kind::IntBinary(opcode), Some(&Definition::WideInt { width, .. }), _, [second])
                if second.ty == first.ty =>
            {
                let Some(halves) = self.wide_arithmetic(opcode, first, second)? else {
                    return Ok(None);
                };
                self.wide_result(halves, width, first.ty)
            }
            _ => return Ok(None),
        }))
    }

    fn bound(&self, operand: &Operand) -> Option<[Num; 2]> {
        let Value::Local(local) = operand.value else {
            return None;
        };
        match self.bindings[local.0]? {
            Binding::Wide(value, ty) if ty == operand.ty => Some(value),
            _ => None,
        }
    }

    fn halves(&mut self, operand: &Operand) -> Lowered<[Num; 2]> {
        let lanes =
            if let Some(&Definition::WideInt { lanes, .. }) = self.types.definition(operand.ty) {
                lanes
            } else {
                1
            };
        let half = Shape::int(64).times(lanes);
        match (&operand.value, self.bound(operand)) {
            (Value::Wide(halves), _) => Ok(halves.map(|bits| self.splat(half, bits))),
            (Value::Undefined, _) => Ok([self.splat(half, 0); 2]),
            (_, Some(halves)) => Ok(halves),
            _ => Err(self.error(format!(
                "this value of the type {} is not supported",
                self.types.describe(operand.ty)
            ))),
        }
    }

    fn wide_result(&mut self, [low, high]: [Num; 2], width: u32, ty: Ty) -> Binding<'a> {
        let is_clean = width == 128 || self.known(high.id) == Some(0);
        let high = if is_clean {
            high
        } else {
            self.arithmetic_with(op::BitwiseAnd, high, Shape::int(width - 64).mask())
        };
        Binding::Wide([low, high], ty)
    }

    fn wide_arithmetic(
        &mut self,
        opcode: Opcode,
        first: &Operand,
        second: &Operand,
    ) -> Lowered<Option<[Num; 2]>> {
        let [low, high] = self.halves(first)?;
        let [other_low, other_high] = self.halves(second)?;
        Ok(Some(match (opcode, &second.value) {
            (op::IAdd, _) => {
                let sum = self.binary(op::IAdd, low, other_low);
                let upper = self.binary(op::IAdd, high, other_high);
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
                [
                    self.binary(op::BitwiseOr, kept, lowered),
                    self.arithmetic_with(op::ShiftRightLogical, high, amount),
                ]
            }
            (op::ShiftRightLogical, &Value::Wide([amount @ 64..128, 0])) => [
                self.arithmetic_with(op::ShiftRightLogical, high, amount - 64),
                self.splat(low.shape, 0),
            ],
            _ => return Ok(None),
        }))
    }
}
