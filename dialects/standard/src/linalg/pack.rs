//! The ops that cut a tensor into tiles, and put it together again.

use super::structured::sizes_of;
use crate::common::constraints::{ELEMENT, INDEX, TENSOR};
use crate::common::mixed::{self, MIXED, Mixed};
use crate::common::{Size, are_compatible, as_permutation};
use koine_ir::declare::DenseArray;
use koine_ir::definition::Folded;
use koine_ir::{Diagnostic, Op, Value, Values};
use rustc_hash::FxHashSet;

koine_ir::ops! {
    /// Cuts the dimensions `inner_dims_pos` into tiles. The result has a dimension for each of the source, which counts
    /// tiles and is in the order of `outer_dims_perm`, and then those of a tile. What is past the end is `padding_value`.
    pub Pack = "linalg.pack"(source: TENSOR, dest: TENSOR, optional padding_value = source via ELEMENT, variadic inner_tiles: INDEX) -> (result = dest) {
        properties(outer_dims_perm: Option<DenseArray<i64>>, inner_dims_pos: DenseArray<i64>, static_inner_tiles: DenseArray<i64>),
        effects(PURE), result_names(&["pack"]),
        format(
            "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? (`outer_dims_perm` `=` $outer_dims_perm^)? \
             `inner_dims_pos` `=` $inner_dims_pos `inner_tiles` `=` custom<Mixed>($inner_tiles, $static_inner_tiles) \
             `into` $dest attr-dict `:` type($source) `->` type($dest)"
        ),
        directives(&[MIXED]),
        verify(|op, _| verify_pack(op)),
    }

    /// Undoes a `linalg.pack`, and drops what is past the end of `dest`.
    pub Unpack = "linalg.unpack"(source: TENSOR, dest: TENSOR, variadic inner_tiles: INDEX) -> (result = dest) {
        properties(outer_dims_perm: Option<DenseArray<i64>>, inner_dims_pos: DenseArray<i64>, static_inner_tiles: DenseArray<i64>),
        effects(PURE), result_names(&["unpack"]),
        format(
            "$source (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos \
             `inner_tiles` `=` custom<Mixed>($inner_tiles, $static_inner_tiles) `into` $dest attr-dict `:` type($source) `->` type($dest)"
        ),
        directives(&[MIXED]),
        verify_types(|op| verify_tiles(*op, op.dest(), op.source(), op.inner_tiles())),
        fold(fold_unpack),
    }
}

/// For each outer dimension of a packed tensor, the dimension of the plain one whose tiles it counts.
fn outer_order(op: Op<'_>, rank: usize) -> Option<Vec<usize>> {
    match Pack::OUTER_DIMS_PERM_KEY.get(op) {
        Some(order) if !order.is_empty() => as_permutation(&order, rank),
        _ => Some((0..rank).collect()),
    }
}

fn verify_tiles(
    op: Op<'_>,
    plain: Value<'_>,
    packed: Value<'_>,
    values: Values<'_>,
) -> Result<(), Diagnostic> {
    let positions = Pack::INNER_DIMS_POS_KEY.get(op);
    let tiles = Pack::STATIC_INNER_TILES_KEY.get(op);
    mixed::check(op, "tile sizes", &tiles, &values, positions.len())?;
    let tiles = mixed::sizes(&tiles);
    let mut counts = sizes_of(plain);
    let mut seen = FxHashSet::default();
    for (&position, &tile) in positions.iter().zip(&tiles) {
        let is_new = seen.insert(position);
        let Some(count) = usize::try_from(position)
            .ok()
            .and_then(|position| counts.get_mut(position))
            .filter(|_| is_new)
        else {
            return Err(op.error(
                "needs `inner_dims_pos` to name different dimensions of the tensor without tiles",
            ));
        };
        op.require(
            tile.is_none_or(|tile| tile > 0),
            "needs tile sizes that are positive",
        )?;
        *count = count.zip(tile).map(|(size, tile)| {
            size.unsigned_abs()
                .div_ceil(tile.unsigned_abs())
                .cast_signed()
        });
    }
    let Some(order) = outer_order(op, counts.len()) else {
        return Err(
            op.error("needs each dimension of the tensor without tiles once in `outer_dims_perm`")
        );
    };
    let sizes = sizes_of(packed);
    op.require(
        sizes.get(counts.len()..) == Some(&tiles),
        "needs the tensor with tiles to end in the dimensions of a tile",
    )?;
    let has_counts = order
        .into_iter()
        .zip(sizes)
        .all(|(from, size)| are_compatible(counts[from], size));
    op.require(
        has_counts,
        "needs the outer dimensions of the tensor with tiles to be their numbers",
    )
}

fn verify_pack(op: Pack<'_>) -> Result<(), Diagnostic> {
    verify_tiles(*op, op.source(), op.dest(), op.inner_tiles())?;
    if op.padding_value().is_some() {
        return Ok(());
    }
    let sizes = sizes_of(op.source());
    let mut counts: Vec<Size> = vec![None; sizes.len()];
    for (from, count) in outer_order(*op, sizes.len())
        .unwrap_or_default()
        .into_iter()
        .zip(sizes_of(op.dest()))
    {
        counts[from] = count;
    }
    for (position, tile) in op
        .inner_dims_pos()
        .into_iter()
        .zip(Mixed::list(&op.static_inner_tiles(), op.inner_tiles()))
    {
        let position = position as usize;
        if let (Some(size), Some(part @ 1..)) =
            (sizes[position], tile.constant().or(counts[position]))
        {
            op.require(size % part == 0, format_args!("needs a `padding_value`, since dimension {position} is not a whole number of tiles"))?;
        }
    }
    Ok(())
}

fn fold_unpack(op: Unpack<'_>) -> Option<Folded> {
    let pack = Pack::defining(op.source())?;
    let sizes = sizes_of(op.result());
    let is_undone = pack.source().ty() == op.result().ty()
        && !sizes.contains(&None)
        && outer_order(*pack, sizes.len()) == outer_order(*op, sizes.len())
        && pack.inner_dims_pos() == op.inner_dims_pos()
        && pack.static_inner_tiles() == op.static_inner_tiles()
        && pack.inner_tiles().eq(op.inner_tiles());
    if is_undone {
        Some(pack.source().into())
    } else {
        None
    }
}
