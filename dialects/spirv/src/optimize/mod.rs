//! Makes a module smaller and faster, and keeps it valid for the same target.
//!
//! The generic passes do most of the work. What is here adds what they cannot know: the rules of
//! structured control flow, which variables can change, and how floats may be rounded. Functions
//! are flattened first, so that each construct is a branch that carries its merge instruction.

mod control;
mod decorations;
mod floats;
mod function;
mod hoisting;
mod memory;
mod properties;

use crate::ops::{Func, SpirvModule};
use crate::structural::inlining::{Contents, declared_inlining, returns_outside_constructs};
use function::{Optimizer, Stage};
use koine_ir::analysis::CallGraph;
use koine_ir::interfaces::Inlining;
use koine_ir::transform::{Pass, PassManager, Rewriter, SYMBOL_DCE, for_each_body};
use koine_ir::{Diagnostic, Op, OpId, Text};
use koine_passes::Inliner;
use properties::Properties;
use rustc_hash::FxHashSet;

/// What `-O` does to SPIR-V.
pub static OPTIMIZE: Pass = Pass::pipeline(
    "spirv-optimize",
    "Optimizes each SPIR-V module, as `-O` does.",
    |_, _| {
        let mut steps = PassManager::new();
        steps.add(&OPTIMIZE_FUNCTIONS).add(&SYMBOL_DCE);
        Ok(steps)
    },
);

static OPTIMIZE_FUNCTIONS: Pass = Pass::new(
    "spirv-optimize-functions",
    "Inlines and simplifies the functions of each SPIR-V module.",
    |module, _| {
        for_each_body(module, |table| {
            match table.owner().and_then(SpirvModule::of) {
                Some(owner) => optimize_module(table, owner),
                None => Ok(()),
            }
        })
    },
);

/// A function with several calls is copied to each if it has this many ops at most.
const MAX_CALLEE_SIZE: usize = 2000;

fn optimize_module(table: &mut Rewriter<'_>, owner: SpirvModule<'_>) -> Result<(), Diagnostic> {
    let properties = Properties::of(table, owner);
    let optimizer = Optimizer::new(&properties);

    let graph = CallGraph::of(*owner, table.body());
    let called: FxHashSet<OpId> = graph
        .functions()
        .iter()
        .filter(|function| !function.callers.is_empty())
        .map(|function| function.op)
        .collect();
    let functions = defined_functions(table);
    let continuing_calls = table.for_each_inner(&functions, |index, function| {
        optimizer.prepare(function, called.contains(&functions[index]))
    });
    let in_continue = called_from(table, &graph, continuing_calls.into_iter().flatten());

    let inliner = Inliner {
        max_callee_size: MAX_CALLEE_SIZE,
        inlining: &|function| inlining(function, &properties, &in_continue),
        // What nothing calls is not copied, so it can wait until the end.
        simplify: &|function| match function.owner() {
            Some(owner) if called.contains(&owner.id()) => {
                optimizer.simplify(function, Stage::Inlining)
            }
            _ => Ok(()),
        },
    };
    inliner.run(table)?;

    memory::localize_private_variables(table, &CallGraph::of(*owner, table.body()));
    let functions = defined_functions(table);
    let outcomes = table.for_each_inner(&functions, |_, function| optimizer.finish(function));
    outcomes.into_iter().collect()
}

fn defined_functions(table: &Rewriter<'_>) -> Vec<OpId> {
    let mut functions = table.ops();
    functions.retain(|&op| {
        Func::of(table.op(op)).is_some_and(|function| function.body().entry().is_some())
    });
    functions
}

/// The functions of these names, and all that they call.
fn called_from(
    table: &Rewriter<'_>,
    graph: &CallGraph,
    names: impl Iterator<Item = Text>,
) -> FxHashSet<Text> {
    let is_reached = graph.reached_from(names.filter_map(|name| graph.find(name)));
    let mut reached = FxHashSet::default();
    for (function, is_reached) in graph.functions().iter().zip(is_reached) {
        if is_reached {
            reached.extend(table.op(function.op).symbol_name());
        }
    }
    reached
}

/// `in_continue` has the functions that may run inside a continue construct.
fn inlining(function: Op<'_>, properties: &Properties, in_continue: &FxHashSet<Text>) -> Inlining {
    let Some(entry) = function.region(0).entry() else {
        return Inlining::Never;
    };
    let contents = Contents::of(entry);
    let is_in_continue = function
        .symbol_name()
        .is_some_and(|name| in_continue.contains(&name));
    let has_plain_returns = if properties.is_structured {
        contents.returns == 1 && returns_outside_constructs(entry)
    } else {
        contents.returns > 0
    };
    if !has_plain_returns
        || contents.has_debug_info
        || contents.has_initializer
        || contents.has_dead_end && is_in_continue
    {
        return Inlining::Never;
    }
    declared_inlining(function)
}
