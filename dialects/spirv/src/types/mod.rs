//! The types of SPIR-V.
//!
//! Booleans, integers, floats, vectors and functions are builtin types. An integer with signedness 1
//! is `si32`, and one with signedness 0 is `i32` (`ui32` is written the same). `void` is `none`.
//!
//! A module may hold several arrays, structs and pointers that differ only in their names or
//! decorations, so those types have a dictionary of them, keyed as on an op.

mod aggregate;
mod composite;
mod constant;
mod element;
mod image;
mod pointer;
mod regular;
mod scalar;
mod shaped;
mod structure;
mod structure_syntax;

pub use aggregate::{Array, RuntimeArray};
pub use composite::{component, constituent};
pub(crate) use composite::{constituent_count, has_open_constituents, may_be_empty};
pub(crate) use constant::{check_value, constituent_type};
pub(crate) use element::is_spirv_type;
pub use image::{Image, ImageArrayed, ImageDepth, ImageSamplerUse, ImageSampling, SampledImage};
pub use pointer::Pointer;
pub(crate) use pointer::is_buffer_reference;
pub use regular::regular;
pub(crate) use regular::{BY_HAND, REGULAR, is_regular, regular_def, regular_opcode};
pub(crate) use scalar::{FLOATS, is_encoded_float, is_scalar};
pub use scalar::{is_float, is_integer};
pub use shaped::{CooperativeMatrix, Matrix, Tensor};
pub use structure::{Member, Struct};

use crate::grammar::{Opcode, op};
use koine_ir::definition::EnumDef;
use koine_ir::{Context, Type};

pub(crate) const ENUMS: &[&EnumDef] = &[
    ImageDepth::DEF,
    ImageArrayed::DEF,
    ImageSampling::DEF,
    ImageSamplerUse::DEF,
];

/// The instruction that declares `ty`, if it is a type of this dialect.
pub fn opcode_of(context: &Context, ty: Type) -> Option<Opcode> {
    if Struct::of(context, ty).is_some() {
        return Some(op::TypeStruct);
    }
    let (def, _) = ty.as_dialect(context)?;
    let by_hand = [
        (&aggregate::ARRAY, op::TypeArray),
        (&aggregate::RUNTIME_ARRAY, op::TypeRuntimeArray),
        (&pointer::POINTER, op::TypePointer),
        (&shaped::MATRIX, op::TypeMatrix),
        (&shaped::COOPERATIVE_MATRIX, op::TypeCooperativeMatrixKHR),
        (&shaped::TENSOR, op::TypeTensorARM),
        (&image::IMAGE, op::TypeImage),
        (&image::SAMPLED_IMAGE, op::TypeSampledImage),
    ];
    for (known, opcode) in by_hand {
        if known == def {
            return Some(opcode);
        }
    }
    regular_opcode(def)
}
