//! LLVM's atomic instructions. SPIR-V has no atomic pointers, so they go as integers.

use super::locals::Locals;
use crate::lower::function::emit::{Emitter, Val, lanes, pointers};
use crate::lower::function::library::atomics::{compare_exchange, semantics, success_order};
use crate::lower::function::library::typed;
use crate::lower::refusal::Refusal;
use crate::tree::{Instruction, Kind, Operand};
use crate::types::Ty;
use koine_spirv::grammar::{MemorySemantics, op};

pub(super) fn lower(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Option<Val>, Refusal> {
    let access = instruction.access;
    let failure = access.failure_order.unwrap_or(MemorySemantics::None);
    let order = success_order(access.order.unwrap_or(MemorySemantics::None), failure);
    let scope = Val::from(out.word(access.scope.0));
    let order = semantics(out, order);
    let failure = semantics(out, failure);
    let result = match (instruction.kind, &instruction.operands[..]) {
        (Kind::Load, [address]) => {
            let address = locals.address(out, address)?;
            let moved = if instruction.ty.is_pointer() {
                Ty::Number(out.types.size)
            } else {
                instruction.ty
            };
            let bits = typed::value(out, op::AtomicLoad, moved, &[address, scope, order])?;
            from_bits(out, bits, instruction.ty, instruction)?
        }
        (Kind::Store, [value, address]) => {
            let value = operand_bits(out, locals, value)?;
            let address = locals.address(out, address)?;
            return typed::instruction(
                out,
                op::AtomicStore,
                Ty::Void,
                &[address, scope, order, value],
            );
        }
        (Kind::Update(mut opcode), [address, operand]) => {
            let address = locals.address(out, address)?;
            let mut value = operand_bits(out, locals, operand)?;
            if opcode == op::FSub {
                value = out.unary(op::FNegate, out.as_floats(value)?).into();
                opcode = op::AtomicFAddEXT;
            }
            let old = typed::value(out, opcode, value.ty, &[address, scope, order, value])?;
            from_bits(out, old, operand.ty, instruction)?
        }
        (Kind::CompareExchange, [address, expected, new]) => {
            let address = locals.address(out, address)?;
            let comparator = operand_bits(out, locals, expected)?;
            let value = operand_bits(out, locals, new)?;
            let exchange =
                compare_exchange(out, [address, scope, order, failure, value, comparator])?;
            let old = from_bits(out, exchange.old.into(), expected.ty, instruction)?;
            lanes::construct(out, instruction.ty, &[old, exchange.succeeded.into()])?
        }
        _ => return typed::instruction(out, op::MemoryBarrier, Ty::Void, &[scope, order]),
    };
    Ok(Some(result))
}

fn operand_bits(out: &mut Emitter, locals: &Locals, operand: &Operand) -> Result<Val, Refusal> {
    let value = locals.operand(out, operand)?;
    Ok(pointers::as_bits(out, value))
}

/// `bits` as the `ty` that it stands for.
fn from_bits(
    out: &mut Emitter,
    bits: Val,
    ty: Ty,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    if !ty.is_pointer() {
        return Ok(bits);
    }
    let lowered = out.deduced_result(ty, instruction)?;
    let id = out.emit(op::ConvertUToPtr, lowered, &[bits.id.into()]);
    Ok(Val { id, ty })
}
