//! The ops that make a tensor.

use super::Cast;
use crate::common::constraints::{ELEMENT, INDEX, TENSOR};
use crate::common::mixed::{self, MIXED, Mixed};
use crate::common::{KnownSizes, Layout, Shaped, are_compatible, checks, sizes};
use crate::scalar::{constant_attr, constant_lanes};
use koine_ir::declare::{DenseArray, Flag};
use koine_ir::definition::{Folded, Folds};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Diagnostic, Op, OpId, Type, ops};
use std::iter::{once, repeat_n};

ops! {
    /// Gives a tensor that has a shape but no contents yet. It takes a size for each `?`.
    pub Empty = "tensor.empty"(variadic sizes: INDEX) -> (result: TENSOR) {
        effects(PURE),
        format("`(` $sizes `)` attr-dict `:` type($result)"),
        verify_types(|op| checks::expect_dynamic_sizes(*op, op.result(), op.sizes())),
        implements(sizes::IF_ALL_STATIC, KnownSizes::FIRST_OPERAND),
        rewrite(use_constant_sizes),
    }

    /// Makes a tensor from all its elements, row by row.
    pub FromElements = "tensor.from_elements"(variadic elements = result via ELEMENT) -> (result: TENSOR) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$elements attr-dict `:` type($result)"),
        result_names(&["from_elements"]),
        verify_types(|op| {
            let is_full = Shaped::of_value(op.result()).element_count() == Some(op.elements().len() as i64);
            op.require(is_full, "needs a static shape, and an operand for each element")
        }),
        fold_with(|op, constants| fold_elements(*op, constants)),
    }

    /// Makes a tensor whose elements are all the same. It takes a size for each `?`.
    pub Splat = "tensor.splat"(element = result via ELEMENT, variadic sizes: INDEX) -> (result: TENSOR) {
        effects(PURE),
        format("$element (`[` $sizes^ `]`)? attr-dict `:` type($result)"),
        result_names(&["splat"]),
        verify_types(|op| checks::expect_dynamic_sizes(*op, op.result(), op.sizes())),
        implements(sizes::IF_ALL_STATIC, KnownSizes { size: |op, dimension| sizes::dynamic_size(op, op.operand_group(1), dimension) }),
        fold_with(|op, constants| fold_elements(*op, &constants[..1])),
    }

    /// Makes a tensor whose region gives the element at any indices. It takes a size for each `?`.
    pub Generate = "tensor.generate"(variadic sizes: INDEX) -> (result: TENSOR) {
        regions(body),
        effects(NESTED),
        implicit_terminator(Yield::DEF),
        format("$sizes $body attr-dict `:` type($result)"),
        result_names(&["generated"]),
        verify_types(|op| checks::expect_dynamic_sizes(*op, op.result(), op.sizes())),
        verify_regions(|op, _| verify_element_region(*op)),
        implements(KnownSizes::FIRST_OPERAND),
    }

    /// Puts elements before and after those of a tensor, in each dimension. Its region gives the one at any new indices.
    pub Pad = "tensor.pad"(source: TENSOR, variadic low: INDEX, variadic high: INDEX) -> (result: TENSOR) {
        properties(static_low: DenseArray<i64>, static_high: DenseArray<i64>, nofold: Flag),
        regions(body),
        effects(NESTED),
        implicit_terminator(Yield::DEF),
        format("$source (`nofold` $nofold^)? `low` `` custom<Mixed>($low, $static_low) `high` `` custom<Mixed>($high, $static_high)
                $body attr-dict `:` type($source) `to` type($result)"),
        directives(&[MIXED]),
        result_names(&["padded"]),
        verify_types(verify_pad),
        verify_regions(|op, _| verify_element_region(*op)),
        fold(fold_no_padding),
    }

    /// Gives an element to the op around it.
    pub Yield = "tensor.yield"(value) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["tensor.generate", "tensor.pad"]),
        format("$value attr-dict `:` type($value)"),
    }

    /// Joins tensors end to end along one dimension. Their other sizes must be equal.
    pub Concat = "tensor.concat"(variadic inputs: TENSOR) -> (result: TENSOR) {
        properties(dim: i64),
        effects(PURE),
        format("`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"),
        result_names(&["concat"]),
        verify_types(verify_concat),
        fold(|op| if op.inputs().len() == 1 { sizes::fold_round_trip(*op, |_| false) } else { None }),
    }
}

