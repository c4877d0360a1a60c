//! The sets of types that the ops ask for, and the rules that several families share.

use crate::types::{
    self, CooperativeMatrix, Image, Matrix, Pointer, SampledImage, Struct, is_float, is_integer,
    is_scalar,
};
use koine_ir::definition::{Derivation, TypeConstraint};
use koine_ir::{Context, Diagnostic, FloatKind, Op, Type};

/// The element type of a vector that SPIR-V has, and any other type itself.
#[inline]
fn lane(context: &Context, ty: Type) -> Type {
    ty.as_vector(context)
        .filter(|&(length, _)| length > 1)
        .map_or(ty, |(_, element)| element)
}

/// As [`lane`], and also through a cooperative matrix.
#[inline]
fn cell(context: &Context, ty: Type) -> Type {
    CooperativeMatrix::of(context, ty).map_or_else(|| lane(context, ty), |matrix| matrix.element)
}

/// The floats that arithmetic is defined on.
fn is_ieee(ty: Type) -> bool {
    ty == Type::F32 || ty == Type::F16 || ty == Type::F64
}

fn is_number(context: &Context, ty: Type) -> bool {
    is_integer(context, ty) || is_float(context, ty)
}

fn is_vector_of(
    context: &Context,
    ty: Type,
    lengths: impl std::ops::RangeBounds<u32>,
    test: impl Fn(Type) -> bool,
) -> bool {
    ty.as_vector(context)
        .is_some_and(|(length, element)| lengths.contains(&length) && test(element))
}

fn is_word(context: &Context, ty: Type) -> bool {
    ty.as_integer(context).is_some_and(|(width, _)| width == 32)
}

macro_rules! constraints {
    ($($name:ident = $description:literal, $test:expr;)*) => {
        $(pub(crate) const $name: TypeConstraint = TypeConstraint::new($description, $test);)*
    };
}

constraints! {
    VALUE = "a SPIR-V type", types::is_spirv_type;
    BOOLS = "a boolean or a vector of them", |cx, ty| lane(cx, ty) == Type::I1;
    BOOL_VECTOR = "a vector of booleans", |cx, ty| is_vector_of(cx, ty, 2.., |element| element == Type::I1);
    INT = "an integer", is_integer;
    WORD = "a 32-bit integer", is_word;
    INTS = "an integer or a vector of them", |cx, ty| is_integer(cx, lane(cx, ty));
    WORDS = "a 32-bit integer or a vector of them", |cx, ty| is_word(cx, lane(cx, ty));
    SHORTS = "a 16-bit integer or a vector of them", |cx, ty| lane(cx, ty).as_integer(cx).is_some_and(|(width, _)| width == 16);
    BALLOT = "a vector of four 32-bit integers", |cx, ty| is_vector_of(cx, ty, 4..=4, |element| is_word(cx, element));
    INT_CELLS = "an integer, or a vector or cooperative matrix of them", |cx, ty| is_integer(cx, cell(cx, ty));
    FLOAT = "a float", is_float;
    FLOATS = "an `f16`, `f32` or `f64`, or a vector of them", |cx, ty| is_ieee(lane(cx, ty));
    ANY_FLOATS = "a float or a vector of them", |cx, ty| is_float(cx, lane(cx, ty));
    SINGLES = "an `f32` or a vector of them", |cx, ty| lane(cx, ty) == Type::F32;
    NARROW_FLOATS = "an `f16` or `f32`, or a vector of them",
        |cx, ty| matches!(lane(cx, ty).as_float(cx), Some(FloatKind::F16 | FloatKind::F32 | FloatKind::BF16));
    FLOAT_VECTOR = "a vector of `f16`, `f32` or `f64`", |cx, ty| is_vector_of(cx, ty, 2.., is_ieee);
    ANY_FLOAT_VECTOR = "a vector of floats", |cx, ty| is_vector_of(cx, ty, 2.., |element| is_float(cx, element));
    FLOAT_CELLS = "an `f16`, `f32` or `f64`, or a vector or cooperative matrix of them", |cx, ty| is_ieee(cell(cx, ty));
    ANY_FLOAT_CELLS = "a float, or a vector or cooperative matrix of them", |cx, ty| is_float(cx, cell(cx, ty));
    NUMBERS = "a number or a vector of them", |cx, ty| is_number(cx, lane(cx, ty));
    SCALARS = "a scalar or a vector", |cx, ty| is_scalar(cx, lane(cx, ty));
    VECTOR = "a vector", |cx, ty| is_vector_of(cx, ty, 2.., |element| is_scalar(cx, element));
    MATRIX = "a matrix", |cx, ty| Matrix::of(cx, ty).is_some();
    COOPERATIVE_MATRIX = "a cooperative matrix", |cx, ty| CooperativeMatrix::of(cx, ty).is_some();
    POINTER = "a pointer", |cx, ty| Pointer::of(cx, ty).is_some();
    STRUCT = "a struct", |cx, ty| Struct::of(cx, ty).is_some();
    IMAGE = "an image", |cx, ty| Image::of(cx, ty).is_some();
    SAMPLED_IMAGE = "a sampled image", |cx, ty| SampledImage::of(cx, ty).is_some();
    TENSOR = "a tensor", |cx, ty| types::Tensor::of(cx, ty).is_some();
}

