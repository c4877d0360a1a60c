//! The booleans, integers and floats of SPIR-V.

use crate::grammar::FPEncoding;
use koine_ir::{Context, FloatKind, Type};

/// The floats of SPIR-V, each with the encoding that its `OpTypeFloat` names.
pub(crate) const FLOATS: [(FloatKind, Option<FPEncoding>); 6] = [
    (FloatKind::F32, None),
    (FloatKind::F16, None),
    (FloatKind::F64, None),
    (FloatKind::BF16, Some(FPEncoding::BFloat16KHR)),
    (FloatKind::F8E4M3FN, Some(FPEncoding::Float8E4M3EXT)),
    (FloatKind::F8E5M2, Some(FPEncoding::Float8E5M2EXT)),
];

/// Whether `ty` is an integer type other than `i1`, which is the boolean.
pub fn is_integer(context: &Context, ty: Type) -> bool {
    ty != Type::I1 && ty.as_integer(context).is_some_and(|(width, _)| width != 0)
}

/// Whether `ty` is a floating-point type that SPIR-V has.
pub fn is_float(context: &Context, ty: Type) -> bool {
    ty.as_float(context)
        .is_some_and(|kind| FLOATS.iter().any(|&(known, _)| known == kind))
}

/// Whether `ty` is a float whose `OpTypeFloat` names an encoding: `bf16`, or one of 8 bits.
pub(crate) fn is_encoded_float(context: &Context, ty: Type) -> bool {
    ty.as_float(context).is_some_and(|kind| {
        FLOATS
            .iter()
            .any(|&(known, encoding)| known == kind && encoding.is_some())
    })
}

pub(crate) fn is_scalar(context: &Context, ty: Type) -> bool {
    ty == Type::I1 || is_integer(context, ty) || is_float(context, ty)
}
