//! `__spirv_Name`, which calls the instruction of that name in the grammar, and `__spirv_ocl_name`.

use super::signatures::{self, is_among};
use super::{conversions, math, memory, typed, work_items};
use crate::lower::built_ins;
use crate::lower::function::call::Call;
use crate::lower::function::emit::casts::Inexact;
use crate::lower::function::emit::{Emitter, Num, Val, casts, lanes, pointers};
use crate::lower::refusal::Refusal;
use crate::lower::types::{shape_type, struct_type};
use crate::shape::Shape;
use crate::tree::Cast;
use crate::types::Ty;
use koine_ir::NewOp;
use koine_spirv::grammar::{Kind, Opcode, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::SpecConstant;

pub(super) const PREFIX: &str = "__spirv_";

pub(super) fn lower(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    if let Some(name) = call.name.strip_prefix(built_ins::PREFIX) {
        return work_items::read(out, call, built_ins::named(name)?);
    }
    let name = &call.name[PREFIX.len()..];
    // `_R` starts the result's type, which the call has too.
    if let Some(name) = name.strip_prefix("ocl_") {
        let name = name.split("_R").next().unwrap_or(name);
        let opcode = math::extended(name).ok_or_else(|| call.unsupported())?;
        return math::extended_instruction(out, call, opcode);
    }
    let mut words = name.split('_');
    let opcode = words
        .next()
        .and_then(Opcode::named)
        .ok_or_else(|| call.unsupported())?;
    let suffixes = words.filter(|word| !word.starts_with('R') && !word.starts_with("To"));
    let inexact = conversions::inexact(suffixes).ok_or_else(|| call.unsupported())?;
    if !is_conversion(opcode) && inexact != Inexact::default() {
        return Err(call.unsupported());
    }
    core_instruction(out, call, opcode, inexact)
}

fn core_instruction(
    out: &mut Emitter,
    call: &Call<'_>,
    opcode: Opcode,
    inexact: Inexact,
) -> Result<Option<Val>, Refusal> {
    let arguments = &call.arguments[..];
    let result = match (opcode, arguments) {
        (_, &[value]) if is_conversion(opcode) => {
            let value = out.as_number(value)?;
            let to = call.result_shape()?;
            call.require(value.shape.is_native() && to.is_native())?;
            casts::convert(out, opcode, value, to, inexact).into()
        }
        (op::Bitcast, &[value]) => casts::cast(out, Cast::Bits, value, call.instruction)?,
        (op::ConvertPtrToU, &[value]) => {
            casts::cast(out, Cast::PointerToInt, value, call.instruction)?
        }
        (op::ConvertUToPtr, &[value]) => {
            casts::cast(out, Cast::IntToPointer, value, call.instruction)?
        }
        (op::GenericCastToPtr | op::PtrCastToGeneric, &[value, ..]) => {
            casts::cast(out, Cast::AddressSpace, value, call.instruction)?
        }
        (op::GenericPtrMemSemantics, &[pointer]) => {
            memory::pointer_semantics(out, call, pointer)?.into()
        }
        (op::PtrEqual | op::PtrNotEqual | op::PtrDiff, &[first, second]) => {
            compare_pointers(out, call, opcode, first, second)?.into()
        }
        (op::SpecConstant, &[id, default]) => spec_constant(out, call, id, default)?,
        (op::SpecConstantComposite | op::CompositeConstruct, _) => {
            lanes::construct(out, call.result_type, arguments)?
        }
        (op::GenericCastToPtrExplicit, _) => return memory::narrow_pointer(out, call),
        (op::IAddCarry | op::ISubBorrow | op::UMulExtended | op::SMulExtended, _) => {
            return two_results(out, call, opcode);
        }
        (op::GroupAsyncCopy, [_, _, _, _, _, _]) => {
            return memory::copy_in_group(out, call, call.exactly()?);
        }
        (op::GroupWaitEvents, &[scope, count, events]) => {
            return memory::wait(out, call, scope, count, events);
        }
        // It is gone from later versions, and means the same.
        (op::LessOrGreater, _) => typed::value(out, op::FOrdNotEqual, call.result_type, arguments)?,
        _ if signatures::of(opcode).is_some() => {
            return typed::instruction(out, opcode, call.result_type, arguments);
        }
        _ => from_the_grammar(out, call, opcode)?,
    };
    Ok(Some(result))
}

fn is_conversion(opcode: Opcode) -> bool {
    is_among(opcode, op::ConvertFToU, op::FConvert)
        || matches!(opcode, op::SatConvertSToU | op::SatConvertUToS)
}

/// Whether `opcode` computes, a kernel can have it, and the spirv dialect checks its types.
/// Any other could leave the module invalid.
fn is_checked(opcode: Opcode) -> bool {
    is_among(opcode, op::VectorExtractDynamic, op::CopyObject)
        || is_among(opcode, op::SNegate, op::Not)
}

/// Whether SPIR-V has `ty` as it is, as a scalar or a vector.
fn is_plain_number(ty: Ty) -> bool {
    ty.shape().is_some_and(|shape| !shape.has_odd_width())
}

fn from_the_grammar(out: &mut Emitter, call: &Call<'_>, opcode: Opcode) -> Result<Val, Refusal> {
    if !is_checked(opcode) {
        return Err(call.unsupported());
    }
    call.require(is_plain_number(call.result_type))?;
    let rows = opcode.operands();
    let mut operands = Vec::new();
    for (position, argument) in call.arguments.iter().enumerate() {
        call.require(is_plain_number(argument.ty))?;
        // The last row stands for all further operands.
        let row = rows
            .get(position)
            .or(rows.last())
            .ok_or_else(|| call.misuse())?;
        operands.push(match row.kind {
            Kind::Id => Operand::Value(argument.id),
            _ => Operand::Literal(out.known_word(argument.id).ok_or_else(|| call.misuse())?),
        });
    }
    let ty = shape_type(out.context, call.result_shape()?);
    let op = out
        .try_insert(opcode, Some(ty), &operands)
        .ok_or_else(|| call.misuse())?;
    Ok(Val {
        id: out.builder.body().result(op, 0),
        ty: call.result_type,
    })
}

fn compare_pointers(
    out: &mut Emitter,
    call: &Call<'_>,
    opcode: Opcode,
    first: Val,
    second: Val,
) -> Result<Num, Refusal> {
    let pointer = out.as_pointer(first)?;
    call.require(out.as_pointer(second)?.storage_class == pointer.storage_class)?;
    let shape = call.result_shape()?;
    match opcode {
        op::PtrDiff => call.require(shape.is_one_int() && shape.is_native())?,
        _ => call.require(shape == Shape::BOOL)?,
    }
    let second = pointers::pointing_to(out, second, pointer.pointee)?;
    Ok(out.emit_number(opcode, shape, &[first.id.into(), second.id.into()]))
}

/// An instruction whose result is a pair, which the call returns or stores through its first argument.
fn two_results(out: &mut Emitter, call: &Call<'_>, opcode: Opcode) -> Result<Option<Val>, Refusal> {
    let [ref target @ .., first, second] = call.arguments[..] else {
        return Err(call.misuse());
    };
    let shape = out.as_ints(first)?.shape;
    call.require(second.ty == first.ty && shape.is_native())?;
    let pair = struct_type(out.context, &[shape_type(out.context, shape); 2], false);
    let id = out.emit(opcode, pair, &[first.id.into(), second.id.into()]);
    match *target {
        [] => {
            call.require(out.module.ty(call.result_type)? == pair)?;
            Ok(Some(Val {
                id,
                ty: call.result_type,
            }))
        }
        [target] => {
            let target = pointers::writable(out, target, pair)?;
            out.act(op::Store, &[target.id.into(), id.into()]);
            Ok(None)
        }
        _ => Err(call.misuse()),
    }
}

fn spec_constant(
    out: &mut Emitter,
    call: &Call<'_>,
    id: Val,
    default: Val,
) -> Result<Val, Refusal> {
    call.require(is_plain_number(default.ty))?;
    let id = out.known_word(id.id).ok_or_else(|| call.misuse())?;
    let value = out.known_value(default.id).ok_or_else(|| call.misuse())?;
    let mut op = NewOp::new(out.context, SpecConstant::DEF, out.module.location);
    SpecConstant::set_spec_id(&mut op, id);
    SpecConstant::DEFAULT_VALUE_KEY.set_on(&mut op, value);
    let symbol = out.module.declarations.constant(op);
    Ok(Val {
        id: out.constant(symbol, out.type_of(default.id)),
        ty: default.ty,
    })
}
