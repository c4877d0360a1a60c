//! Completes the list of variables that each entry point uses.

use crate::attributes::Version;
use crate::form::Form;
use crate::grammar::{StorageClass, op};
use crate::instruction::{Instruction, Instructions, Operand};
use crate::ops::{EntryPoint, GlobalVariable, symbol_type};
use crate::types::Pointer;
use koine_ir::{Body, Context, Op, OpId, Text};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Appends to each entry point of `module` the variables that it reaches and does not list.
pub(super) fn complete_interfaces(
    context: &Context,
    body: &mut Body,
    module: OpId,
    version: Version,
) {
    let ops: Vec<Op<'_>> = body.op(context, module).children().collect();
    let mut positions = FxHashMap::<Text, usize>::default();
    for (position, op) in ops.iter().enumerate() {
        if let Some(name) = op.symbol_name() {
            positions.insert(name, position);
        }
    }
    let references = references(&ops, &positions);
    let mut changes = Vec::new();
    for entry in ops.iter().filter_map(|&op| EntryPoint::of(op)) {
        let Some(&function) = positions.get(&entry.r#fn()) else {
            continue;
        };
        let mut reached: Vec<usize> = Dfs::new(&references, function).iter(&references).collect();
        reached.sort_unstable();
        let mut interface = entry.interface();
        let listed: FxHashSet<Text> = interface.iter().copied().collect();
        for variable in reached.into_iter().map(|position| ops[position]) {
            let is_listable = match storage_class(variable) {
                Some(StorageClass::Input | StorageClass::Output) => true,
                Some(_) => version.value() >= 4,
                None => false,
            };
            if let (true, Some(name)) = (is_listable, variable.symbol_name())
                && !listed.contains(&name)
            {
                interface.push(name);
            }
        }
        changes.push((entry.id(), interface));
    }
    let Some(inner) = body.inner_mut(module) else {
        return;
    };
    for (entry, interface) in changes {
        EntryPoint::INTERFACE_KEY.set_in(context, inner, entry, interface);
    }
}

/// Which of `ops` refers, from inside its body, to which, by position.
fn references(
    ops: &[Op<'_>],
    positions: &FxHashMap<Text, usize>,
) -> DiGraphMap<usize, (), FxBuildHasher> {
    let mut graph = DiGraphMap::default();
    for (position, op) in ops.iter().enumerate() {
        graph.add_node(position);
        op.walk(&mut |inner| {
            // Debug information names a variable without using it.
            if inner == *op || Form::of(inner).is_some_and(|form| form.opcode.is_non_semantic()) {
                return;
            }
            for entry in inner.attrs() {
                if let Some(&target) = entry
                    .value
                    .as_symbol(op.context())
                    .and_then(|name| positions.get(&name))
                {
                    graph.add_edge(position, target, ());
                }
            }
        });
    }
    graph
}

/// Where `symbol` is, if it is a variable.
fn storage_class(symbol: Op<'_>) -> Option<StorageClass> {
    let context = symbol.context();
    if symbol.is(GlobalVariable::DEF) {
        return Some(Pointer::of(context, symbol_type(symbol)?)?.storage_class);
    }
    match Instructions::new(context).decode(symbol)? {
        Instruction {
            opcode: op::UntypedVariableKHR,
            operands,
            ..
        } => match *operands.first()? {
            Operand::Literal(class) => Some(StorageClass(class)),
            _ => None,
        },
        _ => None,
    }
}
