//! Sends each instruction to the function that lowers it.

mod arithmetic;
mod atomics;
mod built_in_reads;
pub(super) mod calls;
mod composites;
pub(super) mod locals;
mod memory;
mod wide_integers;

use super::emit::{Emitter, Val};
use crate::lower::refusal::Refusal;
use crate::tree::{Instruction, Kind, Name};
use koine_ir::ValueId;
use koine_spirv::attributes::NAME;
use locals::{Binding, Locals};

/// Lowers an instruction that is neither a phi nor a terminator.
pub(super) fn lower(
    out: &mut Emitter,
    locals: &mut Locals,
    instruction: &Instruction,
) -> Result<(), Refusal> {
    out.newest = None;
    let binding = if let Some(wide) = wide_integers::lower(out, locals, instruction)? {
        wide
    } else if let Some(address) = built_in_reads::derived_by(out, locals, instruction) {
        Binding::BuiltIn(address)
    } else if let Some(value) = compute(out, locals, instruction)? {
        Binding::Value(value)
    } else {
        return Ok(());
    };
    let Some(local) = instruction.result else {
        return Ok(());
    };
    locals.define(local, binding);
    if let Binding::Value(value) = binding {
        out.note_value_of(value.ty);
        if out.newest == Some(value.id) {
            name_result(out, value.id, locals.name(local), instruction.kind);
        }
    }
    Ok(())
}

fn name_result(out: &mut Emitter, value: ValueId, name: Name, kind: Kind) {
    let names = out.module.names;
    out.builder
        .body_mut()
        .set_value_name(value, names.plain(name));
    let explicit = if kind == Kind::Alloca {
        names.explicit(name)
    } else {
        names.intermediate(name)
    };
    if let Some(explicit) = explicit {
        out.annotate(value, NAME, explicit);
    }
}

/// Emits an instruction or a constant expression, and gives its result.
fn compute(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Option<Val>, Refusal> {
    let is_atomic = instruction.access.order.is_some();
    let value = match instruction.kind {
        Kind::IntBinary(_)
        | Kind::FloatBinary(_)
        | Kind::IntCompare(_)
        | Kind::FloatCompare(_)
        | Kind::Negate => arithmetic::lower(out, locals, instruction)?,
        Kind::Cast(cast) => arithmetic::cast(out, locals, cast, instruction)?,
        Kind::Select => composites::select(out, locals, instruction)?,
        // See `ModuleBuilder::has_freeze`.
        Kind::Freeze => locals.operand(out, &instruction.operands[0])?,
        Kind::ExtractElement => composites::extract_element(out, locals, instruction)?.into(),
        Kind::InsertElement => composites::insert_element(out, locals, instruction)?,
        Kind::Shuffle => composites::shuffle(out, locals, instruction)?,
        Kind::ExtractValue => composites::extract_value(out, locals, instruction)?,
        Kind::InsertValue => composites::insert_value(out, locals, instruction)?,
        Kind::Alloca => memory::alloca(out, instruction)?,
        Kind::ElementPointer => memory::element_pointer(out, locals, instruction)?,
        Kind::Load if !is_atomic => memory::load(out, locals, instruction)?,
        Kind::Store if !is_atomic => {
            memory::store(out, locals, instruction)?;
            return Ok(None);
        }
        Kind::Load | Kind::Store | Kind::Fence | Kind::CompareExchange | Kind::Update(_) => {
            return atomics::lower(out, locals, instruction);
        }
        Kind::Call => return calls::lower(out, locals, instruction),
        Kind::Phi | Kind::Return | Kind::Branch | Kind::Switch | Kind::Unreachable => {
            return Err(Refusal::new(
                "a `phi` must come before the other instructions of its block",
            ));
        }
    };
    Ok(Some(value))
}
