//! The ops of vector that stay in registers. Each takes its vectors apart, and puts its result together.

use super::Rule::{self, Computed, Custom};
use super::integers::on_numbers;
use super::{Results, Table, combine, result_shape};
use crate::{VERIFIED, refusal};
use koine_core::Build;
use koine_core::builtins::{Builtin, Compare, Math};
use koine_core::types::{Scalar, Shape};
use koine_ir::transform::Converter;
use koine_ir::{Builder, OpId, ValueId};
use koine_standard::common::element_type;
use koine_standard::common::mixed::DYNAMIC;
use koine_standard::vector;

const SAME: Rule = Computed(|_, operands, _| operands[0]);

pub(super) const RULES: Table = &[
    (vector::ShapeCast::DEF, SAME),
    (vector::Transpose::DEF, SAME),
    (vector::Fma::DEF, Rule::Builtin(Builtin::Math(Math::Fma))),
    (
        vector::Broadcast::DEF,
        Computed(|builder, operands, shape| builder.broadcast(operands[0], shape.lanes)),
    ),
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
        Computed(|builder, _, shape| steps(builder, shape.lanes)),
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

fn lanes_of(builder: &mut Builder<'_>, value: ValueId) -> Vec<ValueId> {
    match builder.shape(value).lanes {
        1 => vec![value],
        count => (0..count)
            .map(|lane| builder.element(value, lane))
            .collect(),
    }
}

fn joined(builder: &mut Builder<'_>, lanes: &[ValueId]) -> ValueId {
    if let [only] = *lanes {
        return only;
    }
    let shape = builder.shape(lanes[0]).scalar.lanes(lanes.len() as u32);
    builder.construct(shape.ty(builder.context()), lanes)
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

fn steps(builder: &mut Builder<'_>, count: u32) -> ValueId {
    let lanes: Vec<_> = (0..count).map(|lane| builder.constant(lane)).collect();
    joined(builder, &lanes)
}

fn lanes_below(builder: &mut Builder<'_>, size: ValueId, shape: Shape) -> ValueId {
    let operands = [
        steps(builder, shape.lanes),
        builder.broadcast(size, shape.lanes),
    ];
    on_numbers(builder, true, &operands, shape, |builder, numbers| {
        builder.builtin(Compare::Lt, numbers)
    })
}

fn bitcast(converter: &mut Converter<'_, '_>, op: OpId) -> Results {
    let value = converter.new_operands(op)[0];
    let [from, to] = [converter.shape(value), result_shape(converter.op(op))];
    if from != to
        && (from.width() != to.width() || [from.scalar, to.scalar].contains(&Scalar::Bool))
    {
        return Err(refusal(
            converter.op(op),
            "a GPU has no bits of `i1` to read, and its `index` has 32",
        ));
    }
    Ok(vec![converter.bitcast(value, to)])
}

fn extract(converter: &mut Converter<'_, '_>, op: OpId) -> Results {
    let operands = converter.new_operands(op);
    if converter.shape(operands[0]).lanes == 1 {
        return Ok(vec![operands[0]]);
    }
    Ok(vec![
        match vector::Extract::STATIC_POSITION_KEY.get(converter.op(op))[..] {
            [DYNAMIC] => converter.access(operands[0], &operands[1..]),
            [lane] => converter.element(operands[0], lane.max(0) as u32),
            _ => operands[0],
        },
    ])
}

fn insert(converter: &mut Converter<'_, '_>, op: OpId) -> Results {
    let operands = converter.new_operands(op);
    let count = converter.shape(operands[1]).lanes;
    Ok(vec![
        match vector::Insert::STATIC_POSITION_KEY.get(converter.op(op))[..] {
            [DYNAMIC] => {
                let positions = steps(converter, count);
                let [value, position] =
                    [operands[0], operands[2]].map(|scalar| converter.broadcast(scalar, count));
                let is_replaced = converter.apply(Compare::Eq, positions, position);
                converter.select(is_replaced, value, operands[1])
            }
            [lane] if count > 1 => koine_core::ops::Insert::build(
                converter,
                operands[1],
                operands[0],
                vec![lane.max(0) as u32],
            ),
            _ if converter.shape(operands[0]).lanes == count => operands[0],
            _ => {
                return Err(converter
                    .op(op)
                    .error("replaces a vector by one of another length"));
            }
        },
    ])
}

fn reduce(converter: &mut Converter<'_, '_>, id: OpId) -> Results {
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
