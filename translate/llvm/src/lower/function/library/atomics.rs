//! OpenCL's barriers, fences and atomic functions, those of version 1 and those after C11.
//!
//! Where an order, a scope or a fence's flags are not constant, the strongest stands in for them.

use super::Handler;
use crate::lower::Lowered;
use crate::lower::function::atomics::{semantics, success_order};
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Val};
use crate::tree::{Access, Sign};
use crate::types::Ty;
use koine_spirv::grammar::{MemorySemantics as Order, Opcode, Scope, op};

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "barrier" | "work_group_barrier" | "sub_group_barrier" => barrier,
        "mem_fence" | "read_mem_fence" | "write_mem_fence" | "atomic_work_item_fence" => fence,
        _ if name.starts_with("atomic_") || name.starts_with("atom_") => atomic,
        _ => return None,
    })
}

/// A `memory_scope`, or `default` if the call has none.
fn scope(f: &mut Lowerer<'_, '_>, given: Option<&Val>, default: Scope) -> Val {
    let scope = match given.map(|given| f.known(given.id)) {
        None => default,
        Some(Some(0)) => Scope::Invocation,
        Some(Some(1)) => Scope::Workgroup,
        Some(Some(2)) => Scope::Device,
        Some(Some(4)) => Scope::Subgroup,
        Some(_) => Scope::CrossDevice,
    };
    f.word(scope.0).into()
}

/// A `memory_order`.
fn order(f: &Lowerer<'_, '_>, given: Option<&Val>) -> Order {
    match given.and_then(|given| f.known(given.id)) {
        Some(0) => Order(0),
        Some(1 | 2) => Order::Acquire,
        Some(3) => Order::Release,
        Some(4) => Order::AcquireRelease,
        _ => Order::SequentiallyConsistent,
    }
}

/// The semantics that put the memories of a `cl_mem_fence_flags` in `order`.
fn fenced(f: &mut Lowerer<'_, '_>, flags: Val, order: Order) -> Val {
    let flags = f.known(flags.id).unwrap_or(u64::MAX);
    let memories = [
        (1, Order::WorkgroupMemory),
        (2, Order::CrossWorkgroupMemory),
        (4, Order::ImageMemory),
    ];
    let memories = memories
        .into_iter()
        .filter(|(flag, _)| flags & flag != 0)
        .fold(0, |all, (_, memory)| all | memory.0);
    f.word(if memories == 0 || order.0 == 0 {
        0
    } else {
        memories | order.0
    })
    .into()
}

fn barrier(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let [flags, ref rest @ ..] = call.arguments[..] else {
        return Err(call.misuse());
    };
    let group = if call.name == "sub_group_barrier" {
        Scope::Subgroup
    } else {
        Scope::Workgroup
    };
    let operands = [
        f.word(group.0).into(),
        scope(f, rest.first(), group),
        fenced(f, flags, Order::SequentiallyConsistent),
    ];
    f.typed_instruction(op::ControlBarrier, Ty::Void, &operands)
}

fn fence(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let [flags, ref rest @ ..] = call.arguments[..] else {
        return Err(call.misuse());
    };
    let order = match call.name {
        "mem_fence" => Order::AcquireRelease,
        "read_mem_fence" => Order::Acquire,
        "write_mem_fence" => Order::Release,
        _ => order(f, rest.first()),
    };
    let operands = [
        scope(f, rest.get(1), Scope::Workgroup),
        fenced(f, flags, order),
    ];
    f.typed_instruction(op::MemoryBarrier, Ty::Void, &operands)
}

