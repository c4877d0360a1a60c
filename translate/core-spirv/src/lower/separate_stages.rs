//! A vertex and a fragment shader may share an input or output that Vulkan wants decorated differently for each.
//! `view_index` must be `Flat` in the one, for example, and cannot be in the other.
//!
//! The fragment shaders get a copy of such a variable, and of each shared function that leads to it.

use crate::lower::io;
use koine_core::References;
use koine_core::attributes::Stage;
use koine_core::ops::{CoreModule, Func, Global, SYMBOL_NAME};
use koine_core::transforms::support::Symbols;
use koine_ir::transform::{Mapping, Pass, Rewriter};
use koine_ir::{Diagnostic, Module, Op, OpId, Text};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) static PASS: Pass = Pass::new(
    "separate-stages",
    "Copies the inputs and outputs that a vertex and a fragment shader cannot share.",
    |module, _| Ok(run(module)?),
);

/// A symbol that the fragment shaders reach, and that must be copied or must refer to copies.
struct Change {
    symbol: OpId,
    name: Text,
    /// Whether another stage reaches it too, and keeps the original.
    is_shared: bool,
}

fn run(module: &mut Module) -> Result<(), Diagnostic> {
    let changes = plan(CoreModule::find(module)?)?;
    if changes.is_empty() {
        return Ok(());
    }
    let mut symbols = Symbols::of(module)?;
    let mut copies = FxHashMap::default();
    for change in changes {
        let mut symbol = change.symbol;
        if change.is_shared {
            let name = symbols.fresh_name(change.name.as_str(symbols.context));
            symbol = symbols.before(symbol).clone_op(symbol, &mut Mapping::new());
            symbols.set(symbol, SYMBOL_NAME, name);
            copies.insert(change.name, name);
        }
        if symbols.op(symbol).is(Func::DEF) {
            refer_to_copies(&mut symbols.edit(symbol), &copies);
        }
    }
    Ok(())
}

/// Each symbol comes after those that it uses.
fn plan(module: CoreModule<'_>) -> Result<Vec<Change>, Diagnostic> {
    let mut changes = Vec::new();
    if entry_points(module, Stage::Vertex).is_empty()
        || entry_points(module, Stage::Fragment).is_empty()
    {
        return Ok(changes);
    }
    let references = References::of(module)?;
    let in_vertex = reached(module, &references, Stage::Vertex);
    let in_fragment = reached(module, &references, Stage::Fragment);
    let in_compute = reached(module, &references, Stage::Compute);

    let mut changed = FxHashSet::default();
    for symbol in references.in_order() {
        let id = symbol.id();
        let Some(name) = symbol.symbol_name() else {
            continue;
        };
        if !in_fragment.contains(&id) {
            continue;
        }
        let must_change = match Global::of(symbol) {
            Some(global) => in_vertex.contains(&id) && differs_by_stage(global)?,
            None => references
                .used_by(name)
                .any(|used| changed.contains(&used.id())),
        };
        if must_change {
            changed.insert(id);
            changes.push(Change {
                symbol: id,
                name,
                is_shared: in_vertex.contains(&id) || in_compute.contains(&id),
            });
        }
    }
    Ok(changes)
}

fn entry_points(module: CoreModule<'_>, stage: Stage) -> Vec<Text> {
    let mut names = Vec::new();
    for function in module.functions() {
        if function.stage() == Some(stage) {
            names.push(function.sym_name());
        }
    }
    names
}

/// The symbols that the entry points of `stage` reach.
fn reached(module: CoreModule<'_>, references: &References<'_>, stage: Stage) -> FxHashSet<OpId> {
    let symbols = references.reachable_from_all(&entry_points(module, stage));
    symbols.into_iter().map(Op::id).collect()
}

fn differs_by_stage(global: Global<'_>) -> Result<bool, Diagnostic> {
    if global.io().is_none() {
        return Ok(false);
    }
    let for_vertex = io::decorations(global, Some(Stage::Vertex))?;
    let for_fragment = io::decorations(global, Some(Stage::Fragment))?;
    Ok(for_vertex.to_dictionary() != for_fragment.to_dictionary())
}

/// `copies` has the name of each copy by that of its original.
fn refer_to_copies(body: &mut Rewriter<'_>, copies: &FxHashMap<Text, Text>) {
    for op in body.ops() {
        if let Some(key) = References::key_of(body.op(op))
            && let Some(original) = key.read(body.op(op))
            && let Some(&copy) = copies.get(&original)
        {
            key.set(body, op, copy);
        }
    }
}
