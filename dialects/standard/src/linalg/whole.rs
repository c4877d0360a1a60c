//! The ops that stand for several nests.

use super::structured::{EFFECTS, sizes_of, verify_inits};
use crate::common::checks::{expect_compatible_shapes, expect_same_elements};
use crate::common::constraints::{SHAPED, TENSOR};
use crate::common::{Shaped, Size, are_compatible};
use koine_ir::definition::TypeConstraint;
use koine_ir::{Context, Diagnostic, Op, Type};

koine_ir::enums! {
    /// The sizes of a tile of the output and of the filter, in Winograd's convolution.
    pub WinogradSize = "linalg.winograd_size".stored_as(Type::I32) { F2x3 as "F_2_3", F4x3 as "F_4_3", F2x5 as "F_2_5" }
}

impl WinogradSize {
    fn output(self) -> i64 {
        if self == Self::F4x3 { 4 } else { 2 }
    }

    fn filter(self) -> i64 {
        if self == Self::F2x5 { 5 } else { 3 }
    }

    fn input(self) -> i64 {
        self.output() + self.filter() - 1
    }
}

fn has_rank(context: &Context, ty: Type, rank: usize) -> bool {
    TENSOR.allows(context, ty)
        && Shaped::of(context, ty).is_some_and(|tensor| tensor.rank() == rank)
}

const FOUR: TypeConstraint = TypeConstraint::new("a tensor of 4 dimensions", |context, ty| {
    has_rank(context, ty, 4)
});
const SIX: TypeConstraint = TypeConstraint::new("a tensor of 6 dimensions", |context, ty| {
    has_rank(context, ty, 6)
});

const TRANSFORM: &str = "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)` `outs` `(` $init `:` type($init) `)` `->` type($result)";

koine_ir::ops! {
    /// Gives e to the power of each element, divided by the sum of those along one dimension.
    pub Softmax = "linalg.softmax"(input: SHAPED, init: SHAPED) -> (variadic results: TENSOR) {
        properties(dimension: i64),
        implements(EFFECTS),
        format("attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` `outs` `(` $init `:` type($init) `)` (`->` type($results)^)?"),
        verify_types(verify_softmax),
    }

    /// Takes filters of the layout FHWC to those of Winograd's convolution, of the layout HWCF.
    pub WinogradFilterTransform = "linalg.winograd_filter_transform"(input: FOUR, init: FOUR) -> (result = init) {
        properties(fmr: WinogradSize),
        format(TRANSFORM), verify_types(verify_filter_transform),
    }

    /// Takes images of the layout NHWC to the tiles of Winograd's convolution: a tile's height and width, their numbers, N and C.
    pub WinogradInputTransform = "linalg.winograd_input_transform"(input: FOUR, init: SIX) -> (result = init) {
        properties(fmr: WinogradSize),
        format(TRANSFORM), verify_types(verify_input_transform),
    }

    /// Takes the tiles of Winograd's convolution back to images of the layout NHWF.
    pub WinogradOutputTransform = "linalg.winograd_output_transform"(input: SIX, init: FOUR) -> (result = init) {
        properties(fmr: WinogradSize),
        format(TRANSFORM), verify_types(verify_output_transform),
    }
}

fn verify_softmax(op: Softmax<'_>) -> Result<(), Diagnostic> {
    verify_inits(*op, op.operands().slice(1..2))?;
    expect_same_elements(*op, op.input(), op.init())?;
    expect_compatible_shapes(*op, op.input(), op.init())?;
    let rank = Shaped::of_value(op.input()).rank() as i64;
    op.require(
        (0..rank).contains(&op.dimension()),
        format_args!("has no dimension {}", op.dimension()),
    )
}

fn expect_init(op: Op<'_>, wanted: &[Size]) -> Result<(), Diagnostic> {
    expect_same_elements(op, op.operand(0), op.operand(1))?;
    let fits = sizes_of(op.operand(1))
        .into_iter()
        .zip(wanted)
        .all(|(found, &wanted)| are_compatible(found, wanted));
    op.require(
        fits,
        "has an init whose shape does not follow from that of its input",
    )
}

// In each transform, a height or a width of 1 is left as it is.

fn verify_filter_transform(op: WinogradFilterTransform<'_>) -> Result<(), Diagnostic> {
    let filter = sizes_of(op.input());
    let size = Some(op.fmr().filter());
    let sides = [filter[1], filter[2]];
    let fits = sides.contains(&size) && sides.iter().all(|&side| side == size || side == Some(1));
    op.require(
        fits,
        "needs a filter of the size in `fmr`, or a row or a column of that",
    )?;
    let [height, width] = sides.map(|side| {
        if side == size {
            Some(op.fmr().input())
        } else {
            side
        }
    });
    expect_init(*op, &[height, width, filter[3], filter[0]])
}

fn verify_input_transform(op: WinogradInputTransform<'_>) -> Result<(), Diagnostic> {
    let image = sizes_of(op.input());
    let mut wanted = [
        Some(op.fmr().input()),
        Some(op.fmr().input()),
        None,
        None,
        image[0],
        image[3],
    ];
    for (axis, tile) in sizes_of(op.init()).into_iter().take(2).enumerate() {
        let Some(side) = image[axis + 1] else {
            continue;
        };
        if tile == Some(1) {
            wanted[axis] = tile;
            wanted[axis + 2] = Some(side);
        } else {
            wanted[axis + 2] = Some((side - op.fmr().filter() + 1) / op.fmr().output());
        }
    }
    expect_init(*op, &wanted)
}

fn verify_output_transform(op: WinogradOutputTransform<'_>) -> Result<(), Diagnostic> {
    let tiles = sizes_of(op.input());
    let mut wanted = [tiles[4], None, None, tiles[5]];
    for axis in 0..2 {
        let (Some(side), Some(count)) = (tiles[axis], tiles[axis + 2]) else {
            continue;
        };
        op.require(
            side == 1 || side == op.fmr().input(),
            "needs tiles of the size that `fmr` implies",
        )?;
        wanted[axis + 1] = count.checked_mul(if side == 1 { 1 } else { op.fmr().output() });
    }
    expect_init(*op, &wanted)
}
