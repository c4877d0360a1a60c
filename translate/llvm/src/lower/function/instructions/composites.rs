//! The instructions on vectors and aggregates, and `select`.

use super::locals::Locals;
use crate::lower::function::emit::lanes::ANY_LANE;
use crate::lower::function::emit::{Emitter, Num, Val, blocks, ints, lanes, pointers, split};
use crate::lower::refusal::{Refusal, limit};
use crate::shape::Shape;
use crate::tree::{Instruction, Operand, Value};
use crate::types::{Definition, Ty, Types};
use koine_spirv::attributes::Version;
use koine_spirv::grammar::op;
use koine_spirv::instruction::Operand::Literal;

pub(super) fn extract_element(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Num, Refusal> {
    let vector = locals.operand(out, &instruction.operands[0])?;
    let index = locals.int(out, &instruction.operands[1])?;
    if vector.ty.is_split() {
        return split::extract(out, vector, index);
    }
    Ok(lanes::extract(out, out.as_number(vector)?, index))
}

pub(super) fn insert_element(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let vector = locals.operand(out, &instruction.operands[0])?;
    let shape = split::whole_shape(out, vector.ty)?;
    let lane = locals.number(out, &instruction.operands[1])?;
    let index = locals.int(out, &instruction.operands[2])?;
    out.expect(Ty::Number(lane.shape), Ty::Number(shape.lane()))?;
    if vector.ty.is_split() {
        return split::insert(out, vector, lane, index);
    }
    Ok(lanes::insert(out, out.as_number(vector)?, lane, index).into())
}

pub(super) fn shuffle(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let [first, second] = locals.pair(out, &instruction.operands)?;
    let mask = &instruction.operands[2];
    out.module.ty(mask.ty)?;
    let Some(positions) = mask_positions(mask) else {
        return Err(Refusal::new(
            "the mask of a shuffle must be a constant vector of `i32`",
        ));
    };
    if first.ty.is_split() || mask.ty.is_split() {
        return split::shuffle(out, first, second, &positions);
    }
    Ok(lanes::shuffle(
        out,
        out.as_number(first)?,
        out.as_number(second)?,
        &positions,
    )
    .into())
}

fn mask_positions(mask: &Operand) -> Option<Vec<u32>> {
    let shape = mask.ty.whole_shape()?;
    if shape.lane() != Shape::WORD {
        return None;
    }
    match &mask.value {
        Value::Parts(lanes) => lanes.iter().map(mask_position).collect(),
        _ => Some(vec![mask_position(mask)?; shape.lanes as usize]),
    }
}

fn mask_position(lane: &Operand) -> Option<u32> {
    match lane.value {
        Value::Splat(position) => u32::try_from(position).ok(),
        Value::Undefined => Some(ANY_LANE),
        _ => None,
    }
}

/// The type that the indices of `instruction` lead to in its first operand.
fn indexed_type(types: &Types, instruction: &Instruction) -> Result<Ty, Refusal> {
    limit(instruction.indices.len(), 255, "indices")?;
    let mut ty = instruction.operands[0].ty;
    for &index in &instruction.indices {
        match types.part(ty, index.into()) {
            Some(part) if !ty.is_split() => ty = part,
            _ => {
                return Err(Refusal::new(format!(
                    "{} has no part {index}",
                    types.describe(ty)
                )));
            }
        }
    }
    Ok(ty)
}

pub(super) fn extract_value(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let whole = locals.operand(out, &instruction.operands[0])?;
    let ty = indexed_type(out.types, instruction)?;
    let lowered = out.module.ty(ty)?;
    let mut operands = vec![whole.id.into()];
    operands.extend(instruction.indices.iter().copied().map(Literal));
    let id = out.emit(op::CompositeExtract, lowered, &operands);
    match ty {
        // The aggregate may come from memory.
        Ty::Number(shape) => Ok(ints::clear_spare_bits(out, Num { id, shape }).into()),
        _ => Ok(Val { id, ty }),
    }
}

pub(super) fn insert_value(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let whole = locals.operand(out, &instruction.operands[0])?;
    let part = locals.operand(out, &instruction.operands[1])?;
    out.expect(part.ty, indexed_type(out.types, instruction)?)?;
    let part_type = out.module.ty(part.ty)?;
    let mut operands = vec![
        pointers::coerce(out, part, part_type).into(),
        whole.id.into(),
    ];
    operands.extend(instruction.indices.iter().copied().map(Literal));
    let id = out.emit(op::CompositeInsert, out.type_of(whole.id), &operands);
    Ok(Val { id, ty: whole.ty })
}

pub(super) fn select(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let condition = locals.operand(out, &instruction.operands[0])?;
    split::whole_shape(out, condition.ty)?;
    let [if_true, if_false] = locals.pair(out, &instruction.operands[1..])?;
    let ty = if_true.ty;
    out.check_choosable(ty)?;
    if condition.ty != Ty::Number(Shape::BOOL) {
        let each_lane = ty.whole_shape().map_or(Shape::BOOL, Shape::bools);
        out.expect(condition.ty, Ty::of_shape(each_lane))?;
    }
    let operands = [condition, if_true, if_false];
    match (ty, out.types.definition(ty)) {
        (Ty::Number(_), _) => return Ok(select_numbers(out, &operands)?.into()),
        (Ty::Split(shape), _) => {
            return split::piece_by_piece(out, shape, &operands, |out, _, pieces| {
                select_numbers(out, pieces)
            });
        }
        (_, Some(Definition::Handle { .. })) => {
            return Ok(blocks::select(
                out,
                out.as_number(condition)?,
                if_true,
                if_false,
            ));
        }
        (_, Some(_)) => out.module.needs.raise_version(Version::V1_4),
        (_, None) => {}
    }
    let lowered = out.deduced_result(ty, instruction)?;
    let if_true = pointers::coerce(out, if_true, lowered);
    let if_false = pointers::coerce(out, if_false, lowered);
    let id = out.emit(
        op::Select,
        lowered,
        &[condition.id.into(), if_true.into(), if_false.into()],
    );
    Ok(Val { id, ty })
}

fn select_numbers(out: &mut Emitter, operands: &[Val]) -> Result<Num, Refusal> {
    let condition = out.as_number(operands[0])?;
    let if_true = out.as_number(operands[1])?;
    let if_false = out.as_number(operands[2])?;
    Ok(lanes::select(out, condition, if_true, if_false))
}
