//! The instructions that work on each lane by itself: operators, comparisons and casts.

use super::locals::Locals;
use crate::lower::function::emit::casts::Inexact;
use crate::lower::function::emit::{Emitter, Num, Val, casts, ints, pointers, split};
use crate::lower::refusal::Refusal;
use crate::tree::{Cast, Instruction, Kind};
use crate::types::Ty;
use koine_spirv::grammar::{Opcode, op};

pub(super) fn lower(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let kind = instruction.kind;
    let operands = match kind {
        Kind::Negate => vec![locals.operand(out, &instruction.operands[0])?],
        _ => locals.pair(out, &instruction.operands)?.to_vec(),
    };
    let Ty::Split(mut shape) = operands[0].ty else {
        return Ok(apply(out, kind, &operands)?.into());
    };
    if matches!(kind, Kind::IntCompare(_) | Kind::FloatCompare(_)) {
        shape = shape.bools();
    }
    split::piece_by_piece(out, shape, &operands, |out, _, pieces| {
        apply(out, kind, pieces)
    })
}

fn apply(out: &mut Emitter, kind: Kind, operands: &[Val]) -> Result<Num, Refusal> {
    Ok(match (kind, operands) {
        (Kind::IntBinary(opcode), &[a, b]) => {
            int_binary(out, opcode, out.as_ints(a)?, out.as_ints(b)?)
        }
        // Pointers are compared by their addresses.
        (Kind::IntCompare(opcode), &[a, b]) => {
            let a = pointers::as_bits(out, a);
            let b = pointers::as_bits(out, b);
            ints::compare(out, opcode, out.as_ints(a)?, out.as_ints(b)?)
        }
        (Kind::FloatBinary(opcode), &[a, b]) => {
            out.binary(opcode, out.as_floats(a)?, out.as_floats(b)?)
        }
        (Kind::FloatCompare(opcode), &[a, b]) => {
            out.compare_floats(opcode, out.as_floats(a)?, out.as_floats(b)?)
        }
        _ => out.unary(op::FNegate, out.as_floats(operands[0])?),
    })
}

/// A shift that is too long gives an undefined value, which a `freeze` must not meet.
fn int_binary(out: &mut Emitter, opcode: Opcode, first: Num, mut second: Num) -> Num {
    let is_shift = matches!(
        opcode,
        op::ShiftLeftLogical | op::ShiftRightLogical | op::ShiftRightArithmetic
    );
    let longest = u64::from(first.shape.native_width() - 1);
    if out.module.has_freeze
        && is_shift
        && out.known(second.id).is_none_or(|amount| amount > longest)
    {
        second = ints::arithmetic_with(out, op::BitwiseAnd, second, longest);
    }
    ints::arithmetic(out, opcode, first, second)
}

pub(super) fn cast(
    out: &mut Emitter,
    locals: &Locals,
    cast: Cast,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let value = locals.address(out, &instruction.operands[0])?;
    if !value.ty.is_split() && !instruction.ty.is_split() {
        return casts::cast(out, cast, value, instruction);
    }
    let from = split::whole_shape(out, value.ty)?;
    let to = split::whole_shape(out, instruction.ty)?;
    if cast == Cast::Bits && from.bits() == to.bits() {
        let pieces = split::pieces(out, value)?;
        let pieces = split::regroup_bits(out, &pieces, to);
        return split::join(out, to, pieces);
    }
    if from.lanes != to.lanes {
        return Err(casts::impossible(out, value.ty, instruction.ty));
    }
    let inexact = Inexact::of(out.module.unit, instruction)?;
    split::piece_by_piece(out, to, &[value], |out, shape, pieces| {
        let result = casts::cast_number(out, cast, out.as_number(pieces[0])?, shape, inexact);
        result.ok_or_else(|| casts::impossible(out, value.ty, instruction.ty))
    })
}
