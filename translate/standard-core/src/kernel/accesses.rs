//! Replaces each op that uses a memref by accesses through pointers.

use super::atomics::atomic;
use super::rows::{Row, read_lanes, write_lanes};
use super::view::{Element, Extent, View, Views};
use koine_ir::definition::OpDef;
use koine_ir::limits::with_stack;
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, OpId, ValueId};
use koine_standard::arith::{self, IntPredicate, index_constant};
use koine_standard::common::constant_integer;
use koine_standard::{memref, scf, vector};

type Lowering = fn(&mut Rewriter<'_>, OpId, &Views) -> Result<Vec<ValueId>, Diagnostic>;

const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (memref::Load::DEF, |rewriter, op, views| {
        let element = Element::of(rewriter.op(op), 0, views)?;
        Ok(vec![element.view.load(rewriter, &element.subscripts)])
    }),
    (memref::Store::DEF, |rewriter, op, views| {
        let element = Element::of(rewriter.op(op), 1, views)?;
        let value = rewriter.operands(op)[0];
        element.view.store(rewriter, &element.subscripts, value);
        Ok(Vec::new())
    }),
    (memref::Dealloc::DEF, |_, _, _| Ok(Vec::new())),
    (memref::Prefetch::DEF, |_, _, _| Ok(Vec::new())),
    (memref::Dim::DEF, size),
    (memref::Rank::DEF, |rewriter, op, views| {
        let rank = views
            .get(rewriter.op(op), rewriter.op(op).operand(0))?
            .layout
            .sizes
            .len();
        Ok(vec![index_constant(rewriter, rank as i64)])
    }),
    (memref::Copy::DEF, |rewriter, id, views| {
        let op = rewriter.op(id);
        let source = views.get(op, op.operand(0))?;
        let target = views.get(op, op.operand(1))?;
        copy(rewriter, &source, &target, &[]);
        Ok(Vec::new())
    }),
    (memref::AtomicRmw::DEF, atomic),
    (vector::Load::DEF, |rewriter, op, views| {
        read_lanes(rewriter, op, views, Row::whole)
    }),
    (vector::MaskedLoad::DEF, |rewriter, op, views| {
        read_lanes(rewriter, op, views, Row::masked)
    }),
    (vector::TransferRead::DEF, |rewriter, op, views| {
        read_lanes(rewriter, op, views, Row::transferred)
    }),
    (vector::Store::DEF, |rewriter, op, views| {
        write_lanes(rewriter, op, views, [0, 1], Row::whole)
    }),
    (vector::MaskedStore::DEF, |rewriter, op, views| {
        write_lanes(rewriter, op, views, [3, 0], Row::masked)
    }),
    (vector::TransferWrite::DEF, |rewriter, op, views| {
        write_lanes(rewriter, op, views, [0, 1], Row::transferred)
    }),
];

/// Replaces `op`, if it is one that uses a memref.
pub(super) fn lower(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    views: &Views,
) -> Result<(), Diagnostic> {
    if let Some((_, lower)) = LOWERINGS.iter().find(|(def, _)| rewriter.op(op).is(def)) {
        let results = lower(rewriter, op, views)?;
        rewriter.replace(op, results);
    }
    Ok(())
}

fn size(rewriter: &mut Rewriter<'_>, id: OpId, views: &Views) -> Result<Vec<ValueId>, Diagnostic> {
    let op = rewriter.op(id);
    let sizes = views.get(op, op.operand(0))?.layout.sizes;
    let asked = op.operand(1).id();
    if let Some(size) =
        constant_integer(op.operand(1)).and_then(|dimension| sizes.get(dimension as usize))
    {
        return Ok(vec![size.value(rewriter)]);
    }
    let mut found = index_constant(rewriter, 0);
    for (dimension, size) in (0..).zip(sizes) {
        let [dimension, size] =
            [Extent::Known(dimension), size].map(|extent| extent.value(rewriter));
        let is_asked = arith::CmpI::build(rewriter, asked, dimension, IntPredicate::Eq);
        found = arith::Select::build(rewriter, is_asked, size, found);
    }
    Ok(vec![found])
}

/// Copies the elements whose first subscripts are `outer`.
fn copy(builder: &mut Builder<'_>, source: &View, target: &View, outer: &[Extent]) {
    let Some(&size) = source.layout.sizes.get(outer.len()) else {
        let value = source.load(builder, outer);
        return target.store(builder, outer, value);
    };
    let bounds = [Extent::Known(0), size, Extent::Known(1)].map(|extent| extent.value(builder));
    scf::For::build_with(builder, bounds, &[], |builder, counter, _| {
        with_stack(|| {
            copy(
                builder,
                source,
                target,
                &[outer, &[Extent::Computed(counter)]].concat(),
            )
        });
        Vec::new()
    });
}
