//! Views that have the same elements in the same order, and another shape.

use super::{VIEW, expect_no_layout, expect_same_space};
use crate::common::constraints::{ANY_MEMREF, INDEX, MEMREF, STRIDED_MEMREF};
use crate::common::mixed::MIXED;
use crate::common::{Layout, Shaped, Size, are_compatible, reshape, sizes};
use koine_ir::declare::DenseArray;
use koine_ir::verify::expect_types;
use koine_ir::{Diagnostic, Op, ops};

ops! {
    /// Views a memref that has no layout in the shape that another holds.
    pub Reshape = "memref.reshape"(source: ANY_MEMREF, shape: MEMREF) -> (result: ANY_MEMREF) {
        effects(READ),
        format("$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"),
        result_names(&["reshape"]),
        verify_types(|op| {
            expect_no_layout(*op, op.source())?;
            expect_no_layout(*op, op.result())?;
            reshape::check_dynamic_reshape(*op)
        }),
    }

    /// Views a memref with each dimension split into a group.
    pub ExpandShape = "memref.expand_shape"(source: STRIDED_MEMREF, variadic output_shape: INDEX) -> (result: STRIDED_MEMREF) {
        properties(reassociation: Vec<Vec<i64>>, static_output_shape: DenseArray<i64>),
        effects(PURE),
        format("$source $reassociation `output_shape` custom<Mixed>($output_shape, $static_output_shape) attr-dict
                `:` type($source) `into` type($result)"),
        directives(&[MIXED]),
        result_names(&["expand_shape"]),
        verify_types(verify_expand),
        implements(sizes::IF_ALL_STATIC, VIEW, reshape::OUTPUT_SHAPE),
        fold(|op| reshape::fold_undone(*op, CollapseShape::DEF)),
    }

    /// Views a memref with each group of dimensions joined into one. There must be no gaps within a group.
    pub CollapseShape = "memref.collapse_shape"(source: STRIDED_MEMREF) -> (result: STRIDED_MEMREF) {
        properties(reassociation: Vec<Vec<i64>>),
        effects(PURE),
        format("$source $reassociation attr-dict `:` type($source) `into` type($result)"),
        result_names(&["collapse_shape"]),
        verify_types(verify_collapse),
        implements(sizes::IF_ALL_STATIC, VIEW),
        fold(|op| reshape::fold_undone(*op, ExpandShape::DEF)),
    }
}

fn verify_expand(op: ExpandShape<'_>) -> Result<(), Diagnostic> {
    let groups = op.reassociation();
    reshape::check_groups(*op, &groups, op.result(), op.source())?;
    reshape::check_output_shape(*op, &op.static_output_shape(), op.output_shape())?;
    let result = Shaped::of_value(op.result());
    expect_strides(*op, |old| {
        let mut strides = vec![Some(1); result.rank()];
        for (group, &stride) in groups.iter().zip(old) {
            let mut running = stride;
            for &dimension in group.iter().rev() {
                strides[dimension as usize] = running;
                running = Layout::product(running, result.size(dimension as usize));
            }
        }
        Ok(strides)
    })
}

fn verify_collapse(op: CollapseShape<'_>) -> Result<(), Diagnostic> {
    let groups = op.reassociation();
    reshape::check_groups(*op, &groups, op.source(), op.result())?;
    let source = Shaped::of_value(op.source());
    expect_strides(*op, |old| {
        let mut strides = Vec::new();
        for group in &groups {
            let dimensions = group[0] as usize..group[0] as usize + group.len();
            let stride = joined_stride(&source.sizes()[dimensions.clone()], &old[dimensions]);
            strides.push(
                stride.ok_or_else(|| {
                    op.error("cannot join dimensions that have gaps between them")
                })?,
            );
        }
        Ok(strides)
    })
}

/// The stride of some dimensions as one. `None` if they are known to have gaps.
fn joined_stride(sizes: &[Size], strides: &[Size]) -> Option<Size> {
    let innermost = sizes.iter().rposition(|&size| size != Some(1)).unwrap_or(0);
    // A dynamic size may turn out to be 1, and then its stride is not the one that counts.
    let joined = if innermost == 0 || sizes[innermost].is_some() {
        strides[innermost]
    } else {
        None
    };
    let mut running = joined;
    for dimension in (1..sizes.len()).rev() {
        running = Layout::product(running, sizes[dimension]);
        if sizes[dimension - 1] != Some(1) && !are_compatible(running, strides[dimension - 1]) {
            return None;
        }
    }
    Some(joined)
}

/// Checks that the result has no layout if the source has the identity, and otherwise the strides that `derive` gives.
fn expect_strides(
    op: Op<'_>,
    derive: impl FnOnce(&[Size]) -> Result<Vec<Size>, Diagnostic>,
) -> Result<(), Diagnostic> {
    let context = op.context();
    expect_same_space(op, op.operand(0), op.result(0))?;
    let source = Shaped::of_value(op.operand(0));
    let mut layout = None;
    if !Layout::is_identity(context, &source)
        && let Some(old) = Layout::of(context, &source)
    {
        layout = Some(
            Layout {
                offset: old.offset,
                strides: derive(&old.strides)?,
            }
            .to_attr(context),
        );
    }
    let wanted = Shaped {
        layout,
        ..Shaped::of_value(op.result(0))
    }
    .build(context);
    expect_types(op, "its result", op.results().types(), [wanted].into_iter())
}
