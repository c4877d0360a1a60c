//! What the generic passes ask of variables, loads, stores and access chains.

use super::composite::members::{CompositeConstruct, CompositeExtract};
use super::memory::members::{Load, Store, Variable};
use super::memory_syntax::ACCESS;
use crate::attributes::{Decorations, copy_line};
use crate::grammar::{Decoration, StorageClass};
use crate::structural::Undef;
use crate::types::{
    Array, CooperativeMatrix, Matrix, Pointer, Struct, constituent, constituent_count, is_scalar,
};
use koine_ir::declare::{Flag, Key};
use koine_ir::definition::{Effects, EffectsOf};
use koine_ir::interfaces::{Parts, Slot, SplitSlot, SplitUse};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Context, Op, OpId, Region, Type, Value, ValueId};

/// On a load or a store, while the optimizer runs: its variable is neither volatile nor coherent.
pub(crate) const PLAIN_ACCESS: Key<Flag> = Key::new("spirv.plain_access");

/// On a load, while the optimizer runs: nothing can change what it reads.
pub(crate) const CONSTANT_ACCESS: Key<Flag> = Key::new("spirv.constant_access");

pub(super) const LOAD_EFFECTS: EffectsOf = EffectsOf {
    effects: |op| {
        if CONSTANT_ACCESS.get(op) {
            Effects::PURE
        } else if is_plain(op) {
            Effects::READ
        } else {
            Effects::UNKNOWN
        }
    },
};

pub(super) const STORE_EFFECTS: EffectsOf = EffectsOf {
    effects: |op| {
        if is_plain(op) {
            Effects::WRITE
        } else {
            Effects::UNKNOWN
        }
    },
};

/// Whether an access does no more than read or write. From the op alone that is known only of the
/// invocation's own memory: any other variable may be decorated as volatile or coherent.
fn is_plain(op: Op<'_>) -> bool {
    let Some(pointer) = Pointer::of(op.context(), op.operand(0).ty()) else {
        return false;
    };
    let is_own = matches!(
        pointer.storage_class,
        StorageClass::Function | StorageClass::Private
    );
    (is_own || PLAIN_ACCESS.get(op)) && ACCESS.flags.get(op).is_none_or(|flags| flags.0 == 0)
}

pub(super) const SLOT: Slot = Slot {
    content: promotable_content,
    initial: |builder, slot, ty| match builder.op(slot).operands().next().map(Value::id) {
        Some(initializer) => initializer,
        None => Undef::build(builder, ty),
    },
};

/// What the variable `op` holds, if a phi could hold that too.
pub(crate) fn promotable_content(op: Op<'_>) -> Option<Type> {
    let content = Pointer::of(op.context(), op.result(0).ty())?.pointee;
    if Decorations::of(op).has(Decoration::Volatile) || !is_plain_data(op.context(), content) {
        return None;
    }
    // Only the validator refuses an initializer of another type.
    if op.operands().types().any(|ty| ty != content) {
        return None;
    }
    // An initializer runs once, but a promoted variable would get it each time that control passed by.
    if !op.operands().is_empty() && !is_in_first_block(op) {
        return None;
    }
    Some(content)
}

/// Whether `op` stands directly in the first block of its function.
fn is_in_first_block(op: Op<'_>) -> bool {
    let Some(block) = op.block() else {
        return false;
    };
    block.is_entry() && block.region().and_then(Region::op).is_none()
}

/// Whether `ty` is made of numbers, booleans and device addresses alone. A very large one counts as not.
pub(crate) fn is_plain_data(context: &Context, ty: Type) -> bool {
    const MOST_PARTS: usize = 1024;
    let mut pending = smallvec::SmallVec::<[Type; 8]>::from_elem(ty, 1);
    for _ in 0..MOST_PARTS {
        let Some(ty) = pending.pop() else { return true };
        if let Some(structure) = Struct::of(context, ty) {
            pending.extend(structure.members().map(|member| member.ty));
        } else if let Some(array) = Array::of(context, ty) {
            pending.push(array.element);
        } else if !is_plain_leaf(context, ty) {
            return false;
        }
    }
    false
}

