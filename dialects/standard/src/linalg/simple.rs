//! The nests whose maps follow from a list of dimensions.

use super::computation::Computation;
use super::simple_syntax::{parse_copy, parse_with_region, print_head, print_with_region};
use super::structured::{EFFECTS, sizes_of, verify_body, verify_structure};
use super::syntax::name_argument;
use super::{IteratorKind, Loops, Structure, TypeFn, Yield};
use crate::common::constraints::{ANY_MEMREF, ANY_TENSOR};
use crate::common::{Size, as_permutation};
use koine_ir::affine::AffineMap;
use koine_ir::declare::DenseArray;
use koine_ir::definition::{Folded, TypeConstraint};
use koine_ir::{Diagnostic, Op, Value, Values};
use rustc_hash::FxHashSet;

const ARRAY: TypeConstraint = TypeConstraint::new("a tensor or a memref", |context, ty| {
    ANY_TENSOR.allows(context, ty) || ANY_MEMREF.allows(context, ty)
});

const MAP: Structure = Structure::new(|op| {
    let rank = sizes_of(op.operands().next_back()?).len();
    Some(Loops::into_last(vec![
        AffineMap::identity(rank);
        op.operands().len()
    ]))
});
const REDUCE: Structure = Structure {
    input_count: |op| op.operands().len() / 2,
    loops: reduce_loops,
};
const TRANSPOSE: Structure = Structure::new(transpose_loops);
const BROADCAST: Structure = Structure::new(|op| {
    let rank = sizes_of(op.operands().get(1)?).len();
    let kept = without(rank, &Broadcast::DIMENSIONS_KEY.read(op)?);
    Some(Loops::into_last(vec![kept, AffineMap::identity(rank)]))
});

koine_ir::ops! {
    /// Runs its region on the elements at each position of operands that have one shape.
    pub Map = "linalg.map"(variadic inputs: ARRAY, init: ARRAY) -> (variadic results: ANY_TENSOR) {
        regions(body), implicit_terminator(Yield::DEF), implements(MAP, EFFECTS),
        syntax(|parser, op| parse_with_region(parser, op, None), |printer, op| print_with_region(printer, op, None)),
        result_names(&["mapped"]), argument_name(|op, argument| name_argument(op, argument, "init")),
        verify_types(|op| verify_structure(*op).and_then(|()| expect_sizes(*op, op.inputs(), &sizes_of(op.init())))),
        verify(|op, _| verify_body(*op)),
    }

    /// Combines the elements along some dimensions. Its operands are its inputs, and then an init for each.
    pub Reduce = "linalg.reduce"(variadic operands: ARRAY) -> (variadic results: ANY_TENSOR) {
        properties(dimensions: DenseArray<i64>),
        regions(body), implicit_terminator(Yield::DEF), implements(REDUCE, EFFECTS),
        syntax(|parser, op| parse_with_region(parser, op, Some(Reduce::DIMENSIONS_KEY)), |printer, op| print_with_region(printer, op, Some(Reduce::DIMENSIONS_KEY))),
        result_names(&["reduced"]), argument_name(|op, argument| name_argument(op, argument, "init")),
        verify_types(verify_reduce), verify(|op, _| verify_body(*op)),
    }

    /// Reorders dimensions: dimension `n` of the init is dimension `permutation[n]` of the input.
    pub Transpose = "linalg.transpose"(input: ARRAY, init: ARRAY) -> (variadic results: ANY_TENSOR) {
        properties(permutation: DenseArray<i64>),
        regions(body), implicit_terminator(Yield::DEF), implements(TRANSPOSE, EFFECTS),
        syntax(|parser, op| parse_copy(parser, op, Transpose::PERMUTATION_KEY), |printer, op| print_head(printer, op, Some(Transpose::PERMUTATION_KEY))),
        fits_syntax(only_copies), result_names(&["transposed"]),
        verify_types(verify_transpose), verify(|op, _| verify_body(*op)),
        fold(|op| if op.permutation().is_sorted() { copied(*op) } else { None }),
    }

    /// Repeats its input along the dimensions of the init that it lists.
    pub Broadcast = "linalg.broadcast"(input: ARRAY, init: ARRAY) -> (variadic results: ANY_TENSOR) {
        properties(dimensions: DenseArray<i64>),
        regions(body), implicit_terminator(Yield::DEF), implements(BROADCAST, EFFECTS),
        syntax(|parser, op| parse_copy(parser, op, Broadcast::DIMENSIONS_KEY), |printer, op| print_head(printer, op, Some(Broadcast::DIMENSIONS_KEY))),
        fits_syntax(only_copies), result_names(&["broadcasted"]),
        verify_types(|op| verify_dropped(*op, op.init(), op.operands().slice(0..1), &op.dimensions())), verify(|op, _| verify_body(*op)),
        fold(|op| copied(*op)),
    }
}

