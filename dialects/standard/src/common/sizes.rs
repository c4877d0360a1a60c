//! Folds for the ops that ask a tensor or memref about its shape.

use super::mixed::Mixed;
use super::{Shaped, constant_integer};
use koine_ir::definition::{Folded, Interface};
use koine_ir::interfaces::Speculation;
use koine_ir::{Attr, Diagnostic, Op, Type, Value, ValueId, Values};

/// An op that knows the dynamic sizes of its one result, so that asking for one can be folded.
#[derive(Clone, Copy, Debug)]
pub struct KnownSizes {
    /// The size of a dimension whose type says `?`.
    pub size: for<'a> fn(Op<'a>, dimension: usize) -> Option<Mixed<'a>>,
}

impl Interface for KnownSizes {
    fn name(&self) -> &'static str {
        "KnownSizes"
    }
}

impl KnownSizes {
    /// Its first operand has a value for each `?`.
    pub const FIRST_OPERAND: Self = Self {
        size: |op, dimension| dynamic_size(op, op.operand_group(0), dimension),
    };
}

/// The one of `sizes` for a dimension of the result of `op`, where they stand for each `?` in turn.
pub(crate) fn dynamic_size<'a>(
    op: Op<'a>,
    sizes: Values<'a>,
    dimension: usize,
) -> Option<Mixed<'a>> {
    let result = Shaped::of_value(op.result(0));
    let before = (0..dimension).filter(|&earlier| result.size(earlier).is_none());
    Some(Mixed::Dynamic(sizes.get(before.count())?))
}

/// A `dim` cannot fail if it asks for a dimension that is there.
pub(crate) const DIMENSION_EXISTS: Speculation = Speculation {
    is_safe: |op| asked_dimension(op).is_some(),
};

fn asked_dimension(op: Op<'_>) -> Option<usize> {
    let dimension = usize::try_from(constant_integer(op.operand(1))?).ok()?;
    if dimension < Shaped::of_value(op.operand(0)).rank() {
        Some(dimension)
    } else {
        None
    }
}

/// Checks that the operand of a `dim` may have any.
pub(crate) fn expect_dimensions(op: Op<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.operand(0));
    op.require(
        !source.is_ranked || source.rank() != 0,
        "needs an operand that has dimensions",
    )
}

/// Folds `dim`, whose operands are a shaped value and a position.
pub(crate) fn fold_dim(op: Op<'_>) -> Option<Folded> {
    Some(match size_of(op.operand(0), asked_dimension(op)?)? {
        Mixed::Static(size) => Attr::integer(op.context(), Type::INDEX, size.into()).into(),
        Mixed::Dynamic(size) => size.into(),
    })
}

/// The size of a dimension, by the type of `shaped` or by the op that defines it.
pub(crate) fn size_of(shaped: Value<'_>, dimension: usize) -> Option<Mixed<'_>> {
    if let Some(size) = Shaped::of_value(shaped).size(dimension) {
        return Some(Mixed::Static(size));
    }
    let source = shaped.defining_op()?;
    (source.interface::<KnownSizes>()?.size)(source, dimension)
}

/// A slice has a value for each `?`, whichever dimensions its result leaves out.
pub(crate) const OF_SLICE: KnownSizes = KnownSizes {
    size: |op, dimension| dynamic_size(op, op.operand_group(2), dimension),
};

/// A cast knows the sizes that the type of its operand has.
pub(crate) const OF_OPERAND_TYPE: KnownSizes = KnownSizes {
    size: |op, dimension| {
        Some(Mixed::Static(
            Shaped::of_value(op.operand(0)).size(dimension)?,
        ))
    },
};

/// Folds `rank`.
pub(crate) fn fold_rank(op: Op<'_>) -> Option<Folded> {
    let shaped = Shaped::of_value(op.operand(0));
    if !shaped.is_ranked {
        return None;
    }
    Some(Attr::integer(op.context(), Type::INDEX, shaped.rank() as i128).into())
}

/// `source`, if it has the type of `result`.
pub(crate) fn unchanged(source: Value<'_>, result: Value<'_>) -> Option<Folded> {
    if source.ty() == result.ty() {
        Some(source.into())
    } else {
        None
    }
}

/// Folds a cast or a reshape that leads back to the type of its operand, or of what a like op made that from.
pub(crate) fn fold_round_trip(op: Op<'_>, is_like: impl Fn(Op<'_>) -> bool) -> Option<Folded> {
    let result = op.result(0).ty();
    if op.operand(0).ty() == result {
        return Some(op.operand(0).into());
    }
    let inner = op.operand(0).defining_op()?;
    if is_like(inner) && inner.operand(0).ty() == result {
        Some(inner.operand(0).into())
    } else {
        None
    }
}

/// Whether `ty` says all that `other` says about sizes.
pub(crate) fn is_at_least_as_static(ty: &Shaped<'_>, other: &Shaped<'_>) -> bool {
    ty.is_ranked
        && (0..other.rank())
            .all(|dimension| other.size(dimension).is_none() || ty.size(dimension).is_some())
}

/// The position in row-major order that constant `indices` pick in a static shape.
pub(crate) fn flat_position(
    shaped: &Shaped<'_>,
    indices: impl Iterator<Item = Option<i64>>,
) -> Option<usize> {
    let mut position: i64 = 0;
    for (dimension, index) in indices.enumerate() {
        let size = shaped.size(dimension)?;
        if !(0..size).contains(&index?) {
            return None;
        }
        position = position.checked_mul(size)?.checked_add(index?)?;
    }
    position.try_into().ok()
}

/// The sizes of a new tensor or memref, once those of its dynamic sizes that are constants have moved into its type.
pub(crate) struct Refined {
    pub(crate) ty: Type,
    pub(crate) dynamic_sizes: Vec<ValueId>,
}

/// `None` if no dynamic size is a constant.
pub(crate) fn refined(result: Value<'_>, mut sizes: Values<'_>) -> Option<Refined> {
    let shaped = Shaped::of_value(result);
    let mut shape = shaped.shape.to_vec();
    let mut dynamic_sizes = Vec::new();
    for dimension in shape
        .iter_mut()
        .filter(|dimension| dimension.count().is_none())
    {
        let size = sizes.next()?;
        *dimension = super::dimension(constant_integer(size));
        if dimension.count().is_none() {
            dynamic_sizes.push(size.id());
        }
    }
    if shape == shaped.shape {
        return None;
    }
    Some(Refined {
        ty: shaped.with_shape(result.context(), &shape),
        dynamic_sizes,
    })
}

/// For an op that makes a claim about sizes, which is undefined if it is wrong. Only the verifier can rule that out.
pub(crate) const IF_ALL_STATIC: Speculation = Speculation {
    is_safe: |op| op.operands().all(says_nothing_dynamic),
};

fn says_nothing_dynamic(operand: Value<'_>) -> bool {
    match Shaped::of(operand.context(), operand.ty()) {
        Some(shaped) => shaped.is_static() && shaped.layout.is_none(),
        None => operand.ty() != Type::INDEX,
    }
}
