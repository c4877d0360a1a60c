//! OpenCL's barriers, fences and atomic functions, those of version 1 and those after C11.
//!
//! Where an order, a scope or a fence's flags are not constant, the strongest stands in for them.

use super::{Handler, typed};
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Num, Val, access, blocks, casts, ints};
use crate::lower::refusal::Refusal;
use crate::tree::Access;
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

/// The semantics that put the accesses to local and global memory in `order`.
pub(crate) fn semantics(out: &mut Emitter, mut order: Order) -> Val {
    if order != Order::None {
        order = order | Order::WorkgroupMemory | Order::CrossWorkgroupMemory;
    }
    out.word(order.0).into()
}

/// The order of a compare-and-exchange that succeeds. SPIR-V wants it no weaker than that of one that fails.
pub(crate) fn success_order(success: Order, failure: Order) -> Order {
    match (success, failure) {
        (_, Order::SequentiallyConsistent) | (Order::None, _) => failure,
        (Order::Release, Order::Acquire) => Order::AcquireRelease,
        _ => success,
    }
}

/// What a compare-and-exchange gives.
pub(crate) struct Exchange {
    pub(crate) old: Num,
    pub(crate) succeeded: Num,
}

/// `operands` are those of the instruction, of which the last is the comparator.
pub(crate) fn compare_exchange(out: &mut Emitter, operands: [Val; 6]) -> Result<Exchange, Refusal> {
    let comparator = out.as_int(operands[5])?;
    let old = typed::value(out, op::AtomicCompareExchange, operands[5].ty, &operands)?;
    let old = out.as_int(old)?;
    Ok(Exchange {
        old,
        succeeded: ints::compare(out, op::IEqual, old, comparator),
    })
}

/// A `memory_scope`, or `default` if the call has none.
fn scope(out: &mut Emitter, given: Option<&Val>, default: Scope) -> Val {
    let Some(given) = given else {
        return out.word(default.0).into();
    };
    let scope = match out.known(given.id) {
        Some(0) => Scope::Invocation,
        Some(1) => Scope::Workgroup,
        Some(2) => Scope::Device,
        Some(4) => Scope::Subgroup,
        _ => Scope::CrossDevice,
    };
    out.word(scope.0).into()
}

/// A `memory_order`.
fn order(out: &Emitter, given: Option<&Val>) -> Order {
    match given.and_then(|given| out.known(given.id)) {
        Some(0) => Order::None,
        Some(1 | 2) => Order::Acquire,
        Some(3) => Order::Release,
        Some(4) => Order::AcquireRelease,
        _ => Order::SequentiallyConsistent,
    }
}

/// The semantics that put the memories of a `cl_mem_fence_flags` in `order`.
fn fenced(out: &mut Emitter, flags: Val, order: Order) -> Val {
    let flags = out.known(flags.id).unwrap_or(u64::MAX);
    let mut semantics = Order::None;
    for (flag, memory) in [
        (1, Order::WorkgroupMemory),
        (2, Order::CrossWorkgroupMemory),
        (4, Order::ImageMemory),
    ] {
        if flags & flag != 0 && order != Order::None {
            semantics = semantics | memory | order;
        }
    }
    out.word(semantics.0).into()
}

fn barrier(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let (flags, rest) = call.split_first()?;
    let group = if call.name == "sub_group_barrier" {
        Scope::Subgroup
    } else {
        Scope::Workgroup
    };
    let waiters = out.word(group.0).into();
    let observers = scope(out, rest.first(), group);
    let semantics = fenced(out, flags, Order::SequentiallyConsistent);
    typed::instruction(
        out,
        op::ControlBarrier,
        Ty::Void,
        &[waiters, observers, semantics],
    )
}

