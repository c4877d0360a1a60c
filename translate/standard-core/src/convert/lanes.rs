//! The ops of vector that stay in registers. Each takes its vectors apart, and puts its result together.

use super::Rule::{self, Computed, Custom};
use super::integers::as_number;
use super::{Table, combine, result_shape};
use crate::types::{holder, is_long};
use crate::{VERIFIED, refusal};
use koine_core::Build;
use koine_core::builtins::{Builtin, Compare, Math};
use koine_core::ops::Construct;
use koine_core::types::{Array, Length, Scalar, Shape};
use koine_ir::transform::Converter;
use koine_ir::{Builder, Diagnostic, OpId, ValueId};
use koine_standard::common::element_type;
use koine_standard::common::mixed::DYNAMIC;
use koine_standard::vector;

const SAME: Rule = Computed(|_, operands, _| operands[0]);

pub(super) const RULES: Table = &[
    (vector::ShapeCast::DEF, SAME),
    (vector::Transpose::DEF, SAME),
    (vector::Fma::DEF, Rule::Builtin(Builtin::Math(Math::Fma))),
    (vector::Broadcast::DEF, Computed(broadcast)),
    (
        vector::FromElements::DEF,
        Computed(|builder, operands, _| joined(builder, operands)),
    ),
    (
        vector::ToElements::DEF,
        Custom(|converter, op| Ok(all_lanes(converter, op))),
    ),
    (vector::Bitcast::DEF, Custom(bitcast)),
    (
        vector::Step::DEF,
        Computed(|builder, _, shape| {
            let lanes: Vec<_> = (0..shape.lanes)
                .map(|lane| builder.constant(lane))
                .collect();
            joined(builder, &lanes)
        }),
    ),
    (
        vector::CreateMask::DEF,
        Computed(|builder, operands, shape| lanes_below(builder, operands[0], shape)),
    ),
    (
        vector::ConstantMask::DEF,
        Custom(|converter, op| {
            let size = vector::ConstantMask::MASK_DIM_SIZES_KEY.get(converter.op(op))[0];
            let shape = result_shape(converter.op(op));
            let size = converter.constant(size as u32);
            Ok(vec![lanes_below(converter, size, shape)])
        }),
    ),
    (vector::Extract::DEF, Custom(extract)),
    (vector::Insert::DEF, Custom(insert)),
    (
        vector::Shuffle::DEF,
        Custom(|converter, op| {
            Ok(vec![picked(
                converter,
                op,
                vector::Shuffle::MASK_KEY.get(converter.op(op)),
            )])
        }),
    ),
    (
        vector::ExtractStridedSlice::DEF,
        Custom(|converter, op| {
            let start = vector::ExtractStridedSlice::OFFSETS_KEY
                .get(converter.op(op))
                .pop()
                .unwrap_or(0);
            let count = result_shape(converter.op(op)).lanes as usize;
            Ok(vec![picked(converter, op, (start..).take(count))])
        }),
    ),
    (
        vector::InsertStridedSlice::DEF,
        Custom(|converter, op| {
            let start = vector::InsertStridedSlice::OFFSETS_KEY.get(converter.op(op))[0] as usize;
            let [part, mut whole] = [0, 1].map(|operand| operand_lanes(converter, op, operand));
            whole[start..start + part.len()].copy_from_slice(&part);
            Ok(vec![joined(converter, &whole)])
        }),
    ),
    (
        vector::Interleave::DEF,
        Custom(|converter, op| {
            let half = i64::from(result_shape(converter.op(op)).lanes / 2);
            Ok(vec![picked(
                converter,
                op,
                (0..half).flat_map(|lane| [lane, half + lane]),
            )])
        }),
    ),
    (
        vector::Deinterleave::DEF,
        Custom(|converter, op| {
            let count = result_shape(converter.op(op)).lanes as usize;
            Ok([0, 1]
                .map(|start| picked(converter, op, (start..).step_by(2).take(count)))
                .into())
        }),
    ),
    (vector::Reduction::DEF, Custom(reduce)),
];

/// The shape of a converted value.
fn held_shape(builder: &Builder<'_>, value: ValueId) -> Shape {
    let context = builder.context();
    match Array::of(context, builder.value(value).ty()) {
        Some(Array {
            element,
            length: Length::Fixed(count),
            ..
        }) => Scalar::of(context, element)
            .expect("it holds lanes")
            .lanes(count),
        _ => builder.shape(value),
    }
}

fn lanes_of(builder: &mut Builder<'_>, value: ValueId) -> Vec<ValueId> {
    let count = held_shape(builder, value).lanes;
    if count == 1 {
        return vec![value];
    }
    // A long vector that is only built to be taken apart then needs no array.
    if let Some(op) = builder.value(value).defining_op().and_then(Construct::of)
        && op.operands().len() == count as usize
    {
        return op.operands().ids().collect();
    }
    (0..count)
        .map(|lane| builder.element(value, lane))
        .collect()
}

pub(super) fn joined(builder: &mut Builder<'_>, lanes: &[ValueId]) -> ValueId {
    if let [only] = *lanes {
        return only;
    }
    let shape = builder.shape(lanes[0]).scalar.lanes(lanes.len() as u32);
    builder.construct(holder(builder.context(), shape), lanes)
}

