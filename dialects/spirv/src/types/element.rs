//! Which types belong to SPIR-V.

use super::scalar::is_scalar;
use koine_ir::definition::dialect_of;
use koine_ir::{Context, Type, TypeKind};

/// Whether a value in SPIR-V can have the type `ty`.
pub(crate) fn is_spirv_type(context: &Context, ty: Type) -> bool {
    match ty.kind(context) {
        TypeKind::None => true,
        TypeKind::Vector { .. } => ty
            .as_vector(context)
            .is_some_and(|(length, element)| length > 1 && is_scalar(context, element)),
        TypeKind::Dialect { def, .. } => dialect_of(def.name()) == "spirv",
        TypeKind::Identified(identified) => dialect_of(identified.def().name()) == "spirv",
        _ => is_scalar(context, ty),
    }
}

pub(super) fn check_element(context: &Context, ty: Type) -> Result<(), String> {
    if is_spirv_type(context, ty) {
        Ok(())
    } else {
        Err(format!("`{}` is not a SPIR-V type", ty.display(context)))
    }
}
