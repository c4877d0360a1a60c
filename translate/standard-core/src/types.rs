//! Which type of the core dialect holds a value of each type.

use koine_core::types::{Array, Length, Scalar, Shape};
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

/// The most lanes that a vector of the core dialect has. A longer one is held as an array.
const SHORT: u32 = 4;

/// The most lanes that a vector may have, since each becomes a value of its own.
const LONGEST: i64 = 256;

/// The shape of a number or a vector. A vector of one lane is a scalar.
pub(crate) fn shape(context: &Context, ty: Type) -> Option<Shape> {
    let Some(vector) = shaped_as(context, ty, Container::Vector) else {
        return Some(scalar(context, ty)?.lanes(1));
    };
    let lanes = vector
        .element_count()
        .filter(|&lanes| lanes <= LONGEST && vector.rank() <= 1 && !vector.is_scalable())?;
    Some(scalar(context, vector.element)?.lanes(lanes as u32))
}

pub(crate) fn is_long(shape: Shape) -> bool {
    shape.lanes > SHORT
}

/// The type of the core dialect that holds a value of this shape.
pub(crate) fn holder(context: &Context, shape: Shape) -> Type {
    if !is_long(shape) {
        return shape.ty(context);
    }
    let lane = shape.scalar.lanes(1).ty(context);
    Array::new(context, lane, Length::Fixed(shape.lanes)).ty(context)
}

/// The shape of a value that `op` has.
pub(crate) fn expect_shape(op: Op<'_>, ty: Type) -> Result<Shape, Diagnostic> {
    let context = op.context();
    shape(context, ty).ok_or_else(|| {
        let help = match Shaped::of(context, ty).map(|shaped| shaped.container) {
            Some(Container::Tensor) => "use memrefs in place of tensors, as `mlir-opt --one-shot-bufferize` does",
            Some(Container::MemRef) => "a GPU must know which buffer a memref is, so choose between offsets, not between memrefs",
            Some(Container::Vector) => "use vectors of one fixed dimension, with at most 256 lanes",
            None => "use `i1`, integers of 8, 16, 32 or 64 bits, `index`, `f16`, `f32` or `f64`",
        };
        misuse(op, ty, help)
    })
}

/// The shape of an element in memory, or of a value that threads exchange.
pub(crate) fn expect_short(op: Op<'_>, ty: Type) -> Result<Shape, Diagnostic> {
    let shape = expect_shape(op, ty)?;
    if is_long(shape) {
        return Err(misuse(
            op,
            ty,
            "as an element of a memref, or between threads, a vector has at most 4 lanes",
        ));
    }
    Ok(shape)
}

fn misuse(op: Op<'_>, ty: Type, help: &str) -> Diagnostic {
    let ty = ty.display(op.context());
    op.error(format_args!("uses `{ty}` in a way that a GPU cannot"))
        .with_help(help)
}
