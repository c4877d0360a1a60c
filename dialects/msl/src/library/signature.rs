//! Signatures, as patterns over types. The constants are the vocabulary of the table.

use crate::types::{AddressSpace, TagKind};
use koine_core::builtins::{Builtin, Geometry};
use koine_core::types::{CoreType, Pointer, Scalar, Shape};
use koine_ir::{Context, Type};

/// `None` if the operands do not fit, and else the result, if there is one.
pub(super) type Resolved = Option<Option<Type>>;

/// The types that `T` may stand for.
type Set = fn(Shape) -> bool;

pub(super) const ANY: Set = |_| true;
pub(super) const BOOLEAN: Set = |shape| shape.scalar.is_bool();
pub(super) const BOOL_VECTOR: Set = |shape| BOOLEAN(shape) && shape.lanes > 1;
pub(super) const NUMBER: Set = |shape| !shape.scalar.is_bool();
pub(super) const INTEGER: Set = |shape| shape.scalar.is_integer();
pub(super) const FLOATING: Set = |shape| shape.scalar.is_float();
pub(super) const FLOAT_VECTOR: Set = |shape| FLOATING(shape) && shape.lanes > 1;
pub(super) const THREE_FLOATS: Set = |shape| FLOATING(shape) && shape.lanes == 3;
pub(super) const SCALAR: Set = |shape| shape.lanes == 1;
pub(super) const SHORT_NUMBER: Set = |shape| NUMBER(shape) && shape.scalar.width() <= 32;
pub(super) const SHORT_INTEGER: Set = |shape| INTEGER(shape) && shape.scalar.width() <= 32;
pub(super) const ONLY_ULONG: Set = |shape| shape.scalar == Scalar::U64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    /// The type that the row is for.
    Whole,
    Lane,
    /// As many lanes of another scalar.
    Lanes(Scalar),
    Only(Shape),
    Tag(TagKind),
    IntsReference,
    Reference,
    Expected,
    Atomic {
        is_written: bool,
    },
    Void,
}

pub(super) const T: Pattern = Pattern::Whole;
pub(super) const S: Pattern = Pattern::Lane;
pub(super) const VOID: Pattern = Pattern::Void;
pub(super) const BOOLS: Pattern = Pattern::Lanes(Scalar::Bool);
pub(super) const INTS: Pattern = Pattern::Lanes(Scalar::I32);
pub(super) const BOOL: Pattern = Pattern::Only(Scalar::Bool.lanes(1));
pub(super) const USHORT: Pattern = Pattern::Only(Scalar::U16.lanes(1));
pub(super) const UINT: Pattern = Pattern::Only(Scalar::U32.lanes(1));
pub(super) const FLOAT: Pattern = Pattern::Only(Scalar::F32.lanes(1));
pub(super) const FLOAT2: Pattern = Pattern::Only(Scalar::F32.lanes(2));
pub(super) const FLOAT3: Pattern = Pattern::Only(Scalar::F32.lanes(3));
pub(super) const FLOAT4: Pattern = Pattern::Only(Scalar::F32.lanes(4));
pub(super) const INTS_REFERENCE: Pattern = Pattern::IntsReference;
pub(super) const REFERENCE: Pattern = Pattern::Reference;
pub(super) const EXPECTED: Pattern = Pattern::Expected;
pub(super) const ATOMIC: Pattern = Pattern::Atomic { is_written: true };
pub(super) const READ_ATOMIC: Pattern = Pattern::Atomic { is_written: false };
pub(super) const ORDER: Pattern = Pattern::Tag(TagKind::MemoryOrder);
pub(super) const FLAGS: Pattern = Pattern::Tag(TagKind::MemFlags);
pub(super) const SCOPE: Pattern = Pattern::Tag(TagKind::ThreadScope);
pub(super) const VOTE: Pattern = Pattern::Tag(TagKind::SimdVote);
pub(super) const BIAS: Pattern = Pattern::Tag(TagKind::Bias);
pub(super) const LEVEL: Pattern = Pattern::Tag(TagKind::Level);
pub(super) const GRADIENT_2D: Pattern = Pattern::Tag(TagKind::Gradient2d);
pub(super) const GRADIENT_3D: Pattern = Pattern::Tag(TagKind::Gradient3d);
pub(super) const GRADIENT_CUBE: Pattern = Pattern::Tag(TagKind::GradientCube);

