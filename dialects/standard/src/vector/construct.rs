//! The ops that make vectors out of scalars, and take them apart again.

use super::folds;
use super::shapes::{BOOLS, FIXED_VECTOR, INDEX_ROW, is_scalable, lanes_of, least};
use crate::common::Shaped;
use crate::common::checks::expect_same_elements;
use crate::common::constraints::{ELEMENT, INDEX, VECTOR};
use koine_ir::declare::DenseArray;
use koine_ir::definition::Inputs;
use koine_ir::{Diagnostic, Dimension, Type};

/// A vector with more lanes than this is not taken apart. Its text would be short, and its results would fill the memory.
const MOST_RESULTS: i64 = 1 << 16;

koine_ir::ops! {
    /// Repeats a scalar or a vector along new outer dimensions, and along its own of size 1.
    pub Broadcast = "vector.broadcast"(source) -> (vector: VECTOR) {
        traits(SPECULATABLE), effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($vector)"),
        verify_types(verify_broadcast),
        fold_with(folds::broadcast),
        rewrite(folds::skip_inner_broadcast),
    }

    /// Makes a vector of its lanes, in row-major order.
    pub FromElements = "vector.from_elements"(variadic elements = dest via ELEMENT) -> (dest: FIXED_VECTOR) {
        traits(SPECULATABLE), effects(PURE),
        format("$elements attr-dict `:` type($dest)"),
        verify_types(|op| {
            let count = Shaped::of_value(op.dest()).element_count();
            op.require(count == Some(op.elements().len() as i64), "needs a value for each lane")
        }),
        fold_with(folds::from_elements),
    }

    /// Gives each lane of a vector, in row-major order.
    pub ToElements = "vector.to_elements"(source: VECTOR) -> (variadic elements = inferred) {
        traits(SPECULATABLE), effects(PURE),
        format("$source attr-dict `:` type($source)"),
        infer_results(lane_types),
        fold_with(folds::to_elements),
    }

    /// Gives a vector in which each lane holds its own position.
    pub Step = "vector.step"() -> (result: INDEX_ROW) {
        traits(SPECULATABLE), effects(PURE),
        format("attr-dict `:` type($result)"),
    }

    /// Gives the number that the hardware multiplies scalable sizes by.
    pub VectorScale = "vector.vscale"() -> (result: INDEX = _) {
        traits(SPECULATABLE), effects(PURE),
        format("attr-dict"),
        result_name(|_, name| name.push_str("vscale")),
    }

    /// Gives a mask that is true where the position in every dimension is below the size given for that.
    pub ConstantMask = "vector.constant_mask"() -> (mask: BOOLS) {
        properties(mask_dim_sizes: DenseArray<i64>),
        traits(SPECULATABLE), effects(PURE),
        format("$mask_dim_sizes attr-dict `:` type($mask)"),
        verify_types(verify_constant_mask),
    }

    /// Does as `vector.constant_mask`, with sizes that are values. Each is clamped to its dimension.
    pub CreateMask = "vector.create_mask"(variadic sizes: INDEX) -> (mask: BOOLS) {
        traits(SPECULATABLE), effects(PURE),
        format("$sizes attr-dict `:` type($mask)"),
        verify_types(|op| op.require(op.sizes().len() == lanes_of(op.mask()).len().max(1), "needs a size for each dimension")),
        rewrite(folds::constant_mask_sizes),
    }
}

fn verify_broadcast(op: Broadcast<'_>) -> Result<(), Diagnostic> {
    expect_same_elements(*op, op.source(), op.vector())?;
    let is_scalar = Shaped::of(op.context(), op.source().ty()).is_none();
    op.require(
        is_scalar || VECTOR.allows(op.context(), op.source().ty()),
        "takes a scalar or a vector",
    )?;
    let source = lanes_of(op.source());
    let target = lanes_of(op.vector());
    op.require(source.len() <= target.len(), "cannot take dimensions away")?;
    for (&from, &to) in source.iter().rev().zip(target.iter().rev()) {
        op.require(
            from == to || from == Dimension::Fixed(1),
            "can stretch only a dimension of size 1",
        )?;
    }
    Ok(())
}

fn lane_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
    let source = Shaped::of(inputs.context(), inputs.operand_type(0)).ok_or("takes a vector")?;
    match source.element_count() {
        Some(count @ ..=MOST_RESULTS) => Ok(vec![source.element; count as usize]),
        _ => Err(format!("can give at most {MOST_RESULTS} lanes")),
    }
}

fn verify_constant_mask(op: ConstantMask<'_>) -> Result<(), Diagnostic> {
    let sizes = op.mask_dim_sizes();
    let shape = match lanes_of(op.mask()) {
        [] => &[Dimension::Fixed(1)],
        shape => shape,
    };
    op.require(
        sizes.len() == shape.len(),
        "needs a size for each dimension",
    )?;
    for (&size, &dimension) in sizes.iter().zip(shape) {
        op.require(
            (0..=least(dimension)).contains(&size),
            "has a size that is outside its dimension",
        )?;
        let is_all_or_none = size == 0 || size == least(dimension);
        op.require(
            is_all_or_none || !is_scalable(dimension),
            "can set only all of a scalable dimension, or none",
        )?;
    }
    op.require(
        !sizes.contains(&0) || sizes.iter().all(|&size| size == 0),
        "has a size of 0, so all its sizes must be 0",
    )
}
