//! Parameters, calls, and the ways out of a function.
//!
//! `core.discard` lets a fragment run on, but `OpKill` ends it. So a function that kills also returns, and sets a
//! flag on which its callers return too.

use super::items::Item;
use super::memory::Root;
use super::{Lifter, result_type};
use crate::lift::globals::{VariableId, space};
use crate::lift::handles::{self, Usage, is_handle};
use crate::lift::layout::element_and_stride;
use crate::lift::types::{Types, as_address};
use crate::lift::{Lifted, Unplaced};
use koine_core::Build;
use koine_core::ops::{Call, Discard, Return, Store, Unreachable};
use koine_core::types::{AccessMode, AddressSpace, BindingArray, Pointer};
use koine_ir::{Context, Type, Value, ValueId};
use koine_spirv::types as spirv;

/// The pointer that `ty` is, unless that is an address, which is passed as any number is.
fn logical_pointer(context: &Context, ty: Type) -> Option<spirv::Pointer> {
    if as_address(context, ty).is_some() {
        None
    } else {
        spirv::Pointer::of(context, ty)
    }
}

/// One image or sampler is passed as a value, even where the source passes a pointer, and an array of them never.
pub(super) fn parameter_type(types: &mut Types<'_>, ty: Type, usage: Usage) -> Unplaced<Type> {
    let context = types.surroundings.context;
    let pointer = logical_pointer(context, ty);
    let held = pointer.map_or(ty, |pointer| pointer.pointee);
    if is_handle(context, held) {
        let Some((element, _)) = element_and_stride(context, held) else {
            return handles::lift(context, held, usage);
        };
        let array = BindingArray {
            element: handles::lift(context, element, usage)?,
            length: types.length(held)?,
        };
        return Ok(Pointer::new(AddressSpace::Handle, array.ty(context)).ty(context));
    }
    let Some(pointer) = pointer else {
        return types.lift(ty);
    };
    let mut lifted = Pointer::new(space(pointer.storage_class)?, types.lift(held)?);
    if lifted.space == AddressSpace::Storage && !usage.writes {
        lifted.access = AccessMode::Read;
    }
    Ok(lifted.ty(context))
}

impl Lifter<'_, '_> {
    pub(super) fn define_parameter(&mut self, source: Value<'_>, value: ValueId, usage: Usage) {
        let pointee = logical_pointer(self.context, source.ty()).map(|pointer| pointer.pointee);
        let held = pointee.or(Some(source.ty()).filter(|&ty| is_handle(self.context, ty)));
        let item = held.map_or(Item::Value(value), |ty| {
            self.add_root(Root::Parameter(value), ty, usage.is_volatile)
        });
        self.define(source, item);
    }

    fn argument(&mut self, index: usize) -> Lifted<ValueId> {
        let context = self.context;
        let (item, ty) = self.typed(index)?;
        let pointee = logical_pointer(context, ty).map(|pointer| pointer.pointee);
        let held = pointee.unwrap_or(ty);
        match (is_handle(context, held), element_and_stride(context, held)) {
            (true, None) if spirv::Image::of(context, held).is_some() => {
                self.texture(index).map(|(texture, _)| texture)
            }
            (true, None) => self.place(index).and_then(|place| self.load_place(&place)),
            (false, _) if pointee.is_none() => self.materialize(item),
            _ => self.place(index).and_then(|place| self.pointer(&place)),
        }
    }

    pub(super) fn call(&mut self) -> Lifted<Item> {
        let callee = self
            .instance
            .and_then(|instance| instance.callees.get(&self.current.op.id()).copied());
        let callee = self.expect(callee, "it calls no function")?;
        let arguments = (1..self.operand_count())
            .map(|index| self.argument(index))
            .collect::<Lifted<Vec<_>>>()?;
        let ty = (self.current.ty != Type::NONE)
            .then(|| self.result_type())
            .transpose()?;
        let call = Call::build(&mut self.builder, &arguments, ty, callee.name);
        if callee.kills {
            self.stop_if_killed()?;
        }
        Ok(ty.map_or(Item::Missing, |_| {
            Item::Value(self.builder.body().result(call, 0))
        }))
    }

    pub(super) fn is_killed(&mut self) -> Lifted<ValueId> {
        let flag = self.global(self.globals()?.1.is_killed)?;
        self.load(flag)
    }

    pub(super) fn stop_if_killed(&mut self) -> Lifted {
        if self.flow.defer_kill() {
            return Ok(());
        }
        let is_killed = self.is_killed()?;
        self.if_then(is_killed, Self::return_anything)
    }

    fn return_anything(&mut self) -> Lifted {
        let ty = self
            .instance
            .and_then(|instance| result_type(instance.source));
        let value = ty
            .map(|ty| self.lift_type(ty))
            .transpose()?
            .map(|ty| self.builder.zero(ty));
        Return::build(&mut self.builder, value);
        Ok(())
    }

    pub(super) fn lift_return(&mut self) -> Lifted {
        let value = (self.operand_count() > 0)
            .then(|| self.value(0))
            .transpose()?;
        Return::build(&mut self.builder, value);
        Ok(())
    }

    /// Compilers end a block so after a demotion. Core may put off a discard until the return, so there must be one.
    pub(super) fn lift_unreachable(&mut self) -> Lifted {
        if self.globals()?.1.demotes && self.flow.continuing_depth == 0 {
            return self.return_anything();
        }
        Unreachable::build(&mut self.builder);
        Ok(())
    }

    fn discard(&mut self, flag: Option<VariableId>) -> Lifted {
        Discard::build(&mut self.builder);
        if let Some(flag) = flag {
            let flag = self.global(flag)?;
            let yes = self.builder.constant(true);
            Store::build(&mut self.builder, flag, yes);
        }
        Ok(())
    }

    pub(super) fn kill(&mut self) -> Lifted {
        let has_caller = self
            .instance
            .is_some_and(|instance| instance.entry.is_none());
        self.discard(has_caller.then_some(self.globals()?.1.is_killed))?;
        self.return_anything()
    }

    pub(super) fn demote(&mut self) -> Lifted {
        self.discard(self.globals()?.1.is_demoted)
    }
}
