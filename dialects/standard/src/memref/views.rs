//! Views that pick their own offset, sizes and strides.

use super::{VIEW, expect_no_layout, expect_same_space};
use crate::common::constraints::{ANY_MEMREF, INDEX, MEMREF, STRIDED_MEMREF};
use crate::common::mixed::MIXED;
use crate::common::{
    KnownSizes, Layout, Shaped, Size, Slice, checks, dimension, kept_positions, sizes,
};
use koine_ir::affine::AffineMap;
use koine_ir::declare::DenseArray;
use koine_ir::definition::{Directive, Folded};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, Context, Diagnostic, Dimension, Op, Type, ops};

ops! {
    /// Views a slice of a memref. The result may leave out dimensions of size 1.
    pub SubView = "memref.subview"(source: STRIDED_MEMREF, variadic offsets: INDEX, variadic sizes: INDEX, variadic strides: INDEX)
        -> (result: STRIDED_MEMREF) {
        properties(static_offsets: DenseArray<i64>, static_sizes: DenseArray<i64>, static_strides: DenseArray<i64>),
        effects(PURE),
        format("$source `` custom<Mixed>($offsets, $static_offsets) custom<Mixed>($sizes, $static_sizes)
                custom<Mixed>($strides, $static_strides) attr-dict `:` type($source) `to` type($result)"),
        directives(&[MIXED]),
        result_names(&["subview"]),
        verify_types(verify_subview),
        implements(sizes::IF_ALL_STATIC, VIEW, sizes::OF_SLICE),
        fold(fold_whole),
    }

    /// Views the buffer of a memref with a new offset, sizes and strides, whatever the old ones were.
    pub ReinterpretCast = "memref.reinterpret_cast"(source: ANY_MEMREF, variadic offsets: INDEX, variadic sizes: INDEX, variadic strides: INDEX)
        -> (result: STRIDED_MEMREF) {
        properties(static_offsets: DenseArray<i64>, static_sizes: DenseArray<i64>, static_strides: DenseArray<i64>),
        effects(PURE),
        format("$source `to` `offset` `` `:` custom<Mixed>($offsets, $static_offsets) `,`
                `sizes` `` `:` custom<Mixed>($sizes, $static_sizes) `,`
                `strides` `` `:` custom<Mixed>($strides, $static_strides) attr-dict `:` type($source) `to` type($result)"),
        directives(&[MIXED]),
        result_names(&["reinterpret_cast"]),
        verify_types(verify_reinterpret),
        implements(sizes::IF_ALL_STATIC, VIEW, KnownSizes { size: |op, dimension| Slice::of(op).sizes.entries().get(dimension).copied() }),
    }

    /// Views a buffer of bytes, from some byte on, as a memref of any element. It takes a size for each `?`.
    pub View = "memref.view"(source: MEMREF, byte_shift: INDEX, variadic sizes: INDEX) -> (result: MEMREF) {
        effects(PURE),
        format("$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)"),
        result_names(&["view"]),
        verify_types(verify_view),
        implements(sizes::IF_ALL_STATIC, KnownSizes { size: |op, dimension| sizes::dynamic_size(op, op.operand_group(2), dimension) }),
    }

    /// Views a memref with its dimensions in another order.
    pub Transpose = "memref.transpose"(source: STRIDED_MEMREF) -> (result: STRIDED_MEMREF) {
        properties(permutation: AffineMap),
        traits(SPECULATABLE),
        effects(PURE),
        format("$source custom<Map>($permutation) attr-dict `:` type($source) `to` type($result)"),
        directives(&[Directive::new("Map", parse_permutation, print_permutation)]),
        result_names(&["transpose"]),
        verify_types(verify_transpose),
        implements(VIEW),
    }
}

/// One dimension of a view.
#[derive(Clone, Copy, PartialEq)]
struct Axis {
    size: Size,
    stride: Size,
}

fn axes(sizes: &[Size], layout: &Layout) -> Vec<Axis> {
    let mut axes = Vec::new();
    for (&size, &stride) in sizes.iter().zip(&layout.strides) {
        axes.push(Axis { size, stride });
    }
    axes
}

fn layout_of(context: &Context, memref: &Shaped<'_>) -> Layout {
    Layout::of(context, memref).expect("its constraint says that it has one")
}

impl SubView<'_> {
    /// The layout of the slice, with all its dimensions.
    fn full_layout(self) -> Layout {
        let slice = Slice::of(*self);
        let mut layout = layout_of(self.context(), &Shaped::of_value(self.source()));
        for ((stride, offset), step) in layout
            .strides
            .iter_mut()
            .zip(slice.offsets.known())
            .zip(slice.strides.known())
        {
            layout.offset = Layout::sum(layout.offset, Layout::product(offset, *stride));
            *stride = Layout::product(*stride, step);
        }
        layout
    }

    /// The dimensions of the source that the result has. It is `None` only if the op is not valid.
    pub fn kept_dimensions(self) -> Option<Vec<usize>> {
        let result = Shaped::of_value(self.result());
        let full = axes(&Slice::of(*self).sizes.known(), &self.full_layout());
        let reduced = axes(&result.sizes(), &layout_of(self.context(), &result));
        kept_positions(&full, &reduced, |axis| axis.size == Some(1))
    }
}

fn verify_subview(op: SubView<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let source = Shaped::of_value(op.source());
    let slice = Slice::of(*op);
    slice.check_inside(*op, &source)?;
    expect_same_space(*op, op.source(), op.result())?;
    checks::expect_same_elements(*op, op.source(), op.result())?;
    let layout = op.full_layout();
    if op.kept_dimensions().is_some()
        && layout_of(context, &Shaped::of_value(op.result())).offset == layout.offset
    {
        return Ok(());
    }
    let wanted = with_layout(context, &source, &slice.sizes.known(), &layout).display(context);
    Err(op.error(format_args!(
        "needs its result to be `{wanted}`, or that without dimensions of size 1"
    )))
}

fn with_layout(context: &Context, memref: &Shaped<'_>, sizes: &[Size], layout: &Layout) -> Type {
    let shape: Vec<Dimension> = sizes.iter().copied().map(dimension).collect();
    Shaped {
        layout: Some(layout.to_attr(context)),
        ..*memref
    }
    .with_shape(context, &shape)
}

fn fold_whole(op: SubView<'_>) -> Option<Folded> {
    let is_whole = op.source().ty() == op.result().ty()
        && Slice::of(*op).covers(&Shaped::of_value(op.source()));
    if is_whole {
        Some(op.source().into())
    } else {
        None
    }
}

fn verify_reinterpret(op: ReinterpretCast<'_>) -> Result<(), Diagnostic> {
    let result = Shaped::of_value(op.result());
    let slice = Slice::of(*op);
    slice.check_lists(*op, 1, result.rank())?;
    expect_same_space(*op, op.source(), op.result())?;
    checks::expect_same_elements(*op, op.source(), op.result())?;
    let layout = layout_of(op.context(), &result);
    expect_given(*op, "offset", &[layout.offset], &slice.offsets.known())?;
    expect_given(*op, "sizes", &result.sizes(), &slice.sizes.known())?;
    expect_given(*op, "strides", &layout.strides, &slice.strides.known())
}

/// Checks that the op gives each number that its result's type has.
fn expect_given(
    op: Op<'_>,
    what: &str,
    in_type: &[Size],
    given: &[Size],
) -> Result<(), Diagnostic> {
    let agree = in_type
        .iter()
        .zip(given)
        .all(|(in_type, given)| in_type.is_none() || in_type == given);
    op.require(
        agree,
        format_args!("needs its {what} to match the type of its result"),
    )
}

fn verify_view(op: View<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.source());
    op.require(
        source.rank() == 1 && source.element == Type::I8,
        "needs its source to be one dimension of `i8`",
    )?;
    expect_no_layout(*op, op.source())?;
    expect_no_layout(*op, op.result())?;
    expect_same_space(*op, op.source(), op.result())?;
    checks::expect_dynamic_sizes(*op, op.result(), op.sizes())
}

