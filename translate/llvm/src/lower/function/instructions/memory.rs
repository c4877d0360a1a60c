//! `alloca`, `getelementptr`, and the loads and stores that are not atomic.

use super::built_in_reads;
use super::locals::Locals;
use crate::lower::constants;
use crate::lower::function::emit::{Emitter, Val, access, ints, pointers, split};
use crate::lower::refusal::{Refusal, limit};
use crate::lower::steps::{Path, Step};
use crate::lower::types::{array_type, pointer_type};
use crate::tree::{Instruction, Sign};
use crate::types::Ty;
use koine_ir::Type;
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{Decoration, op};

pub(super) fn load(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let operand = &instruction.operands[0];
    if let Some(address) = built_in_reads::address(out, locals, operand) {
        return Ok(built_in_reads::load(out, address, instruction.ty)?.into());
    }
    let address = locals.address(out, operand)?;
    match instruction.ty {
        Ty::Split(shape) => split::load(out, address, shape, instruction.access),
        ty => access::load(out, address, ty, instruction.access, out.node(instruction)),
    }
}

pub(super) fn store(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<(), Refusal> {
    let value = locals.operand(out, &instruction.operands[0])?;
    let address = locals.address(out, &instruction.operands[1])?;
    match value.ty {
        Ty::Split(_) => split::store(out, address, value, instruction.access),
        _ => access::store(out, address, value, instruction.access),
    }
}

pub(super) fn alloca(out: &mut Emitter, instruction: &Instruction) -> Result<Val, Refusal> {
    let Some(count) = element_count(instruction) else {
        return Err(Refusal::new(
            "SPIR-V can allocate only a constant number of elements, below 2^32",
        ));
    };
    let node = out.node(instruction);
    let element = out.module.deduced_contents(instruction.ty, node)?;
    let pointee = if count > 1 {
        array_type(out.context, element, count)
    } else {
        element
    };
    let variable = out.variable(pointee)?;
    // A driver turns such a variable into values, and a read before any write into an undefined one.
    if out.module.has_freeze
        && count == 1
        && matches!(instruction.ty, Ty::Number(_) | Ty::Pointer(_))
    {
        let zero = out.constant(constants::undefined(out.module, instruction.ty), element);
        out.act(op::Store, &[variable.id.into(), zero.into()]);
        out.newest = Some(variable.id);
    }
    if let Some(align) = instruction.access.align {
        out.annotate(
            variable.id,
            decoration_key(Decoration::Alignment),
            constants::word(out.context, align),
        );
    }
    Ok(variable)
}

fn element_count(alloca: &Instruction) -> Option<u32> {
    match alloca.operands.first() {
        Some(count) => u32::try_from(count.bits()?).ok(),
        None => Some(1),
    }
}

pub(super) fn element_pointer(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let base = locals.address(out, &instruction.operands[0])?;
    let class = out.as_pointer(base)?.storage_class;
    let indexed = out.module.ty(instruction.ty)?;
    let path = Path::of(out.types, instruction)?;
    limit(path.steps.len(), 255, "indices")?;
    if path.steps.is_empty() {
        return Ok(base);
    }
    // A bool has no size in SPIR-V, so it cannot be stepped over.
    let is_bool = matches!(instruction.ty, Ty::Number(shape) if shape.is_bool());
    if is_bool || !out.types.layout(instruction.ty).is_exact {
        return offset_in_bytes(out, locals, base, &path.steps);
    }
    let mut operands = vec![pointers::pointing_to(out, base, indexed)?.id.into()];
    for step in path.steps {
        let index = match step {
            Step::Member { index, .. } => out.word(index),
            Step::Element { index, .. } => {
                let index = locals.int(out, index)?;
                ints::native(out, index, Sign::Signed)
            }
        };
        operands.push(index.id.into());
    }
    let opcode = if instruction.access.is_in_bounds {
        op::InBoundsPtrAccessChain
    } else {
        op::PtrAccessChain
    };
    let pointee = out.module.ty(path.end)?;
    let id = out.emit(opcode, pointer_type(out.context, pointee, class), &operands);
    Ok(Val { id, ty: base.ty })
}

/// Takes `steps` through a type that SPIR-V would lay out otherwise.
fn offset_in_bytes(
    out: &mut Emitter,
    locals: &Locals,
    base: Val,
    steps: &[Step<'_>],
) -> Result<Val, Refusal> {
    let mut fixed = 0_u64;
    for offset in steps.iter().filter_map(Step::offset) {
        fixed = fixed.wrapping_add(offset);
    }
    let mut sum = out.splat(out.types.size, fixed);
    for step in steps {
        if let Step::Element { index, stride } = *step
            && step.offset().is_none()
        {
            let index = locals.operand(out, index)?;
            let index = ints::as_size(out, index, Sign::Signed)?;
            let bytes = ints::arithmetic_with(out, op::IMul, index, stride);
            sum = ints::arithmetic(out, op::IAdd, sum, bytes);
        }
    }
    let bytes = pointers::pointing_to(out, base, Type::I8)?;
    Ok(pointers::advance(out, bytes, sum))
}