fn fence(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let (flags, rest) = call.split_first()?;
    let order = match call.name {
        "mem_fence" => Order::AcquireRelease,
        "read_mem_fence" => Order::Acquire,
        "write_mem_fence" => Order::Release,
        _ => order(out, rest.first()),
    };
    let observers = scope(out, rest.get(1), Scope::Workgroup);
    let semantics = fenced(out, flags, order);
    typed::instruction(out, op::MemoryBarrier, Ty::Void, &[observers, semantics])
}

/// The instruction for the name of an atomic function, without its prefixes and `_explicit`.
fn operation(call: &Call<'_>, name: &str) -> Option<Opcode> {
    Some(match name {
        "add" | "sub" if call.gives_floats() => op::AtomicFAddEXT,
        "min" if call.gives_floats() => op::AtomicFMinEXT,
        "max" if call.gives_floats() => op::AtomicFMaxEXT,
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

fn atomic(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let (_, name) = call.name.split_once('_').expect("the name has a prefix");
    let name = name.trim_end_matches("_explicit");
    let (pointer, rest) = call.split_first()?;
    match (name, rest) {
        ("init", &[value]) => {
            access::store(out, pointer, value, Access::PLAIN)?;
            Ok(None)
        }
        ("compare_exchange_strong" | "compare_exchange_weak", [expected, value, options @ ..]) => {
            let succeeded = compare_exchange_in_place(out, pointer, *expected, *value, options)?;
            Ok(Some(call.resized_to_result(out, succeeded)?))
        }
        ("cmpxchg", &[comparator, value]) => {
            let scope = out.word(Scope::Device.0).into();
            let relaxed = semantics(out, Order::None);
            typed::instruction(
                out,
                op::AtomicCompareExchange,
                call.result_type,
                &[pointer, scope, relaxed, relaxed, value, comparator],
            )
        }
        _ => update(out, call, name, pointer, rest),
    }
}

/// `rest` has the values of the instruction, and then perhaps an order and a scope.
fn update(
    out: &mut Emitter,
    call: &Call<'_>,
    name: &str,
    pointer: Val,
    rest: &[Val],
) -> Result<Option<Val>, Refusal> {
    let stem = name.trim_start_matches("fetch_");
    let opcode = operation(call, stem).ok_or_else(|| call.unsupported())?;
    let (values, options) = rest
        .split_at_checked(opcode.operands().len() - 3)
        .ok_or_else(|| call.misuse())?;
    let is_c11 =
        stem != name || name.starts_with("flag") || matches!(name, "load" | "store" | "exchange");
    let order = if is_c11 {
        order(out, options.first())
    } else {
        Order::None
    };
    let mut operands = vec![
        pointer,
        scope(out, options.get(1), Scope::Device),
        semantics(out, order),
    ];
    for &value in values {
        if opcode == op::AtomicFAddEXT && stem == "sub" {
            operands.push(out.unary(op::FNegate, out.as_floats(value)?).into());
        } else {
            operands.push(value);
        }
    }
    typed::instruction(out, opcode, call.result_type, &operands)
}

/// Compares with what `expected` points to, and on failure leaves there what memory held. Floats are compared by their bits.
fn compare_exchange_in_place(
    out: &mut Emitter,
    pointer: Val,
    expected: Val,
    value: Val,
    options: &[Val],
) -> Result<Num, Refusal> {
    let value = Val::from(casts::to_bits(out, out.as_number(value)?));
    let failure = order(out, options.get(1));
    let success = success_order(order(out, options.first()), failure);
    let success = semantics(out, success);
    let failure = semantics(out, failure);
    let scope = scope(out, options.get(2), Scope::Device);
    let comparator = access::load(out, expected, value.ty, Access::PLAIN, None)?;
    let exchange = compare_exchange(out, [pointer, scope, success, failure, value, comparator])?;
    // A success may have handed that memory to another work-item.
    blocks::unless(out, exchange.succeeded, |out| {
        access::store(out, expected, exchange.old.into(), Access::PLAIN)
    })?;
    Ok(exchange.succeeded)
}
