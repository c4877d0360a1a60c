//! The ops that read and replace a box of lanes.

use super::shapes::{
    RANKED_VECTOR, ROW, SCALABLE_ROW, expect_type, is_scalable, lanes_of, least, resized,
};
use crate::common::Shaped;
use crate::common::checks::expect_same_elements;
use crate::common::sizes::unchanged;
use koine_ir::{Diagnostic, Dimension, Op, Value};

koine_ir::ops! {
    /// Gives the box of lanes with these offsets and sizes in the outer dimensions. Each stride is 1.
    pub ExtractStridedSlice = "vector.extract_strided_slice"(source: RANKED_VECTOR) -> (result: RANKED_VECTOR) {
        properties(offsets: Vec<i64>, sizes: Vec<i64>, strides: Vec<i64>),
        traits(SPECULATABLE), effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($result)"),
        verify_types(verify_extract),
        fold(|op| unchanged(op.source(), op.result())),
        fold_with(|op, constants| super::folds::of_splat(op.result(), constants[0]?)),
    }

    /// Gives a vector with the box of lanes at these offsets replaced. Each stride is 1.
    pub InsertStridedSlice = "vector.insert_strided_slice"(value: RANKED_VECTOR, dest: RANKED_VECTOR) -> (result = dest) {
        properties(offsets: Vec<i64>, strides: Vec<i64>),
        traits(SPECULATABLE), effects(PURE),
        format("$value `,` $dest attr-dict `:` type($value) `into` type($dest)"),
        verify_types(verify_insert),
        fold(|op| unchanged(op.value(), op.result())),
    }

    /// Gives some lanes of a scalable vector, from a position that is a multiple of their number.
    pub ScalableExtract = "vector.scalable.extract"(source: SCALABLE_ROW) -> (result: ROW) {
        properties(pos: u64),
        traits(SPECULATABLE), effects(PURE),
        format("$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)"),
        verify_types(|op| verify_piece(*op, op.source(), op.result(), op.pos())),
    }

    /// Gives a scalable vector with some lanes replaced, from a position that is a multiple of their number.
    pub ScalableInsert = "vector.scalable.insert"(value: ROW, dest: SCALABLE_ROW) -> (result = dest) {
        properties(pos: u64),
        traits(SPECULATABLE), effects(PURE),
        format("$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)"),
        verify_types(|op| verify_piece(*op, op.dest(), op.value(), op.pos())),
    }
}

fn verify_strides(op: Op<'_>, strides: &[i64], count: usize) -> Result<(), Diagnostic> {
    let are_ones = strides.len() == count && strides.iter().all(|&stride| stride == 1);
    op.require(are_ones, format_args!("needs {count} strides, each of 1"))
}

fn verify_range(
    op: Op<'_>,
    offset: i64,
    size: i64,
    dimension: Dimension,
) -> Result<(), Diagnostic> {
    let whole = least(dimension);
    let fits = offset >= 0 && size >= 1 && offset.saturating_add(size) <= whole;
    op.require(
        fits,
        format_args!("cannot have {size} lanes from {offset} on in a dimension of size {whole}"),
    )
}

fn verify_extract(op: ExtractStridedSlice<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.source());
    let sizes = op.sizes();
    op.require(
        op.offsets().len() == sizes.len(),
        "needs as many offsets as sizes",
    )?;
    op.require(
        sizes.len() <= source.rank(),
        "has more sizes than its vector has dimensions",
    )?;
    verify_strides(*op, &op.strides(), sizes.len())?;
    let mut shape = source.shape.to_vec();
    for ((offset, size), dimension) in op.offsets().into_iter().zip(sizes).zip(&mut shape) {
        verify_range(*op, offset, size, *dimension)?;
        op.require(
            !is_scalable(*dimension) || size == least(*dimension),
            "can take only all of a scalable dimension",
        )?;
        *dimension = resized(*dimension, size as u64);
    }
    expect_type(
        *op,
        "its result",
        op.result(),
        source.with_shape(op.context(), &shape),
    )
}

fn verify_insert(op: InsertStridedSlice<'_>) -> Result<(), Diagnostic> {
    expect_same_elements(*op, op.value(), op.dest())?;
    let part = lanes_of(op.value());
    let whole = lanes_of(op.dest());
    op.require(
        op.offsets().len() == whole.len(),
        "needs an offset for each dimension of its destination",
    )?;
    op.require(
        part.len() <= whole.len(),
        "cannot insert a vector into one with fewer dimensions",
    )?;
    verify_strides(*op, &op.strides(), part.len())?;
    let outer = whole.len() - part.len();
    for (position, (offset, &dimension)) in op.offsets().into_iter().zip(whole).enumerate() {
        if position < outer {
            verify_range(*op, offset, 1, dimension)?;
            continue;
        }
        let size = part[position - outer];
        verify_range(*op, offset, least(size), dimension)?;
        let are_fixed = !is_scalable(size) && !is_scalable(dimension);
        op.require(
            are_fixed || size == dimension,
            "can replace only all of a scalable dimension",
        )?;
    }
    Ok(())
}

fn verify_piece(
    op: Op<'_>,
    whole: Value<'_>,
    piece: Value<'_>,
    position: u64,
) -> Result<(), Diagnostic> {
    expect_same_elements(op, whole, piece)?;
    let length = least(lanes_of(piece)[0]) as u64;
    op.require(
        position.is_multiple_of(length),
        format_args!("needs a position that is a multiple of {length}"),
    )
}
