//! `__spirv_Name`, which calls the instruction of that name in the grammar, and `__spirv_ocl_name`.

use super::signatures::is_among;
use super::{conversions, math, memory, signatures, work_items};
use crate::lower::function::calls::Call;
use crate::lower::function::casts::Inexact;
use crate::lower::function::{Lowerer, Val};
use crate::lower::types::{shape_type, struct_type};
use crate::lower::{Lowered, built_ins};
use crate::tree::Cast;
use crate::types::{Shape, Ty};
use koine_ir::{Attr, Type};
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{Decoration, Kind, Opcode, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::SpecConstant;

pub(super) const PREFIX: &str = "__spirv_";

pub(super) fn lower(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    if let Some(name) = call.name.strip_prefix(built_ins::PREFIX) {
        return work_items::read(f, call, f.shared.built_in_named(name)?);
    }
    let name = &call.name[PREFIX.len()..];
    if let Some(name) = name.strip_prefix("ocl_") {
        // `_R` starts the result's type, which the call has too.
        let opcode = math::extended(name.split("_R").next().unwrap_or(name))
            .ok_or_else(|| call.unsupported())?;
        return math::extended_instruction(f, call, opcode);
    }
    let mut words = name.split('_');
    let opcode = words
        .next()
        .and_then(Opcode::named)
        .ok_or_else(|| call.unsupported())?;
    let inexact = conversions::inexact(
        words.filter(|word| !word.starts_with('R') && !word.starts_with("To")),
    );
    let inexact = inexact
        .filter(|&inexact| inexact == Inexact::default() || is_conversion(opcode))
        .ok_or_else(|| call.unsupported())?;
    let result = call.result();
    let arguments = &call.arguments[..];
    match (opcode, arguments) {
        (_, &[value]) if is_conversion(opcode) => {
            let to = result.shape().filter(|shape| {
                shape.is_native() && value.ty.shape().is_some_and(Shape::is_native)
            });
            Ok(Some(
                f.convert(
                    opcode,
                    f.as_number(value)?,
                    to.ok_or_else(|| call.misuse())?,
                    inexact,
                )
                .into(),
            ))
        }
        (op::Bitcast, &[value]) => f.cast_value(Cast::Bits, value, call.instruction).map(Some),
        (op::ConvertPtrToU, &[value]) => f
            .cast_value(Cast::PointerToInt, value, call.instruction)
            .map(Some),
        (op::ConvertUToPtr, &[value]) => f
            .cast_value(Cast::IntToPointer, value, call.instruction)
            .map(Some),
        (op::GenericCastToPtr | op::PtrCastToGeneric, &[value, ..]) => f
            .cast_value(Cast::AddressSpace, value, call.instruction)
            .map(Some),
        (op::GenericCastToPtrExplicit, _) => memory::narrow_pointer(f, call),
        (op::GenericPtrMemSemantics, &[pointer]) => {
            memory::pointer_semantics(f, call, pointer).map(|value| Some(value.into()))
        }
        (op::PtrEqual | op::PtrNotEqual | op::PtrDiff, &[first, second]) => {
            compare_pointers(f, call, opcode, [first, second])
        }
        (op::IAddCarry | op::ISubBorrow | op::UMulExtended | op::SMulExtended, _) => {
            two_results(f, call, opcode)
        }
        (op::GroupAsyncCopy, &[scope, target, source, count, stride, event]) => {
            memory::copy_in_group(f, call, [scope, target, source, count, stride, event])
        }
        (op::GroupWaitEvents, &[scope, count, events]) => {
            memory::wait(f, call, [scope, count, events])
        }
        (op::SpecConstant, &[id, default]) => spec_constant(f, call, id, default),
        (op::SpecConstantComposite | op::CompositeConstruct, _) => {
            f.construct(result, arguments).map(Some)
        }
        // It is gone from later versions, and means the same.
        (op::LessOrGreater, _) => f.typed_instruction(op::FOrdNotEqual, result, arguments),
        _ if signatures::of(opcode).is_some() => f.typed_instruction(opcode, result, arguments),
        _ => from_the_grammar(f, call, opcode),
    }
}

fn is_conversion(opcode: Opcode) -> bool {
    is_among(opcode, op::ConvertFToU, op::FConvert)
        || matches!(opcode, op::SatConvertSToU | op::SatConvertUToS)
}

/// The runs of opcodes that compute, that a kernel can have, and whose types the spirv dialect checks.
/// Any other could leave the module invalid.
const CHECKED: [(Opcode, Opcode); 2] = [
    (op::VectorExtractDynamic, op::CopyObject),
    (op::SNegate, op::Not),
];

fn from_the_grammar(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    opcode: Opcode,
) -> Lowered<Option<Val>> {
    if !CHECKED
        .iter()
        .any(|&(first, last)| is_among(opcode, first, last))
    {
        return Err(call.unsupported());
    }
    let number = |ty: Ty| {
        ty.shape()
            .filter(|shape| shape.is_native() || shape.is_bool())
    };
    let has_numbers = call
        .arguments
        .iter()
        .all(|argument| number(argument.ty).is_some());
    let shape = number(call.result())
        .filter(|_| has_numbers)
        .ok_or_else(|| call.misuse())?;
    let rows = opcode.operands();
    let operand =
        |(position, argument): (usize, &Val)| match rows.get(position).or(rows.last())?.kind {
            Kind::Id => Some(argument.id.into()),
            _ => Some(Operand::Literal(f.known(argument.id)?.try_into().ok()?)),
        };
    let operands: Option<Vec<_>> = call.arguments.iter().enumerate().map(operand).collect();
    let op = operands
        .and_then(|operands| f.try_insert(opcode, Some(shape_type(f.context, shape)), &operands));
    let op = op.ok_or_else(|| call.misuse())?;
    Ok(Some(Val {
        id: f.builder.body().result(op, 0),
        ty: call.result(),
    }))
}

fn compare_pointers(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    opcode: Opcode,
    [first, second]: [Val; 2],
) -> Lowered<Option<Val>> {
    let one = f.pointer_type(first)?;
    let other = f.pointer_type(second)?;
    let fits = |shape: &Shape| {
        if opcode == op::PtrDiff {
            shape.is_native() && *shape == Shape::int(shape.width())
        } else {
            *shape == Shape::BOOL
        }
    };
    let shape = call
        .result()
        .shape()
        .filter(|shape| fits(shape) && one.storage_class == other.storage_class)
        .ok_or_else(|| call.misuse())?;
    let second = f.pointing_to(second, one.pointee)?;
    Ok(Some(
        f.emit_number(opcode, shape, &[first.id.into(), second.id.into()])
            .into(),
    ))
}

/// An instruction whose result is a pair, which the call returns or stores through its first argument.
fn two_results(f: &mut Lowerer<'_, '_>, call: &Call<'_>, opcode: Opcode) -> Lowered<Option<Val>> {
    let (target, first, second) = match call.arguments[..] {
        [first, second] => (None, first, second),
        [target, first, second] => (Some(target), first, second),
        _ => return Err(call.misuse()),
    };
    let shape = f.as_ints(first)?.shape;
    let pair = struct_type(f.context, &[shape_type(f.context, shape); 2], false);
    if second.ty != first.ty
        || !shape.is_native()
        || target.is_none() && f.shared.ty(call.result())? != pair
    {
        return Err(call.misuse());
    }
    let id = f.emit(opcode, pair, &[first.id.into(), second.id.into()]);
    let Some(target) = target else {
        return Ok(Some(Val {
            id,
            ty: call.result(),
        }));
    };
    let target = f.writable(target, pair)?;
    f.act(op::Store, &[target.id.into(), id.into()]);
    Ok(None)
}

fn spec_constant(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    id: Val,
    default: Val,
) -> Lowered<Option<Val>> {
    let is_plain = default
        .ty
        .shape()
        .is_some_and(|shape| shape.is_native() || shape.is_bool());
    let id = f
        .known(id.id)
        .and_then(|id| u32::try_from(id).ok())
        .filter(|_| is_plain);
    let (id, value) = id
        .zip(f.known_value(default.id))
        .ok_or_else(|| call.misuse())?;
    let attrs = [
        (
            decoration_key(Decoration::SpecId),
            Attr::integer(f.context, Type::I64, id.into()),
        ),
        ("default_value", value),
    ];
    let symbol = f.shared.declare_constant(SpecConstant::DEF.name(), &attrs);
    Ok(Some(Val {
        id: f.constant(symbol, f.type_of(default.id)),
        ..default
    }))
}
