//! Vector loads and stores, copies by a whole group, `printf`, and questions about generic pointers.

use super::{Handler, conversions};
use crate::lower::Lowered;
use crate::lower::constants::is_part_of_generic;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Num, Val};
use crate::tree::Sign;
use crate::types::{Shape, Ty};
use koine_ir::Type;
use koine_spirv::grammar::{FPRoundingMode, Opcode, Scope, StorageClass, op, opencl as cl};
use koine_spirv::instruction::Operand;
use koine_spirv::types::regular;

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "async_work_group_copy" | "async_work_group_strided_copy" => |f, call| {
            let scope = f.word(Scope::Workgroup.0).into();
            let one = f.word(1).into();
            match call.arguments[..] {
                [target, source, count, event] => {
                    copy_in_group(f, call, [scope, target, source, count, one, event])
                }
                [target, source, count, stride, event] => {
                    copy_in_group(f, call, [scope, target, source, count, stride, event])
                }
                _ => Err(call.misuse()),
            }
        },
        "wait_group_events" => |f, call| {
            let (scope, &[count, events]) =
                (f.word(Scope::Workgroup.0).into(), &call.arguments[..])
            else {
                return Err(call.misuse());
            };
            wait(f, call, [scope, count, events])
        },
        "to_global" | "to_local" | "to_private" => narrow_pointer,
        "get_fence" => |f, call| {
            let &[pointer] = &call.arguments[..] else {
                return Err(call.misuse());
            };
            // The bits for local and global memory are OpenCL's flags, eight places up.
            pointer_semantics(f, call, pointer).map(|semantics| {
                Some(
                    f.arithmetic_with(op::ShiftRightLogical, semantics, 8)
                        .into(),
                )
            })
        },
        _ => {
            transfer_named(name)?;
            |f, call| {
                let (opcode, rounding) =
                    transfer_named(call.name).ok_or_else(|| call.unsupported())?;
                transfer(f, call, opcode, &call.arguments, rounding)
            }
        }
    })
}

/// The instruction for a name such as `vload4` or `vstorea_half2_rtz`.
fn transfer_named(name: &str) -> Option<(Opcode, Option<FPRoundingMode>)> {
    let (name, rounding) = match name
        .rsplit_once('_')
        .filter(|(_, suffix)| suffix.starts_with("rt"))
    {
        Some((name, suffix)) => (name, conversions::inexact([suffix].into_iter())?.rounding),
        None => (name, None),
    };
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let opcode = match (stem, stem != name, rounding.is_some()) {
        ("vload", true, false) => cl::vloadn,
        ("vstore", true, false) => cl::vstoren,
        ("vload_half" | "vloada_half", false, false) => cl::vload_half,
        ("vload_half", true, false) => cl::vload_halfn,
        ("vloada_half", true, false) => cl::vloada_halfn,
        ("vstore_half" | "vstorea_half", false, false) => cl::vstore_half,
        ("vstore_half" | "vstorea_half", false, true) => cl::vstore_half_r,
        ("vstore_half", true, false) => cl::vstore_halfn,
        ("vstore_half", true, true) => cl::vstore_halfn_r,
        ("vstorea_half", true, false) => cl::vstorea_halfn,
        ("vstorea_half", true, true) => cl::vstorea_halfn_r,
        _ => return None,
    };
    Some((opcode, rounding))
}

/// A vector load or store whose call has the instruction's literal as its last argument.
pub(super) fn spelled_transfer(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    opcode: Opcode,
) -> Lowered<Option<Val>> {
    let literal = call.arguments.last().and_then(|last| f.known(last.id));
    match (&call.arguments[..], literal) {
        ([values @ .., _], Some(mode @ 0..=3)) if opcode.name().ends_with("_r") => {
            transfer(f, call, opcode, values, Some(FPRoundingMode(mode as u32)))
        }
        _ if opcode.name().ends_with("_r") => Err(call.misuse()),
        ([values @ .., _], Some(_)) => transfer(f, call, opcode, values, None),
        (values, _) => transfer(f, call, opcode, values, None),
    }
}

