//! Marks the loads and stores of global variables with what the variables' declarations say.
//! An op's effects can depend only on the op, and the generic passes go by those.

use crate::attributes::Decorations;
use crate::families::slots::{CONSTANT_ACCESS, PLAIN_ACCESS};
use crate::grammar::{BuiltIn, Decoration, StorageClass};
use crate::ops::{AddressOf, GlobalVariable, Load, Store};
use crate::optimize::properties::Properties;
use crate::types::{Array, Pointer, RuntimeArray, Struct};
use koine_ir::definition::Effects;
use koine_ir::transform::Rewriter;
use koine_ir::{Context, Op, Type};
use rustc_hash::FxHashSet;

/// Who can change a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::optimize) enum Sharing {
    Constant,
    /// The invocation itself, or others on the far side of a barrier.
    Plain,
    /// Anything, at any time.
    Volatile,
}

pub(in crate::optimize) fn sharing_of(variable: GlobalVariable<'_>) -> Sharing {
    let context = variable.context();
    let Some(pointer) = Pointer::of(context, variable.r#type()) else {
        return Sharing::Volatile;
    };
    let mut all = inner_decorations(context, pointer.pointee);
    all.push(Decorations::of(*variable));
    let has = |decoration| all.iter().any(|decorations| decorations.has(decoration));
    let is_changing = |decorations: &Decorations<'_>| {
        matches!(
            decorations.built_in(),
            Some(BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR)
        )
    };
    if has(Decoration::Volatile) || has(Decoration::Coherent) || all.iter().any(is_changing) {
        return Sharing::Volatile;
    }
    match pointer.storage_class {
        StorageClass::Uniform if has(Decoration::BufferBlock) => Sharing::Plain,
        StorageClass::Input
        | StorageClass::Uniform
        | StorageClass::UniformConstant
        | StorageClass::PushConstant => Sharing::Constant,
        StorageClass::Output
        | StorageClass::Workgroup
        | StorageClass::StorageBuffer
        | StorageClass::RayPayloadKHR
        | StorageClass::IncomingRayPayloadKHR
        | StorageClass::HitAttributeKHR => Sharing::Plain,
        _ => Sharing::Volatile,
    }
}

/// Those of each struct in `ty`, and of its members.
fn inner_decorations(context: &Context, ty: Type) -> Vec<Decorations<'_>> {
    let mut all = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        if let Some(array) = Array::of(context, ty) {
            pending.push(array.element);
        } else if let Some(array) = RuntimeArray::of(context, ty) {
            pending.push(array.element);
        } else if let Some(structure) = Struct::of(context, ty)
            && seen.insert(ty)
        {
            all.push(Decorations::new(context, structure.decorations));
            for member in structure.members() {
                all.push(Decorations::new(context, member.decorations));
                pending.push(member.ty);
            }
        }
    }
    all
}

pub(in crate::optimize) fn mark_accesses(function: &mut Rewriter<'_>, properties: &Properties) {
    for id in function.ops() {
        let op = function.op(id);
        let is_load = Load::of(op).is_some();
        if !is_load && Store::of(op).is_none()
            || op.effects() != Effects::UNKNOWN
            || Load::MEMORY_ACCESS_KEY.get(op).is_some()
        {
            continue;
        }
        match sharing_behind(op, properties) {
            Some(Sharing::Constant) if is_load => CONSTANT_ACCESS.set(function, id, true),
            Some(Sharing::Plain) if !is_load && stores_rounded(op) => {}
            Some(Sharing::Plain) => PLAIN_ACCESS.set(function, id, true),
            _ => {}
        }
    }
}

/// In a shader, only stores may use a conversion that has a rounding mode. So no load may be given its value.
fn stores_rounded(store: Op<'_>) -> bool {
    let source = store.operand(1).defining_op();
    source.is_some_and(|source| Decorations::of(source).has(Decoration::FPRoundingMode))
}

fn sharing_behind(access: Op<'_>, properties: &Properties) -> Option<Sharing> {
    const MOST_CHAINS: usize = 16;
    let bases = std::iter::successors(Some(access.operand(0)), |pointer| pointer.base_pointer());
    let root = AddressOf::defining(bases.take(MOST_CHAINS).last()?)?;
    properties.variables.get(&root.variable()).copied()
}

pub(in crate::optimize) fn unmark_accesses(function: &mut Rewriter<'_>) {
    for op in function.ops() {
        for mark in [CONSTANT_ACCESS, PLAIN_ACCESS] {
            if mark.get(function.op(op)) {
                mark.set(function, op, false);
            }
        }
    }
}