/// The map that leaves out some of so many dimensions.
fn without(rank: usize, dropped: &[i64]) -> AffineMap {
    let dropped: FxHashSet<i64> = dropped.iter().copied().collect();
    AffineMap::projection(
        rank,
        (0..rank).filter(|&position| !dropped.contains(&(position as i64))),
    )
}

fn reduce_loops(op: Op<'_>) -> Option<Loops> {
    let rank = sizes_of(op.operands().next()?).len();
    let count = op.operands().len() / 2;
    let mut maps = vec![AffineMap::identity(rank); count];
    maps.resize(2 * count, without(rank, &Reduce::DIMENSIONS_KEY.read(op)?));
    Some(Loops::into_last(maps))
}

fn transpose_loops(op: Op<'_>) -> Option<Loops> {
    let rank = sizes_of(op.operands().get(1)?).len();
    let mut inverse = vec![0; rank];
    for (to, from) in as_permutation(&Transpose::PERMUTATION_KEY.read(op)?, rank)?
        .into_iter()
        .enumerate()
    {
        inverse[from] = to;
    }
    Some(Loops {
        kinds: vec![IteratorKind::Parallel; rank],
        maps: vec![
            AffineMap::projection(rank, inverse),
            AffineMap::identity(rank),
        ],
    })
}

/// Here `?` goes only with `?`.
fn expect_sizes(op: Op<'_>, values: Values<'_>, wanted: &[Size]) -> Result<(), Diagnostic> {
    for value in values {
        if sizes_of(value) != wanted {
            let wanted: Vec<_> = wanted
                .iter()
                .map(|size| size.map_or("?".into(), |size| size.to_string()))
                .collect();
            let found = value.ty().display(op.context());
            return Err(op.error(format_args!(
                "needs the shape [{}] in place of that of `{found}`",
                wanted.join(", ")
            )));
        }
    }
    Ok(())
}

/// Checks that each of `smaller` has the shape of `whole` without the dimensions `dropped`.
fn verify_dropped(
    op: Op<'_>,
    whole: Value<'_>,
    smaller: Values<'_>,
    dropped: &[i64],
) -> Result<(), Diagnostic> {
    let sizes = sizes_of(whole);
    let kept = without(sizes.len(), dropped)
        .as_projection()
        .unwrap_or_default();
    op.require(
        kept.len() + dropped.len() == sizes.len(),
        format_args!("needs different dimensions that are below {}", sizes.len()),
    )?;
    expect_sizes(
        op,
        smaller,
        &kept
            .into_iter()
            .map(|position| sizes[position])
            .collect::<Vec<_>>(),
    )?;
    verify_structure(op)
}

fn verify_reduce(op: Reduce<'_>) -> Result<(), Diagnostic> {
    let count = op.operands().len() / 2;
    op.require(
        count > 0 && op.operands().len() == 2 * count,
        "needs an input, and an init for each",
    )?;
    op.require(op.dimensions().is_sorted(), "needs its dimensions in order")?;
    expect_sizes(*op, op.operands().slice(0..count), &sizes_of(op.operand(0)))?;
    verify_dropped(
        *op,
        op.operand(0),
        op.operands().slice(count..2 * count),
        &op.dimensions(),
    )
}

fn verify_transpose(op: Transpose<'_>) -> Result<(), Diagnostic> {
    let sizes = sizes_of(op.input());
    let Some(order) = as_permutation(&op.permutation(), sizes.len()) else {
        return Err(op.error("needs each dimension of its input once in its permutation"));
    };
    expect_sizes(
        *op,
        op.operands().slice(1..2),
        &order
            .into_iter()
            .map(|from| sizes[from])
            .collect::<Vec<_>>(),
    )?;
    verify_structure(*op)
}

fn only_copies(op: Op<'_>) -> bool {
    let points = op
        .region(0)
        .entry()
        .map(|entry| entry.arguments().types().collect::<Vec<_>>());
    points.is_some_and(|points| points.first() == points.last())
        && Computation::Convert.is_region_of(op, TypeFn::CastSigned)
}

/// The input, if that has the type of the result and is only copied.
fn copied(op: Op<'_>) -> Option<Folded> {
    let input = op.operand(0);
    if input.ty() == op.result(0).ty() && only_copies(op) {
        Some(input.into())
    } else {
        None
    }
}
