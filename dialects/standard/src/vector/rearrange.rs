//! The ops that move lanes or bits about.

use super::access::POISON_INDEX;
use super::folds;
use super::shapes::{
    FIXED_VECTOR, RANKED_VECTOR, expect_type, is_scalable, lanes_of, least, resized,
};
use crate::common::checks::{expect_related, expect_same_elements};
use crate::common::constraints::VECTOR;
use crate::common::{Shaped, as_permutation};
use koine_ir::declare::DenseArray;
use koine_ir::definition::{Derivation, Inputs};
use koine_ir::{Context, Diagnostic, Dimension, Type};

const DOUBLED: Derivation = Derivation::new("twice the last dimension of", |context, ty| {
    with_last_size(context, ty, |size| size.checked_mul(2))
});
const HALVED: Derivation = Derivation::new("half the last dimension of", |context, ty| {
    with_last_size(context, ty, |size| {
        if size.is_multiple_of(2) {
            Some(size / 2)
        } else {
            None
        }
    })
});

koine_ir::ops! {
    /// Reads the bits of each innermost row as lanes of another type.
    pub Bitcast = "vector.bitcast"(source: VECTOR) -> (result: VECTOR) {
        traits(SPECULATABLE), effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($result)"),
        verify_types(verify_bitcast),
        fold(|op| folds::undone(*op)),
    }

    /// Gives the same lanes, in row-major order, in another shape.
    pub ShapeCast = "vector.shape_cast"(source: VECTOR) -> (result: VECTOR) {
        traits(SPECULATABLE), effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($result)"),
        verify_types(verify_shape_cast),
        fold(|op| folds::undone(*op)), fold_with(folds::shape_cast_constant),
        rewrite(folds::skip_inner_shape_cast),
    }

    /// Reorders dimensions: dimension `n` of the result is dimension `permutation[n]` of the operand.
    pub Transpose = "vector.transpose"(vector: VECTOR) -> (result: VECTOR) {
        properties(permutation: DenseArray<i64>),
        traits(SPECULATABLE), effects(PURE),
        format("$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)"),
        verify_types(verify_transpose),
        fold(folds::transpose), fold_with(|op, constants| folds::of_splat(op.result(), constants[0]?)),
    }

    /// Picks along the outermost dimension, from the first operand followed by the second. -1 picks poison.
    pub Shuffle = "vector.shuffle"(first: FIXED_VECTOR, second: FIXED_VECTOR) -> (vector: RANKED_VECTOR = inferred) {
        properties(mask: DenseArray<i64>),
        traits(SPECULATABLE), effects(PURE),
        format("operands $mask attr-dict `:` type(operands)"),
        infer_results(shuffled_type), verify_types(verify_shuffle),
        fold(folds::shuffle), fold_with(folds::shuffle_constants),
    }

    /// Takes a lane from each operand in turn, along the innermost dimension.
    pub Interleave = "vector.interleave"(lhs: VECTOR, rhs = lhs) -> (result = lhs via DOUBLED) {
        traits(SPECULATABLE), effects(PURE),
        format("$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"),
    }

    /// Gives the lanes at even positions of the innermost dimension, and those at odd ones.
    pub Deinterleave = "vector.deinterleave"(source: RANKED_VECTOR) -> (even = source via HALVED, odd = even) {
        traits(SPECULATABLE), effects(PURE),
        format("$source attr-dict `:` type($source) `->` type($even)"),
        result_names(&["res1", "res2"]),
    }
}

/// A vector with no dimensions counts as one of size 1.
fn with_last_size(context: &Context, ty: Type, change: fn(u64) -> Option<u64>) -> Option<Type> {
    let vector = Shaped::of(context, ty)?;
    let mut shape = vector.shape.to_vec();
    let last = shape.pop().unwrap_or(Dimension::Fixed(1));
    shape.push(resized(last, change(last.count()?)?));
    Some(vector.with_shape(context, &shape))
}

fn verify_bitcast(op: Bitcast<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.source());
    let result = Shaped::of_value(op.result());
    let outer = source.rank().saturating_sub(1);
    let has_same_rows =
        source.rank() == result.rank() && source.sizes()[..outer] == result.sizes()[..outer];
    expect_related(
        *op,
        has_same_rows,
        "the same outer dimensions",
        op.source(),
        op.result(),
    )?;
    let row_bits = |vector: Shaped<'_>| {
        let width = vector.element.bit_width(op.context()).unwrap_or(0);
        i128::from(width) * i128::from(vector.size(outer).unwrap_or(1))
    };
    expect_related(
        *op,
        row_bits(source) == row_bits(result),
        "as many bits in a row",
        op.source(),
        op.result(),
    )
}

fn verify_shape_cast(op: ShapeCast<'_>) -> Result<(), Diagnostic> {
    expect_same_elements(*op, op.source(), op.result())?;
    let source = Shaped::of_value(op.source());
    let result = Shaped::of_value(op.result());
    expect_related(
        *op,
        source.element_count() == result.element_count(),
        "as many lanes",
        op.source(),
        op.result(),
    )?;
    let scalable = |vector: Shaped<'_>| {
        vector
            .shape
            .iter()
            .filter(|&&size| is_scalable(size))
            .count()
    };
    expect_related(
        *op,
        scalable(source) == scalable(result),
        "as many scalable dimensions",
        op.source(),
        op.result(),
    )
}

fn verify_transpose(op: Transpose<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.vector());
    let Some(order) = as_permutation(&op.permutation(), source.rank()) else {
        return Err(op.error("needs each of its dimensions once in its permutation"));
    };
    let shape: Vec<_> = order.into_iter().map(|from| source.shape[from]).collect();
    // MLIR compares only the sizes.
    let wanted = source.with_shape(op.context(), &shape);
    let result = Shaped::of_value(op.result());
    if result.element == source.element
        && result
            .shape
            .iter()
            .map(|size| size.count())
            .eq(shape.iter().map(|size| size.count()))
    {
        return Ok(());
    }
    expect_type(*op, "its result", op.result(), wanted)
}

fn shuffled_type(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
    let first = Shaped::of(inputs.context(), inputs.operand_type(0)).ok_or("takes vectors")?;
    let mask = inputs.property(Shuffle::MASK_KEY)?;
    if mask.is_empty() {
        return Err("needs to pick at least one position".into());
    }
    let mut shape = vec![Dimension::Fixed(mask.len() as u64)];
    shape.extend(first.shape.iter().skip(1));
    Ok(vec![first.with_shape(inputs.context(), &shape)])
}

fn verify_shuffle(op: Shuffle<'_>) -> Result<(), Diagnostic> {
    expect_same_elements(*op, op.first(), op.second())?;
    let first = lanes_of(op.first());
    let second = lanes_of(op.second());
    let has_same_rows = first.len() == second.len() && first.get(1..) == second.get(1..);
    expect_related(
        *op,
        has_same_rows,
        "the same inner dimensions",
        op.first(),
        op.second(),
    )?;
    let length = |shape: &[Dimension]| shape.first().map_or(1, |&size| least(size));
    let total = length(first).saturating_add(length(second));
    for index in op.mask() {
        op.require(
            (POISON_INDEX..total).contains(&index),
            format_args!("picks position {index} of {total}"),
        )?;
    }
    Ok(())
}