fn is_plain_leaf(context: &Context, ty: Type) -> bool {
    is_scalar(context, ty)
        || ty.as_vector(context).is_some()
        || Matrix::of(context, ty).is_some()
        || CooperativeMatrix::of(context, ty).is_some()
        || Pointer::of(context, ty)
            .is_some_and(|pointer| pointer.storage_class == StorageClass::PhysicalStorageBuffer)
}

pub(super) const SPLIT_SLOT: SplitSlot = SplitSlot {
    count: |op| {
        let context = op.context();
        let content = promotable_content(op)?;
        // A part that is an address would need a decoration that the whole has no place for.
        let is_address = |index| {
            constituent(context, content, index).is_some_and(|part| holds_address(context, part))
        };
        let count = constituent_count(context, content)?;
        let kinds = if Struct::of(context, content).is_some() {
            count
        } else {
            1
        };
        if !op.operands().is_empty()
            || content.as_vector(context).is_some()
            || (0..kinds).any(is_address)
        {
            return None;
        }
        count.try_into().ok()
    },
    build_part,
};

/// Whether `ty` is a pointer, or an array of them.
pub(crate) fn holds_address(context: &Context, mut ty: Type) -> bool {
    while let Some(array) = Array::of(context, ty) {
        ty = array.element;
    }
    Pointer::of(context, ty).is_some()
}

fn build_part(builder: &mut Builder<'_>, slot: OpId, index: usize) -> ValueId {
    let context = builder.context();
    let whole = pointee(builder.op(slot).result(0));
    let part = constituent(context, whole, index as u64).unwrap_or(whole);
    let ty = Pointer::new(part, StorageClass::Function).to_type(context);
    Variable::build(builder, None, ty, StorageClass::Function)
}

fn pointee(pointer: Value<'_>) -> Type {
    Pointer::of(pointer.context(), pointer.ty()).map_or(Type::NONE, |pointer| pointer.pointee)
}

fn all_parts(op: Op<'_>, operand: usize) -> Option<Parts> {
    if operand == 0 && is_plain(op) {
        Some(Parts::All)
    } else {
        None
    }
}

pub(super) const SPLIT_LOAD: SplitUse = SplitUse {
    parts: all_parts,
    redirect: |rewriter, load, parts| {
        let mut values = Vec::new();
        for &part in parts {
            let ty = pointee(rewriter.value(part));
            values.push(Load::build(rewriter, part, ty, None, None));
        }
        let ty = rewriter.op(load).result(0).ty();
        let whole = CompositeConstruct::build(rewriter, &values, ty);
        copy_line(rewriter, load, whole);
        rewriter.replace(load, [whole]);
    },
};

pub(super) const SPLIT_STORE: SplitUse = SplitUse {
    parts: all_parts,
    redirect: |rewriter, store, parts| {
        let whole = rewriter.op(store).operand(1).id();
        for (&part, index) in parts.iter().zip(0..) {
            let ty = pointee(rewriter.value(part));
            let value = CompositeExtract::build(rewriter, whole, ty, vec![index]);
            copy_line(rewriter, store, value);
            Store::build(rewriter, part, value, None, None);
        }
        rewriter.erase(store);
    },
};

pub(super) const SPLIT_CHAIN: SplitUse = SplitUse {
    parts: |chain, _| {
        let index = chain
            .operands()
            .get(1)?
            .constant()?
            .as_bits(chain.context())?;
        // The result may stand for the part's own variable, so it needs just the type of that.
        let result = Pointer::of(chain.context(), chain.result(0).ty())?;
        let is_usual = result == Pointer::new(result.pointee, StorageClass::Function);
        if !is_usual || chain.result(0).users().any(may_step_out) {
            return None;
        }
        Some(Parts::One(index.low_word().try_into().ok()?))
    },
    redirect: redirect_chain,
};

/// Where pointers are physical, one that is passed on can be moved to the next element.
fn may_step_out(user: Op<'_>) -> bool {
    user.interface::<SplitUse>().is_none()
        || user
            .operands()
            .skip(1)
            .any(|operand| pointee(operand) != Type::NONE)
}

fn redirect_chain(rewriter: &mut Rewriter<'_>, chain: OpId, parts: &[ValueId]) {
    let mut operands = rewriter.operands(chain);
    operands.splice(..2, parts.iter().copied());
    if operands.len() == 1 {
        rewriter.replace(chain, operands);
    } else {
        rewriter.set_operands(chain, &operands);
    }
}
