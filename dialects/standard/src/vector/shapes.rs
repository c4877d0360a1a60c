//! The types that the ops allow, and rules about their shapes.

use crate::common::checks::expect_related;
use crate::common::constraints::{is_float, is_integer, shaped_as};
use crate::common::{Container, Shaped, vector_type};
use koine_ir::definition::TypeConstraint;
use koine_ir::{Context, Diagnostic, Dimension, Op, Type, Value};

fn is_vector_that(context: &Context, ty: Type, test: impl Fn(Shaped<'_>) -> bool) -> bool {
    shaped_as(context, ty, Container::Vector).is_some_and(test)
}

pub(crate) const RANKED_VECTOR: TypeConstraint =
    TypeConstraint::new("a vector with at least one dimension", |context, ty| {
        is_vector_that(context, ty, |vector| vector.rank() > 0)
    });
pub(super) const FIXED_VECTOR: TypeConstraint =
    TypeConstraint::new("a vector that is not scalable", |context, ty| {
        is_vector_that(context, ty, |vector| !vector.is_scalable())
    });
pub(super) const ROW: TypeConstraint =
    TypeConstraint::new("a vector with one dimension", |context, ty| {
        is_vector_that(context, ty, |vector| vector.rank() == 1)
    });
pub(super) const SCALABLE_ROW: TypeConstraint =
    TypeConstraint::new("a scalable vector with one dimension", |context, ty| {
        is_vector_that(context, ty, |vector| {
            vector.rank() == 1 && vector.is_scalable()
        })
    });
pub(super) const INDEX_ROW: TypeConstraint =
    TypeConstraint::new("a vector of `index` with one dimension", |context, ty| {
        is_vector_that(context, ty, |vector| {
            vector.rank() == 1 && vector.element == Type::INDEX
        })
    });
pub(super) const FLOATS: TypeConstraint =
    TypeConstraint::new("a vector of floats", |context, ty| {
        is_vector_that(context, ty, |vector| is_float(context, vector.element))
    });
pub(super) const OFFSETS: TypeConstraint =
    TypeConstraint::new("a vector of integers or `index`", |context, ty| {
        is_vector_that(context, ty, |vector| {
            vector.rank() > 0
                && (vector.element == Type::INDEX || is_integer(context, vector.element))
        })
    });
pub(super) const BOOLS: TypeConstraint = TypeConstraint::new("a vector of `i1`", |context, ty| {
    is_vector_that(context, ty, |vector| vector.element == Type::I1)
});
pub(super) const MASK: TypeConstraint = TypeConstraint::new(
    "a vector of `i1` with at least one dimension",
    |context, ty| {
        is_vector_that(context, ty, |vector| {
            vector.rank() > 0 && vector.element == Type::I1
        })
    },
);
pub(super) const FIXED_MASK: TypeConstraint =
    TypeConstraint::new("a vector of `i1` that is not scalable", |context, ty| {
        MASK.allows(context, ty) && FIXED_VECTOR.allows(context, ty)
    });

/// The least size of a dimension of a vector.
pub(super) fn least(dimension: Dimension) -> i64 {
    dimension.count().map_or(0, u64::cast_signed)
}

pub(super) fn is_scalable(dimension: Dimension) -> bool {
    matches!(dimension, Dimension::Scalable(_))
}

/// A dimension of `size`, which is scalable if `like` is.
pub(super) fn resized(like: Dimension, size: u64) -> Dimension {
    if is_scalable(like) {
        Dimension::Scalable(size)
    } else {
        Dimension::Fixed(size)
    }
}

/// `vector<shape x element>`, or `element` for an empty shape.
pub(super) fn vector_or_scalar(context: &Context, shape: &[Dimension], element: Type) -> Type {
    if shape.is_empty() {
        element
    } else {
        vector_type(context, shape, element)
    }
}

/// The shape of a vector. Any other value has none.
pub(super) fn lanes_of(value: Value<'_>) -> &[Dimension] {
    shaped_as(value.context(), value.ty(), Container::Vector).map_or(&[], |vector| vector.shape)
}

/// Checks that two vectors have the same sizes.
pub(super) fn expect_same_sizes(
    op: Op<'_>,
    left: Value<'_>,
    right: Value<'_>,
) -> Result<(), Diagnostic> {
    let is_same = Shaped::of_value(left).sizes() == Shaped::of_value(right).sizes();
    expect_related(op, is_same, "the same shape", left, right)
}

/// Checks that `value`, which is `what` to the op, has the type `wanted`.
pub(super) fn expect_type(
    op: Op<'_>,
    what: &str,
    value: Value<'_>,
    wanted: Type,
) -> Result<(), Diagnostic> {
    if value.ty() == wanted {
        return Ok(());
    }
    let found = value.ty().display(op.context());
    let wanted = wanted.display(op.context());
    Err(op.error(format_args!("needs {what} to be `{wanted}`, not `{found}`")))
}
