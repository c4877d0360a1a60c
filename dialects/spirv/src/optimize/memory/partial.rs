//! Turns a load or a store of a part of a variable into one of the whole, with an extract or an insert.

use super::debug_values::is_declaration;
use crate::attributes::copy_line;
use crate::families::slots::promotable_content;
use crate::ops::{
    AccessChain, CompositeExtract, CompositeInsert, InBoundsAccessChain, Load, Store,
};
use crate::types::{Pointer, constituent, constituent_count};
use koine_ir::interfaces::Access;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Value};

/// Each store of a part becomes an insert that stands for the whole, so a variable with more stays in memory.
const MOST_PART_STORES: usize = 256;

/// A load or a store, and the indices that lead from the variable to its pointer.
struct PartAccess {
    op: OpId,
    indices: Vec<u32>,
}

/// Whether `variable` could be promoted if all its accesses were of the whole, and is worth that.
pub(super) fn suits_promotion(variable: Op<'_>) -> bool {
    if promotable_content(variable).is_none() {
        return false;
    }
    let Some(accesses) = find_accesses(variable.result(0)) else {
        return false;
    };
    let is_store = |access: &&PartAccess| {
        Store::of(variable.body().op(variable.context(), access.op)).is_some()
    };
    accesses.iter().filter(is_store).count() <= MOST_PART_STORES
}

/// The accesses through chains. `None` if the variable is used in any other way than by those, whole accesses and debug declarations.
fn find_accesses(variable: Value<'_>) -> Option<Vec<PartAccess>> {
    let mut accesses = Vec::new();
    let mut pending = vec![(variable, Vec::new())];
    while let Some((pointer, indices)) = pending.pop() {
        for user in pointer.users() {
            if Access::of(user).is_some_and(|access| access.only_accesses(user, pointer)) {
                if pointer != variable {
                    accesses.push(PartAccess {
                        op: user.id(),
                        indices: indices.clone(),
                    });
                }
            } else if AccessChain::of(user).is_some() || InBoundsAccessChain::of(user).is_some() {
                pending.push((
                    user.result(0),
                    [indices.clone(), constant_indices(user)?].concat(),
                ));
            } else if pointer != variable || !is_declaration(user) {
                return None;
            }
        }
    }
    Some(accesses)
}

/// The indices of `chain`, if it has some and all are constants that are in range.
fn constant_indices(chain: Op<'_>) -> Option<Vec<u32>> {
    let context = chain.context();
    let mut ty = Pointer::of(context, chain.operand(0).ty())?.pointee;
    let mut indices = Vec::new();
    for operand in chain.operands().skip(1) {
        let index = operand.constant()?.as_bits(context)?.low_word();
        if index >= constituent_count(context, ty)? {
            return None;
        }
        ty = constituent(context, ty, index)?;
        indices.push(u32::try_from(index).ok()?);
    }
    if indices.is_empty() {
        None
    } else {
        Some(indices)
    }
}

pub(super) fn access_as_whole(function: &mut Rewriter<'_>, variable: OpId) {
    let Some(content) = promotable_content(function.op(variable)) else {
        return;
    };
    let pointer = function.op(variable).result(0);
    let accesses = find_accesses(pointer).unwrap_or_default();
    let pointer = pointer.id();
    for PartAccess { op, indices } in accesses {
        let whole = Load::build(function.before(op), pointer, content, None, None);
        if let Some(store) = Store::of(function.op(op)) {
            let part = store.value().id();
            let changed = CompositeInsert::build(function, part, whole, indices);
            copy_line(function, op, changed);
            Store::build(function, pointer, changed, None, None);
            function.erase(op);
        } else {
            let ty = function.op(op).result(0).ty();
            let part = CompositeExtract::build(function, whole, ty, indices);
            copy_line(function, op, part);
            function.replace(op, [part]);
        }
    }
    let mut chains: Vec<OpId> = function.value(pointer).users().map(Op::id).collect();
    while let Some(chain) = chains.pop() {
        let derived = function.op(chain).results().next();
        if let Some(derived) = derived.filter(|derived| derived.base_pointer().is_some()) {
            chains.extend(derived.users().map(Op::id));
            function.erase(chain);
        }
    }
}
