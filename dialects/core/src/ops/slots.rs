//! What the generic passes ask of variables, and of the ops that use them.

use super::{Constant, Construct, Extract, Load, Store, Var};
use crate::ConstantValue;
use crate::types::{AddressSpace, Pointer, element, element_count};
use koine_ir::interfaces::{Parts, Slot, SplitSlot, SplitUse};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Op, OpId, Type, Value, ValueId};

/// What the variable `op` holds, if only its function can reach it.
fn content(op: Op<'_>) -> Option<Type> {
    let pointer = Pointer::of(op.context(), op.result(0).ty())?;
    if pointer.space != AddressSpace::Function {
        return None;
    }
    Some(pointer.pointee)
}

fn pointee(pointer: Value<'_>) -> Type {
    Pointer::of(pointer.context(), pointer.ty()).map_or(Type::NONE, |pointer| pointer.pointee)
}

pub(super) const SLOT: Slot = Slot {
    content: |op| {
        content(op).filter(|&ty| {
            ConstantValue::fits(op.context(), ConstantValue::zero(op.context(), ty), ty)
        })
    },
    initial: |builder, slot, ty| match builder.op(slot).operands().next().map(Value::id) {
        Some(initial) => initial,
        None => Constant::build(builder, ty, ConstantValue::zero(builder.context(), ty)),
    },
};

pub(super) const SPLIT_SLOT: SplitSlot = SplitSlot {
    count: |op| {
        let whole = content(op).filter(|ty| ty.as_vector(op.context()).is_none())?;
        Some(element_count(op.context(), whole)? as usize)
    },
    build_part,
};

fn build_part(builder: &mut Builder<'_>, slot: OpId, index: usize) -> ValueId {
    let context = builder.context();
    let op = builder.op(slot);
    let whole = pointee(op.result(0));
    let part = element(context, whole, index as u32).map_or(whole, |part| part.ty);
    let is_uninitialized = Var::UNINITIALIZED_KEY.get(op);
    let initial = op.operands().next().map(Value::id);
    let initial = initial.map(|initial| Extract::build(builder, initial, part, vec![index as u32]));
    let ty = Pointer::new(AddressSpace::Function, part).ty(context);
    Var::build(builder, initial, ty, is_uninitialized)
}

pub(super) const SPLIT_LOAD: SplitUse = SplitUse {
    parts: |_, _| Some(Parts::All),
    redirect: |rewriter, load, parts| {
        let values: Vec<_> = parts
            .iter()
            .map(|&part| Load::build(rewriter, part))
            .collect();
        let ty = rewriter.op(load).result(0).ty();
        let whole = Construct::build(rewriter, &values, ty);
        rewriter.replace(load, [whole]);
    },
};

pub(super) const SPLIT_STORE: SplitUse = SplitUse {
    parts: |_, _| Some(Parts::All),
    redirect: |rewriter, store, parts| {
        let whole = rewriter.op(store).operand(1).id();
        for (&part, index) in parts.iter().zip(0..) {
            let ty = pointee(rewriter.value(part));
            let value = Extract::build(rewriter, whole, ty, vec![index]);
            Store::build(rewriter, part, value);
        }
        rewriter.erase(store);
    },
};

pub(super) const SPLIT_ACCESS: SplitUse = SplitUse {
    parts: |access, _| {
        let index = Constant::number(access.operands().get(1)?)?;
        let result = Pointer::of(access.context(), access.result(0).ty())?;
        if result != Pointer::new(AddressSpace::Function, result.pointee) {
            return None;
        }
        Some(Parts::One(index.as_int().try_into().ok()?))
    },
    redirect: redirect_access,
};

fn redirect_access(rewriter: &mut Rewriter<'_>, access: OpId, parts: &[ValueId]) {
    let mut operands = rewriter.operands(access);
    operands.splice(..2, parts.iter().copied());
    if operands.len() == 1 {
        rewriter.replace(access, operands);
    } else {
        rewriter.set_operands(access, &operands);
    }
}
