//! The ops that take a pointer.

use super::evaluate::{check_index, unsupported};
use super::world::{Results, World};
use super::{Address, Datum};
use crate::Number;
use crate::builtins::{Atomic, Barrier, Builtin, Resource};
use crate::ops::CoreOp;
use crate::types::{Array, BindingArray, Layout, element, element_count, pointee};
use koine_ir::{Diagnostic, Op, Type};
use smallvec::smallvec;

/// Runs `op`, whose first operand is `address`. A helper invocation does not write to the host's memory.
pub(super) fn run(
    world: &mut World<'_, '_>,
    op: Op<'_>,
    kind: CoreOp<'_>,
    address: Address,
    operands: &[Datum],
    is_helper: bool,
) -> Result<Results, Diagnostic> {
    let (address, ty) = locate(world, op, kind, address, operands)?;
    let may_write = !(is_helper && address.is_host());
    match kind {
        CoreOp::Access(_) | CoreOp::Let(_) => Ok(smallvec![Datum::Pointer(address)]),
        CoreOp::Load(_)
        | CoreOp::VolatileLoad(_)
        | CoreOp::LoadElement(_)
        | CoreOp::LoadBytes(_)
        | CoreOp::Builtin(Builtin::Barrier(Barrier::WorkgroupUniformLoad)) => {
            Ok(smallvec![world.load(op, address, ty)?])
        }
        CoreOp::Store(_)
        | CoreOp::VolatileStore(_)
        | CoreOp::StoreElement(_)
        | CoreOp::StoreBytes(_) => {
            if may_write && let Some(value) = operands.last() {
                world.store(op, address, ty, value)?;
            }
            Ok(Results::new())
        }
        CoreOp::Builtin(Builtin::Resource(Resource::ArrayLength)) => {
            let array = Array::of(op.context(), ty).ok_or_else(|| unsupported(op))?;
            Ok(smallvec![world.length(op, array, address)?.into()])
        }
        CoreOp::Builtin(Builtin::Atomic(atomic)) => {
            let old = world.load(op, address, ty)?.number(op)?;
            let mut given = Vec::new();
            for operand in &operands[1..] {
                given.push(operand.number(op)?);
            }
            let new = exchange(atomic, old, &given);
            if may_write && let Some(new) = new {
                world.store(op, address, ty, &new.into())?;
            }
            // Only a compare-exchange has the second result, and a store has neither.
            Ok(smallvec![old.into(), new.is_some().into()])
        }
        _ => Err(unsupported(op)),
    }
}

/// The address and the type of what `op` reaches from `base`, its first operand.
fn locate(
    world: &mut World<'_, '_>,
    op: Op<'_>,
    kind: CoreOp<'_>,
    base: Address,
    operands: &[Datum],
) -> Result<(Address, Type), Diagnostic> {
    let context = op.context();
    let whole = pointee(context, op.operand(0).ty()).ok_or_else(|| unsupported(op))?;
    let ty = match kind {
        CoreOp::Access(_) => return walk(world, op, base, whole, &operands[1..]),
        CoreOp::LoadElement(_) | CoreOp::StoreElement(_) => {
            return walk(world, op, base, whole, &operands[1..2]);
        }
        CoreOp::LoadBytes(load) => load.value().ty(),
        CoreOp::StoreBytes(store) => store.value().ty(),
        _ => return Ok((base, whole)),
    };
    let align = u64::from(Layout::of(context, ty).size.min(4));
    let offset = operands[1].number(op)?.bits() / align * align;
    Ok((base.plus(offset), ty))
}

fn walk(
    world: &mut World<'_, '_>,
    op: Op<'_>,
    mut address: Address,
    mut ty: Type,
    indices: &[Datum],
) -> Result<(Address, Type), Diagnostic> {
    let context = op.context();
    for index in indices {
        let count = match Array::of(context, ty) {
            Some(array) => world.length(op, array, address)?,
            None if BindingArray::of(context, ty).is_some() => {
                return Err(op.error("indexes a binding array, which cannot be interpreted"));
            }
            None => element_count(context, ty).unwrap_or(0),
        };
        let index = check_index(op, index, count as usize)?;
        let part = element(context, ty, index as u32).ok_or_else(|| unsupported(op))?;
        address = address.plus(part.offset);
        ty = part.ty;
    }
    Ok((address, ty))
}

/// What an atomic op leaves in place of `old`, if it writes.
fn exchange(atomic: Atomic, old: Number, operands: &[Number]) -> Option<Number> {
    let &given = operands.last()?;
    let scalar = old.scalar();
    let a = old.as_int();
    let b = given.as_int();
    let of_floats = |combine: fn(f64, f64) -> f64| {
        Number::from_float(scalar, combine(old.as_float(), given.as_float()))
    };
    let integer = match atomic {
        Atomic::Load => return None,
        Atomic::Store | Atomic::Exchange => return Some(given),
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => {
            return if old == operands[0] {
                Some(given)
            } else {
                None
            };
        }
        Atomic::Add if scalar.is_float() => return Some(of_floats(|a, b| a + b)),
        Atomic::Min if scalar.is_float() => return Some(of_floats(f64::min)),
        Atomic::Max if scalar.is_float() => return Some(of_floats(f64::max)),
        Atomic::Add => a + b,
        Atomic::Sub => a - b,
        Atomic::Min => a.min(b),
        Atomic::Max => a.max(b),
        Atomic::And => a & b,
        Atomic::Or => a | b,
        Atomic::Xor => a ^ b,
    };
    Some(Number::from_int(scalar, integer))
}