fn transfer(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    opcode: Opcode,
    arguments: &[Val],
    rounding: Option<FPRoundingMode>,
) -> Lowered<Option<Val>> {
    let name = opcode.name();
    let (data, offset, pointer) = match (name.starts_with("vload"), arguments) {
        (true, &[offset, pointer]) => (None, offset, pointer),
        (false, &[data, offset, pointer]) => (Some(data), offset, pointer),
        _ => return Err(call.misuse()),
    };
    let has_halves = name.contains("half");
    let is_vector = name.trim_end_matches("_r").ends_with('n');
    let fits = |shape: &Shape| {
        shape.is_native()
            && (shape.lanes != 1) == is_vector
            && (!has_halves || shape.is_float() && shape.width() != 16)
    };
    let shape = data
        .map_or(call.result(), |data| data.ty)
        .shape()
        .filter(fits)
        .ok_or_else(|| call.misuse())?;
    let pointee = f.shared.ty(Ty::Number(if has_halves {
        Shape::HALF
    } else {
        shape.lane()
    }))?;
    let offset = size(f, offset)?;
    let Some(data) = data else {
        let mut operands = vec![offset, f.pointing_to(pointer, pointee)?.id.into()];
        if is_vector {
            operands.push(Operand::Literal(shape.lanes));
        }
        return Ok(Some(f.emit_number(opcode, shape, &operands).into()));
    };
    let mut operands = vec![
        data.id.into(),
        offset,
        f.writable(pointer, pointee)?.id.into(),
    ];
    operands.extend(rounding.map(|mode| Operand::Literal(mode.0)));
    f.act(opcode, &operands);
    Ok(None)
}

/// `value` as a `size_t`.
fn size(f: &mut Lowerer<'_, '_>, value: Val) -> Lowered<Operand> {
    f.as_int(value).map(|value| {
        f.resize(value, f.types.size.width(), Sign::Unsigned)
            .id
            .into()
    })
}

fn group(f: &Lowerer<'_, '_>, call: &Call<'_>, scope: Val) -> Lowered<Operand> {
    let known = [Scope::Workgroup, Scope::Subgroup]
        .into_iter()
        .find(|known| f.known(scope.id) == Some(known.0.into()));
    known
        .map(|scope| Operand::unsigned(f.context, scope.0))
        .ok_or_else(|| call.misuse())
}

fn event_type(f: &Lowerer<'_, '_>) -> Type {
    regular(f.context, op::TypeEvent, &[]).expect("an event has no operands")
}

pub(super) fn copy_in_group(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    [scope, target, source, count, stride, event]: [Val; 6],
) -> Lowered<Option<Val>> {
    let element = call
        .element
        .ok_or_else(|| f.error("the name of this copy does not tell the type of its elements"))?;
    let classes = [
        f.pointer_type(target)?.storage_class,
        f.pointer_type(source)?.storage_class,
    ];
    let is_across = classes.contains(&StorageClass::Workgroup)
        && classes.contains(&StorageClass::CrossWorkgroup);
    if !is_across || f.type_of(event.id) != event_type(f) {
        return Err(call.misuse());
    }
    let element = f.shared.ty(Ty::Number(element))?;
    let target = f.pointing_to(target, element)?.id;
    let source = f.pointing_to(source, element)?.id;
    let operands = [
        group(f, call, scope)?,
        target.into(),
        source.into(),
        size(f, count)?,
        size(f, stride)?,
        event.id.into(),
    ];
    Ok(Some(Val {
        id: f.emit(op::GroupAsyncCopy, event_type(f), &operands),
        ..event
    }))
}

pub(super) fn wait(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    [scope, count, events]: [Val; 3],
) -> Lowered<Option<Val>> {
    f.expect(count.ty, Ty::Number(Shape::WORD))?;
    let operands = [
        group(f, call, scope)?,
        count.id.into(),
        f.pointing_to(events, event_type(f))?.id.into(),
    ];
    f.act(op::GroupWaitEvents, &operands);
    Ok(None)
}

pub(super) fn print(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let [format, ref rest @ ..] = call.arguments[..] else {
        return Err(call.misuse());
    };
    let is_constant = f.pointer_type(format)?.storage_class == StorageClass::UniformConstant;
    f.shared.require(
        is_constant,
        "the format of `printf` must be in constant memory",
    )?;
    let format = f.pointing_to(format, Type::I8)?;
    let operands: Vec<_> = [&format]
        .into_iter()
        .chain(rest)
        .map(|argument| argument.id.into())
        .collect();
    Ok(Some(
        f.emit_number(cl::printf, Shape::WORD, &operands).into(),
    ))
}

/// `to_global` and its kin, which give null for a pointer into other memory.
pub(super) fn narrow_pointer(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let (Some(&pointer), Ty::Pointer(class)) = (call.arguments.first(), call.result()) else {
        return Err(call.misuse());
    };
    if pointer.ty != Ty::Pointer(StorageClass::Generic) || !is_part_of_generic(class) {
        return Err(call.misuse());
    }
    let ty = f.shared.pointer(f.pointer_type(pointer)?.pointee, class);
    Ok(Some(Val {
        id: f.emit(
            op::GenericCastToPtrExplicit,
            ty,
            &[pointer.id.into(), Operand::Literal(class.0)],
        ),
        ty: call.result(),
    }))
}

pub(super) fn pointer_semantics(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    pointer: Val,
) -> Lowered<Num> {
    match pointer.ty {
        Ty::Pointer(StorageClass::Generic) => Ok(f.emit_number(
            op::GenericPtrMemSemantics,
            Shape::WORD,
            &[pointer.id.into()],
        )),
        _ => Err(call.misuse()),
    }
}
