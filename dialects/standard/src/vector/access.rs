//! The ops that read and replace one lane, or all the lanes under some outer positions.

use super::folds;
use super::shapes::{expect_type, lanes_of, least, vector_or_scalar};
use crate::common::checks::expect_same_elements;
use crate::common::constraints::{INDEX, VECTOR};
use crate::common::mixed::{self, DYNAMIC, MIXED, Mixed};
use crate::common::{Shaped, vector_type};
use koine_ir::declare::DenseArray;
use koine_ir::{Diagnostic, Dimension, Op, Value, Values};

/// A position or a lane of a shuffle that stands for poison.
pub const POISON_INDEX: i64 = -1;

koine_ir::ops! {
    /// Gives the lane, or the smaller vector, at a position. One outside the vector gives poison.
    pub Extract = "vector.extract"(source: VECTOR, variadic dynamic_position: INDEX) -> (result) {
        properties(static_position: DenseArray<i64>),
        traits(SPECULATABLE), effects(PURE),
        format("$source `` custom<Mixed>($dynamic_position, $static_position) attr-dict `:` type($result) `from` type($source)"),
        directives(&[MIXED]),
        verify_types(verify_extract),
        fold_with(folds::extract_constant), fold(folds::extract),
        rewrite(folds::static_extract, folds::extract_past_insert, folds::merge_extracts),
    }

    /// Gives a vector with the lane, or the smaller vector, at a position replaced. One outside it gives poison.
    pub Insert = "vector.insert"(value, dest: VECTOR, variadic dynamic_position: INDEX) -> (result = dest) {
        properties(static_position: DenseArray<i64>),
        traits(SPECULATABLE), effects(PURE),
        format("$value `,` $dest custom<Mixed>($dynamic_position, $static_position) attr-dict `:` type($value) `into` type($dest)"),
        directives(&[MIXED]),
        verify_types(verify_insert),
        fold_with(folds::insert_constant), fold(folds::insert),
        rewrite(folds::static_insert),
    }
}

impl<'a> Extract<'a> {
    /// The index in each outer dimension.
    pub fn position(self) -> Vec<Mixed<'a>> {
        Mixed::list(&self.static_position(), self.dynamic_position())
    }
}

impl<'a> Insert<'a> {
    /// The index in each outer dimension.
    pub fn position(self) -> Vec<Mixed<'a>> {
        Mixed::list(&self.static_position(), self.dynamic_position())
    }
}

/// Checks a position in `vector`, and the kind of the `part` that is there. Gives the shape of that.
fn verify_position<'a>(
    op: Op<'_>,
    vector: Value<'a>,
    part: Value<'_>,
    position: &[i64],
    values: &Values<'_>,
) -> Result<&'a [Dimension], Diagnostic> {
    expect_same_elements(op, vector, part)?;
    let is_boxed = VECTOR.allows(op.context(), part.ty()) && lanes_of(part).is_empty();
    op.require(
        !is_boxed,
        "takes a scalar in place of a vector with no dimensions",
    )?;
    mixed::check(op, "indices", position, values, position.len())?;
    let Some((outer, inner)) = lanes_of(vector).split_at_checked(position.len()) else {
        return Err(op.error("has more indices than its vector has dimensions"));
    };
    for (&index, &dimension) in position.iter().zip(outer) {
        let size = least(dimension);
        let is_allowed = index == DYNAMIC || (POISON_INDEX..size).contains(&index);
        op.require(
            is_allowed,
            format_args!("has the index {index} in a dimension of size {size}"),
        )?;
    }
    Ok(inner)
}

fn verify_extract(op: Extract<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let inner = verify_position(
        *op,
        op.source(),
        op.result(),
        &op.static_position(),
        &op.dynamic_position(),
    )?;
    let element = Shaped::of_value(op.source()).element;
    // MLIR lets one lane and a vector of one lane stand for each other.
    let one_lane = [Dimension::Fixed(1)];
    if inner.is_empty() && op.result().ty() == vector_type(context, &one_lane, element)
        || inner == one_lane && op.result().ty() == element
    {
        return Ok(());
    }
    expect_type(
        *op,
        "its result",
        op.result(),
        vector_or_scalar(context, inner, element),
    )
}

fn verify_insert(op: Insert<'_>) -> Result<(), Diagnostic> {
    let inner = verify_position(
        *op,
        op.dest(),
        op.value(),
        &op.static_position(),
        &op.dynamic_position(),
    )?;
    op.require(
        lanes_of(op.value()).len() == inner.len(),
        "needs an index for each dimension that its value lacks",
    )
}
