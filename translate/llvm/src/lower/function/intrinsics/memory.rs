//! `llvm.memcpy`, `llvm.memmove`, `llvm.memset` and `llvm.ptrmask`.

use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Num, Val, access, blocks, ints, lanes, pointers};
use crate::lower::refusal::Refusal;
use crate::lower::types::array_type;
use crate::shape::Shape;
use crate::tree::{Access, Sign};
use crate::types::Ty;
use koine_ir::Type;
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{StorageClass, op};

/// The most bytes that are cleared with one store, and not in a loop.
const CLEARED_AT_ONCE: u64 = 256;

pub(super) fn lower(out: &mut Emitter, call: &Call<'_>, name: &str) -> Result<(), Refusal> {
    let lower = match name.trim_end_matches(".inline") {
        "memcpy" => copy,
        "memmove" => copy_overlapping,
        "memset" => fill,
        _ => return Err(call.unsupported()),
    };
    let [target, source, size, is_volatile] = call.arguments[..] else {
        return Err(call.unsupported());
    };
    let size = ints::as_size(out, size, Sign::Unsigned)?;
    if out.known(size.id) == Some(0) {
        return Ok(());
    }
    let access = Access {
        is_volatile: out.known(is_volatile.id) != Some(0),
        align: call.instruction.access.align,
        ..Access::PLAIN
    };
    lower(out, target, source, size, access)
}

fn copy(
    out: &mut Emitter,
    target: Val,
    source: Val,
    size: Num,
    access: Access,
) -> Result<(), Refusal> {
    let target = pointers::writable(out, target, Type::I8)?;
    let source = pointers::pointing_to(out, source, Type::I8)?;
    out.act(
        op::CopyMemorySized,
        &access::operands(&[target.id, source.id, size.id], access),
    );
    Ok(())
}

fn fill(
    out: &mut Emitter,
    target: Val,
    byte: Val,
    size: Num,
    access: Access,
) -> Result<(), Refusal> {
    if let Some(length @ ..=CLEARED_AT_ONCE) = out.known(size.id)
        && out.known(byte.id) == Some(0)
    {
        let ty = array_type(out.context, Type::I8, length as u32);
        let target = pointers::writable(out, target, ty)?;
        let zeros = out.constant(ConstantValue::null(out.context), ty);
        out.act(op::Store, &access::operands(&[target.id, zeros], access));
        return Ok(());
    }
    out.expect(byte.ty, Ty::Number(Shape::BYTE))?;
    let target = pointers::writable(out, target, Type::I8)?;
    let unaligned = Access {
        align: None,
        ..access
    };
    blocks::repeat(out, size, |out, index| {
        let address = pointers::advance(out, target, index);
        access::store(out, address, byte, unaligned)
    })
}

/// Copies from the end if the target lies above the source.
fn copy_overlapping(
    out: &mut Emitter,
    target: Val,
    source: Val,
    size: Num,
    access: Access,
) -> Result<(), Refusal> {
    let target = pointers::writable(out, target, Type::I8)?;
    let source = pointers::pointing_to(out, source, Type::I8)?;
    let target_address = comparable_address(out, target, source)?;
    let source_address = comparable_address(out, source, target)?;
    let goes_back = ints::compare(out, op::UGreaterThan, target_address, source_address);
    let last = ints::arithmetic_with(out, op::ISub, size, 1);
    let unaligned = Access {
        align: None,
        ..access
    };
    blocks::repeat(out, size, |out, count| {
        let from_the_end = ints::arithmetic(out, op::ISub, last, count);
        let index = lanes::select(out, goes_back, from_the_end, count);
        let to = pointers::advance(out, target, index);
        let from = pointers::advance(out, source, index);
        let byte = access::load(out, from, Ty::Number(Shape::BYTE), unaligned, None)?;
        access::store(out, to, byte, unaligned)
    })
}

/// Addresses compare only within one space, and the generic one holds the others.
fn comparable_address(out: &mut Emitter, mut pointer: Val, other: Val) -> Result<Num, Refusal> {
    if other.ty == Ty::Pointer(StorageClass::Generic)
        && pointer.ty != Ty::Pointer(StorageClass::UniformConstant)
    {
        pointer = pointers::move_to_class(out, pointer, StorageClass::Generic)?;
    }
    Ok(pointers::address_bits(out, pointer))
}

pub(super) fn mask_pointer(out: &mut Emitter, call: &Call<'_>) -> Result<Val, Refusal> {
    let [pointer, mask] = call.exactly()?;
    let pointer = pointers::pointing_to(out, pointer, Type::I8)?;
    let mask = ints::as_size(out, mask, Sign::Signed)?;
    let address = pointers::address_bits(out, pointer);
    let masked = ints::arithmetic(out, op::BitwiseAnd, address, mask);
    let offset = ints::arithmetic(out, op::ISub, masked, address);
    Ok(pointers::advance(out, pointer, offset))
}
