//! The sets of types and attributes that the ops allow, and the ways that one type follows from another.

use super::{Container, Layout, Shaped};
use koine_ir::definition::{AttrConstraint, Derivation, TypeConstraint};
use koine_ir::{Attr, Context, Signedness, Type, TypeKind};

/// `index`
pub const INDEX: TypeConstraint = TypeConstraint::only("`index`", |_| Type::INDEX);
/// `i1`
pub const I1: TypeConstraint = TypeConstraint::I1;
/// `i32`
pub const I32: TypeConstraint = TypeConstraint::only("`i32`", |_| Type::I32);
/// An integer of any signedness.
pub const INTEGER: TypeConstraint = TypeConstraint::new("an integer", is_integer);
/// A signless integer.
pub const SIGNLESS: TypeConstraint = TypeConstraint::new("a signless integer", is_signless);
/// A signless integer or `index`.
pub const SIGNLESS_OR_INDEX: TypeConstraint =
    TypeConstraint::new("a signless integer or `index`", is_signless_or_index);
/// A float.
pub const FLOAT: TypeConstraint = TypeConstraint::new("a float", is_float);

/// `i1`, or a vector or tensor of it.
pub const BOOL_LIKE: TypeConstraint =
    TypeConstraint::new("`i1`, or a vector or tensor of it", |context, ty| {
        lane_type(context, ty) == Type::I1
    });
/// A signless integer or `index`, or a vector or tensor of them.
pub const INTEGER_LIKE: TypeConstraint = TypeConstraint::new(
    "a signless integer or `index`, or a vector or tensor of them",
    |context, ty| is_signless_or_index(context, lane_type(context, ty)),
);
/// A signless integer, or a vector or tensor of them.
pub const FIXED_INTEGER_LIKE: TypeConstraint = TypeConstraint::new(
    "a signless integer, or a vector or tensor of them",
    |context, ty| is_signless(context, lane_type(context, ty)),
);
/// A float, or a vector or tensor of them.
pub const FLOAT_LIKE: TypeConstraint =
    TypeConstraint::new("a float, or a vector or tensor of them", |context, ty| {
        is_float(context, lane_type(context, ty))
    });

/// A vector, tensor or memref.
pub const SHAPED: TypeConstraint =
    TypeConstraint::new("a vector, tensor or memref", |context, ty| {
        Shaped::of(context, ty).is_some()
    });
/// A vector of any rank.
pub const VECTOR: TypeConstraint = TypeConstraint::new("a vector", |context, ty| {
    shaped_as(context, ty, Container::Vector).is_some()
});
/// A tensor, which may be unranked.
pub const ANY_TENSOR: TypeConstraint = TypeConstraint::new("a tensor", |context, ty| {
    shaped_as(context, ty, Container::Tensor).is_some()
});
/// A ranked tensor.
pub const TENSOR: TypeConstraint = TypeConstraint::new("a ranked tensor", |context, ty| {
    shaped_as(context, ty, Container::Tensor).is_some_and(|tensor| tensor.is_ranked)
});
/// A memref, which may be unranked.
pub const ANY_MEMREF: TypeConstraint = TypeConstraint::new("a memref", |context, ty| {
    shaped_as(context, ty, Container::MemRef).is_some()
});
/// A ranked memref.
pub const MEMREF: TypeConstraint = TypeConstraint::new("a ranked memref", |context, ty| {
    shaped_as(context, ty, Container::MemRef).is_some_and(|memref| memref.is_ranked)
});
/// A memref that has a [`Layout`].
pub const STRIDED_MEMREF: TypeConstraint =
    TypeConstraint::new("a memref with strides", |context, ty| {
        Shaped::of(context, ty).is_some_and(|memref| Layout::of(context, &memref).is_some())
    });

/// The type of the elements of a shaped type.
pub const ELEMENT: Derivation = Derivation::new("the element type of", |context, ty| {
    Some(Shaped::of(context, ty)?.element)
});
/// `i1`, in the shape of a type.
pub const BOOL_OF_SHAPE: Derivation = Derivation::new("`i1` in the shape of", |context, ty| {
    Some(with_lanes(context, ty, Type::I1))
});

/// A number of bytes that an address is a multiple of.
pub const ALIGNMENT: AttrConstraint =
    AttrConstraint::I64.such_that("an `i64` that is a power of two", |context, attr| {
        attr.as_int(context)
            .is_some_and(|bytes| bytes > 0 && bytes.count_ones() == 1)
    });
/// An `i32` that is a power of two.
pub(crate) const POWER_OF_TWO: AttrConstraint =
    AttrConstraint::I32.such_that("an `i32` that is a power of two", |context, attr| {
        attr.as_int(context)
            .is_some_and(|number| number > 0 && number.count_ones() == 1)
    });
/// `true` or `false`, and false where it is absent.
pub const FALSE_IF_ABSENT: AttrConstraint = AttrConstraint::BOOL.assuming(|_| Attr::FALSE);

/// The parts of `ty`, if it is of this kind.
pub fn shaped_as(context: &Context, ty: Type, container: Container) -> Option<Shaped<'_>> {
    Shaped::of(context, ty).filter(|shaped| shaped.container == container)
}

/// What an elementwise op works on: the elements of a vector or tensor, or any other type itself.
pub fn lane_type(context: &Context, ty: Type) -> Type {
    match *ty.kind(context) {
        TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } => element,
        _ => ty,
    }
}

/// `lane`, in the shape of `ty` if that has one.
pub fn with_lanes(context: &Context, ty: Type, lane: Type) -> Type {
    Shaped::of(context, ty).map_or(lane, |shaped| shaped.with_element(context, lane))
}

/// Whether it is an integer of any signedness.
pub fn is_integer(context: &Context, ty: Type) -> bool {
    ty.as_integer(context).is_some()
}

/// Whether it is a signless integer.
pub fn is_signless(context: &Context, ty: Type) -> bool {
    matches!(ty.as_integer(context), Some((_, Signedness::Signless)))
}

/// Whether it is a signless integer or `index`.
pub fn is_signless_or_index(context: &Context, ty: Type) -> bool {
    ty == Type::INDEX || is_signless(context, ty)
}

/// Whether it is a float.
pub fn is_float(context: &Context, ty: Type) -> bool {
    ty.as_float(context).is_some()
}
