//! Loads and stores of whole structs and arrays in buffers go element by element.
//!
//! A store must keep the padding, which a target's need not. And SPIR-V gives a type with a layout and the same
//! type without one different names, so no value may have the type of a buffer.

use super::support::{check_expansion, check_input, rewrite_ops};
use crate::Build;
use crate::attributes::Capabilities;
use crate::ops::{Load, Store, Var};
use crate::types::{AddressSpace, CoreType, Pointer, element_count};
use koine_ir::limits::with_stack;
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Builder, Diagnostic, Module, Op, OpId, Type, ValueId};

/// `--split-buffer-access`
pub static SPLIT_BUFFER_ACCESS: Pass = Pass::new(
    "split-buffer-access",
    "Loads and stores the structs and arrays in buffers element by element.",
    run,
);

/// The type that `op` loads or stores, if it does that in a buffer.
fn transferred(op: Op<'_>) -> Option<Type> {
    if !op.is(Load::DEF) && !op.is(Store::DEF) {
        return None;
    }
    let pointer = Pointer::of(op.context(), op.operand(0).ty())?;
    if !pointer.space.is_host_shared() {
        return None;
    }
    Some(pointer.pointee)
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    let is_composite = |ty| {
        matches!(
            CoreType::of(found.context(), ty),
            Some(CoreType::Struct(_) | CoreType::Matrix(_) | CoreType::Array(_))
        )
    };
    let transfers = found.find_ops(|op| transferred(op).is_some_and(is_composite));
    if transfers.is_empty() {
        return Ok(());
    }
    let with_types = transfers
        .iter()
        .filter_map(|&op| Some((op, transferred(op)?)));
    check_expansion(found, with_types)?;
    rewrite_ops(module, split)
}

fn split(rewriter: &mut Rewriter<'_>, op: OpId) {
    let view = rewriter.op(op);
    if transferred(view).is_none() {
        return;
    }
    let pointer = view.operand(0).id();
    let stored = Store::of(view).map(|store| store.value().id());
    if let Parts::Whole = parts(rewriter, pointer, stored.is_some()) {
        return;
    }
    if let Some(value) = stored {
        store(rewriter, pointer, value);
        rewriter.erase(op);
    } else {
        let value = load(rewriter, pointer);
        rewriter.replace(op, [value]);
    }
}

enum Parts {
    Whole,
    /// Members or columns, one after another.
    Listed(u32),
    /// The elements of an array, in a loop.
    Counted(u32),
}

fn parts(builder: &Builder<'_>, pointer: ValueId, is_store: bool) -> Parts {
    let context = builder.context();
    let ty = builder.pointee(pointer);
    match (CoreType::of(context, ty), element_count(context, ty)) {
        (Some(CoreType::Struct(_)), Some(count)) => Parts::Listed(count),
        (Some(CoreType::Matrix(matrix)), Some(count)) if is_store && matrix.rows == 3 => {
            Parts::Listed(count)
        }
        (Some(CoreType::Array(_)), Some(count)) => Parts::Counted(count),
        _ => Parts::Whole,
    }
}

fn load(builder: &mut Builder<'_>, pointer: ValueId) -> ValueId {
    let ty = builder.pointee(pointer);
    match parts(builder, pointer, false) {
        Parts::Whole => builder.load(pointer),
        Parts::Listed(count) => {
            let mut members = Vec::new();
            for index in 0..count {
                let member = builder.element(pointer, index);
                members.push(with_stack(|| load(builder, member)));
            }
            builder.construct(ty, &members)
        }
        Parts::Counted(_) => {
            let local_type = Pointer::new(AddressSpace::Function, ty).ty(builder.context());
            let local = Var::build(builder, None, local_type, true);
            copy(builder, local, pointer, false);
            builder.load(local)
        }
    }
}

fn store(builder: &mut Builder<'_>, pointer: ValueId, value: ValueId) {
    match parts(builder, pointer, true) {
        Parts::Whole => {
            Store::build(builder, pointer, value);
        }
        Parts::Listed(count) => {
            for index in 0..count {
                let [pointer, value] = [pointer, value].map(|whole| builder.element(whole, index));
                with_stack(|| store(builder, pointer, value));
            }
        }
        Parts::Counted(_) => {
            let local = builder.var(builder.type_of(value), Some(value));
            copy(builder, pointer, local, true);
        }
    }
}

fn copy(builder: &mut Builder<'_>, target: ValueId, source: ValueId, is_store: bool) {
    let copy_element = |builder: &mut Builder<'_>, index| {
        let [target, source] = [target, source].map(|whole| builder.access(whole, &[index]));
        with_stack(|| copy(builder, target, source, is_store));
    };
    match parts(builder, target, is_store) {
        Parts::Whole => {
            let value = builder.load(source);
            Store::build(builder, target, value);
        }
        Parts::Listed(count) => {
            for index in 0..count {
                let index = builder.constant(index);
                copy_element(builder, index);
            }
        }
        Parts::Counted(count) => {
            let [start, end, step] = [0, count, 1].map(|number| builder.constant(number));
            builder.counted_loop(start, end, step, copy_element);
        }
    }
}
