//! Places that need a cast to mean in Metal what they do in core.
//!
//! Metal cannot take the address of a lane, and a store to one may rewrite the whole vector, which races with the
//! threads that store to the others. Such a lane is reached through a pointer to the scalar.
//!
//! C++ assumes that a store of one type leaves values of another alone. Where they may share memory, a scalar is stored
//! through the struct `aliased`, which is exempt from that, as vectors are.

use super::Printer;
use super::expressions::Index;
use crate::attributes::Modes;
use crate::library::Precedence::Loose;
use crate::types::{AddressSpace, is_vector};
use koine_core::ops::{Access, Load, Store};
use koine_core::types::{Pointer, Scalar, element, pointee};
use koine_ir::{Op, Value};

fn is_shared(pointer: Pointer) -> bool {
    AddressSpace::of(pointer.space) != Some(AddressSpace::Thread)
}

impl Printer<'_> {
    /// The part of a value, or the place, that `access` selects.
    pub(super) fn access(&mut self, access: Access<'_>) -> &mut Self {
        let mut indices: Vec<_> = access.indices().map(Index::Computed).collect();
        let (Some(scalar), Some(lane)) = (
            self.lane_that_needs_address(access),
            access.indices().next_back(),
        ) else {
            return self.select(access.base(), indices);
        };
        indices.pop();
        self.text("reinterpret_cast<").pointer(scalar).text(">(");
        if indices.is_empty() {
            self.value(access.base());
        } else {
            self.text("&").select(access.base(), indices);
        }
        self.text(")[").value(lane).text("]")
    }

    /// The type of `access`, if it points to a lane and is not just loaded, or stored to in the thread's own memory.
    fn lane_that_needs_address(&self, access: Access<'_>) -> Option<Pointer> {
        let pointer = Pointer::of(self.context, access.result().ty())?;
        Scalar::of(self.context, pointer.pointee)?;
        let is_plain =
            |user: Op<'_>| user.is(Load::DEF) || user.is(Store::DEF) && !is_shared(pointer);
        if access.result().users().all(is_plain) {
            return None;
        }
        let outer_indices = access
            .indices()
            .take(access.indices().len().checked_sub(1)?);
        let outer = Access::result_type(self.context, access.base().ty(), outer_indices)?;
        if !is_vector(self.context, pointee(self.context, outer)?) {
            return None;
        }
        Some(pointer)
    }

    /// The left side of a store through `target`.
    pub(super) fn stored_place(&mut self, target: Value<'_>) -> &mut Self {
        match Pointer::of(self.context, target.ty()) {
            Some(pointer) if self.may_alias(pointer) => {
                self.aliased("", pointer, target).text("->value")
            }
            _ => self.place(target, Loose),
        }
    }

    /// The left side of a store to one lane of the vector behind `target`.
    pub(super) fn stored_lane(&mut self, target: Value<'_>, lane: Value<'_>) -> &mut Self {
        let Some(vector) = Pointer::of(self.context, target.ty()) else {
            return self;
        };
        let Some(part) = element(self.context, vector.pointee, 0) else {
            return self;
        };
        let scalar = vector.to(part.ty);
        if self.may_alias(scalar) {
            self.aliased("", scalar, target)
                .text("[")
                .value(lane)
                .text("].value")
        } else if is_shared(scalar) {
            self.cast("reinterpret_cast", scalar.ty(self.context), target);
            self.text("[").value(lane).text("]")
        } else {
            self.lane(target, lane)
        }
    }

    /// What `target` points to, as `volatile`.
    pub(super) fn volatile_place(&mut self, target: Value<'_>) -> &mut Self {
        self.text("*reinterpret_cast<volatile ")
            .ty(target.ty())
            .text(">(")
            .value(target)
            .text(")")
    }

    /// The left side of a volatile store through `target`.
    pub(super) fn stored_volatile_place(&mut self, target: Value<'_>) -> &mut Self {
        match Pointer::of(self.context, target.ty()) {
            Some(pointer) if self.may_alias(pointer) => {
                self.aliased("volatile ", pointer, target).text("->value")
            }
            _ => self.volatile_place(target),
        }
    }

    fn may_alias(&self, pointer: Pointer) -> bool {
        self.modes.contains(Modes::ALIASING)
            && AddressSpace::of(pointer.space) == Some(AddressSpace::Device)
            && Scalar::of(self.context, pointer.pointee).is_some()
    }

    /// `address` as a pointer to the `aliased` form of what `scalar` points to.
    fn aliased(&mut self, qualifier: &str, scalar: Pointer, address: Value<'_>) -> &mut Self {
        self.text("reinterpret_cast<")
            .text(qualifier)
            .qualifiers(scalar)
            .text("aliased<")
            .ty(scalar.pointee)
            .text(">*>(");
        self.value(address).text(")")
    }
}
