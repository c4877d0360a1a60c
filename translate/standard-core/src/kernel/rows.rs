//! Lowers the loads and stores of vectors to those of their lanes.

use super::view::{Element, Extent, View, Views};
use crate::{VERIFIED, refusal};
use koine_core::Build;
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, Op, OpId, Type, ValueId};
use koine_standard::arith::{self, IntPredicate};
use koine_standard::common::Shaped;
use koine_standard::vector;

/// The elements that the lanes of a vector are.
pub(super) struct Row {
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
    pub(super) fn whole(_: Op<'_>, start: Element) -> Self {
        Self {
            along: start.subscripts.len().checked_sub(1),
            start,
            may_overrun: false,
            mask: None,
            padding: None,
        }
    }

    pub(super) fn masked(op: Op<'_>, start: Element) -> Self {
        Self {
            mask: op.operand_group(2).ids().next(),
            padding: op.operand_group(3).ids().next(),
            ..Self::whole(op, start)
        }
    }

    pub(super) fn transferred(op: Op<'_>, start: Element) -> Self {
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

pub(super) fn read_lanes(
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
pub(super) fn write_lanes(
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
