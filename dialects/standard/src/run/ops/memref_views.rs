//! The memref ops that give another view of a buffer.
//!
//! The back ends work out layouts with `ViewChange`. This does not, so that their tests have a second opinion.

use super::memref::element_of;
use super::{Table, Window, collapsed_shape, pass_on, table};
use crate::common::mixed::Mixed;
use crate::common::{Layout, Shaped};
use crate::memref;
use crate::run::array::{check_point, row_major_strides, volume};
use crate::run::{Datum, Fault, Machine, MemRef, Point};
use koine_ir::Op;

pub(super) const OPS: Table = table![
    memref::Cast => cast,
    memref::MemorySpaceCast => untyped pass_on,
    memref::AssumeAlignment => untyped pass_on,
    memref::DistinctObjects => untyped pass_on,
    memref::SubView => subview,
    memref::ReinterpretCast => reinterpret,
    memref::View => view,
    memref::Transpose => transpose,
    memref::Reshape => reshape,
    memref::ExpandShape => expand,
    memref::CollapseShape => collapse,
];

fn cast(op: memref::Cast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    machine.set_checked(op.result(), Datum::MemRef(source.clone()))?;
    let Some(claimed) = Layout::of(op.context(), &Shaped::of_value(op.result())) else {
        return Ok(());
    };
    let is_wrong = |at: usize| {
        source.sizes[at] > 1
            && claimed.strides[at].is_some_and(|stride| stride != source.strides[at])
    };
    if claimed.offset.is_some_and(|offset| offset != source.offset)
        || (0..source.sizes.len()).any(is_wrong)
    {
        let found = format!(
            "the offset {} and the strides {:?}",
            source.offset, source.strides
        );
        return Err(format!("claims a layout that its operand lacks: that has {found}").into());
    }
    Ok(())
}

/// Gives a view of the first operand of `op`.
fn give_view(
    op: Op<'_>,
    offset: i64,
    sizes: &[i64],
    strides: &[i64],
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    volume(sizes)?;
    let view =
        MemRef::clone(machine.get(op.operand(0)).memref()?).with_layout(offset, sizes, strides);
    machine.set_checked(op.result(0), view)
}

fn subview(op: memref::SubView<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    let window = Window::of(*op, machine)?;
    if volume(&window.sizes)? != 0 {
        let last: Point = window.sizes.iter().map(|size| size - 1).collect();
        check_point(&window.offsets, &source.sizes)?;
        check_point(&window.place(&last), &source.sizes)?;
    }
    let mut offset = source.offset;
    for (index, stride) in window.offsets.iter().zip(&source.strides) {
        offset = offset.wrapping_add(index.wrapping_mul(*stride));
    }
    let mut sizes = Point::new();
    let mut strides = Point::new();
    for dimension in op.kept_dimensions().unwrap_or_default() {
        sizes.push(window.sizes[dimension]);
        strides.push(source.strides[dimension].wrapping_mul(window.strides[dimension]));
    }
    give_view(*op, offset, &sizes, &strides, machine)
}

fn reinterpret(op: memref::ReinterpretCast<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let window = Window::of(*op, machine)?;
    give_view(
        *op,
        window.offsets[0],
        &window.sizes,
        &window.strides,
        machine,
    )
}

fn view(op: memref::View<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let sizes = machine.shape_with(op.result(), op.sizes())?;
    volume(&sizes)?;
    let mut view = MemRef::clone(machine.get(op.source()).memref()?).with_layout(
        0,
        &sizes,
        &row_major_strides(&sizes),
    );
    view.start = view.start.saturating_add(machine.index(op.byte_shift())?);
    view.element = element_of(op.result())?;
    machine.set(op.result(), view);
    Ok(())
}

fn transpose(op: memref::Transpose<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    let order = op
        .permutation()
        .simplified()
        .as_projection()
        .unwrap_or_default();
    let ordered = |numbers: &[i64]| {
        order
            .iter()
            .map(|&dimension| numbers[dimension])
            .collect::<Point>()
    };
    give_view(
        *op,
        source.offset,
        &ordered(&source.sizes),
        &ordered(&source.strides),
        machine,
    )
}

fn reshape(op: memref::Reshape<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    let sizes = machine.listed_indices(op.shape())?;
    if volume(&sizes)? != volume(&source.sizes)? {
        return Err(format!(
            "cannot give the shape {sizes:?} to a memref of the shape {:?}",
            source.sizes
        )
        .into());
    }
    give_view(
        *op,
        source.offset,
        &sizes,
        &row_major_strides(&sizes),
        machine,
    )
}

fn expand(op: memref::ExpandShape<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    let groups = op.reassociation();
    let sizes = machine.mixed(Mixed::list(&op.static_output_shape(), op.output_shape()))?;
    if collapsed_shape(&groups, &sizes) != source.sizes {
        return Err(format!("cannot split the shape {:?} into {sizes:?}", source.sizes).into());
    }
    let mut strides = row_major_strides(&sizes);
    for (group, &stride) in groups.iter().zip(&source.strides) {
        let mut running = stride;
        for &dimension in group.iter().rev() {
            strides[dimension as usize] = running;
            running = running.wrapping_mul(sizes[dimension as usize]);
        }
    }
    give_view(*op, source.offset, &sizes, &strides, machine)
}

fn collapse(op: memref::CollapseShape<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    let groups = op.reassociation();
    let has_elements = !source.sizes.contains(&0);
    let mut strides = Point::new();
    for group in &groups {
        let mut used = group
            .iter()
            .rev()
            .map(|&dimension| dimension as usize)
            .filter(|&at| source.sizes[at] > 1)
            .peekable();
        let stride = source.strides[used.peek().copied().unwrap_or(group[0] as usize)];
        let mut running = stride;
        for dimension in used {
            if has_elements && source.strides[dimension] != running {
                return Err("cannot join dimensions that have gaps between them".into());
            }
            running = running.wrapping_mul(source.sizes[dimension]);
        }
        strides.push(stride);
    }
    give_view(
        *op,
        source.offset,
        &collapsed_shape(&groups, &source.sizes),
        &strides,
        machine,
    )
}
