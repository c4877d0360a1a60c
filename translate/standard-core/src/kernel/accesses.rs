//! Replaces each op that uses a memref by accesses through pointers.

use super::view::{Extent, View, Views};
use crate::{VERIFIED, refusal};
use koine_core::Build;
use koine_core::builtins::{Atomic, Builtin};
use koine_core::ops::{Continue, ExitLoop, Loop};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::definition::OpDef;
use koine_ir::limits::with_stack;
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, Op, OpId, Type, ValueId};
use koine_standard::arith::{self, AtomicKind, IntPredicate, index_constant};
use koine_standard::common::mixed::Mixed;
use koine_standard::common::{Shaped, constant_integer};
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

/// An element of a memref.
struct Element {
    view: View,
    subscripts: Vec<Extent>,
}

impl Element {
    /// The one that `op` names: its memref is operand `group` of its definition, and the next has the subscripts.
    fn of(op: Op<'_>, group: usize, views: &Views) -> Result<Self, Diagnostic> {
        Ok(Self {
            view: views.get(op, op.operand(group))?,
            subscripts: Extent::list(op.operand_group(group + 1).map(Mixed::Dynamic)),
        })
    }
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

fn atomic(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    views: &Views,
) -> Result<Vec<ValueId>, Diagnostic> {
    let op = memref::AtomicRmw::of(rewriter.op(id)).expect(VERIFIED);
    let Element { view, subscripts } = Element::of(*op, 1, views)?;
    let is_shared = Pointer::of(op.context(), rewriter.value(view.root).ty())
        .is_some_and(|root| root.space != AddressSpace::Function);
    if !is_shared || !matches!(view.element.bit_width(op.context()), Some(32 | 64)) {
        return Err(refusal(
            *op,
            "an atomic update takes a number of 32 or 64 bits, in a buffer or in workgroup memory",
        ));
    }
    let native = match op.kind() {
        AtomicKind::AddF | AtomicKind::AddI => Ok(Atomic::Add),
        AtomicKind::MaxU | AtomicKind::MaxNumF => Ok(Atomic::Max),
        AtomicKind::MinU | AtomicKind::MinNumF => Ok(Atomic::Min),
        AtomicKind::AndI => Ok(Atomic::And),
        AtomicKind::OrI => Ok(Atomic::Or),
        AtomicKind::XOrI => Ok(Atomic::Xor),
        AtomicKind::Assign => Ok(Atomic::Exchange),
        AtomicKind::MaxS => Err(arith::MaxSI::DEF),
        AtomicKind::MinS => Err(arith::MinSI::DEF),
        AtomicKind::MulI => Err(arith::MulI::DEF),
        AtomicKind::MulF | AtomicKind::MaximumF | AtomicKind::MinimumF => {
            return Err(refusal(
                *op,
                "a GPU updates a float atomically only by `addf`, `maxnumf`, `minnumf` or `assign`",
            ));
        }
    };
    let value = op.value().id();
    let pointer = view.pointer(rewriter, &subscripts);
    Ok(vec![match native {
        Ok(native) => rewriter.emit(Builtin::from(native).def(), &[pointer, value], view.element),
        Err(combine) => exchange_until_done(rewriter, pointer, value, combine),
    }])
}

/// Combines `value` into what `pointer` holds, trying until no other thread gets between. Gives what it held.
fn exchange_until_done(
    builder: &mut Builder<'_>,
    pointer: ValueId,
    value: ValueId,
    combine: &OpDef,
) -> ValueId {
    let ty = builder.value(value).ty();
    let first = builder.emit(Builtin::from(Atomic::Load).def(), &[pointer], ty);
    let attempts = Loop::build(builder, &[first], &[ty]);
    builder.fill_region(attempts, 0, &[ty], |builder, expected| {
        let new = builder.emit(combine, &[expected[0], value], ty);
        let mut exchange = builder.start(Builtin::from(Atomic::CompareExchange).def());
        let exchange = builder.insert(
            exchange
                .operands([pointer, expected[0], new])
                .results([ty, Type::I1]),
        );
        let [found, is_done] = [0, 1].map(|result| builder.body().result(exchange, result));
        builder.if_then(is_done, |builder| {
            ExitLoop::build(builder, &[found]);
        });
        Continue::build(builder, &[found]);
    });
    builder.body().result(attempts, 0)
}

/// The elements that the lanes of a vector are.
struct Row {
    start: Element,
    /// The dimension that they go along. Without one they are all the same element.
    along: Option<usize>,
    /// Whether they may be past the end of that.
    may_overrun: bool,
    mask: Option<ValueId>,
    /// What a lane is that is not read: a scalar, or a vector with one for each.
    padding: Option<ValueId>,
}

impl Row {
    fn whole(_: Op<'_>, start: Element) -> Self {
        Self {
            along: start.subscripts.len().checked_sub(1),
            start,
            may_overrun: false,
            mask: None,
            padding: None,
        }
    }

    fn masked(op: Op<'_>, start: Element) -> Self {
        Self {
            mask: op.operand_group(2).ids().next(),
            padding: op.operand_group(3).ids().next(),
            ..Self::whole(op, start)
        }
    }