pub(crate) const POINTEE: Derivation = Derivation::new("the pointee type of", |cx, ty| {
    Pointer::of(cx, ty).map(|pointer| pointer.pointee)
});
pub(crate) const COMPONENT: Derivation = Derivation::new("the component type of", |cx, ty| {
    Some(types::component(cx, ty))
});
pub(crate) const AS_BOOLS: Derivation =
    Derivation::new("one boolean for each component of", |cx, ty| {
        Some(
            ty.as_vector(cx)
                .map_or(Type::I1, |(length, _)| Type::vector(cx, length, Type::I1)),
        )
    });

/// How many components a type has in each direction. It is 0 in one that the type does not have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) rows: u32,
    pub(crate) columns: u32,
}

impl Extent {
    pub(crate) const SCALAR: Self = Self {
        rows: 0,
        columns: 0,
    };
}

pub(crate) fn extent(context: &Context, ty: Type) -> Extent {
    if let Some((rows, _)) = ty.as_vector(context) {
        return Extent { rows, columns: 0 };
    }
    match CooperativeMatrix::of(context, ty) {
        Some(matrix) => Extent {
            rows: matrix.rows,
            columns: matrix.columns,
        },
        None => Extent::SCALAR,
    }
}

pub(crate) fn width(context: &Context, ty: Type) -> Option<u32> {
    types::component(context, ty).bit_width(context)
}

fn all_alike<T: PartialEq>(
    op: Op<'_>,
    mut types: impl Iterator<Item = Type>,
    what: &str,
    measure: impl Fn(&Context, Type) -> T,
) -> Result<(), Diagnostic> {
    let context = op.context();
    let Some(first) = types.next() else {
        return Ok(());
    };
    match types.find(|&ty| ty != first && measure(context, ty) != measure(context, first)) {
        Some(other) => Err(op.error(format_args!(
            "needs `{}` and `{}` to have {what}",
            first.display(context),
            other.display(context)
        ))),
        None => Ok(()),
    }
}

/// The types may differ only in signedness.
pub(crate) fn alike_but_for_sign(
    op: Op<'_>,
    types: impl Iterator<Item = Type>,
) -> Result<(), Diagnostic> {
    all_alike(
        op,
        types,
        "the same width and number of components",
        |context, ty| (extent(context, ty), width(context, ty)),
    )
}

pub(crate) fn verify_same_width(op: Op<'_>) -> Result<(), Diagnostic> {
    alike_but_for_sign(
        op,
        op.operands().chain(op.results()).map(|value| value.ty()),
    )
}

pub(crate) fn verify_same_extent(op: Op<'_>) -> Result<(), Diagnostic> {
    all_alike(
        op,
        op.operands().chain(op.results()).map(|value| value.ty()),
        "the same number of components",
        extent,
    )
}

/// An error unless `found`, the type of `what`, is `wanted`.
#[inline]
pub(crate) fn expect_type(
    op: Op<'_>,
    what: &str,
    found: Type,
    wanted: Type,
) -> Result<(), Diagnostic> {
    if found == wanted {
        return Ok(());
    }
    Err(op.error(format_args!(
        "needs {what} to be `{}`, not `{}`",
        wanted.display(op.context()),
        found.display(op.context())
    )))
}
