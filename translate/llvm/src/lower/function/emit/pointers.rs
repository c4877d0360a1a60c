//! Casts and offsets of pointers.

use super::{Emitter, Num, Val};
use crate::lower::refusal::{Refusal, require};
use crate::lower::types::{is_part_of_generic, pointer_type};
use crate::types::Ty;
use koine_ir::{Attr, Type, ValueId};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{StorageClass, op};
use koine_spirv::ops::Constant;
use koine_spirv::types::Pointer;

/// Refuses a pointer that is in another storage class than its type says.
pub(crate) fn check_class(out: &Emitter, value: Val) -> Result<(), Refusal> {
    if let Ty::Pointer(class) = value.ty
        && let Ok(pointer) = out.as_pointer(value)
        && pointer.storage_class != class
    {
        return Err(Refusal::new(
            "a pointer to a global variable in address space 0 cannot be passed on",
        ));
    }
    Ok(())
}

/// The value of `value`, if it is `null` or `undef`, which can have any type.
fn blank(out: &Emitter, value: Val) -> Option<Attr> {
    let constant = Constant::stood_for_by(out.builder.value(value.id).defining_op()?)?;
    match ConstantValue::of(out.context, constant.value)? {
        ConstantValue::Null | ConstantValue::Undef => Some(constant.value),
        _ => None,
    }
}

/// `value` as `ty`, which differs from its own type at most in what it points to.
pub(crate) fn coerce(out: &mut Emitter, value: Val, ty: Type) -> ValueId {
    if out.type_of(value.id) == ty {
        return value.id;
    }
    match blank(out, value) {
        Some(blank) => out.constant(blank, ty),
        None => out.emit(op::Bitcast, ty, &[value.id.into()]),
    }
}

/// `pointer`, cast to point to a `pointee`.
pub(crate) fn pointing_to(out: &mut Emitter, pointer: Val, pointee: Type) -> Result<Val, Refusal> {
    let class = out.as_pointer(pointer)?.storage_class;
    let id = coerce(out, pointer, pointer_type(out.context, pointee, class));
    Ok(Val { id, ty: pointer.ty })
}

/// Like [`pointing_to`], for memory that is written.
pub(crate) fn writable(out: &mut Emitter, pointer: Val, pointee: Type) -> Result<Val, Refusal> {
    let class = out.as_pointer(pointer)?.storage_class;
    require(
        class != StorageClass::UniformConstant,
        "constant memory cannot be written",
    )?;
    pointing_to(out, pointer, pointee)
}

pub(crate) fn address_bits(out: &mut Emitter, pointer: Val) -> Num {
    out.emit_number(op::ConvertPtrToU, out.types.size, &[pointer.id.into()])
}

/// The address of a pointer as an integer, or else `value` itself.
pub(crate) fn as_bits(out: &mut Emitter, value: Val) -> Val {
    if value.ty.is_pointer() {
        address_bits(out, value).into()
    } else {
        value
    }
}

/// `addrspacecast`. SPIR-V casts only to and from the generic space.
pub(crate) fn move_to_class(
    out: &mut Emitter,
    pointer: Val,
    to: StorageClass,
) -> Result<Val, Refusal> {
    let Pointer {
        pointee,
        storage_class: from,
        ..
    } = out.as_pointer(pointer)?;
    let lowered = pointer_type(out.context, pointee, to);
    let ty = Ty::Pointer(to);
    if from == to || blank(out, pointer).is_some() {
        return Ok(Val {
            id: coerce(out, pointer, lowered),
            ty,
        });
    }
    for class in [from, to] {
        require(
            class == StorageClass::Generic || is_part_of_generic(class),
            "SPIR-V cannot cast a pointer to or from constant memory",
        )?;
    }
    let mut id = pointer.id;
    if from != StorageClass::Generic {
        let generic = pointer_type(out.context, pointee, StorageClass::Generic);
        id = out.emit(op::PtrCastToGeneric, generic, &[id.into()]);
    }
    if to != StorageClass::Generic {
        id = out.emit(op::GenericCastToPtr, lowered, &[id.into()]);
    }
    Ok(Val { id, ty })
}

/// `pointer`, moved by `count` of what it points to.
pub(crate) fn advance(out: &mut Emitter, pointer: Val, count: Num) -> Val {
    let id = out.emit(
        op::PtrAccessChain,
        out.type_of(pointer.id),
        &[pointer.id.into(), count.id.into()],
    );
    Val { id, ty: pointer.ty }
}
