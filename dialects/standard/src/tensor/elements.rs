//! Reading and replacing one element.

use super::shape::skip_cast;
use super::{FromElements, Splat};
use crate::common::constraints::{ELEMENT, INDEX, TENSOR};
use crate::common::{Shaped, checks, constant_integer, sizes};
use crate::scalar::{constant_attr, constant_lane};
use koine_ir::definition::{Folded, Folds};
use koine_ir::{Attr, ops};

ops! {
    /// Gives one element.
    pub Extract = "tensor.extract"(tensor: TENSOR, variadic indices: INDEX) -> (result = tensor via ELEMENT) {
        effects(PURE),
        format("$tensor `[` $indices `]` attr-dict `:` type($tensor)"),
        result_names(&["extracted"]),
        verify_types(|op| checks::expect_indices(*op, op.tensor(), op.indices())),
        fold_with(fold_constant),
        fold(fold_by_source),
        rewrite(skip_cast),
    }

    /// Gives a tensor with one element replaced.
    pub Insert = "tensor.insert"(element = dest via ELEMENT, dest: TENSOR, variadic indices: INDEX) -> (result = dest) {
        effects(PURE),
        format("$element `into` $dest `[` $indices `]` attr-dict `:` type($dest)"),
        result_names(&["inserted"]),
        verify_types(|op| checks::expect_indices(*op, op.dest(), op.indices())),
    }
}

fn fold_constant(op: Extract<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let context = op.context();
    let indices = constants[1..]
        .iter()
        .map(|index| i64::try_from((*index)?.as_int(context)?).ok());
    let position = sizes::flat_position(&Shaped::of_value(op.tensor()), indices);
    let element = constant_lane(context, constants[0]?, position)?;
    Some(Folded::Constant(constant_attr(context, op.result().ty(), &[element])?).into())
}

fn fold_by_source(op: Extract<'_>) -> Option<Folded> {
    if let Some(splat) = Splat::defining(op.tensor()) {
        return Some(splat.element().into());
    }
    if let Some(insert) = Insert::defining(op.tensor())
        && insert.indices().eq(op.indices())
    {
        return Some(insert.element().into());
    }
    let elements = FromElements::defining(op.tensor())?.elements();
    let position = sizes::flat_position(
        &Shaped::of_value(op.tensor()),
        op.indices().map(constant_integer),
    )?;
    Some(elements.get(position)?.into())
}
