//! Operators and conversions, with signedness made explicit.

use super::Lifter;
use super::emit::with_sign;
use super::items::Item;
use crate::lift::Lifted;
use crate::lift::opcodes::Reading;
use crate::lift::types::shape_of;
use koine_core::Build;
use koine_core::attributes::FloatControls;
use koine_core::builtins::{Binary, Bits, Builtin, Compare, Geometry, Math, Unary};
use koine_core::types::{Matrix, Scalar};
use koine_ir::ValueId;
use koine_spirv::grammar::op;
use smallvec::SmallVec;

impl Lifter<'_, '_> {
    /// Whether to read the integer operands as signed. Where either way will do, the one that converts least.
    pub(super) fn is_read_as_signed(&mut self, reading: Reading, first: usize) -> Lifted<bool> {
        let context = self.context;
        let integer = |ty| {
            shape_of(context, ty)
                .map(|shape| shape.scalar)
                .filter(|scalar| scalar.is_integer())
        };
        Ok(match (reading, integer(self.current.ty)) {
            (Reading::Either, Some(result)) => result.is_signed(),
            (Reading::Either, None) => {
                let is_constant = matches!(self.item(first)?, Item::Constant(..))
                    && self.operand_count() > first + 1;
                integer(self.typed(first + usize::from(is_constant))?.1)
                    .is_some_and(Scalar::is_signed)
            }
            _ => reading == Reading::Signed,
        })
    }

    /// An instruction that does just what `builtin` does.
    pub(super) fn direct(&mut self, builtin: Builtin, reading: Reading) -> Lifted<ValueId> {
        let is_signed = self.is_read_as_signed(reading, 0)?;
        let count = self.operand_count();
        let mut operands = SmallVec::<[ValueId; 4]>::new();
        for index in 0..count {
            operands.push(match builtin {
                Builtin::Binary(Binary::Shl | Binary::Shr) if index == 1 => self.value(index)?,
                Builtin::Bits(Bits::ExtractBits | Bits::InsertBits) if index + 2 >= count => {
                    self.value_as(index, Scalar::U32)?
                }
                Builtin::Math(Math::Ldexp) if index == 1 => self
                    .value_read_as(index, true)
                    .map(|exponent| self.convert(exponent, Scalar::I32))?,
                Builtin::Geometry(Geometry::Refract) if index == 2 => self
                    .result_shape()
                    .and_then(|shape| self.value_as(index, shape.scalar))?,
                _ => self.value_read_as(index, is_signed)?,
            });
        }
        use Geometry::{FaceForward, Normalize, Reflect, Refract};
        let value = match builtin {
            Builtin::Geometry(function @ (Normalize | FaceForward | Reflect | Refract))
                if self.result_shape()?.lanes == 1 =>
            {
                self.of_scalars(function, &operands)?
            }
            _ => self.apply(builtin, &operands),
        };
        if self.current.opcode == op::FmaKHR {
            let context = self.context;
            let op = self
                .builder
                .value(value)
                .defining_op()
                .expect("it is a builtin");
            let controls = FloatControls {
                no_contraction: true,
                ..FloatControls::of(op)
            };
            let op = op.id();
            controls.apply(context, self.builder.body_mut(), op);
        }
        self.as_result(value)
    }

