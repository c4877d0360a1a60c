//! The ops that tell a tensor's shape, or give the same elements another type.

use crate::common::constraints::{ANY_TENSOR, INDEX, TENSOR};
use crate::common::mixed::MIXED;
use crate::common::{Shaped, are_compatible, checks, reshape, sizes};
use koine_ir::declare::DenseArray;
use koine_ir::definition::{Folded, Folds};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, AttrKind, Diagnostic, Op, OpId, Type, ops};

ops! {
    /// Gives the size of a dimension, which must be one that the tensor has.
    pub Dim = "tensor.dim"(source: ANY_TENSOR, index: INDEX) -> (result: INDEX = _) {
        effects(PURE),
        format("attr-dict $source `,` $index `:` type($source)"),
        result_names(&["dim"]),
        verify_types(|op| sizes::expect_dimensions(*op)),
        implements(sizes::DIMENSION_EXISTS),
        fold(|op| sizes::fold_dim(*op)),
        rewrite(|rewriter, op| skip_cast(rewriter, op).or_else(|| crate::linalg::ask_init(rewriter, op))),
    }

    /// Gives the number of dimensions.
    pub Rank = "tensor.rank"(tensor: ANY_TENSOR) -> (result: INDEX = _) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$tensor attr-dict `:` type($tensor)"),
        result_names(&["rank"]),
        fold(|op| sizes::fold_rank(*op)),
    }

    /// Gives the same tensor a type that says more or less about its rank and sizes.
    pub Cast = "tensor.cast"(source: ANY_TENSOR) -> (result: ANY_TENSOR) {
        effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($result)"),
        result_names(&["cast"]),
        verify_types(|op| {
            checks::expect_same_elements(*op, op.source(), op.result())?;
            checks::expect_compatible_shapes(*op, op.source(), op.result())
        }),
        implements(sizes::IF_ALL_STATIC, sizes::OF_OPERAND_TYPE),
        fold(|op| sizes::fold_round_trip(*op, |inner| inner.is(Cast::DEF))),
        rewrite(skip_cast),
    }

    /// Gives the bits of each element as another type of the same width.
    pub Bitcast = "tensor.bitcast"(source: ANY_TENSOR) -> (result: ANY_TENSOR) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($result)"),
        verify_types(verify_bitcast),
        fold(|op| sizes::fold_round_trip(*op, |inner| inner.is(Bitcast::DEF))),
    }

    /// Gives the same elements, row by row, in the shape that another tensor holds.
    pub Reshape = "tensor.reshape"(source: ANY_TENSOR, shape: TENSOR) -> (result: ANY_TENSOR) {
        effects(PURE),
        format("$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"),
        result_names(&["reshape"]),
        verify_types(verify_reshape),
        fold_with(|op, constants| fold_constant(*op, constants)),
    }

    /// Splits each dimension into a group.
    pub ExpandShape = "tensor.expand_shape"(source: TENSOR, variadic output_shape: INDEX) -> (result: TENSOR) {
        properties(reassociation: Vec<Vec<i64>>, static_output_shape: DenseArray<i64>),
        effects(PURE),
        format("$source $reassociation `output_shape` custom<Mixed>($output_shape, $static_output_shape) attr-dict
                `:` type($source) `into` type($result)"),
        directives(&[MIXED]),
        result_names(&["expanded"]),
        verify_types(|op| {
            reshape::check_groups(*op, &op.reassociation(), op.result(), op.source())?;
            reshape::check_output_shape(*op, &op.static_output_shape(), op.output_shape())
        }),
        implements(reshape::OUTPUT_SHAPE),
        fold_with(|op, constants| fold_constant(*op, constants)),
        fold(|op| reshape::fold_undone(*op, CollapseShape::DEF)),
    }

    /// Joins each group of dimensions into one.
    pub CollapseShape = "tensor.collapse_shape"(source: TENSOR) -> (result: TENSOR) {
        properties(reassociation: Vec<Vec<i64>>),
        traits(SPECULATABLE),
        effects(PURE),
        format("$source $reassociation attr-dict `:` type($source) `into` type($result)"),
        result_names(&["collapsed"]),
        verify_types(|op| reshape::check_groups(*op, &op.reassociation(), op.source(), op.result())),
        fold_with(|op, constants| fold_constant(*op, constants)),
        fold(|op| reshape::fold_undone(*op, ExpandShape::DEF)),
    }
}

/// For an op whose first operand is any ranked tensor: uses what a cast was made from, if its type says no less.
pub(super) fn skip_cast(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let operand = rewriter.op(id).operand(0);
    let source = Cast::defining(operand)?.source();
    let cast_to = Shaped::of_value(operand);
    let cast_from = Shaped::of_value(source);
    if !cast_to.is_ranked || !sizes::is_at_least_as_static(&cast_from, &cast_to) {
        return None;
    }
    // A second cast may claim a size that only the type in between leaves open.
    let result = Shaped::of_value(rewriter.op(id).result(0));
    if rewriter.op(id).is(Cast::DEF) && !cast_from.is_compatible_with(&result) {
        return None;
    }
    let source = source.id();
    rewriter.set_operand(id, 0, source);
    Some(())
}

fn verify_bitcast(op: Bitcast<'_>) -> Result<(), Diagnostic> {
    let widths = [op.source(), op.result()].map(|tensor| match Shaped::of_value(tensor).element {
        Type::INDEX => None,
        element => element.bit_width(op.context()),
    });
    op.require(
        widths[0].is_some() && widths[0] == widths[1],
        "can only cast between integers and floats of one width",
    )?;
    checks::expect_compatible_shapes(*op, op.source(), op.result())
}

fn verify_reshape(op: Reshape<'_>) -> Result<(), Diagnostic> {
    reshape::check_dynamic_reshape(*op)?;
    let [from, to] =
        [op.source(), op.result()].map(|tensor| Shaped::of_value(tensor).element_count());
    op.require(
        are_compatible(from, to),
        "cannot change the number of elements",
    )
}

fn fold_constant(op: Op<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let context = op.context();
    let AttrKind::Dense { elements, .. } = constants[0]?.kind(context) else {
        return None;
    };
    let result = Shaped::of_value(op.result(0));
    if result.element_count()? != Shaped::of_value(op.operand(0)).element_count()? {
        return None;
    }
    Some(Folded::Constant(Attr::dense(context, result.ty, elements.clone())).into())
}
