//! Vectors and aggregates. A vector of one lane is a scalar.
//!
//! Composites are built by insertion, because older OpenCL consumers take only constants in `OpCompositeConstruct`.

use super::{Emitter, Num, Val, ints, pointers};
use crate::lower::refusal::{Refusal, require};
use crate::tree::Sign;
use crate::types::Ty;
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{op, opencl as cl};
use koine_spirv::instruction::Operand::Literal;

/// In a shuffle: a lane that may be anything.
pub(crate) const ANY_LANE: u32 = u32::MAX;

pub(crate) fn lane(out: &mut Emitter, vector: Num, position: u32) -> Num {
    if position >= vector.shape.lanes {
        out.undefined(vector.shape.lane())
    } else if vector.shape.lanes == 1 {
        vector
    } else {
        out.emit_number(
            op::CompositeExtract,
            vector.shape.lane(),
            &[vector.id.into(), Literal(position)],
        )
    }
}

pub(crate) fn with_lane(out: &mut Emitter, vector: Num, position: u32, lane: Num) -> Num {
    let operands = [lane.id.into(), vector.id.into(), Literal(position)];
    out.emit_number(op::CompositeInsert, vector.shape, &operands)
}

pub(crate) fn vector(out: &mut Emitter, lanes: &[Num]) -> Num {
    if let [only] = *lanes {
        return only;
    }
    let mut vector = out.undefined(lanes[0].shape.times(lanes.len() as u32));
    for (position, &lane) in lanes.iter().enumerate() {
        vector = with_lane(out, vector, position as u32, lane);
    }
    vector
}

/// `value` in each of `lanes`, if it is a scalar.
pub(crate) fn broadcast(out: &mut Emitter, value: Num, lanes: u32) -> Num {
    if value.shape.lanes != 1 || lanes == 1 {
        return value;
    }
    if let Some(bits) = out.known(value.id) {
        return out.splat(value.shape.times(lanes), bits);
    }
    let blank = out.undefined(value.shape.times(lanes));
    let first = with_lane(out, blank, 0, value);
    shuffle(out, first, blank, &vec![0; lanes as usize])
}

/// `condition` has as many lanes as the others, or one.
pub(crate) fn select(out: &mut Emitter, condition: Num, if_true: Num, if_false: Num) -> Num {
    let condition = broadcast(out, condition, if_true.shape.lanes);
    out.apply(op::Select, if_true.shape, &[condition, if_true, if_false])
}

/// The lanes at `positions` of two vectors of one shape, put end to end.
pub(crate) fn shuffle(out: &mut Emitter, first: Num, second: Num, positions: &[u32]) -> Num {
    let count = first.shape.lanes;
    if count == 1 || positions.len() == 1 {
        let mut picked = Vec::new();
        for &position in positions {
            if position < count {
                picked.push(lane(out, first, position));
            } else {
                picked.push(lane(out, second, position - count));
            }
        }
        return vector(out, &picked);
    }
    let may_be_undefined = !out.module.has_freeze && first.shape.is_native();
    let any_lane = if may_be_undefined { ANY_LANE } else { 0 };
    let mut operands = vec![first.id.into(), second.id.into()];
    for &position in positions {
        let is_in_range = position < 2 * count;
        operands.push(Literal(if is_in_range { position } else { any_lane }));
    }
    out.emit_number(
        op::VectorShuffle,
        first.shape.times(positions.len() as u32),
        &operands,
    )
}

/// The lane at an `index` that is in range, or constant.
pub(crate) fn lane_at(out: &mut Emitter, vector: Num, index: Num) -> Num {
    if vector.shape.lanes == 1 {
        return vector;
    }
    if let Some(position) = out.known(index.id) {
        return lane(out, vector, position.try_into().unwrap_or(ANY_LANE));
    }
    let index = ints::native(out, index, Sign::Unsigned);
    out.apply(
        op::VectorExtractDynamic,
        vector.shape.lane(),
        &[vector, index],
    )
}

/// `index` if it is below `lanes`, and else some number that is. Past the last lane LLVM gives only poison,
/// where SPIR-V's behaviour is undefined.
fn within(out: &mut Emitter, index: Num, lanes: u32) -> Num {
    if lanes == 1 || out.known(index.id).is_some() {
        return index;
    }
    let index = ints::native(out, index, Sign::Unsigned);
    let last = out.splat(index.shape, u64::from(lanes - 1));
    let opcode = if lanes.is_power_of_two() {
        op::BitwiseAnd
    } else {
        cl::u_min
    };
    out.binary(opcode, index, last)
}

/// The lane at an `index` that may be out of range.
pub(crate) fn extract(out: &mut Emitter, vector: Num, index: Num) -> Num {
    let index = within(out, index, vector.shape.lanes);
    lane_at(out, vector, index)
}

/// `vector` with `lane` at an `index` that may be out of range.
pub(crate) fn insert(out: &mut Emitter, vector: Num, lane: Num, index: Num) -> Num {
    let shape = vector.shape;
    if shape.lanes == 1 {
        return lane;
    }
    match out.known(index.id) {
        Some(position) if position >= shape.lanes.into() => out.undefined(shape),
        Some(position) => with_lane(out, vector, position as u32, lane),
        None => {
            let index = within(out, index, shape.lanes);
            out.apply(op::VectorInsertDynamic, shape, &[vector, lane, index])
        }
    }
}

/// A struct, an array or a vector of these `parts`.
pub(crate) fn construct(out: &mut Emitter, ty: Ty, parts: &[Val]) -> Result<Val, Refusal> {
    let is_whole = !parts.is_empty() && out.types.part(ty, parts.len() as u64).is_none();
    require(
        is_whole,
        "the result's type has other parts than this gives",
    )?;
    let lowered = out.module.ty(ty)?;
    let mut id = out.constant(ConstantValue::undef(out.context), lowered);
    for (index, &part) in parts.iter().enumerate() {
        pointers::check_class(out, part)?;
        out.expect(
            part.ty,
            out.types.part(ty, index as u64).unwrap_or(Ty::Void),
        )?;
        let part_type = out.module.ty(part.ty)?;
        let part = pointers::coerce(out, part, part_type);
        id = out.emit(
            op::CompositeInsert,
            lowered,
            &[part.into(), id.into(), Literal(index as u32)],
        );
    }
    Ok(Val { id, ty })
}
