//! Buffer device addresses. An address stays an integer, and becomes a pointer only where it is followed.

use super::Lowerer;
use super::emit::origin;
use super::memory::pointer_of;
use crate::lower::{Lowered, types};
use koine_core::ops::{Access, Constant, PointerAt};
use koine_core::types::{AddressSpace, Struct, element};
use koine_ir::{Value, ValueId};
use koine_spirv::grammar::op;

impl Lowerer<'_, '_> {
    pub(super) fn pointer_at(&mut self, source: PointerAt<'_>) -> Lowered<ValueId> {
        let pointee = pointer_of(source.pointer()).pointee;
        let block = self
            .bench
            .types
            .block_at_address(pointee, source.coherent())
            .map_err(|why| source.error(why))?;
        let address = self.value(source.address())?;
        let pointer = self.apply(
            op::ConvertUToPtr,
            types::pointer(self.context, block, AddressSpace::Device),
            &[address],
        );
        if Struct::of(self.context, pointee).is_some() {
            return Ok(pointer);
        }
        let ty = self.result_type()?;
        Ok(self.emit(op::AccessChain, ty, &[pointer.into(), self.unsigned(0)]))
    }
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
            let position = Constant::number(origin(index)).map_or(1, |number| number.bits() as u32);
            let part = element(pointer.context(), ty, position).expect("the access verifies");
            terms |= part.offset;
            ty = part.ty;
        }
        root = origin(access.base());
    }
    let promised = PointerAt::defining(root).map_or(1, PointerAt::align);
    1 << (terms | u64::from(promised)).trailing_zeros()
}
