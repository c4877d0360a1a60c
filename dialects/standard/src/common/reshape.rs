//! What the ops that join and split dimensions have in common, for tensors and memrefs.
//!
//! Their `reassociation` has a group for each dimension of the collapsed type, which lists the dimensions
//! of the expanded type that it stands for.

use super::constraints::is_signless_or_index;
use super::{Container, KnownSizes, Layout, Shaped, checks, mixed, sizes};
use koine_ir::declare::{DenseArray, Key};
use koine_ir::definition::{Folded, OpDef};
use koine_ir::{Diagnostic, Op, Value, Values};

/// Checks that the groups take the dimensions of `expanded` in order, and multiply to those of `collapsed`.
pub(crate) fn check_groups(
    op: Op<'_>,
    groups: &[Vec<i64>],
    expanded: Value<'_>,
    collapsed: Value<'_>,
) -> Result<(), Diagnostic> {
    checks::expect_same_elements(op, expanded, collapsed)?;
    let expanded = Shaped::of_value(expanded);
    let collapsed = Shaped::of_value(collapsed);
    op.require(
        groups.len() == collapsed.rank(),
        format_args!("needs {} groups of dimensions", collapsed.rank()),
    )?;
    if groups.is_empty() {
        // MLIR takes a tensor's word for it.
        let is_single =
            expanded.container == Container::Tensor || expanded.element_count() == Some(1);
        return op.require(is_single, "can only drop dimensions of size 1");
    }
    let is_in_order = groups
        .iter()
        .flatten()
        .copied()
        .eq(0..expanded.rank() as i64);
    op.require(
        is_in_order && !groups.iter().any(Vec::is_empty),
        format_args!(
            "needs its groups to list {} dimensions in order",
            expanded.rank()
        ),
    )?;
    for (position, group) in groups.iter().enumerate() {
        let sizes = group
            .iter()
            .map(|&dimension| expanded.size(dimension as usize));
        let is_static = sizes.clone().all(|size| size.is_some());
        let product = if is_static {
            sizes.fold(Some(1), Layout::product)
        } else {
            None
        };
        op.require(
            product == collapsed.size(position),
            format_args!("needs collapsed dimension {position} to be the product of its group"),
        )?;
    }
    Ok(())
}

/// Checks the list of sizes that an expansion gives its result.
pub(crate) fn check_output_shape(
    op: Op<'_>,
    array: &[i64],
    values: Values<'_>,
) -> Result<(), Diagnostic> {
    let result = Shaped::of_value(op.result(0));
    mixed::check(op, "output sizes", array, &values, result.rank())?;
    for (given, size) in mixed::sizes(array).into_iter().zip(result.sizes()) {
        let agrees = size.is_none() || size == given || result.container == Container::Tensor;
        op.require(agrees, "needs its output shape to match its result")?;
    }
    Ok(())
}

/// An expansion knows the sizes in its output shape, which is its second operand.
pub(crate) const OUTPUT_SHAPE: KnownSizes = KnownSizes {
    size: |op, dimension| {
        const ARRAY: Key<DenseArray<i64>> = Key::new("static_output_shape");
        mixed::Mixed::list(&ARRAY.get(op), op.operand_group(1))
            .get(dimension)
            .copied()
    },
};

/// Folds a reshape that changes nothing, or that undoes the one before it, which is an `opposite`.
pub(crate) fn fold_undone(op: Op<'_>, opposite: &OpDef) -> Option<Folded> {
    // Two dynamic sizes could be split differently the second time.
    let is_decided = Shaped::of_value(op.result(0)).dynamic_count() <= 1;
    sizes::fold_round_trip(op, |inner| is_decided && inner.is(opposite))
}

/// Checks a reshape to the sizes in `shape`, its second operand.
pub(crate) fn check_dynamic_reshape(op: Op<'_>) -> Result<(), Diagnostic> {
    checks::expect_same_elements(op, op.operand(0), op.result(0))?;
    let shape = Shaped::of_value(op.operand(1));
    let result = Shaped::of_value(op.result(0));
    let is_list = shape.rank() == 1 && is_signless_or_index(op.context(), shape.element);
    op.require(
        is_list,
        "needs its shape to be one dimension of signless integers or indices",
    )?;
    let has_rank = !result.is_ranked || shape.size(0) == Some(result.rank() as i64);
    op.require(
        has_rank,
        "needs its shape to have a size for each dimension of its result",
    )
}
