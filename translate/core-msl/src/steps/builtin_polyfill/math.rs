//! Numeric functions, and functions on bits.

use super::helpers::{Helper, Helpers};
use super::{Metal, left_over, operators};
use koine_core::Build;
use koine_core::builtins::{Bits, Geometry, Math, Pack, Unary};
use koine_core::types::{Matrix, Scalar};
use koine_ir::{Builder, Diagnostic, ValueId};
use koine_msl::Function;

/// Matches the builtins that Metal has under the same name.
macro_rules! namesakes {
    ($kind:expr, $family:ident: $($name:ident)*) => {
        match $kind {
            $($family::$name => Some(Function::$name),)*
            _ => None,
        }
    };
}

pub(super) fn math(
    builder: &mut Builder<'_>,
    kind: Math,
    operands: &[ValueId],
) -> Result<Vec<ValueId>, Diagnostic> {
    let x = operands[0];
    let shape = builder.shape(x);
    let is_float = shape.scalar.is_float();
    let value = match kind {
        Math::Abs if is_float => builder.call(Function::Fabs, operands),
        Math::Abs if shape.scalar.is_signed() => {
            let negated = operators::unary(builder, Unary::Neg, x)?;
            builder.call(Function::Max, &[x, negated])
        }
        Math::Abs => Ok(x),
        Math::Sign if !is_float => {
            let raised = builder.call_with(Function::Max, x, -1)?;
            builder.call_with(Function::Min, raised, 1)
        }
        Math::Min if is_float => builder.call(Function::Fmin, operands),
        Math::Max if is_float => builder.call(Function::Fmax, operands),
        Math::Select => {
            let condition = builder.broadcast(x, builder.shape(operands[1]).lanes);
            builder.call(Function::Select, &[operands[2], operands[1], condition])
        }
        Math::Round => builder.call(Function::Rint, operands),
        Math::InverseSqrt => builder.call(Function::Rsqrt, operands),
        Math::Modf => {
            let whole = builder.var(shape.ty(builder.context()), None);
            return Ok(vec![
                builder.call(Function::Modf, &[x, whole])?,
                builder.load(whole),
            ]);
        }
        Math::Frexp => {
            let exponent = builder.var(shape.with_scalar(Scalar::I32).ty(builder.context()), None);
            return Ok(vec![
                builder.call(Function::Frexp, &[x, exponent])?,
                builder.load(exponent),
            ]);
        }
        Math::QuantizeToF16 => quantize(builder, x),
        Math::Degrees => scale(builder, x, 1_f64.to_degrees()),
        Math::Radians => scale(builder, x, 1_f64.to_radians()),
        _ => {
            let function = namesakes!(kind, Math:
                Sign Min Max Saturate Floor Ceil Trunc Fract Ldexp Fma Sqrt Mix IsNan IsInf
                Clamp Step Smoothstep Exp Exp2 Log Log2 Pow
                Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh
            );
            builder.call(function.ok_or_else(|| left_over(builder, kind))?, operands)
        }
    };
    Ok(vec![value?])
}

fn scale(builder: &mut Builder<'_>, x: ValueId, factor: f64) -> Result<ValueId, Diagnostic> {
    let factor = builder.splat_float(builder.shape(x), factor);
    builder.call(Function::Mul, &[x, factor])
}

/// Metal's conversion keeps the subnormals of `half`, which must become zero.
fn quantize(builder: &mut Builder<'_>, x: ValueId) -> Result<ValueId, Diagnostic> {
    const LEAST_NORMAL_HALF: f64 = 1.0 / 16384.0;
    let shape = builder.shape(x);
    let narrow = builder.cast(x, Scalar::F16);
    let rounded = builder.cast(narrow, Scalar::F32);
    let zero = builder.splat_int(shape, 0);
    let signed_zero = builder.call(Function::Copysign, &[zero, x])?;
    let magnitude = builder.call(Function::Fabs, &[x])?;
    let least = builder.splat_float(shape, LEAST_NORMAL_HALF);
    let is_tiny = builder.call(Function::Lt, &[magnitude, least])?;
    builder.call(Function::Select, &[rounded, signed_zero, is_tiny])
}