    fn transferred(op: Op<'_>, start: Element) -> Self {
        let map = vector::TransferRead::PERMUTATION_MAP_KEY
            .read(op)
            .expect(VERIFIED)
            .simplified();
        Self {
            start,
            along: map.results.first().and_then(|result| result.as_dimension()),
            may_overrun: vector::TransferRead::IN_BOUNDS_KEY.get(op) != [true],
            mask: op.operand_group(3).ids().next(),
            padding: vector::TransferRead::of(op).map(|read| read.padding().id()),
        }
    }

    /// The subscripts of a lane, and the condition on which it is accessed, unless it always is.
    fn lane(&self, builder: &mut Builder<'_>, lane: i64) -> (Vec<Extent>, Option<ValueId>) {
        let mut subscripts = self.start.subscripts.clone();
        let mut condition = self.mask.map(|mask| lane_of(builder, mask, lane));
        let Some(along) = self.along else {
            return (subscripts, condition);
        };
        subscripts[along] = subscripts[along].plus(builder, Extent::Known(lane));
        if self.may_overrun {
            let [subscript, size] = [subscripts[along], self.start.view.layout.sizes[along]]
                .map(|extent| extent.value(builder));
            let is_inside = arith::CmpI::build(builder, subscript, size, IntPredicate::Slt);
            condition = Some(condition.map_or(is_inside, |is_on| {
                arith::AndI::build(builder, is_on, is_inside)
            }));
        }
        (subscripts, condition)
    }
}

/// A lane of a vector. A scalar or a vector of one lane stands for all.
fn lane_of(builder: &mut Builder<'_>, value: ValueId, lane: i64) -> ValueId {
    let Some(vector) = Shaped::of(builder.context(), builder.value(value).ty()) else {
        return value;
    };
    let position = vector
        .sizes()
        .into_iter()
        .flatten()
        .map(|size| lane.min(size - 1))
        .collect();
    vector::Extract::build(builder, value, &[], vector.element, position)
}

/// How many lanes a vector of `ty` has, where `op` moves it to or from `view`. `None` if it is one element.
fn lane_count(op: Op<'_>, ty: Type, view: &View) -> Result<Option<i64>, Diagnostic> {
    let lanes = crate::types::expect_shape(op, ty)?.lanes;
    if view.element == ty {
        return Ok(None);
    }
    if koine_standard::common::element_type(op.context(), ty) != view.element {
        return Err(refusal(op, "give the vector the memref's type of element"));
    }
    Ok(Some(lanes.into()))
}

/// Runs `then` if there is no condition or it holds. Where it does not, the results are `otherwise`.
fn guarded(
    builder: &mut Builder<'_>,
    condition: Option<ValueId>,
    otherwise: &[ValueId],
    then: impl FnOnce(&mut Builder<'_>) -> Vec<ValueId>,
) -> Vec<ValueId> {
    let Some(condition) = condition else {
        return then(builder);
    };
    let types: Vec<_> = otherwise
        .iter()
        .map(|&value| builder.value(value).ty())
        .collect();
    let choice = builder.if_else(condition, &types, then, |_| otherwise.to_vec());
    builder.op(choice).results().ids().collect()
}

fn read_lanes(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    views: &Views,
    describe: fn(Op<'_>, Element) -> Row,
) -> Result<Vec<ValueId>, Diagnostic> {
    let op = rewriter.op(id);
    let ty = op.result(0).ty();
    let row = describe(op, Element::of(op, 0, views)?);
    let view = &row.start.view;
    let Some(count) = lane_count(op, ty, view)? else {
        return Ok(vec![view.load(rewriter, &row.start.subscripts)]);
    };
    let mut lanes = Vec::new();
    for lane in 0..count {
        let (subscripts, condition) = row.lane(rewriter, lane);
        let padding = row.padding.map(|padding| lane_of(rewriter, padding, lane));
        lanes.extend(guarded(
            rewriter,
            condition,
            padding.as_slice(),
            |builder| vec![view.load(builder, &subscripts)],
        ));
    }
    Ok(vec![vector::FromElements::build(rewriter, &lanes, ty)])
}

/// The vector and the memref are these operands of the definition.
fn write_lanes(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    views: &Views,
    [vector, memref]: [usize; 2],
    describe: fn(Op<'_>, Element) -> Row,
) -> Result<Vec<ValueId>, Diagnostic> {
    let op = rewriter.op(id);
    let value = op.operand_group(vector).next().expect(VERIFIED);
    let row = describe(op, Element::of(op, memref, views)?);
    let view = &row.start.view;
    let count = lane_count(op, value.ty(), view)?;
    let value = value.id();
    let Some(count) = count else {
        view.store(rewriter, &row.start.subscripts, value);
        return Ok(Vec::new());
    };
    for lane in 0..count {
        let (subscripts, condition) = row.lane(rewriter, lane);
        let element = lane_of(rewriter, value, lane);
        guarded(rewriter, condition, &[], |builder| {
            view.store(builder, &subscripts, element);
            Vec::new()
        });
    }
    Ok(Vec::new())
}