#[derive(Clone, Copy)]
pub(super) enum Signature {
    Row(Set, &'static [Pattern], Pattern),
    Rule(fn(&Context, &[Type]) -> Resolved),
}

impl Signature {
    pub(super) fn resolve(self, context: &Context, types: &[Type]) -> Resolved {
        let (set, operands, result) = match self {
            Self::Row(set, operands, result) => (set, operands, result),
            Self::Rule(rule) => return rule(context, types),
        };
        let whole = match operands.first() {
            Some(Pattern::Whole) => Shape::of(context, *types.first()?)?,
            Some(&Pattern::Atomic { is_written }) => {
                atomic(context, *types.first()?, is_written)?.lanes(1)
            }
            _ => Scalar::U32.lanes(1),
        };
        let fits = |(&pattern, &ty): (&Pattern, &Type)| match pattern {
            Pattern::Atomic { .. } => true,
            Pattern::IntsReference => thread_pointee(context, ty) == INTS.ty(context, whole),
            Pattern::Reference | Pattern::Expected => {
                thread_pointee(context, ty) == T.ty(context, whole)
            }
            _ => pattern.ty(context, whole) == Some(ty),
        };
        let is_match =
            set(whole) && operands.len() == types.len() && operands.iter().zip(types).all(fits);
        is_match.then(|| result.ty(context, whole))
    }
}

impl Pattern {
    fn ty(self, context: &Context, whole: Shape) -> Option<Type> {
        match self {
            Self::Whole => Some(whole.ty(context)),
            Self::Lane => Some(whole.scalar.ty(context)),
            Self::Lanes(scalar) => Some(whole.with_scalar(scalar).ty(context)),
            Self::Only(shape) => Some(shape.ty(context)),
            Self::Tag(kind) => Some(kind.ty(context)),
            Self::IntsReference
            | Self::Reference
            | Self::Expected
            | Self::Atomic { .. }
            | Self::Void => None,
        }
    }
}

pub(super) fn thread_pointee(context: &Context, ty: Type) -> Option<Type> {
    let pointer = Pointer::of(context, ty)?;
    (AddressSpace::of(pointer.space)? == AddressSpace::Thread && pointer.access.can_write())
        .then_some(pointer.pointee)
}

fn atomic(context: &Context, ty: Type, is_written: bool) -> Option<Scalar> {
    let pointer = Pointer::of(context, ty)?;
    let CoreType::Atomic(scalar) = CoreType::of(context, pointer.pointee)? else {
        return None;
    };
    let is_shared = match AddressSpace::of(pointer.space)? {
        AddressSpace::Device => true,
        AddressSpace::Threadgroup => matches!(scalar, Scalar::I32 | Scalar::U32),
        AddressSpace::Thread | AddressSpace::Constant => false,
    };
    (is_shared && (pointer.access.can_write() || !is_written)).then_some(scalar)
}

fn as_in_core(context: &Context, builtin: Geometry, types: &[Type]) -> Resolved {
    Builtin::from(builtin)
        .result_types(context, types.iter().copied())
        .map(|results| results.first().copied())
}

/// A scalar may stand on either side of a vector.
pub(super) fn arithmetic(context: &Context, types: &[Type]) -> Resolved {
    let &[left, right] = types else { return None };
    let with_scalar =
        |types: [Type; 2]| Signature::Row(NUMBER, &[T, S], T).resolve(context, &types);
    let of_lanes = Signature::Row(NUMBER, &[T, T], T).resolve(context, types);
    of_lanes
        .or_else(|| with_scalar([left, right]))
        .or_else(|| with_scalar([right, left]))
}

pub(super) fn product(context: &Context, types: &[Type]) -> Resolved {
    arithmetic(context, types).or_else(|| as_in_core(context, Geometry::MatrixMultiply, types))
}

pub(super) fn union(context: &Context, types: &[Type]) -> Resolved {
    let of_lanes = Signature::Row(INTEGER, &[T, T], T).resolve(context, types);
    of_lanes.or_else(|| Signature::Row(ANY, &[FLAGS, FLAGS], FLAGS).resolve(context, types))
}

pub(super) fn transpose(context: &Context, types: &[Type]) -> Resolved {
    as_in_core(context, Geometry::Transpose, types)
}

pub(super) fn determinant(context: &Context, types: &[Type]) -> Resolved {
    as_in_core(context, Geometry::Determinant, types)
}