pub(super) fn geometry(
    builder: &mut Builder<'_>,
    kind: Geometry,
    operands: &[ValueId],
    helpers: &Helpers,
) -> Result<ValueId, Diagnostic> {
    let is_scalar = builder
        .shape_of(operands[0])
        .is_some_and(|shape| shape.lanes == 1);
    let matrix = Matrix::of(builder.context(), builder.type_of(operands[0]));
    match kind {
        Geometry::All | Geometry::Any if is_scalar => Ok(operands[0]),
        Geometry::Length if is_scalar => builder.call(Function::Fabs, operands),
        Geometry::Distance if is_scalar => {
            let difference = builder.call(Function::Sub, operands)?;
            builder.call(Function::Fabs, &[difference])
        }
        Geometry::MatrixMultiply => builder.call(Function::Mul, operands),
        Geometry::Inverse if let Some(matrix) = matrix => {
            helpers.call(builder, Helper::Inverse(matrix), operands)
        }
        _ => {
            let function = namesakes!(kind, Geometry:
                All Any Dot Cross Length Distance Normalize FaceForward Reflect Refract
                Transpose Determinant
            );
            builder.call(function.ok_or_else(|| left_over(builder, kind))?, operands)
        }
    }
}

pub(super) fn bits(
    builder: &mut Builder<'_>,
    kind: Bits,
    operands: &[ValueId],
) -> Result<ValueId, Diagnostic> {
    let x = operands[0];
    let shape = builder.shape(x);
    let function = match kind {
        Bits::CountLeadingZeros => Function::Clz,
        Bits::CountTrailingZeros => Function::Ctz,
        Bits::CountOneBits => Function::Popcount,
        Bits::ReverseBits => Function::ReverseBits,
        Bits::ExtractBits => Function::ExtractBits,
        Bits::InsertBits => Function::InsertBits,
        Bits::MulHigh => Function::Mulhi,
        Bits::FirstLeadingBit => return first_leading_bit(builder, x),
        Bits::FirstTrailingBit => {
            let count = builder.call(Function::Ctz, operands)?;
            let none = builder.splat_int(shape, -1);
            let is_zero = builder.call_with(Function::Eq, x, 0)?;
            return builder.call(Function::Select, &[count, none, is_zero]);
        }
    };
    builder.call(function, operands)
}

fn first_leading_bit(builder: &mut Builder<'_>, mut x: ValueId) -> Result<ValueId, Diagnostic> {
    let shape = builder.shape(x);
    let last = i128::from(shape.scalar.width() - 1);
    if shape.scalar.is_signed() {
        let signs = builder.call_with(Function::Shr, x, last)?;
        x = builder.call(Function::Xor, &[x, signs])?;
    }
    // With no bit set the count is the width, and the difference wraps to all ones.
    let bits = builder.bits(x);
    let last = builder.splat_int(shape.unsigned(), last);
    let count = builder.call(Function::Clz, &[bits])?;
    let position = builder.call(Function::Sub, &[last, count])?;
    Ok(builder.bitcast(position, shape))
}

pub(super) fn pack(
    builder: &mut Builder<'_>,
    kind: Pack,
    operands: &[ValueId],
    helpers: &Helpers,
) -> Result<ValueId, Diagnostic> {
    match kind {
        Pack::Pack4x8Snorm => builder.call(Function::PackSnorm4x8, operands),
        Pack::Pack4x8Unorm => builder.call(Function::PackUnorm4x8, operands),
        Pack::Pack2x16Snorm => builder.call(Function::PackSnorm2x16, operands),
        Pack::Pack2x16Unorm => builder.call(Function::PackUnorm2x16, operands),
        Pack::Unpack4x8Snorm => builder.call(Function::UnpackSnorm4x8, operands),
        Pack::Unpack4x8Unorm => builder.call(Function::UnpackUnorm4x8, operands),
        Pack::Unpack2x16Snorm => builder.call(Function::UnpackSnorm2x16, operands),
        Pack::Unpack2x16Unorm => builder.call(Function::UnpackUnorm2x16, operands),
        Pack::Pack2x16Float => {
            let halves = builder.cast(operands[0], Scalar::F16);
            Ok(builder.bitcast(halves, Scalar::U32.lanes(1)))
        }
        Pack::Unpack2x16Float => {
            let halves = builder.bitcast(operands[0], Scalar::F16.lanes(2));
            Ok(builder.cast(halves, Scalar::F32))
        }
        Pack::Dot4I8Packed => helpers.call(builder, Helper::Dot4(Scalar::I8), operands),
        Pack::Dot4U8Packed => helpers.call(builder, Helper::Dot4(Scalar::U8), operands),
        _ => Err(left_over(builder, kind)),
    }
}
