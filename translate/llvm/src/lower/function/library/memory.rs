//! Copies by a whole group, `printf`, and questions about generic pointers.

use super::Handler;
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Num, Val, ints, pointers};
use crate::lower::refusal::{Refusal, require};
use crate::lower::types::{is_part_of_generic, pointer_type};
use crate::shape::Shape;
use crate::tree::Sign;
use crate::types::Ty;
use koine_ir::{Context, Type};
use koine_spirv::grammar::{Scope, StorageClass, op, opencl as cl};
use koine_spirv::instruction::Operand;
use koine_spirv::types::regular;

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "async_work_group_copy" | "async_work_group_strided_copy" => copy_in_work_group,
        "wait_group_events" => wait_in_work_group,
        "to_global" | "to_local" | "to_private" => narrow_pointer,
        "get_fence" => fence_flags,
        _ => return None,
    })
}

fn copy_in_work_group(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let scope = out.word(Scope::Workgroup.0).into();
    let one = out.word(1).into();
    let operands = match call.arguments[..] {
        [target, source, count, event] => [scope, target, source, count, one, event],
        [target, source, count, stride, event] => [scope, target, source, count, stride, event],
        _ => return Err(call.misuse()),
    };
    copy_in_group(out, call, operands)
}

fn wait_in_work_group(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let scope = out.word(Scope::Workgroup.0).into();
    let [count, events] = call.exactly()?;
    wait(out, call, scope, count, events)
}

/// `operands` are those of `OpGroupAsyncCopy`.
pub(super) fn copy_in_group(
    out: &mut Emitter,
    call: &Call<'_>,
    operands: [Val; 6],
) -> Result<Option<Val>, Refusal> {
    let [scope, target, source, count, stride, event] = operands;
    let Some(element) = call.element else {
        return Err(Refusal::new(
            "the name of this copy does not tell the type of its elements",
        ));
    };
    let classes = [
        out.as_pointer(target)?.storage_class,
        out.as_pointer(source)?.storage_class,
    ];
    call.require(
        classes.contains(&StorageClass::Workgroup)
            && classes.contains(&StorageClass::CrossWorkgroup),
    )?;
    let event_type = event_type(out.context);
    call.require(out.type_of(event.id) == event_type)?;
    let element = out.module.ty(Ty::Number(element))?;
    let operands = [
        group(out, call, scope)?,
        pointers::pointing_to(out, target, element)?.id.into(),
        pointers::pointing_to(out, source, element)?.id.into(),
        ints::as_size(out, count, Sign::Unsigned)?.id.into(),
        ints::as_size(out, stride, Sign::Unsigned)?.id.into(),
        event.id.into(),
    ];
    let id = out.emit(op::GroupAsyncCopy, event_type, &operands);
    Ok(Some(Val { id, ty: event.ty }))
}

pub(super) fn wait(
    out: &mut Emitter,
    call: &Call<'_>,
    scope: Val,
    count: Val,
    events: Val,
) -> Result<Option<Val>, Refusal> {
    out.expect(count.ty, Ty::Number(Shape::WORD))?;
    let scope = group(out, call, scope)?;
    let events = pointers::pointing_to(out, events, event_type(out.context))?;
    out.act(
        op::GroupWaitEvents,
        &[scope, count.id.into(), events.id.into()],
    );
    Ok(None)
}

/// `scope`, which must be a constant that names a workgroup or a subgroup.
fn group(out: &Emitter, call: &Call<'_>, scope: Val) -> Result<Operand, Refusal> {
    match out.known_word(scope.id).map(Scope) {
        Some(scope @ (Scope::Workgroup | Scope::Subgroup)) => {
            Ok(Operand::unsigned(out.context, scope.0))
        }
        _ => Err(call.misuse()),
    }
}

fn event_type(context: &Context) -> Type {
    regular(context, op::TypeEvent, &[]).expect("an event has no operands")
}

pub(super) fn print(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let (format, rest) = call.split_first()?;
    let class = out.as_pointer(format)?.storage_class;
    require(
        class == StorageClass::UniformConstant,
        "the format of `printf` must be in constant memory",
    )?;
    let mut operands = vec![pointers::pointing_to(out, format, Type::I8)?.id.into()];
    for argument in rest {
        operands.push(argument.id.into());
    }
    Ok(Some(
        out.emit_number(cl::printf, Shape::WORD, &operands).into(),
    ))
}

/// `to_global` and its kin, which give null for a pointer into other memory.
pub(super) fn narrow_pointer(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let (pointer, _) = call.split_first()?;
    let Ty::Pointer(class) = call.result_type else {
        return Err(call.misuse());
    };
    call.require(pointer.ty == Ty::Pointer(StorageClass::Generic) && is_part_of_generic(class))?;
    let ty = pointer_type(out.context, out.as_pointer(pointer)?.pointee, class);
    let id = out.emit(
        op::GenericCastToPtrExplicit,
        ty,
        &[pointer.id.into(), Operand::Literal(class.0)],
    );
    Ok(Some(Val {
        id,
        ty: call.result_type,
    }))
}

pub(super) fn pointer_semantics(
    out: &mut Emitter,
    call: &Call<'_>,
    pointer: Val,
) -> Result<Num, Refusal> {
    call.require(pointer.ty == Ty::Pointer(StorageClass::Generic))?;
    Ok(out.emit_number(
        op::GenericPtrMemSemantics,
        Shape::WORD,
        &[pointer.id.into()],
    ))
}

/// The bits for local and global memory in SPIR-V's semantics are OpenCL's flags, eight places up.
fn fence_flags(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let [pointer] = call.exactly()?;
    let semantics = pointer_semantics(out, call, pointer)?;
    Ok(Some(
        ints::arithmetic_with(out, op::ShiftRightLogical, semantics, 8).into(),
    ))
}
