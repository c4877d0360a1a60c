//! Loads and stores that are not atomic.

use super::{Emitter, Num, Val, casts, ints, pointers};
use crate::lower::pointees::Node;
use crate::lower::refusal::{Refusal, require};
use crate::shape::Shape;
use crate::tree::{Access, Sign};
use crate::types::Ty;
use koine_ir::{Type, ValueId};
use koine_spirv::grammar::{MemoryAccess, op};
use koine_spirv::instruction::Operand;
use koine_spirv::types::Pointer;

/// `values`, and then the memory operands for `access`.
pub(crate) fn operands(values: &[ValueId], access: Access) -> Vec<Operand> {
    let mut operands: Vec<_> = values.iter().copied().map(Operand::Value).collect();
    let flags = if access.is_volatile {
        MemoryAccess::Volatile
    } else {
        MemoryAccess::None
    };
    if let Some(align) = access.align {
        operands.push(Operand::Literal((flags | MemoryAccess::Aligned).0));
        operands.push(Operand::Literal(align));
    } else if access.is_volatile {
        operands.push(Operand::Literal(flags.0));
    }
    operands
}

/// `node` is that of the result.
pub(crate) fn load(
    out: &mut Emitter,
    address: Val,
    ty: Ty,
    access: Access,
    node: Option<Node>,
) -> Result<Val, Refusal> {
    if let Ty::Number(shape) = ty
        && needs_bytes(out, address, shape)
    {
        return Ok(load_bytes(out, address, shape, access)?.into());
    }
    out.module.check_layout(ty)?;
    let lowered = match held_pointer(out, address, ty)? {
        Some(held) => held,
        None => out.module.deduced(ty, node)?,
    };
    let address = pointers::pointing_to(out, address, lowered)?;
    let id = out.emit(op::Load, lowered, &operands(&[address.id], access));
    Ok(Val { id, ty })
}

pub(crate) fn store(
    out: &mut Emitter,
    address: Val,
    value: Val,
    access: Access,
) -> Result<(), Refusal> {
    if let Ty::Number(shape) = value.ty
        && needs_bytes(out, address, shape)
    {
        return store_bytes(
            out,
            address,
            Num {
                id: value.id,
                shape,
            },
            access,
        );
    }
    out.module.check_layout(value.ty)?;
    let lowered = held_pointer(out, address, value.ty)?.unwrap_or(out.type_of(value.id));
    let address = pointers::writable(out, address, lowered)?;
    let value = pointers::coerce(out, value, lowered);
    out.act(op::Store, &operands(&[address.id, value], access));
    Ok(())
}

/// Whether SPIR-V would not keep a `shape` at `address` in the bytes that LLVM does.
/// A boolean has no size there, so it is one only where it was declared as one.
fn needs_bytes(out: &Emitter, address: Val, shape: Shape) -> bool {
    if shape == Shape::BOOL {
        return !out
            .as_pointer(address)
            .is_ok_and(|pointer| pointer.pointee == Type::I1);
    }
    !shape.is_native()
}

/// What `address` points to, if that is some pointer of the type `ty`. No cast of the address is needed then.
fn held_pointer(out: &Emitter, address: Val, ty: Ty) -> Result<Option<Type>, Refusal> {
    let pointee = out.as_pointer(address)?.pointee;
    match Pointer::of(out.context, pointee) {
        Some(held) if Ty::Pointer(held.storage_class) == ty => Ok(Some(pointee)),
        _ => Ok(None),
    }
}

/// The address of each byte that holds the packed bits of a `shape`.
fn byte_addresses(out: &mut Emitter, address: Val, shape: Shape) -> Result<Vec<Val>, Refusal> {
    require(
        shape.bits() <= 64,
        "SPIR-V cannot keep a vector of so many packed bits in memory",
    )?;
    let first = pointers::pointing_to(out, address, Type::I8)?;
    let mut addresses = vec![first];
    for offset in 1..shape.bits().div_ceil(8) {
        let offset = out.word(offset);
        addresses.push(pointers::advance(out, first, offset));
    }
    Ok(addresses)
}

fn load_bytes(
    out: &mut Emitter,
    address: Val,
    shape: Shape,
    access: Access,
) -> Result<Num, Refusal> {
    let unaligned = Access {
        align: None,
        ..access
    };
    let mut packed = None;
    for (index, address) in byte_addresses(out, address, shape)?.into_iter().enumerate() {
        let byte = load(out, address, Ty::Number(Shape::BYTE), unaligned, None)?;
        let byte = out.as_number(byte)?;
        packed = Some(ints::append_bits(
            out,
            packed,
            byte,
            8 * index as u32,
            Shape::int(shape.bits()),
        ));
    }
    let packed = packed.expect("a shape has a byte");
    Ok(casts::reinterpret(out, packed, shape).expect("the bytes hold as many bits as the shape"))
}

fn store_bytes(out: &mut Emitter, address: Val, value: Num, access: Access) -> Result<(), Refusal> {
    let unaligned = Access {
        align: None,
        ..access
    };
    let addresses = byte_addresses(out, address, value.shape)?;
    let packed = casts::reinterpret(out, value, Shape::int(value.shape.bits()))
        .expect("the integer has as many bits as the shape");
    let packed = ints::native(out, packed, Sign::Unsigned);
    for (index, address) in addresses.into_iter().enumerate() {
        let byte = ints::bit_field(out, packed, 8 * index as u32, 8);
        store(out, address, byte.into(), unaligned)?;
    }
    Ok(())
}
