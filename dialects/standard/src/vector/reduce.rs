//! Arithmetic on lanes and across them.

use super::CombiningKind;
use super::folds;
use super::mask::{Maskable, PURE_UNLESS_MASKED};
use super::shapes::{FLOATS, RANKED_VECTOR, expect_type, lanes_of, vector_or_scalar};
use crate::arith::FastMath;
use crate::common::Shaped;
use crate::common::constraints::{ELEMENT, VECTOR};
use koine_ir::Diagnostic;
use koine_ir::declare::DenseArray;
use rustc_hash::FxHashSet;

/// A mask has a lane for each of the first operand.
const MASKS_SOURCE: Maskable = Maskable::over(|op| lanes_of(op.operand(0)).to_vec());

koine_ir::ops! {
    /// Gives `lhs * rhs + acc` in each lane, rounded once.
    pub Fma = "vector.fma"(lhs: FLOATS, rhs = lhs, acc = lhs) -> (result = lhs) {
        traits(SPECULATABLE), effects(PURE),
        format("$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"),
    }

    /// Combines the lanes of a vector of at most one dimension, in order, starting with `acc` if that is there.
    pub Reduction = "vector.reduction"(vector: VECTOR, optional acc = dest) -> (dest = vector via ELEMENT) {
        properties(kind: CombiningKind, fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE), effects(PURE), implements(MASKS_SOURCE, PURE_UNLESS_MASKED),
        format("$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($vector) `into` type($dest)"),
        verify_types(|op| {
            op.require(lanes_of(op.vector()).len() <= 1, "takes a vector of at most one dimension")?;
            op.kind().expect_for(*op, op.dest().ty())
        }),
        fold_with(folds::reduction),
    }

    /// Combines the lanes along some dimensions into `acc`, which has the others.
    pub MultiReduction = "vector.multi_reduction"(source: RANKED_VECTOR, acc = dest) -> (dest) {
        properties(kind: CombiningKind, reduction_dims: DenseArray<i64>),
        traits(SPECULATABLE), effects(PURE), implements(MASKS_SOURCE, PURE_UNLESS_MASKED),
        format("$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)"),
        verify_types(verify_multi_reduction),
    }

    /// Gives the running combination along one dimension, and the last slice of that. An `inclusive` one starts with
    /// the first slice of the source, and any other with `initial`.
    pub Scan = "vector.scan"(source: RANKED_VECTOR, initial: VECTOR) -> (dest = source, accumulated = initial) {
        properties(kind: CombiningKind, reduction_dim: u64, inclusive: bool),
        traits(SPECULATABLE), effects(PURE),
        format("$kind `,` $source `,` $initial attr-dict `:` type($source) `,` type($initial)"),
        result_names(&["dest", "accumulated_value"]),
        verify_types(verify_scan),
    }
}

fn verify_multi_reduction(op: MultiReduction<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.source());
    let reduced: FxHashSet<i64> = op.reduction_dims().into_iter().collect();
    let mut kept = Vec::new();
    for (position, &dimension) in (0..).zip(source.shape) {
        if !reduced.contains(&position) {
            kept.push(dimension);
        }
    }
    expect_type(
        *op,
        "its result",
        op.dest(),
        vector_or_scalar(op.context(), &kept, source.element),
    )
}

fn verify_scan(op: Scan<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.source());
    let mut sizes = source.sizes();
    let along = op.reduction_dim();
    op.require(
        along < sizes.len() as u64,
        format_args!("has no dimension {along}"),
    )?;
    sizes.remove(along as usize);
    op.require(
        Shaped::of_value(op.initial()).sizes() == sizes,
        "needs an initial value with the other dimensions of its source",
    )?;
    op.kind().expect_for(*op, source.element)
}
