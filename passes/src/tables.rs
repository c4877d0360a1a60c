//! Visits each symbol table of a module, for the passes that follow calls.

use koine_ir::analysis::{CallGraph, nested_references};
use koine_ir::definition::Traits;
use koine_ir::transform::{Rewriter, for_each_body};
use koine_ir::{Diagnostic, Module, Text};
use rustc_hash::FxHashSet;

/// The names by which other tables may reach into this one.
#[derive(Default)]
pub(crate) struct Outside(FxHashSet<Text>);

impl Outside {
    pub(crate) fn of(module: &Module) -> Self {
        Self(nested_references(module.top()))
    }

    /// The graph of the table that `table` rewrites, as it is now.
    pub(crate) fn call_graph(&self, table: &Rewriter<'_>) -> CallGraph {
        let Some(owner) = table.owner() else {
            return CallGraph::default();
        };
        let mut graph = CallGraph::of(owner, table.body());
        graph.expose(self.0.iter().copied());
        graph
    }
}

/// Calls `on_table` on the body of each symbol table, and `on_other` on each body that is not that of a function in one.
pub(crate) fn for_each_table(
    module: &mut Module,
    on_table: impl Fn(&mut Rewriter<'_>, &Outside) -> Result<(), Diagnostic> + Sync,
    on_other: impl Fn(&mut Rewriter<'_>) + Sync,
) -> Result<(), Vec<Diagnostic>> {
    let outside = Outside::of(module);
    // Under a nested pipeline, the top-level op has a table around it that the pass does not get.
    let is_top_a_function = module.top().has(Traits::FUNCTION);
    for_each_body(module, |rewriter| {
        let Some(owner) = rewriter.owner() else {
            return Ok(());
        };
        if owner.has(Traits::SYMBOL_TABLE) {
            on_table(rewriter, &outside)?;
        }
        let is_in_table = owner.has(Traits::FUNCTION | Traits::SYMBOL) && owner.parent().is_none();
        if is_top_a_function || !is_in_table {
            on_other(rewriter);
        }
        Ok(())
    })
}
