//! Which type of the core dialect holds a value of each type.

use koine_core::types::{Scalar, Shape};
use koine_ir::{Context, Diagnostic, Op, Signedness, Type};
use koine_standard::common::constraints::shaped_as;
use koine_standard::common::{Container, Shaped};

/// An integer without a sign is held as an unsigned one, and `index` has 32 bits.
fn scalar(context: &Context, ty: Type) -> Option<Scalar> {
    match ty.as_integer(context) {
        Some((width @ 2.., Signedness::Signless)) => Scalar::integer(width, false),
        _ if ty == Type::INDEX => Some(Scalar::U32),
        _ => Scalar::of(context, ty),
    }
}

/// The shape of a number or a vector. A vector of one lane is a scalar.
pub(crate) fn shape(context: &Context, ty: Type) -> Option<Shape> {
    let Some(vector) = shaped_as(context, ty, Container::Vector) else {
        return Some(scalar(context, ty)?.lanes(1));
    };
    let lanes = vector
        .element_count()
        .filter(|&lanes| lanes <= 4 && vector.rank() <= 1 && !vector.is_scalable())?;
    Some(scalar(context, vector.element)?.lanes(lanes as u32))
}

/// The shape of a value that `op` has.
pub(crate) fn expect_shape(op: Op<'_>, ty: Type) -> Result<Shape, Diagnostic> {
    let context = op.context();
    shape(context, ty).ok_or_else(|| {
        let help = match Shaped::of(context, ty).map(|shaped| shaped.container) {
            Some(Container::Tensor) => "use memrefs in place of tensors, as `mlir-opt --one-shot-bufferize` does",
            Some(Container::MemRef) => "a GPU must know which buffer a memref is, so choose between offsets, not between memrefs",
            Some(Container::Vector) => "use vectors of one dimension, with at most 4 lanes",
            None => "use `i1`, integers of 8, 16, 32 or 64 bits, `index`, `f16`, `f32` or `f64`",
        };
        op.error(format_args!("uses `{}` in a way that a GPU cannot", ty.display(context))).with_help(help)
    })
}