/// Reads `(i, j) -> (j, i)`.
fn parse_permutation(parser: &mut dyn Parser<'_>) -> Parsed<Option<Attr>> {
    Ok(Some(Attr::affine_map(
        parser.context(),
        parser.affine_map()?,
    )))
}

fn print_permutation(printer: &mut Printer<'_>, map: Attr) {
    printer.optional(map.as_affine_map(printer.context()), Printer::affine_map);
}

fn verify_transpose(op: Transpose<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let source = Shaped::of_value(op.source());
    let result = Shaped::of_value(op.result());
    let map = op.permutation().simplified();
    let order = match map.as_projection() {
        Some(order) if order.len() == source.rank() && map.input_count() == source.rank() => order,
        _ => return Err(op.error("needs a permutation of the dimensions of its source")),
    };
    let old = layout_of(context, &source);
    let sizes: Vec<Size> = order.iter().map(|&at| source.size(at)).collect();
    let layout = Layout {
        offset: old.offset,
        strides: order.iter().map(|&at| old.strides[at]).collect(),
    };
    let wanted = with_layout(context, &source, &sizes, &layout);
    let found = with_layout(
        context,
        &result,
        &result.sizes(),
        &layout_of(context, &result),
    );
    op.require(
        found == wanted,
        format_args!("needs its result to be `{}`", wanted.display(context)),
    )
}
