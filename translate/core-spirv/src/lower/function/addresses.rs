//! Buffer device addresses. An address stays an integer, and becomes a pointer only where it is followed.

use super::emit::{Emitter, known_number, origin, pointer_of};
use crate::lower::types;
use koine_core::ops::{Access, PointerAt};
use koine_core::types::{AddressSpace, Struct, element};
use koine_ir::{Diagnostic, Value, ValueId};
use koine_spirv::grammar::op;

pub(super) fn pointer_at(out: &mut Emitter, source: PointerAt<'_>) -> Result<ValueId, Diagnostic> {
    let pointee = pointer_of(source.pointer()).pointee;
    let block = out
        .types
        .block_at_address(pointee, source.coherent())
        .map_err(|why| source.error(why))?;
    let address = out.value(source.address())?;
    let ty = types::pointer(out.context, block, AddressSpace::Device);
    let pointer = out.apply(op::ConvertUToPtr, ty, &[address]);
    if Struct::of(out.context, pointee).is_some() {
        return Ok(pointer);
    }
    // Anything else is the only member of its block.
    let ty = out.result_type()?;
    Ok(out.emit(op::AccessChain, ty, &[pointer.into(), out.unsigned(0)]))
}

/// The greatest power of two that a pointer into `device` is known to be a multiple of.
pub(super) fn alignment(pointer: Value<'_>) -> u32 {
    // The lowest bit of this is the lowest that any of the terms of the address can have.
    let mut terms = 0;
    let mut root = origin(pointer);
    while let Some(access) = Access::defining(root) {
        let mut ty = pointer_of(access.base()).pointee;
        for index in access.indices() {
            // Any multiple of the stride is as aligned as the stride itself.
            let position = known_number(index).map_or(1, |number| number.bits() as u32);
            let part = element(pointer.context(), ty, position).expect("the access verifies");
            terms |= part.offset;
            ty = part.ty;
        }
        root = origin(access.base());
    }
    let promised = PointerAt::defining(root).map_or(1, PointerAt::align);
    1 << (terms | u64::from(promised)).trailing_zeros()
}
