//! Emits an instruction that has a [signature](signatures), fitting the arguments and the result to it.

use super::signatures::{self, Signature, Slot};
use crate::lower::function::emit::{Emitter, Num, Val, ints, lanes, pointers};
use crate::lower::refusal::{Refusal, require};
use crate::lower::types::shape_type;
use crate::shape::Shape;
use crate::tree::Sign;
use crate::types::Ty;
use koine_spirv::attributes::Version;
use koine_spirv::grammar::{Capability, GroupOperation, MemorySemantics, Opcode, Scope, op};
use koine_spirv::instruction::Operand;

/// Emits `opcode`, and gives its result, if it has one, as a `result`.
pub(crate) fn instruction(
    out: &mut Emitter,
    opcode: Opcode,
    result: Ty,
    arguments: &[Val],
) -> Result<Option<Val>, Refusal> {
    let Some(signature) = signatures::of(opcode) else {
        return Err(Refusal::new(format!("`{opcode}` is not supported")));
    };
    let slots = signature.operands;
    let may_cluster = slots.last() == Some(&Slot::Cluster);
    let leaves_out_cluster = may_cluster && arguments.len() + 1 == slots.len();
    if arguments.len() != slots.len() && !leaves_out_cluster {
        return Err(Refusal::new(format!(
            "`{opcode}` takes {} operands, not {}",
            slots.len(),
            arguments.len()
        )));
    }
    let shape = call_shape(out, opcode, signature, result, arguments)?;
    let mut operands = Vec::new();
    for (&slot, &argument) in slots.iter().zip(arguments) {
        operands.push(fit(
            out,
            slot,
            argument,
            shape,
            may_cluster && !leaves_out_cluster,
        )?);
    }
    add_needs(out, opcode, shape, arguments);

    let Some(natural) = shape_of(signature.result, shape) else {
        out.act(opcode, &operands);
        return Ok(None);
    };
    let mut value = out.emit_number(opcode, natural, &operands);
    if natural.is_bool()
        && let Ty::Number(wanted) = result
        && !wanted.is_float()
    {
        // OpenCL's truth is 1 in a scalar, and every bit in a vector.
        let sign = if natural.lanes == 1 {
            Sign::Unsigned
        } else {
            Sign::Signed
        };
        value = ints::resize(out, value, wanted.width(), sign);
    }
    Ok(Some(value.into()))
}

/// The same for an `opcode` that is known to have a result.
pub(crate) fn value(
    out: &mut Emitter,
    opcode: Opcode,
    result: Ty,
    arguments: &[Val],
) -> Result<Val, Refusal> {
    Ok(instruction(out, opcode, result, arguments)?.expect("the instruction has a result"))
}

/// The shape that `signature` is generic in: that of the result, or of the first operand that tells.
fn call_shape(
    out: &Emitter,
    opcode: Opcode,
    signature: Signature,
    result: Ty,
    arguments: &[Val],
) -> Result<Shape, Refusal> {
    let telling = signature
        .operands
        .iter()
        .position(|slot| matches!(slot, Slot::Same | Slot::Bools));
    let ty = match telling {
        _ if signature.result == Slot::Same => result,
        Some(position) => arguments[position].ty,
        None => Ty::Number(Shape::WORD),
    };
    let shape = ty
        .shape()
        .ok_or_else(|| out.mismatch(ty, "a number or a vector"))?;
    if (signature.allows)(shape) {
        return Ok(shape);
    }
    // OpenCL has integers for the truth values of a logical reduction.
    if opcode.name().contains("Logical") && (signature.allows)(shape.bools()) {
        return Ok(shape.bools());
    }
    Err(Refusal::new(format!(
        "`{opcode}` does not work on `{shape}`"
    )))
}

/// The shape of `slot` in a call whose own is `call`, if that settles it.
fn shape_of(slot: Slot, call: Shape) -> Option<Shape> {
    Some(match slot {
        Slot::Same | Slot::ToSame => call,
        Slot::Lane => call.lane(),
        Slot::Bools => call.bools(),
        Slot::Words | Slot::ToWords => call.ints(32),
        Slot::Bits => call.ints(call.width()),
        Slot::Halves => call.ints(call.width() / 2),
        Slot::Bool => Shape::BOOL,
        Slot::Ballot => Shape::WORD.times(4),
        Slot::Word
        | Slot::Group
        | Slot::Scope
        | Slot::Semantics
        | Slot::ReadSemantics
        | Slot::WriteSemantics => Shape::WORD,
        Slot::Nothing | Slot::Index | Slot::Position | Slot::Operation | Slot::Cluster => {
            return None;
        }
    })
}

