//! `llvm.memcpy`, `llvm.memmove`, `llvm.memset` and `llvm.ptrmask`.

use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::memory::with_access;
use crate::lower::function::{Lowerer, Num, Val};
use crate::tree::{Access, Sign};
use crate::types::{Shape, Ty};
use koine_ir::Type;
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{StorageClass, op};
use koine_spirv::types::Array;

/// The most bytes that are cleared with one store, and not in a loop.
const CLEARED_AT_ONCE: u64 = 256;

pub(super) fn lower(f: &mut Lowerer<'_, '_>, call: &Call<'_>, name: &str) -> Lowered {
    let name = name.trim_end_matches(".inline");
    let ("memcpy" | "memmove" | "memset", &[target, source, size, is_volatile]) =
        (name, &call.arguments[..])
    else {
        return Err(call.unsupported());
    };
    let size = f
        .as_int(size)
        .map(|size| f.resize(size, f.types.size.width(), Sign::Unsigned))?;
    let bytewise = Access {
        is_volatile: f.known(is_volatile.id) != Some(0),
        ..Access::PLAIN
    };
    let whole = Access {
        align: call.instruction.access.align,
        ..bytewise
    };
    match (name, f.known(size.id)) {
        (_, Some(0)) => Ok(()),
        ("memcpy", _) => {
            let target = f.writable(target, Type::I8)?;
            let source = f.pointing_to(source, Type::I8)?;
            f.act(
                op::CopyMemorySized,
                &with_access(&[target.id.into(), source.id.into(), size.id.into()], whole),
            );
            Ok(())
        }
        ("memmove", _) => move_bytes(f, target, source, size, bytewise),
        (_, Some(length @ ..=CLEARED_AT_ONCE)) if f.known(source.id) == Some(0) => {
            let ty = Array::new(f.context, Type::I8, length as u32, None).to_type(f.context);
            let target = f.writable(target, ty)?;
            let zeros = f.constant(ConstantValue::null(f.context), ty);
            f.act(
                op::Store,
                &with_access(&[target.id.into(), zeros.into()], whole),
            );
            Ok(())
        }
        _ => {
            f.expect(source.ty, Ty::Number(Shape::BYTE))?;
            let target = f.writable(target, Type::I8)?;
            f.repeat(size, |f, index| {
                let byte = f.advance(target, index);
                f.store(byte, source, bytewise)
            })
        }
    }
}

/// Copies from the end if the target lies above the source, since the two may overlap.
fn move_bytes(
    f: &mut Lowerer<'_, '_>,
    target: Val,
    source: Val,
    size: Num,
    access: Access,
) -> Lowered {
    let target = f.writable(target, Type::I8)?;
    let source = f.pointing_to(source, Type::I8)?;
    // Addresses compare only within one space, and the generic one holds the others.
    let generic = [target, source]
        .into_iter()
        .find(|pointer| pointer.ty == Ty::Pointer(StorageClass::Generic));
    let mut address = |pointer: Val| {
        let is_moved =
            generic.is_some() && pointer.ty != Ty::Pointer(StorageClass::UniformConstant);
        let pointer = if is_moved {
            f.move_pointer(pointer, StorageClass::Generic)?
        } else {
            pointer
        };
        Ok(f.address_bits(pointer))
    };
    let to = address(target)?;
    let from = address(source)?;
    let goes_back = f.compare(op::UGreaterThan, to, from);
    let last = f.arithmetic_with(op::ISub, size, 1);
    f.repeat(size, |f, count| {
        let from_the_end = f.arithmetic(op::ISub, last, count);
        let index = f.select(goes_back, from_the_end, count);
        let to = f.advance(target, index);
        let from = f.advance(source, index);
        let byte = f.load(from, Ty::Number(Shape::BYTE), access, None)?;
        f.store(to, byte, access)
    })
}

pub(super) fn mask_pointer(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Val> {
    let &[pointer, mask] = &call.arguments[..] else {
        return Err(call.misuse());
    };
    let pointer = f.pointing_to(pointer, Type::I8)?;
    let mask = f
        .as_int(mask)
        .map(|mask| f.resize(mask, f.types.size.width(), Sign::Signed))?;
    let address = f.address_bits(pointer);
    let masked = f.arithmetic(op::BitwiseAnd, address, mask);
    let offset = f.arithmetic(op::ISub, masked, address);
    Ok(f.advance(pointer, offset))
}