/// Moves constant sizes into the type, and casts back to the old one.
fn use_constant_sizes(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = Empty::of(rewriter.op(id))?;
    let old_type = op.result().ty();
    let refined = sizes::refined(op.result(), op.sizes())?;
    let empty = Empty::build(rewriter, &refined.dynamic_sizes, refined.ty);
    let cast = Cast::build(rewriter, empty, old_type);
    rewriter.replace(id, [cast]);
    Some(())
}

fn fold_elements(op: Op<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let mut lanes = Vec::new();
    for &constant in constants {
        lanes.extend(constant_lanes(op.context(), constant?)?);
    }
    Some(Folded::Constant(constant_attr(op.context(), op.result(0).ty(), &lanes)?).into())
}

fn verify_element_region(op: Op<'_>) -> Result<(), Diagnostic> {
    let result = Shaped::of_value(op.result(0));
    checks::expect_arguments(op, op.region(0), repeat_n(Type::INDEX, result.rank()))?;
    checks::expect_yielded(op, op.region(0), once(result.element))
}

fn verify_pad(op: Pad<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.source());
    let result = Shaped::of_value(op.result());
    mixed::check(
        *op,
        "low paddings",
        &op.static_low(),
        &op.low(),
        source.rank(),
    )?;
    mixed::check(
        *op,
        "high paddings",
        &op.static_high(),
        &op.high(),
        source.rank(),
    )?;
    op.require(
        result.rank() == source.rank(),
        "needs its result to have the rank of its source",
    )?;
    let high = mixed::sizes(&op.static_high());
    for (dimension, low) in mixed::sizes(&op.static_low()).into_iter().enumerate() {
        if let Some(size) = Layout::sum(source.size(dimension), Layout::sum(low, high[dimension])) {
            let is_right = result.size(dimension) == Some(size);
            op.require(
                is_right,
                format_args!("needs dimension {dimension} of its result to have the size {size}"),
            )?;
        }
    }
    Ok(())
}

fn fold_no_padding(op: Pad<'_>) -> Option<Folded> {
    let mut paddings = Mixed::list(&op.static_low(), op.low());
    paddings.extend(Mixed::list(&op.static_high(), op.high()));
    if op.nofold()
        || paddings
            .into_iter()
            .any(|padding| padding.constant() != Some(0))
    {
        return None;
    }
    sizes::fold_round_trip(*op, |_| false)
}

fn verify_concat(op: Concat<'_>) -> Result<(), Diagnostic> {
    let result = Shaped::of_value(op.result());
    op.require(!op.inputs().is_empty(), "needs at least one tensor")?;
    op.require(
        (0..result.rank() as i64).contains(&op.dim()),
        "needs `dim` to be a dimension of its result",
    )?;
    let joined = op.dim() as usize;
    let mut known = result.sizes();
    let mut total = Some(0);
    for input in op.inputs() {
        checks::expect_same_elements(*op, input, op.result())?;
        let input = Shaped::of_value(input);
        op.require(
            input.rank() == result.rank(),
            "needs all its tensors to have one rank",
        )?;
        total = Layout::sum(total, input.size(joined));
        for (dimension, size) in known.iter_mut().enumerate() {
            if dimension != joined {
                let agrees = are_compatible(*size, input.size(dimension));
                op.require(
                    agrees,
                    format_args!("needs all its tensors to have one size in dimension {dimension}"),
                )?;
                *size = size.or(input.size(dimension));
            }
        }
    }
    op.require(
        are_compatible(total, known[joined]),
        "needs its result to be as long as its inputs together",
    )
}
