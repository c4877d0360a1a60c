//! The types of SPIR-V.
//!
//! Booleans, integers, floats, vectors and functions are builtin types. An integer with signedness 1
//! is `si32`, and one with signedness 0 is `i32` (`ui32` is written the same). `void` is `none`.
//!
//! A module may hold several arrays, structs and pointers that differ only in their names or
//! decorations, so those types have a dictionary of them, keyed as on an op.

mod aggregate;
mod composite;
mod image;
mod pointer;
mod regular;
mod shaped;
mod structure;
mod structure_syntax;

pub use aggregate::{Array, RuntimeArray};
pub use composite::{component, constituent};
pub(crate) use composite::{constituent_count, has_open_constituents, may_be_empty};
pub use image::{Image, ImageArrayed, ImageDepth, ImageSamplerUse, ImageSampling, SampledImage};
pub use pointer::Pointer;
pub(crate) use pointer::is_buffer_reference;
pub use regular::regular;
pub(crate) use regular::{is_regular, regular_def, regular_opcode};
pub use shaped::{CooperativeMatrix, Matrix, Tensor};
pub use structure::{Member, Struct};

use crate::grammar::FPEncoding;
use koine_ir::definition::{DataDef, EnumDef, dialect_of};
use koine_ir::{Context, FloatKind, Type, TypeKind};

const BY_HAND: &[&DataDef] = &[
    &aggregate::ARRAY,
    &aggregate::RUNTIME_ARRAY,
    &structure::STRUCT,
    &pointer::POINTER,
    &shaped::MATRIX,
    &shaped::COOPERATIVE_MATRIX,
    &shaped::TENSOR,
    &image::IMAGE,
    &image::SAMPLED_IMAGE,
];

pub(crate) static ALL: [&DataDef; BY_HAND.len() + regular::DEFS.len()] =
    crate::joined(BY_HAND, regular::DEFS);

pub(crate) const ENUMS: &[&EnumDef] = &[
    ImageDepth::DEF,
    ImageArrayed::DEF,
    ImageSampling::DEF,
    ImageSamplerUse::DEF,
];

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

/// Whether a value in SPIR-V can have the type `ty`.
pub(crate) fn is_spirv_type(context: &Context, ty: Type) -> bool {
    match ty.kind(context) {
        TypeKind::None => true,
        TypeKind::Vector { .. } => ty
            .as_vector(context)
            .is_some_and(|(length, element)| length > 1 && is_scalar(context, element)),
        TypeKind::Dialect { def, .. } => dialect_of(def.name()) == "spirv",
        TypeKind::Identified(identified) => *identified.def() == structure::STRUCT,
        _ => is_scalar(context, ty),
    }
}

fn check_element(context: &Context, ty: Type) -> Result<(), String> {
    if is_spirv_type(context, ty) {
        Ok(())
    } else {
        Err(format!("`{}` is not a SPIR-V type", ty.display(context)))
    }
}