    /// The operators and conversions that are not one builtin.
    pub(super) fn arithmetic(&mut self) -> Lifted<Option<ValueId>> {
        let value = match self.current.opcode {
            op::Bitcast => self.bitcast()?,
            op::ConvertSToF | op::SConvert => self.conversion(true)?,
            op::ConvertUToF | op::UConvert | op::FConvert => self.conversion(false)?,
            op::ConvertUToPtr | op::ConvertPtrToU => self.conversion(false)?,
            opcode @ (op::ConvertFToS | op::ConvertFToU) => {
                let scalar = with_sign(self.result_shape()?.scalar, opcode == op::ConvertFToS);
                self.value_as(0, scalar)
                    .and_then(|value| self.as_result(value))?
            }
            op::VectorTimesScalar => {
                let [vector, scalar] = self.values()?;
                self.scale(vector, scalar)?
            }
            op::OuterProduct => self.outer_product()?,
            op::SMod => self.signed_modulo()?,
            op::FMod => self.float_modulo()?,
            op::FOrdNotEqual | op::LessOrGreater => self.less_or_greater()?,
            op::FUnordEqual => self
                .less_or_greater()
                .map(|differ| self.apply(Unary::Not, &[differ]))?,
            op::FUnordLessThan => self.negated(Compare::Ge)?,
            op::FUnordLessThanEqual => self.negated(Compare::Gt)?,
            op::FUnordGreaterThan => self.negated(Compare::Le)?,
            op::FUnordGreaterThanEqual => self.negated(Compare::Lt)?,
            _ => return self.integer_function(),
        };
        Ok(Some(value))
    }

    fn bitcast(&mut self) -> Lifted<ValueId> {
        let from = self.operand_shape(0)?;
        let to = self.result_shape()?;
        if from.scalar.is_integer() && to.scalar.is_integer() && from.lanes == to.lanes {
            return self.value_as(0, to.scalar);
        }
        self.value(0).map(|value| self.builder.bitcast(value, to))
    }

    fn conversion(&mut self, is_signed: bool) -> Lifted<ValueId> {
        let value = self.value_read_as(0, is_signed)?;
        let scalar = self.result_shape()?.scalar;
        let converted = self.convert(value, scalar);
        if converted != value {
            self.control(converted, true, false);
        }
        Ok(converted)
    }

    fn scale(&mut self, vector: ValueId, scalar: ValueId) -> Lifted<ValueId> {
        let factor = self.builder.broadcast(scalar, self.shape(vector)?.lanes);
        Ok(self.apply(Binary::Mul, &[vector, factor]))
    }

    fn outer_product(&mut self) -> Lifted<ValueId> {
        let ty = self.result_type()?;
        let [left, right] = self.values()?;
        let count = self
            .expect(Matrix::of(self.context, ty), "its result is no matrix")?
            .columns;
        let column = |index| {
            self.lanes(right, index, 1)
                .and_then(|factor| self.scale(left, factor))
        };
        let columns = (0..count).map(column).collect::<Lifted<Vec<_>>>()?;
        Ok(self.builder.construct(ty, &columns))
    }

    /// The remainder that has the sign of the divisor.
    fn signed_modulo(&mut self) -> Lifted<ValueId> {
        let x = self.value_read_as(0, true)?;
        let y = self.value_read_as(1, true)?;
        let remainder = self.apply(Binary::Rem, &[x, y]);
        let signs = self.apply(Binary::Xor, &[remainder, y]);
        let conditions = [
            self.apply_with(Compare::Lt, signs, 0)?,
            self.apply_with(Compare::Ne, remainder, 0)?,
        ];
        let has_wrong_sign = self.apply(Binary::And, &conditions);
        let moved = self.apply(Binary::Add, &[remainder, y]);
        let modulo = self.apply(Math::Select, &[has_wrong_sign, moved, remainder]);
        self.as_result(modulo)
    }

    fn float_modulo(&mut self) -> Lifted<ValueId> {
        let [x, y] = self.values()?;
        let quotient = self.apply(Binary::Div, &[x, y]);
        let whole = self.apply(Math::Floor, &[quotient]);
        let multiple = self.apply(Binary::Mul, &[y, whole]);
        Ok(self.apply(Binary::Sub, &[x, multiple]))
    }

    fn less_or_greater(&mut self) -> Lifted<ValueId> {
        let operands: [_; 2] = self.values()?;
        let sides = [Compare::Lt, Compare::Gt].map(|side| self.apply(side, &operands));
        Ok(self.apply(Binary::Or, &sides))
    }

    /// An unordered comparison: true with a NaN.
    fn negated(&mut self, opposite: Compare) -> Lifted<ValueId> {
        let operands: [_; 2] = self.values()?;
        let holds = self.apply(opposite, &operands);
        Ok(self.apply(Unary::Not, &[holds]))
    }
}
