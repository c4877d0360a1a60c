//! Rules that several ops have.

use super::Shaped;
use koine_ir::verify::expect_types;
use koine_ir::{AttrKind, Block, Diagnostic, Op, Region, Type, Value, Values};

/// The first block of a region that must have one.
pub(crate) fn entry_block<'a>(op: Op<'_>, region: Region<'a>) -> Result<Block<'a>, Diagnostic> {
    region
        .entry()
        .ok_or_else(|| op.error("needs a block in its region"))
}

/// The terminator of a region that must have one block.
pub(crate) fn terminator<'a>(op: Op<'_>, region: Region<'a>) -> Result<Op<'a>, Diagnostic> {
    entry_block(op, region)?
        .last_op()
        .ok_or_else(|| op.error("needs a terminator in its region"))
}

/// Checks that a region has a block with arguments of these types.
pub(crate) fn expect_arguments(
    op: Op<'_>,
    region: Region<'_>,
    wanted: impl Iterator<Item = Type> + Clone,
) -> Result<(), Diagnostic> {
    let found = entry_block(op, region)?.arguments().types();
    expect_types(op, "the arguments of its region", found, wanted)
}

/// Checks that the terminator of a region has operands of these types.
pub(crate) fn expect_yielded(
    op: Op<'_>,
    region: Region<'_>,
    wanted: impl Iterator<Item = Type> + Clone,
) -> Result<(), Diagnostic> {
    let yielded = terminator(op, region)?;
    expect_types(
        op,
        "the values that its region yields",
        yielded.operands().types(),
        wanted,
    )
    .map_err(|error| error.with_label(yielded.location(), "they are yielded here"))
}

/// Checks that there is one index for each dimension of `shaped`.
pub(crate) fn expect_indices(
    op: Op<'_>,
    shaped: Value<'_>,
    indices: Values<'_>,
) -> Result<(), Diagnostic> {
    let rank = Shaped::of_value(shaped).rank();
    op.require(
        indices.len() == rank,
        format_args!(
            "needs an index for each of {rank} dimensions, but has {}",
            indices.len()
        ),
    )
}

/// Checks that an allocation has a size for each `?` in its shape, and a value for each symbol of its layout.
pub(crate) fn expect_allocation_operands(
    op: Op<'_>,
    memref: Value<'_>,
    sizes: Values<'_>,
    symbols: Values<'_>,
) -> Result<(), Diagnostic> {
    expect_dynamic_sizes(op, memref, sizes)?;
    let layout = Shaped::of_value(memref).layout;
    let wanted = match layout.map(|layout| layout.kind(op.context())) {
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        Some(AttrKind::Strided { strides, offset }) => {
            let parts = strides.iter().chain([offset]);
            parts.filter(|part| part.is_none()).count()
        }
        _ => 0,
    };
    op.require(
        symbols.len() == wanted,
        format_args!("needs a value for each of the {wanted} symbols of its layout"),
    )
}

/// Checks that there is one size for each `?` in the type of `shaped`.
pub(crate) fn expect_dynamic_sizes(
    op: Op<'_>,
    shaped: Value<'_>,
    sizes: Values<'_>,
) -> Result<(), Diagnostic> {
    let wanted = Shaped::of_value(shaped).dynamic_count();
    op.require(
        sizes.len() == wanted,
        format_args!(
            "needs a size for each of {wanted} dynamic dimensions, but has {}",
            sizes.len()
        ),
    )
}

/// Checks that two values have the same type of element.
pub(crate) fn expect_same_elements(
    op: Op<'_>,
    left: Value<'_>,
    right: Value<'_>,
) -> Result<(), Diagnostic> {
    let is_same = Shaped::of_value(left).element == Shaped::of_value(right).element;
    expect_related(op, is_same, "the same type of element", left, right)
}

/// Checks that two shaped values could have the same shape.
pub(crate) fn expect_compatible_shapes(
    op: Op<'_>,
    left: Value<'_>,
    right: Value<'_>,
) -> Result<(), Diagnostic> {
    let is_compatible = Shaped::of_value(left).is_compatible_with(&Shaped::of_value(right));
    expect_related(op, is_compatible, "the same shape", left, right)
}

/// An error unless `holds`, which says whether the types of two values have `what`.
pub(crate) fn expect_related(
    op: Op<'_>,
    holds: bool,
    what: &str,
    left: Value<'_>,
    right: Value<'_>,
) -> Result<(), Diagnostic> {
    if holds {
        return Ok(());
    }
    let left = left.ty().display(op.context());
    let right = right.ty().display(op.context());
    Err(op.error(format_args!("needs `{left}` and `{right}` to have {what}")))
}

/// Checks that two values are both numbers, or are of one kind of shaped type and have one shape.
pub(crate) fn expect_same_shape(
    op: Op<'_>,
    left: Value<'_>,
    right: Value<'_>,
) -> Result<(), Diagnostic> {
    let outline = |value: Value<'_>| {
        let shaped = Shaped::of(op.context(), value.ty())?;
        Some(Shaped {
            ty: Type::NONE,
            element: Type::NONE,
            layout: None,
            memory_space: None,
            ..shaped
        })
    };
    expect_related(
        op,
        outline(left) == outline(right),
        "the same shape",
        left,
        right,
    )
}