fn broadcast(builder: &mut Builder<'_>, operands: &[ValueId], shape: Shape) -> ValueId {
    if held_shape(builder, operands[0]) == shape {
        return operands[0];
    }
    joined(builder, &vec![operands[0]; shape.lanes as usize])
}

fn operand_lanes(converter: &mut Converter<'_, '_>, op: OpId, operand: usize) -> Vec<ValueId> {
    let value = converter.new_value(converter.operands(op)[operand]);
    lanes_of(converter, value)
}

/// The lanes of each operand in turn.
fn all_lanes(converter: &mut Converter<'_, '_>, op: OpId) -> Vec<ValueId> {
    (0..converter.operands(op).len())
        .flat_map(|operand| operand_lanes(converter, op, operand))
        .collect()
}

/// The vector of those lanes of the operands. Any will do for poison.
fn picked(
    converter: &mut Converter<'_, '_>,
    op: OpId,
    picks: impl IntoIterator<Item = i64>,
) -> ValueId {
    let lanes = all_lanes(converter, op);
    joined(
        converter,
        &picks
            .into_iter()
            .map(|pick| lanes[pick.max(0) as usize])
            .collect::<Vec<_>>(),
    )
}

fn lanes_below(builder: &mut Builder<'_>, size: ValueId, shape: Shape) -> ValueId {
    let size = as_number(builder, true, size);
    let lanes: Vec<_> = (0..shape.lanes)
        .map(|lane| builder.apply_int(Compare::Gt, size, lane.into()))
        .collect();
    joined(builder, &lanes)
}

fn bitcast(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let value = converter.new_operands(op)[0];
    let [from, to] = [held_shape(converter, value), result_shape(converter.op(op))];
    if from == to {
        return Ok(vec![value]);
    }
    if from.width() != to.width() || [from.scalar, to.scalar].contains(&Scalar::Bool) {
        return Err(refusal(
            converter.op(op),
            "a GPU has no bits of `i1` to read, and its `index` has 32",
        ));
    }
    if !is_long(from) && !is_long(to) {
        return Ok(vec![converter.bitcast(value, to)]);
    }
    let mut lanes = lanes_of(converter, value);
    while lanes.len() != to.lanes as usize {
        lanes = if lanes.len() > to.lanes as usize {
            paired(converter, &lanes)
        } else {
            halved(converter, &lanes)
        };
    }
    for lane in &mut lanes {
        *lane = converter.bitcast(*lane, to.scalar.lanes(1));
    }
    Ok(vec![joined(converter, &lanes)])
}

fn unsigned(width: u32) -> Scalar {
    Scalar::integer(width, false).expect("it is between two widths that there are")
}

/// The bits of each two lanes, as one.
fn paired(builder: &mut Builder<'_>, lanes: &[ValueId]) -> Vec<ValueId> {
    let wide = unsigned(builder.shape(lanes[0]).width() * 2).lanes(1);
    let mut result = Vec::new();
    for pair in lanes.chunks(2) {
        let pair = joined(builder, pair);
        result.push(builder.bitcast(pair, wide));
    }
    result
}

/// The bits of each lane, as two.
fn halved(builder: &mut Builder<'_>, lanes: &[ValueId]) -> Vec<ValueId> {
    let halves = unsigned(builder.shape(lanes[0]).width() / 2).lanes(2);
    let mut result = Vec::new();
    for &lane in lanes {
        let pair = builder.bitcast(lane, halves);
        result.extend(lanes_of(builder, pair));
    }
    result
}

fn extract(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let operands = converter.new_operands(op);
    let count = held_shape(converter, operands[0]).lanes;
    if count == 1 {
        return Ok(vec![operands[0]]);
    }
    Ok(vec![
        match vector::Extract::STATIC_POSITION_KEY.get(converter.op(op))[..] {
            [DYNAMIC] => {
                // A position outside gives only poison, but a GPU may do anything on it.
                let lane = converter.apply_int(Math::Min, operands[1], i128::from(count) - 1);
                converter.access(operands[0], &[lane])
            }
            [lane] => lanes_of(converter, operands[0])[lane.max(0) as usize],
            _ => operands[0],
        },
    ])
}

fn insert(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let operands = converter.new_operands(op);
    let [position] = vector::Insert::STATIC_POSITION_KEY.get(converter.op(op))[..] else {
        return Ok(vec![operands[0]]);
    };
    let mut lanes = lanes_of(converter, operands[1]);
    if position == DYNAMIC {
        for (at, lane) in (0..).zip(&mut lanes) {
            let is_replaced = converter.apply_int(Compare::Eq, operands[2], at);
            *lane = converter.select(is_replaced, operands[0], *lane);
        }
    } else {
        lanes[position.max(0) as usize] = operands[0];
    }
    Ok(vec![joined(converter, &lanes)])
}

fn reduce(converter: &mut Converter<'_, '_>, id: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let op = vector::Reduction::of(converter.op(id)).expect(VERIFIED);
    let def = op
        .kind()
        .op(op.context(), element_type(op.context(), op.dest().ty()))
        .expect(VERIFIED);
    let mut lanes = converter.new_operands(id).split_off(1);
    lanes.extend(operand_lanes(converter, id, 0));
    Ok(Vec::from_iter(lanes.into_iter().reduce(|total, lane| {
        combine(converter, def, total, lane)
    })))
}