fn fit(
    out: &mut Emitter,
    slot: Slot,
    argument: Val,
    call: Shape,
    is_clustered: bool,
) -> Result<Operand, Refusal> {
    let id = match (slot, shape_of(slot, call)) {
        (
            Slot::Group
            | Slot::Scope
            | Slot::Semantics
            | Slot::ReadSemantics
            | Slot::WriteSemantics,
            _,
        ) => return scope_or_semantics(out, slot, argument),
        (Slot::Operation, _) => return group_operation(out, argument, is_clustered),
        (Slot::ToSame | Slot::ToWords, Some(pointee)) => {
            pointers::writable(out, argument, shape_type(out.context, pointee))?.id
        }
        (Slot::Cluster, _) => {
            let size = out.known_word(argument.id);
            require(
                size.is_some_and(u32::is_power_of_two),
                "a cluster's size must be a constant power of two",
            )?;
            ints::as_index(out, argument)?.id
        }
        (Slot::Position, _) => {
            let position = out.as_ints(argument)?;
            require(
                position.shape.lanes <= 3,
                "a position in a group has at most three dimensions",
            )?;
            ints::native(out, position, Sign::Unsigned).id
        }
        (_, Some(shape)) => fit_number(out, slot, argument, shape)?.id,
        (_, None) => ints::as_index(out, argument)?.id,
    };
    Ok(id.into())
}

fn fit_number(out: &mut Emitter, slot: Slot, argument: Val, shape: Shape) -> Result<Num, Refusal> {
    let mut value = out.as_number(argument)?;
    if shape.is_bool() && !value.shape.is_bool() && !value.shape.is_float() {
        value = ints::compare_with(out, op::INotEqual, value, 0);
    } else if slot == Slot::Words && !value.shape.is_float() && value.shape.width() < 32 {
        value = ints::resize(out, value, 32, Sign::Signed);
    }
    let value = lanes::broadcast(out, value, shape.lanes);
    out.expect(Ty::Number(value.shape), Ty::Number(shape))?;
    Ok(value)
}

/// A constant must be one that a kernel can have in `slot`.
fn scope_or_semantics(out: &Emitter, slot: Slot, argument: Val) -> Result<Operand, Refusal> {
    out.expect(argument.ty, Ty::Number(Shape::WORD))?;
    let Some(value) = out.known_word(argument.id) else {
        return Ok(argument.id.into());
    };
    let wrong_scope = "this operation cannot have this scope";
    match slot {
        Slot::Group => require(
            matches!(Scope(value), Scope::Workgroup | Scope::Subgroup),
            wrong_scope,
        )?,
        Slot::Scope => require(value <= Scope::Invocation.0, wrong_scope)?,
        _ => require(
            allows_order(slot, MemorySemantics(value)),
            "this operation cannot have this memory order",
        )?,
    }
    Ok(Operand::unsigned(out.context, value))
}

fn allows_order(slot: Slot, semantics: MemorySemantics) -> bool {
    let memories = MemorySemantics::SubgroupMemory
        | MemorySemantics::WorkgroupMemory
        | MemorySemantics::CrossWorkgroupMemory
        | MemorySemantics::ImageMemory;
    match MemorySemantics(semantics.0 & !memories.0) {
        MemorySemantics::None | MemorySemantics::SequentiallyConsistent => true,
        MemorySemantics::Acquire => slot != Slot::WriteSemantics,
        MemorySemantics::Release => slot != Slot::ReadSemantics,
        MemorySemantics::AcquireRelease => slot == Slot::Semantics,
        _ => false,
    }
}

fn group_operation(out: &Emitter, argument: Val, is_clustered: bool) -> Result<Operand, Refusal> {
    let clustered = GroupOperation::ClusteredReduce.0;
    match out.known_word(argument.id) {
        Some(value) if is_clustered && value == clustered => Ok(Operand::Literal(value)),
        Some(value) if !is_clustered && value < clustered => Ok(Operand::Literal(value)),
        _ => Err(Refusal::new(
            "this is not a constant group operation that fits the operands",
        )),
    }
}

/// What the specification asks for in prose.
fn add_needs(out: &mut Emitter, opcode: Opcode, shape: Shape, arguments: &[Val]) {
    if opcode == op::GroupNonUniformBroadcast && out.known(arguments[2].id).is_none() {
        out.module.needs.raise_version(Version::V1_5);
    }
    let is_wide = shape.width() == 64;
    let capability = match opcode {
        op::AtomicFAddEXT if is_wide => Capability::AtomicFloat64AddEXT,
        op::AtomicFAddEXT => Capability::AtomicFloat32AddEXT,
        op::AtomicFMinEXT | op::AtomicFMaxEXT if is_wide => Capability::AtomicFloat64MinMaxEXT,
        op::AtomicFMinEXT | op::AtomicFMaxEXT => Capability::AtomicFloat32MinMaxEXT,
        _ if is_wide && opcode.name().starts_with("Atomic") => Capability::Int64Atomics,
        _ => return,
    };
    out.module.needs.add(capability);
}
