//! Operators. Signed overflow is undefined in Metal, so whatever may wrap is worked out unsigned.

use super::Metal;
use koine_core::builtins::{Binary, Compare, Unary};
use koine_core::ops::{Constant, Construct};
use koine_core::types::Scalar;
use koine_core::{Build, ConstantValue, Number};
use koine_ir::{Builder, Diagnostic, ValueId};
use koine_msl::Function;

pub(super) fn unary(
    builder: &mut Builder<'_>,
    kind: Unary,
    value: ValueId,
) -> Result<ValueId, Diagnostic> {
    match kind {
        Unary::Neg => wrapping(builder, Function::Neg, &[value]),
        Unary::Not => builder.call(Function::Not, &[value]),
        Unary::Complement => builder.call(Function::Complement, &[value]),
    }
}

/// Divisors and shift amounts have already been brought into range.
pub(super) fn binary(
    builder: &mut Builder<'_>,
    kind: Binary,
    left: ValueId,
    right: ValueId,
) -> Result<ValueId, Diagnostic> {
    let shape = builder.shape(left);
    let mut both = [left, right];
    if shape.scalar.is_float() && shape.lanes > 1 && kind != Binary::Rem {
        both = match only_lane(builder, right) {
            Some(right) => [left, right],
            None => [only_lane(builder, left).unwrap_or(left), right],
        };
    }
    if kind == Binary::And
        && let Some(left) = Constant::number(builder.value(left))
        && let Some(right) = Constant::number(builder.value(right))
    {
        let bits = left.bits() & right.bits();
        return Ok(builder.constant(Number::from_bits(shape.scalar, bits)));
    }
    let is_bool = shape.scalar.is_bool();
    match kind {
        Binary::And if is_bool => builder.call(Function::LogicalAnd, &both),
        Binary::Or if is_bool => builder.call(Function::LogicalOr, &both),
        Binary::Xor if is_bool => builder.call(Function::Ne, &both),
        Binary::And => builder.call(Function::And, &both),
        Binary::Or => builder.call(Function::Or, &both),
        Binary::Xor => builder.call(Function::Xor, &both),
        Binary::Add => wrapping(builder, Function::Add, &both),
        Binary::Sub => wrapping(builder, Function::Sub, &both),
        // C++ multiplies two `ushort`s as `int`s, which can overflow.
        Binary::Mul if shape.lanes == 1 && matches!(shape.scalar, Scalar::I16 | Scalar::U16) => {
            let wide = both.map(|factor| builder.cast(factor, Scalar::U32));
            let product = builder.call(Function::Mul, &wide)?;
            Ok(builder.cast(product, shape.scalar))
        }
        Binary::Mul => wrapping(builder, Function::Mul, &both),
        Binary::Div => builder.call(Function::Div, &both),
        Binary::Rem if shape.scalar.is_float() => {
            let quotient = builder.call(Function::Div, &both)?;
            let whole = builder.call(Function::Trunc, &[quotient])?;
            let taken = builder.call(Function::Mul, &[right, whole])?;
            builder.call(Function::Sub, &[left, taken])
        }
        Binary::Rem => builder.call(Function::Rem, &both),
        Binary::Shl => {
            let amount = builder.cast(right, shape.unsigned().scalar);
            wrapping(builder, Function::Shl, &[left, amount])
        }
        Binary::Shr => {
            let amount = builder.cast(right, shape.scalar);
            builder.call(Function::Shr, &[left, amount])
        }
    }
}

/// The scalar that is in every lane of `vector`, if it is made so. Metal's arithmetic takes that as it is.
fn only_lane(builder: &mut Builder<'_>, vector: ValueId) -> Option<ValueId> {
    let view = builder.value(vector);
    if view.has_name() {
        return None;
    }
    if let Some(ConstantValue::Vector(lanes)) = Constant::defining(view).map(Constant::parts) {
        if lanes.iter().any(|&lane| lane != lanes[0]) {
            return None;
        }
        return Some(builder.constant(lanes[0]));
    }
    let mut elements = Construct::defining(view)?.elements();
    let first = elements.next()?;
    let is_scalar = first.ty().as_vector(view.context()).is_none();
    if is_scalar && elements.all(|element| element == first) {
        Some(first.id())
    } else {
        None
    }
}

fn wrapping(
    builder: &mut Builder<'_>,
    operator: Function,
    operands: &[ValueId],
) -> Result<ValueId, Diagnostic> {
    let shape = builder.shape(operands[0]);
    if !shape.scalar.is_signed() {
        return builder.call(operator, operands);
    }
    let mut bits = Vec::new();
    for &operand in operands {
        bits.push(builder.cast(operand, shape.unsigned().scalar));
    }
    let result = builder.call(operator, &bits)?;
    Ok(builder.cast(result, shape.scalar))
}

pub(super) fn comparison(kind: Compare) -> Function {
    match kind {
        Compare::Eq => Function::Eq,
        Compare::Ne => Function::Ne,
        Compare::Lt => Function::Lt,
        Compare::Le => Function::Le,
        Compare::Gt => Function::Gt,
        Compare::Ge => Function::Ge,
    }
}