/// The instruction for the name of an atomic function, without its prefixes and `_explicit`.
fn operation(call: &Call<'_>, name: &str) -> Option<Opcode> {
    let has_floats = call.result().shape().is_some_and(|shape| shape.is_float());
    Some(match name {
        "add" | "sub" if has_floats => op::AtomicFAddEXT,
        "min" if has_floats => op::AtomicFMinEXT,
        "max" if has_floats => op::AtomicFMaxEXT,
        "add" => op::AtomicIAdd,
        "sub" => op::AtomicISub,
        "min" => call.sign.pick(op::AtomicSMin, op::AtomicUMin),
        "max" => call.sign.pick(op::AtomicSMax, op::AtomicUMax),
        "and" => op::AtomicAnd,
        "or" => op::AtomicOr,
        "xor" => op::AtomicXor,
        "inc" => op::AtomicIIncrement,
        "dec" => op::AtomicIDecrement,
        "xchg" | "exchange" => op::AtomicExchange,
        "cmpxchg" => op::AtomicCompareExchange,
        "load" => op::AtomicLoad,
        "store" => op::AtomicStore,
        "flag_test_and_set" => op::AtomicFlagTestAndSet,
        "flag_clear" => op::AtomicFlagClear,
        _ => return None,
    })
}

fn atomic(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let name = call
        .name
        .split_once('_')
        .map_or("", |(_, name)| name.trim_end_matches("_explicit"));
    let [pointer, ref rest @ ..] = call.arguments[..] else {
        return Err(call.misuse());
    };
    match (name, rest) {
        ("init", &[value]) => return f.store(pointer, value, Access::PLAIN).map(|()| None),
        (
            "compare_exchange_strong" | "compare_exchange_weak",
            &[expected, value, ref rest @ ..],
        ) => {
            return compare_exchange(f, call, [pointer, expected, value], rest).map(Some);
        }
        _ => {}
    }
    let stem = name.trim_start_matches("fetch_");
    let opcode = operation(call, stem).ok_or_else(|| call.unsupported())?;
    if let (op::AtomicCompareExchange, &[comparator, value]) = (opcode, rest) {
        let [scope, relaxed] = [Scope::Device.0, 0].map(|word| f.word(word).into());
        return f.typed_instruction(
            opcode,
            call.result(),
            &[pointer, scope, relaxed, relaxed, value, comparator],
        );
    }
    let (values, rest) = rest
        .split_at_checked(opcode.operands().len() - 3)
        .ok_or_else(|| call.misuse())?;
    let is_c11 =
        stem != name || name.starts_with("flag") || matches!(name, "load" | "store" | "exchange");
    let semantics = if is_c11 {
        semantics(order(f, rest.first()))
    } else {
        0
    };
    let mut operands = vec![
        pointer,
        scope(f, rest.get(1), Scope::Device),
        f.word(semantics).into(),
    ];
    for &value in values {
        let negates = opcode == op::AtomicFAddEXT && stem == "sub";
        operands.push(if negates {
            f.as_floats(value)
                .map(|value| f.apply(op::FNegate, value.shape, &[value]))?
                .into()
        } else {
            value
        });
    }
    f.typed_instruction(opcode, call.result(), &operands)
}

/// Compares with what `expected` points to, and leaves there what memory held. Floats are compared by their bits.
fn compare_exchange(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    [pointer, expected, value]: [Val; 3],
    rest: &[Val],
) -> Lowered<Val> {
    let value = f
        .as_number(value)
        .map(|value| Val::from(f.bitcast(value, value.shape.ints(value.shape.width()))))?;
    let success = order(f, rest.first());
    let failure = order(f, rest.get(1));
    let [success, failure] =
        [success_order(success, failure), failure].map(|order| f.word(semantics(order)).into());
    let scope = scope(f, rest.get(2), Scope::Device);
    let comparator = f.load(expected, value.ty, Access::PLAIN, None)?;
    let (old, is_equal) =
        f.compare_exchange([pointer, scope, success, failure, value, comparator])?;
    f.store(expected, old, Access::PLAIN)?;
    let width = call.result().shape().ok_or_else(|| call.misuse())?.width();
    f.as_int(is_equal)
        .map(|is_equal| f.resize(is_equal, width, Sign::Unsigned).into())
}
