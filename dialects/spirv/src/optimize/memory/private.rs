//! Gives each entry point a variable of its own for a `Private` one that no other function uses.

use crate::attributes::{ConstantValue, TypedConstant};
use crate::families::slots::{holds_address, is_plain_data};
use crate::folds::build_constant;
use crate::grammar::StorageClass;
use crate::names::{given_name, identifier_like};
use crate::ops::{AddressOf, EntryPoint, GlobalVariable, INITIAL_VALUE, Store, Variable};
use crate::types::Pointer;
use koine_ir::analysis::{CallGraph, References, accessed_pointers};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, InsertPoint, OpId, Text, Type, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

struct Private {
    content: Type,
    initial: Option<Attr>,
    name: Option<String>,
}

pub(in crate::optimize) fn localize_private_variables(table: &mut Rewriter<'_>, graph: &CallGraph) {
    let mut privates = FxHashMap::default();
    let mut entry_points = Vec::new();
    for id in table.ops() {
        if let Some(variable) = GlobalVariable::of(table.op(id)) {
            privates.extend(Private::of(variable).map(|private| (variable.sym_name(), private)));
        } else if EntryPoint::of(table.op(id)).is_some() {
            entry_points.push(id);
        }
    }
    if privates.is_empty() {
        return;
    }
    let mut mains = Vec::new();
    for &entry_point in &entry_points {
        let function = EntryPoint::FN_KEY
            .read(table.op(entry_point))
            .and_then(|name| graph.find(name));
        if let Some(function) = function.map(|index| &graph.functions()[index])
            && function.callers.is_empty()
            && table.op(function.op).is_discardable()
        {
            mains.push(function.op);
        }
    }
    mains.sort_by_key(|op| op.index());
    mains.dedup();
    for name in used_otherwise(table, &mains) {
        privates.remove(&name);
    }

    table.for_each_inner(&mains, |_, function| localize(function, &privates));
    for entry_point in entry_points {
        let mut interface = EntryPoint::INTERFACE_KEY.get(table.op(entry_point));
        interface.retain(|name| !privates.contains_key(name));
        EntryPoint::INTERFACE_KEY.set(table, entry_point, interface);
    }
}

impl Private {
    fn of(variable: GlobalVariable<'_>) -> Option<Self> {
        let context = variable.context();
        let pointer = Pointer::of(context, variable.r#type())?;
        let initial = variable.attr(INITIAL_VALUE);
        let has_plain_start = variable.initializer().is_none()
            && initial.is_none_or(|value| {
                ConstantValue::of(context, value) != Some(ConstantValue::Symbol)
            });
        // A variable that holds an address needs a decoration.
        let is_plain =
            is_plain_data(context, pointer.pointee) && !holds_address(context, pointer.pointee);
        if pointer.storage_class != StorageClass::Private
            || !variable.is_discardable()
            || !has_plain_start
            || !is_plain
        {
            return None;
        }
        let unwrapped = |value| match ConstantValue::of(context, value) {
            Some(ConstantValue::Typed(TypedConstant { value, .. })) => value,
            _ => value,
        };
        Some(Self {
            content: pointer.pointee,
            initial: initial.map(unwrapped),
            name: given_name(*variable).and_then(identifier_like),
        })
    }
}

/// The symbols that are named other than by an interface, or by an address in one of `mains` that is only accessed.
fn used_otherwise(table: &Rewriter<'_>, mains: &[OpId]) -> Vec<Text> {
    let mains: FxHashSet<OpId> = mains.iter().copied().collect();
    let mut references = References::new(table.context());
    for id in table.ops() {
        let is_main = mains.contains(&id);
        table.op(id).walk(&mut |op| {
            let is_accessed = is_main
                && AddressOf::of(op)
                    .is_some_and(|address| accessed_pointers(address.pointer()).is_some());
            if !is_accessed && EntryPoint::of(op).is_none() {
                references.add(op);
            }
        });
    }
    references.take_names()
}

fn localize(function: &mut Rewriter<'_>, privates: &FxHashMap<Text, Private>) {
    let context = function.context();
    let Some(entry) = function.entry() else {
        return;
    };
    let mut locals = FxHashMap::default();
    for id in function.ops() {
        let Some(address) = AddressOf::of(function.op(id)) else {
            continue;
        };
        let name = address.variable();
        let Some(private) = privates.get(&name) else {
            continue;
        };
        let pointers = accessed_pointers(address.pointer()).unwrap_or_default();
        let chains: Vec<ValueId> = pointers.into_iter().skip(1).map(Value::id).collect();
        for chain in chains {
            if let Some(pointer) = Pointer::of(context, function.value(chain).ty()) {
                let ty = Pointer::new(pointer.pointee, StorageClass::Function).to_type(context);
                function.body_mut().set_value_type(chain, ty);
            }
        }
        function.before(id).at(InsertPoint::Start(entry));
        let local = *locals
            .entry(name)
            .or_insert_with(|| build_local(function, private));
        let old = function.body().result(id, 0);
        function.body_mut().replace_uses(old, local);
        function.erase(id);
    }
}

fn build_local(function: &mut Rewriter<'_>, private: &Private) -> ValueId {
    let ty = Pointer::new(private.content, StorageClass::Function).to_type(function.context());
    let variable = Variable::build(function, None, ty, StorageClass::Function);
    if let Some(name) = &private.name {
        function.set_name(variable, name);
    }
    if let Some(value) = private
        .initial
        .and_then(|value| build_constant(function, value, private.content))
    {
        Store::build(function, variable, value, None, None);
    }
    variable
}
