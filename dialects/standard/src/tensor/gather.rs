//! Reading and replacing slices at places that another tensor lists.

use crate::common::constraints::{TENSOR, is_signless_or_index};
use crate::common::{Shaped, checks};
use koine_ir::declare::{DenseArray, Flag};
use koine_ir::{Diagnostic, Op, Value, ops};

ops! {
    /// Gives a slice for each row of `indices`, which says where it is in the dimensions that `gather_dims` lists.
    /// The result has size 1 in those, or leaves them out.
    pub Gather = "tensor.gather"(source: TENSOR, indices: TENSOR) -> (result: TENSOR) {
        properties(gather_dims: DenseArray<i64>, unique: Flag),
        effects(PURE),
        format("$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? attr-dict
                `:` functional-type(operands, results)"),
        result_names(&["gather"]),
        verify_types(|op| verify_slices(*op, &op.gather_dims(), op.source(), op.indices(), op.result())),
    }

    /// Gives a tensor with the slices that `tensor.gather` would take replaced. No two may be the same.
    pub Scatter = "tensor.scatter"(source: TENSOR, dest: TENSOR, indices: TENSOR) -> (result: TENSOR) {
        properties(scatter_dims: DenseArray<i64>, unique: Flag),
        effects(PURE),
        format("$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? attr-dict
                `:` functional-type(operands, results)"),
        result_names(&["scatter"]),
        verify_types(|op| {
            op.require(op.unique(), "needs `unique`")?;
            verify_slices(*op, &op.scatter_dims(), op.dest(), op.indices(), op.source())
        }),
    }
}

fn verify_slices(
    op: Op<'_>,
    picked: &[i64],
    whole: Value<'_>,
    indices: Value<'_>,
    slices: Value<'_>,
) -> Result<(), Diagnostic> {
    checks::expect_same_elements(op, whole, slices)?;
    let is_same = Shaped::of_value(whole).layout == Shaped::of_value(slices).layout;
    checks::expect_related(op, is_same, "the same encoding", whole, slices)?;
    let whole = Shaped::of_value(whole);
    let indices = Shaped::of_value(indices);
    op.require(
        is_signless_or_index(op.context(), indices.element),
        "needs its indices to be signless integers or `index`",
    )?;
    let are_dimensions = picked
        .iter()
        .all(|dimension| (0..whole.rank() as i64).contains(dimension));
    op.require(
        !picked.is_empty()
            && are_dimensions
            && picked.is_sorted_by(|earlier, later| earlier < later),
        "needs to list some dimensions of its tensor, in rising order",
    )?;
    let mut rows = indices.sizes();
    op.require(
        rows.pop() == Some(Some(picked.len() as i64)),
        "needs each row of its indices to have one for each listed dimension",
    )?;
    let mut full = rows.clone();
    let mut reduced = rows;
    for (dimension, size) in (0..).zip(whole.sizes()) {
        if picked.binary_search(&dimension).is_ok() {
            full.push(Some(1));
        } else {
            full.push(size);
            reduced.push(size);
        }
    }
    let found = Shaped::of_value(slices).sizes();
    op.require(
        found == full || found == reduced,
        "needs its slices to have a dimension for each of its rows of indices and of its tensor",
    )
}
