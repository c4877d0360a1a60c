//! Between matrices, or arrays of them, and the form in which a buffer stores them.

use super::composites::map_array;
use crate::lift::function::emit::Emitter;
use crate::lift::layout::{MatrixLayout, element_type};
use koine_core::Build;
use koine_core::builtins::Geometry;
use koine_core::types::{Matrix, element_count};
use koine_ir::{Diagnostic, Type, ValueId};

/// The value of the source's type `ty` that `stored` holds.
pub(super) fn from_stored(
    out: &mut Emitter,
    stored: ValueId,
    ty: Type,
    layout: MatrixLayout,
) -> Result<ValueId, Diagnostic> {
    let context = out.context;
    let lifted = out.lift_type(ty)?;
    if let Some(element) = element_type(context, ty) {
        return map_array(out, stored, lifted, &|out, part| {
            from_stored(out, part, element, layout)
        });
    }
    let wanted = out.expect(
        Matrix::of(context, lifted),
        "a matrix stride is on no matrix",
    )?;
    let matrix = reshape(out, stored, layout.oriented(wanted).ty(context));
    Ok(transpose_if_row_major(out, matrix, layout))
}

/// The opposite of [`from_stored`].
pub(super) fn to_stored(
    out: &mut Emitter,
    value: ValueId,
    ty: Type,
    layout: MatrixLayout,
) -> Result<ValueId, Diagnostic> {
    let stored = out.types.stored(ty, layout).map_err(|why| out.error(why))?;
    if let Some(element) = element_type(out.context, ty) {
        return map_array(out, value, stored, &|out, part| {
            to_stored(out, part, element, layout)
        });
    }
    let matrix = transpose_if_row_major(out, value, layout);
    Ok(reshape(out, matrix, stored))
}

fn transpose_if_row_major(out: &mut Emitter, matrix: ValueId, layout: MatrixLayout) -> ValueId {
    if layout.is_row_major {
        out.apply(Geometry::Transpose, &[matrix])
    } else {
        matrix
    }
}

/// The vectors of a matrix as an array, or the other way round.
fn reshape(out: &mut Emitter, value: ValueId, ty: Type) -> ValueId {
    if ty == out.type_of(value) {
        return value;
    }
    let mut vectors = Vec::new();
    for index in 0..element_count(out.context, ty).unwrap_or(0) {
        vectors.push(out.builder.element(value, index));
    }
    out.builder.construct(ty, &vectors)
}
