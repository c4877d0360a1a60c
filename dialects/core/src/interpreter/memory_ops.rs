//! The ops that take a pointer.

use super::evaluate::{check_index, unsupported};
use super::world::{Results, World};
use super::{Address, Datum};
use crate::Number;
use crate::builtins::{Atomic, Barrier, Builtin, Resource};
use crate::ops::CoreOp;
use crate::types::{Array, CoreType, Layout, Pointer, element, element_count};
use koine_ir::{Diagnostic, Op, Type};

/// Runs `op`, whose first operand is `address`. A helper invocation does not write to the host's memory.
pub(super) fn run(
    world: &mut World<'_, '_>,
    op: Op<'_>,
    kind: CoreOp<'_>,
    address: Address,
    operands: &[Datum],
    is_helper: bool,
) -> Result<Results, Diagnostic> {
    let context = op.context();
    let pointee = Pointer::of(context, op.operand(0).ty())
        .ok_or_else(|| unsupported(op))?
        .pointee;
    let bytes = |ty: Type| -> Result<(Address, Type), Diagnostic> {
        let align = u64::from(Layout::of(context, ty).size.min(4));
        Ok((
            address.plus(operands[1].number(op)?.bits() / align * align),
            ty,
        ))
    };
    let (address, ty) = match kind {
        CoreOp::Access(_) => walk(world, op, address, pointee, &operands[1..])?,
        CoreOp::LoadElement(_) | CoreOp::StoreElement(_) => {
            walk(world, op, address, pointee, &operands[1..2])?
        }
        CoreOp::LoadBytes(load) => bytes(load.value().ty())?,
        CoreOp::StoreBytes(store) => bytes(store.value().ty())?,
        _ => (address, pointee),
    };
    let (results, written) = match kind {
        CoreOp::Access(_) | CoreOp::Let(_) => (one(Datum::Pointer(address)), None),
        CoreOp::Load(_)
        | CoreOp::VolatileLoad(_)
        | CoreOp::LoadElement(_)
        | CoreOp::LoadBytes(_)
        | CoreOp::Builtin(Builtin::Barrier(Barrier::WorkgroupUniformLoad)) => {
            (one(world.load(op, address, ty)?), None)
        }
        CoreOp::Store(_)
        | CoreOp::VolatileStore(_)
        | CoreOp::StoreElement(_)
        | CoreOp::StoreBytes(_) => (Results::new(), operands.last().cloned()),
        CoreOp::Builtin(Builtin::Resource(Resource::ArrayLength)) => {
            let array = Array::of(context, ty).ok_or_else(|| unsupported(op))?;
            (one(world.length(op, array, address)?.into()), None)
        }
        CoreOp::Builtin(Builtin::Atomic(atomic)) => {
            let old = world.load(op, address, ty)?.number(op)?;
            let given: Vec<_> = operands[1..]
                .iter()
                .map(|operand| operand.number(op))
                .collect::<Result<_, Diagnostic>>()?;
            let new = exchange(atomic, old, &given);
            (
                [old.into(), new.is_some().into()].into(),
                new.map(Datum::from),
            )
        }
        _ => return Err(unsupported(op)),
    };
    if let Some(value) = written.filter(|_| !(is_helper && address.is_host())) {
        world.store(op, address, ty, &value)?;
    }
    Ok(results)
}

fn one(value: Datum) -> Results {
    [value].into_iter().collect()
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
            None if matches!(CoreType::of(context, ty), Some(CoreType::BindingArray(_))) => {
                return Err(op.error("indexes a binding array, which cannot be interpreted"));
            }
            None => element_count(context, ty).unwrap_or(0),
        };
        let part = element(context, ty, check_index(op, index, count as usize)? as u32)
            .ok_or_else(|| unsupported(op))?;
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
            return (old == operands[0]).then_some(given);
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
